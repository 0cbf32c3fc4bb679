package querylearn

// This file writes models as netlists and as Go.

import (
	"context"
	"go/token"
	"io"
	"slices"

	"github.com/querylearn/querylearn/internal/base/fault"
	"github.com/querylearn/querylearn/internal/compare/sat"
	"github.com/querylearn/querylearn/internal/format/netlist"
	"github.com/querylearn/querylearn/internal/model/logic"
)

// WriteFunction writes f as a network with the given inputs and one output.
// Without names the inputs are x0, x1 and so on. A name that the format cannot
// hold is respelled, and a comment gives the original.
func WriteFunction(w io.Writer, format Format, f Function, output string, inputs ...string) error {
	return WriteFunctions(w, format, []Function{f}, []string{output}, inputs...)
}

// WriteFunctions is like [WriteFunction] for several functions of the same
// inputs, which become one network. An output may have the name of an input. In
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
	names, inputNamed := name.first(vars), make(map[string]int, vars)
	for i, input := range names {
		inputNamed[input] = i
	}

	ctx := context.Background()
	g := logic.New(ctx, vars)
	var lits []logic.Lit
	for i, f := range fs {
		if f.Vars() != vars {
			return fault.Invalid("output %.80q has %d variables, but %.80q has %d", outputs[i], f.Vars(), outputs[0], vars)
		}
		out, err := lower(g, f)
		if err != nil {
			return err
		}
		if input, ok := inputNamed[outputs[i]]; ok {
			_, differs, err := sat.Satisfy(ctx, g, g.Xor(out, g.Input(input)))
			if err != nil {
				return err
			}
			if !differs {
				out = g.Input(input) // so that it is written as the input itself
			}
		}
		lits = append(lits, out)
	}
	return netlist.WriteCone(w, format.internal(), g.Cone(lits...), names, outputs)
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
