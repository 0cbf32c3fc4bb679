package querylearn

// This file writes models as netlists and as Go.

import (
	"context"
	"go/token"
	"io"
	"slices"

	"github.com/querylearn/querylearn/internal/base/fault"
	"github.com/querylearn/querylearn/internal/compare/sat"
	"github.com/querylearn/querylearn/internal/format/compact"
	"github.com/querylearn/querylearn/internal/format/netlist"
	"github.com/querylearn/querylearn/internal/model/bdd"
	"github.com/querylearn/querylearn/internal/model/logic"
)

// WriteFunction writes f as a network with the given inputs and one output.
// Without names the inputs are x0, x1 and so on. A name that the format cannot
// hold is respelled, and a comment gives the original.
func WriteFunction(w io.Writer, format Format, f Function, output string, inputs ...string) error {
	return WriteFunctions(w, format, []Function{f}, []string{output}, inputs...)
}

// WriteFunctions is like [WriteFunction] for several functions of the same
// inputs, which become one network. Learned diagrams are decomposed and share their
// logic, which can take some seconds.
//
// An output may have the name of an input. In
// [BNet] and [SBML] it is then the next state of that gene. The other formats add
// _out to its name, unless it equals the input and they let the two be one wire.
func WriteFunctions(w io.Writer, format Format, fs []Function, outputs []string, inputs ...string) error {
	if len(fs) == 0 || len(fs) != len(outputs) || slices.Contains(fs, nil) {
		return fault.Invalid("there must be a function, not nil, for each of the %d outputs, and at least one", len(outputs))
	}
	vars := fs[0].Vars()
	name, err := newNamer("x", vars, inputs)
	if err != nil {
		return err
	}
	g := logic.New(context.Background(), vars)
	lits, diagrams := make([]logic.Lit, len(fs)), make([]*bdd.Diagram, len(fs))
	for i, f := range fs {
		if f.Vars() != vars {
			return fault.Invalid("output %.80q has %d variables, but %.80q has %d", outputs[i], f.Vars(), outputs[0], vars)
		}
		lits[i], err = lower(g, f)
		if err != nil {
			return err
		}
		if a, ok := f.(*bitAutomaton); ok {
			diagrams[i] = a.machine.Diagram()
		}
	}
	return writeNetwork(w, format, g, lits, diagrams, name.first(vars), outputs)
}

// writeNetwork writes some literals of g. Those that have a diagram are made compact
// together; the others already have the structure of their model.
func writeNetwork(w io.Writer, format Format, g *logic.Graph, lits []logic.Lit, diagrams []*bdd.Diagram, inputs, outputs []string) error {
	ctx, gates := g.Context(), g.Nodes()-g.Inputs()
	known := slices.DeleteFunc(slices.Clone(diagrams), func(d *bdd.Diagram) bool { return d == nil })
	if len(known) > 0 && gates <= compact.MaxInput && format.internal() != PLA.internal() {
		small, err := compact.Network(ctx, known, compact.Thorough)
		if err != nil {
			return err
		}
		// A weighted automaton's own gates can be far fewer than its diagram's.
		mixed, built := slices.Clone(lits), g.Import(small, g.InputLits())
		for i, d := range diagrams {
			if d != nil {
				mixed[i], built = built[0], built[1:]
			}
		}
		if len(g.Cone(mixed...).Gates) <= 2*gates {
			lits = mixed
		}
	}

	inputNamed := make(map[string]int, len(inputs))
	for i, input := range inputs {
		inputNamed[input] = i
	}
	for i, output := range outputs {
		if input, ok := inputNamed[output]; ok {
			_, differs, err := sat.Satisfy(ctx, g, g.Xor(lits[i], g.Input(input)))
			if err != nil {
				return err
			}
			if !differs {
				lits[i] = g.Input(input) // so that it is written as the input itself
			}
		}
	}
	if err := g.Err(); err != nil {
		return err
	}
	return netlist.WriteCone(w, format.internal(), g.Cone(lits...), inputs, outputs)
}

// WriteCircuit writes a circuit with one named node for each wire. A gate that
// one node cannot express, such as a wide XOR, also takes helper nodes. [AIGER]
// and [PLA] keep only the inputs and the output, and only [SBML] holds wires of
// more than two values.
//
// A circuit from [Netlist.Circuit] keeps its inputs and its constants. In any
// other, a wire whose gate is the constant 0 becomes an input: no experiment can
// tell the two apart.
func WriteCircuit(w io.Writer, format Format, c Circuit[int], names ...string) error {
	known, ok := c.(*circuitModel[int])
	if !ok {
		return fault.Invalid("%T is not a circuit of this package", c)
	}
	name, err := newNamer("w", c.Vars(), names)
	if err != nil {
		return err
	}
	return netlist.WriteCircuit(w, format.internal(), known.net, name.first(c.Vars()))
}

// goReserved are the identifiers that the written function cannot take: Go gives
// them a meaning, or its body needs them.
var goReserved = []string{"_", "init", "main", "append", "bool", "false", "int", "make", "string", "true"}

// WriteGo writes f as the source of a Go function that imports nothing:
//
//	func name(x []bool) bool
//
// It writes no package clause. The name must be an identifier.
func WriteGo(w io.Writer, name string, f Function) error {
	if !token.IsIdentifier(name) || slices.Contains(goReserved, name) {
		return fault.Invalid("%.80q cannot be the name of the Go function", name)
	}
	g, out, err := gatesOf(context.Background(), f)
	if err != nil {
		return err
	}
	return g.Cone(out).WriteGo(w, name, f.Vars())
}
