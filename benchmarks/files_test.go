package benchmarks

import (
	"bytes"
	"fmt"
	"io"
	"math/rand/v2"
	"testing"

	ql "github.com/querylearn/querylearn"
)

// randomNetlist returns .bench text in which each gate reads the one before, so
// the network is as deep as it is large.
func randomNetlist(gates int) []byte {
	const inputs = 64
	rng := rand.New(rand.NewPCG(1, 1))
	text := fmt.Appendf(nil, "OUTPUT(g%d)\n", inputs+gates-1)
	for i := range inputs {
		text = fmt.Appendf(text, "INPUT(g%d)\n", i)
	}
	for i := inputs; i < inputs+gates; i++ {
		text = fmt.Appendf(text, "g%d = %s(g%d, g%d)\n", i, []string{"NAND", "NOR", "XOR"}[rng.IntN(3)], i-1, rng.IntN(i-1))
	}
	return text
}

func BenchmarkFiles(b *testing.B) {
	t := newTable(b, "files", "Operation", "100,000 gates", "1,000,000 gates", "allocated", "peak")
	var names []string
	usages := map[string][]usage{}
	for _, gates := range []int{100_000, 1_000_000} {
		step := func(name string, work func() error) {
			if usages[name] == nil {
				names = append(names, name)
			}
			usages[name] = append(usages[name], measureUsage(b, work))
		}
		var n *ql.Netlist
		var f ql.Function
		var c ql.Circuit[int]
		var saved []byte
		text := randomNetlist(gates)
		step("read .bench", func() (err error) { n, err = ql.ReadNetlist(bytes.NewReader(text), ql.Bench); return err })
		step("`Netlist.Function`", func() (err error) { f, err = n.Function(n.Outputs()[0]); return err })
		step("`Netlist.Circuit`", func() (err error) { c, _, err = n.Circuit(n.Outputs()[0]); return err })
		step("evaluate the function 10 times", func() error {
			for x := range uint64(10) {
				f.Eval(ql.BitsFromUint64(64, x))
			}
			return nil
		})
		step("evaluate the circuit 10 times", func() error {
			for wire := range 10 {
				c.Eval(ql.NewExperiment(map[int]int{wire: 1}))
			}
			return nil
		})
		for _, format := range []ql.Format{ql.BLIF, ql.BNet} {
			var written bytes.Buffer
			step("write ."+string(format), func() error { return ql.WriteFunction(&written, format, f, "y") })
			step("read ."+string(format), func() error { _, err := ql.ReadNetlist(&written, format); return err })
		}
		step("`WriteCircuit`", func() error { return ql.WriteCircuit(io.Discard, ql.BLIF, c) })
		step("`WriteGo`", func() error { return ql.WriteGo(io.Discard, "f", f) })
		step("`WriteDOT`", func() error { return f.WriteDOT(io.Discard) })
		step("`MarshalJSON`", func() (err error) { saved, err = f.MarshalJSON(); return err })
		var loaded ql.Function
		step("`Unmarshal`", func() error { return ql.Unmarshal(saved, &loaded) })
		step("`Compare` with the loaded copy", func() error { _, err := ql.Compare(b.Context(), loaded, f); return err })
	}
	for _, name := range names {
		small, large := usages[name][0], usages[name][1]
		t.row(name, small.time, large.time, large.allocated, large.peak)
	}
}
