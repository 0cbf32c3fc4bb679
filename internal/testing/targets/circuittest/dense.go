package circuittest

import (
	"math/rand/v2"

	"github.com/querylearn/querylearn"
	"github.com/querylearn/querylearn/internal/model/circuit"
)

// Dense returns a two-valued circuit in which each gate reads one to four of the
// next eight wires, so that most paths have shortcuts. A quarter of the gates are
// parities, and the others AND, OR, NAND or NOR.
func Dense(rng *rand.Rand, wires int) querylearn.Circuit[int] {
	renamed := rng.Perm(wires)
	gates := make([]querylearn.Gate[int], wires)
	for wire := range gates {
		gate := &circuit.Wide{Op: []circuit.Op{circuit.And, circuit.Or}[rng.IntN(2)], Invert: rng.IntN(2) == 0}
		if rng.IntN(4) == 0 {
			gate.Op = circuit.Xor
		}
		reach := min(wires-wire-1, 8)
		for _, step := range rng.Perm(reach)[:min(reach, 1+rng.IntN(4))] {
			gate.In = append(gate.In, renamed[wire+1+step])
		}
		gates[renamed[wire]] = gate
	}
	return must(querylearn.NewCircuit(2, renamed[0], gates...))
}

// Shuffled returns c with its wires renumbered at random.
func Shuffled(rng *rand.Rand, c querylearn.Circuit[int]) querylearn.Circuit[int] {
	renamed := rng.Perm(c.Vars())
	gates := make([]querylearn.Gate[int], c.Vars())
	for wire := range gates {
		inputs := c.Gate(wire).Inputs()
		for i, input := range inputs {
			inputs[i] = renamed[input]
		}
		gates[renamed[wire]] = rewired(c.Gate(wire), inputs)
	}
	return must(querylearn.NewCircuit(c.Values(), renamed[c.Output()], gates...))
}

// rewired keeps the kind of a gate, so that a wide one can still be compared exactly.
func rewired(gate querylearn.Gate[int], inputs []int) querylearn.Gate[int] {
	switch g := gate.(type) {
	case *circuit.Wide:
		return &circuit.Wide{Op: g.Op, In: inputs, Negated: g.Negated, Invert: g.Invert}
	case *circuit.Cover:
		return &circuit.Cover{In: inputs, Cubes: g.Cubes, Invert: g.Invert}
	case *circuit.Formula:
		return &circuit.Formula{In: inputs, Cone: g.Cone}
	}
	return querylearn.NewGate(gate.Eval, inputs...)
}
