package netlist

import (
	"errors"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/querylearn/querylearn/internal/base/fault"
	"github.com/querylearn/querylearn/internal/base/packed"
)

func FuzzBLIF(f *testing.F)  { fuzzRead(f, "blif") }
func FuzzBench(f *testing.F) { fuzzRead(f, "bench") }
func FuzzBNet(f *testing.F)  { fuzzRead(f, "bnet") }
func FuzzAIGER(f *testing.F) { fuzzRead(f, "aig", "aag") }
func FuzzPLA(f *testing.F)   { fuzzRead(f, "pla") }
func FuzzSBML(f *testing.F)  { fuzzRead(f, "sbml") }

var position = regexp.MustCompile(`(line|byte offset) \d+: `)

// fuzzRead checks that a parser gives a network that works, or an error with a
// position, in memory that the text and the limit on pins account for.
func fuzzRead(f *testing.F, formats ...Format) {
	for _, sample := range samples {
		if slices.Contains(formats, sample.format) {
			f.Add(sample.text)
		}
	}
	f.Add(mixedModel)
	f.Fuzz(func(t *testing.T, text string) {
		var n *Netlist
		var err error
		bytes := allocated(func() { n, err = Read(strings.NewReader(text), formats[0]) })
		if err != nil {
			if !errors.Is(err, fault.ErrInvalid) && !errors.Is(err, fault.ErrLimit) || !position.MatchString(err.Error()) {
				t.Errorf("vague error: %v", err)
			}
			n = new(Netlist)
		}
		if bytes > 64<<20+2000*uint64(len(text))+1000*uint64(n.Wires()) {
			t.Errorf("%d bytes of text took %d bytes", len(text), bytes)
		}
		if err == nil && n.Wires() < 1000 {
			exercise(t, n, formats[0])
			if u, err := n.Unroll(2); err == nil {
				exercise(t, u, formats[0])
			}
		}
	})
}

// exercise checks that the first output is the same as a function, as a circuit
// and when read back, where all the inputs are 0.
func exercise(t *testing.T, n *Netlist, f Format) {
	if len(n.Outputs) == 0 {
		return
	}
	net, names, err := n.Circuit(n.Outputs[0])
	if err != nil {
		return // a cycle
	}
	want := net.Eval("")
	if c, err := n.Function(n.Outputs[0]); err == nil && c.Eval(packed.Bits("")) != (want == 1) {
		t.Error("the function and the circuit differ")
	}
	if net.Wires() > 12 {
		return
	}
	var text strings.Builder
	if err := WriteCircuit(&text, f, net, names); errors.Is(err, fault.ErrLimit) {
		return
	} else if err != nil {
		t.Fatal(err)
	}
	back := mustRead(t, f, text.String())
	if len(back.Outputs) != 1 {
		return // a gene network does not declare its outputs
	}
	if again, _, err := back.Circuit(back.Outputs[0]); err != nil || again.Eval("") != want && dialects[f].rule == nil {
		t.Errorf("the circuit changed, or gave %v, in\n%s", err, &text)
	}
}
