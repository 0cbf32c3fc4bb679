package circuittest

import (
	"math/rand/v2"

	"github.com/querylearn/querylearn"
	"github.com/querylearn/querylearn/internal/model/circuit"
	"github.com/querylearn/querylearn/internal/testing/testenv"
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
	return testenv.Must(querylearn.NewCircuit(2, renamed[0], gates...))
}
