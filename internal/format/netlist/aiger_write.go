package netlist

import (
	"encoding/binary"
	"fmt"

	"github.com/querylearn/querylearn/internal/model/logic"
)

func (w *writer) binaryAIGER(c *logic.Cone) error { return w.aiger(c, "aig") }
func (w *writer) asciiAIGER(c *logic.Cone) error  { return w.aiger(c, "aag") }

func (w *writer) aiger(c *logic.Cone, kind string) error {
	// AIGER numbers literals as a cone does, but has every input and no XOR.
	firstGate := logic.Input(len(w.inputs))
	var ands [][2]logic.Lit
	and := func(a, b logic.Lit) logic.Lit {
		ands = append(ands, [2]logic.Lit{max(a, b), min(a, b)})
		return firstGate + 2*logic.Lit(len(ands)-1)
	}
	lits := make([]logic.Lit, 1, c.Nodes())
	for _, i := range c.Inputs {
		lits = append(lits, logic.Input(i))
	}
	for _, gate := range c.Gates {
		a, b := gate.A.In(lits), gate.B.In(lits)
		if gate.IsXor() {
			a, b = and(a, b).Not(), and(a.Not(), b.Not()).Not()
		}
		lits = append(lits, and(a, b))
	}

	fmt.Fprintln(w.out, kind, len(w.inputs)+len(ands), len(w.inputs), 0, len(w.outputs), len(ands))
	for i := 0; i < len(w.inputs) && kind == "aag"; i++ {
		fmt.Fprintln(w.out, logic.Input(i))
	}
	for _, l := range c.Outputs {
		fmt.Fprintln(w.out, l.In(lits))
	}
	for i, operands := range ands {
		lit, a, b := firstGate+2*logic.Lit(i), operands[0], operands[1]
		if kind == "aag" {
			fmt.Fprintln(w.out, lit, a, b)
		} else {
			w.out.Write(binary.AppendUvarint(binary.AppendUvarint(w.out.AvailableBuffer(), uint64(lit-a)), uint64(a-b)))
		}
	}
	for i, wire := range w.inputs {
		fmt.Fprintf(w.out, "i%d %s\n", i, w.names[wire])
	}
	for i, wire := range w.outputs {
		fmt.Fprintf(w.out, "o%d %s\n", i, w.names[wire])
	}
	if len(w.notes) > 0 {
		w.write("c\n")
		w.comments("")
	}
	return nil
}
