package benchmarks

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	ql "github.com/querylearn/querylearn"
	"github.com/querylearn/querylearn/internal/testing/testenv"
)

const netlistWidth = 1000

// randomNetlist returns .bench text for layers of gates. Each reads one gate of
// the layer before and any earlier one, so nothing is near it in memory. The
// output is the parity of the last layer.
func randomNetlist(gates int) []byte {
	rng := rand.New(rand.NewPCG(1, 1))
	text := []byte("OUTPUT(y)\n")
	for i := range netlistWidth {
		text = fmt.Appendf(text, "INPUT(g%d)\n", i)
	}
	for i := netlistWidth; i < netlistWidth+gates; i++ {
		kind := []string{"NAND", "NOR", "XOR"}[rng.IntN(3)]
		text = fmt.Appendf(text, "g%d = %s(g%d, g%d)\n", i, kind, i-netlistWidth, rng.IntN(i-i%netlistWidth))
	}
	sum := fmt.Sprint("g", gates)
	for i := 1; i < netlistWidth; i++ {
		text, sum = fmt.Appendf(text, "sum%d = XOR(%s, g%d)\n", i, sum, gates+i), fmt.Sprint("sum", i)
	}
	return fmt.Appendf(text, "y = BUFF(%s)\n", sum)
}

// abcTimes runs ABC's commands in a folder and returns the time of each.
func abcTimes(b *testing.B, folder string, commands ...string) map[string]time.Duration {
	abc := exec.Command(testenv.ABC(b), "-q", strings.Join(commands, "; time; ")+"; time")
	abc.Dir = folder
	out, err := abc.Output()
	reports := regexp.MustCompile(`elapse: ([\d.]+) seconds`).FindAllSubmatch(out, -1)
	if err != nil || len(reports) != len(commands) {
		b.Fatalf("ABC: %v\n%s", err, out)
	}
	times := map[string]time.Duration{}
	for i, command := range commands {
		name, _, _ := strings.Cut(command, " ")
		times[name], _ = time.ParseDuration(string(reports[i][1]) + "s")
	}
	return times
}

func BenchmarkFiles(b *testing.B) {
	testenv.ABC(b)
	t := newTable(b, "files", "Operation", "100,000 gates", "1,000,000 gates", "allocated", "peak", "ABC's command", "its time")
	type operation struct {
		name, peer string
		usages     []usage
	}
	var operations []operation
	folder := b.TempDir()
	keep := func(name string, text []byte) {
		if err := os.WriteFile(filepath.Join(folder, name), text, 0o666); err != nil {
			b.Fatal(err)
		}
	}
	for _, gates := range []int{100_000, 1_000_000} {
		done := 0
		step := func(name, peer string, work func() error) {
			if done == len(operations) {
				operations = append(operations, operation{name: name, peer: peer})
			}
			operations[done].usages = append(operations[done].usages, measureUsage(b, work))
			done++
		}
		var n *ql.Netlist
		var f ql.Function
		var c ql.Circuit[int]
		text := randomNetlist(gates)
		keep("in.bench", text)
		step("read .bench", "read_bench", func() (err error) { n, err = ql.ReadNetlist(bytes.NewReader(text), ql.Bench); return err })
		step("`Netlist.Function`", "strash", func() (err error) { f, err = n.Function("y"); return err })
		step("`Netlist.Circuit`", "strash", func() (err error) { c, _, err = n.Circuit("y"); return err })
		for _, format := range []struct {
			ql.Format
			write, read string
		}{{ql.BLIF, "write_blif", "read_blif"}, {ql.BNet, "write_eqn", "read_eqn"}} {
			var written bytes.Buffer
			step("write ."+string(format.Format), format.write, func() error { return ql.WriteFunction(io.Discard, format.Format, f, "y") })
			if err := ql.WriteFunction(&written, format.Format, f, "y"); err != nil {
				b.Fatal(err)
			}
			keep("in."+string(format.Format), written.Bytes())
			step("read ."+string(format.Format), format.read, func() error { _, err := ql.ReadNetlist(&written, format.Format); return err })
		}
		step("`WriteCircuit`", "write_blif", func() error { return ql.WriteCircuit(io.Discard, ql.BLIF, c) })
	}
	peer := abcTimes(b, folder, "read_bench in.bench", "write_blif out.blif", "write_eqn out.eqn", "strash", "read_blif in.blif", "read_eqn out.eqn")
	for _, o := range operations {
		small, large := o.usages[0], o.usages[1]
		t.row(o.name, small.time, large.time, large.allocated, large.peak, "`"+o.peer+"`", peer[o.peer])
	}
}

// randomAIGER returns a binary AIGER file of the same shape as [randomNetlist]. The
// outputs are the last layer.
func randomAIGER(gates int) []byte {
	rng := rand.New(rand.NewPCG(1, 1))
	text := fmt.Appendf(nil, "aig %d %d 0 %[2]d %d\n", netlistWidth+gates, netlistWidth, gates)
	for i := range netlistWidth {
		text = fmt.Appendln(text, 2*(gates+i+1))
	}
	for i := netlistWidth; i < netlistWidth+gates; i++ {
		a, b := 2*(i-netlistWidth+1)+rng.IntN(2), 2+rng.IntN(2*(i-i%netlistWidth))
		text = binary.AppendUvarint(text, uint64(2*(i+1)-max(a, b)))
		text = binary.AppendUvarint(text, uint64(max(a, b)-min(a, b)))
	}
	return text
}

func BenchmarkAIGER(b *testing.B) {
	testenv.ABC(b)
	t := newTable(b, "aiger", "Gates", "`ReadNetlist`", "a gate", "peak", "then `Netlist.Device`", "ABC's `read_aiger`", "ABC's `&read`")
	folder := b.TempDir()
	for _, gates := range []int{250_000, 1_000_000, 2_000_000} {
		text := randomAIGER(gates)
		if err := os.WriteFile(filepath.Join(folder, "in.aig"), text, 0o666); err != nil {
			b.Fatal(err)
		}
		var n *ql.Netlist
		read := measureUsage(b, func() (err error) { n, err = ql.ReadNetlist(bytes.NewReader(text), ql.AIGER); return err })
		hashed := measureUsage(b, func() error { _, err := n.Device(); return err })
		peer := abcTimes(b, folder, "&read in.aig", "read_aiger in.aig")
		t.row(gates, read.time, read.time/time.Duration(gates), read.peak, hashed.time, peer["read_aiger"], peer["&read"])
	}
}
