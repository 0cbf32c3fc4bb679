package conformance

import (
	"math/rand/v2"

	ql "github.com/querylearn/querylearn"
	"github.com/querylearn/querylearn/internal/testing/targets/devicetest"
)

// deviceSubject has outputs that are learned as tables, and others as automata.
func deviceSubject() Subject {
	const vars, outputs = 48, 6
	target := devicetest.Shape{Inputs: vars, Outputs: outputs, Support: 12, Terms: 4, Literals: 6}.Device(rand.New(rand.NewPCG(1, 1)))
	return spec[ql.Bits, ql.Bits, ql.Device]{
		learner:    func() *ql.Learner[ql.Bits, ql.Bits, ql.Device] { return devicetest.Learner(target, ql.Settings{}) },
		target:     target,
		sample:     func(rng *rand.Rand) ql.Bits { return ql.BitsFromUint64(vars, rng.Uint64()) },
		wrong:      func(y ql.Bits) ql.Bits { return ql.BitsFromUint64(outputs, y.Uint64(0)^4) },
		malformed:  ql.NewBits(vars + 1),
		outOfRange: ql.NewBits(outputs + 1),
		hash:       func(x ql.Bits) uint64 { return mix(0, x.Uint64(0)) },
	}.subject("device")
}
