package benchmarks

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"math"
	"math/rand/v2"
	"path/filepath"
	"runtime"
	"runtime/metrics"
	"testing"
	"time"

	ql "github.com/querylearn/querylearn"
	"github.com/querylearn/querylearn/internal/packed"
	"github.com/querylearn/querylearn/internal/session"
)

// A usage is what a piece of work took.
type usage struct {
	time            time.Duration
	allocated, peak megabytes // the peak is of the heap, above its level at the start
}

type megabytes float64

func (m megabytes) String() string { return format(float64(m)) + " MB" }

func readMetric(name string) megabytes {
	sample := []metrics.Sample{{Name: name}}
	metrics.Read(sample)
	return megabytes(sample[0].Value.Uint64()) / 1e6
}

func measureUsage(b *testing.B, work func() error) (u usage) {
	const heap, allocated = "/memory/classes/heap/objects:bytes", "/gc/heap/allocs:bytes"
	runtime.GC()
	base, before := readMetric(heap), readMetric(allocated)
	done, peaks := make(chan struct{}), make(chan megabytes)
	go func() {
		peak := base
		for tick := time.Tick(2 * time.Millisecond); ; {
			select {
			case <-tick:
				peak = max(peak, readMetric(heap))
			case <-done:
				peaks <- max(peak, readMetric(heap))
				return
			}
		}
	}()
	start := time.Now()
	err := work()
	u.time = time.Since(start)
	close(done)
	u.peak, u.allocated = <-peaks-base, readMetric(allocated)-before
	if err != nil {
		b.Fatal(err)
	}
	return u
}

type lowBit struct{}

func (lowBit) Eval(x packed.Bits) bool { return x.Word(0)&1 != 0 }

// No learner asks without also thinking, so this drives the query layer itself.
func BenchmarkQueryOverhead(b *testing.B) {
	t := newTable(b, "overhead", "64-bit queries", "count", "time a query", "bytes a query")
	oracle := ql.Func(func(x ql.Bits) bool { return x.Uint64(0)&1 != 0 })
	x := [2]ql.Bits{ql.NewBits(64), ql.NewBits(64, 0)}
	journal := filepath.Join(b.TempDir(), "journal")
	type run = session.Run[packed.Bits, bool, lowBit]
	singly := func(r *run, qs []packed.Bits) {
		for _, q := range qs {
			r.Ask(q)
		}
	}
	answers := make([]bool, 0, 100)
	grouped := func(r *run, qs []packed.Bits) { r.AskAll(answers, qs) }
	for _, c := range []struct {
		name, journal string
		count         int
		ask           func(*run, []packed.Bits)
	}{
		{"one at a time, cached", "", 100_000, singly},
		{"one at a time, cached", "", 1_000_000, singly},
		{"in groups, cached", "", 1_000_000, grouped},
		{"in groups, cached", "", 10_000_000, grouped},
		{"random tests, not cached", "", 10_000_000, func(r *run, qs []packed.Bits) { r.AskOnce(answers, qs) }},
		{"written to a journal", journal, 200_000, grouped},
		{"replayed from it", journal, 200_000, grouped},
	} {
		cfg := session.Config[bool]{
			Query: func(ctx context.Context, q string) (bool, error) {
				return oracle.Query(ctx, x[packed.Bits(q).Word(0)&1])
			},
			MaxQueries: math.MaxInt64, MaxMemory: 1 << 30, Workers: 1, Votes: 1, Checks: 64, Journal: c.journal,
		}
		u := measureUsage(b, func() error {
			_, _, err := session.Learn(b.Context(), cfg, nil, lowBit{}, func(r *run) {
				var arena packed.Arena
				qs := make([]packed.Bits, 100)
				for range c.count / len(qs) {
					for i := range qs {
						qs[i] = arena.PackWord(r.Rand().Uint64())
					}
					c.ask(r, qs)
				}
			})
			return err
		})
		t.row(c.name, c.count, u.time/time.Duration(c.count), math.Round(float64(u.peak)*1e6/float64(c.count)))
	}
}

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
