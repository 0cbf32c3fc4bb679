package submodule

// This file looks for counterexamples when there is no teacher.

import (
	"math"
	"math/rand/v2"

	"github.com/querylearn/querylearn/internal/base/packed"
	"github.com/querylearn/querylearn/internal/model/list"
	"github.com/querylearn/querylearn/internal/session"
)

const (
	minGroup, maxGroup = 64, 1024 // tests asked together
	minPatience        = 1 << 14
	constantPatience   = 1 << 15 // while no input is known to be true
)

func (l *learner) tests() session.Tests[packed.Bits] {
	if l.r.HasTeacher() {
		return session.Tests[packed.Bits]{}
	}
	patience := max(minPatience+2*list.CountMonomials(l.Vars, l.h.Degree()), 4*l.longestWait)
	if len(l.examples) == 0 {
		patience = max(patience, constantPatience)
	}
	draw := l.guidedTest
	if epsilon := l.r.Epsilon(); epsilon > 0 {
		// The caller asks for learning from random examples. These first ones
		// spare the session's longer test most of its false starts.
		patience, draw = int(min(math.Ceil(1/epsilon), 1<<20)), l.r.Sample
	}
	return session.Tests[packed.Bits]{
		Cost:   float64(patience),
		Search: func() (packed.Bits, bool) { return l.search(patience, draw) },
	}
}

// search asks whole groups of tests. Those after the first error are not wasted,
// since every answer is an example.
func (l *learner) search(patience int, draw func() packed.Bits) (packed.Bits, bool) {
	var group []packed.Bits
	var answers []bool
	for passed := 0; passed < patience; passed += len(group) {
		group = group[:0]
		for range min(max(passed/4, minGroup), maxGroup) {
			l.r.Poll()
			group = append(group, draw())
		}
		answers = l.r.AskAll(answers[:0], group)
		for i, x := range group {
			if l.r.Poll(); l.h.Eval(x) != answers[i] {
				l.longestWait = max(l.longestWait, passed)
				return x, true
			}
		}
		l.credit += replaysPerAnswer * len(group)
		l.seen = l.r.Asked()
	}
	return "", false
}

// guidedTest favours the neighbours of examples, since random inputs seldom reach
// a deep level.
func (l *learner) guidedTest() packed.Bits {
	rng := l.r.Rand()
	kind := rng.IntN(8)
	switch {
	case kind == 0 || kind < 4 && len(l.examples) == 0:
		return l.r.Sample()
	case kind == 1 || len(l.examples) == 0:
		return packed.Pack(lopsided(l.Vars, rng))
	}
	level := l.examples[rng.IntN(len(l.examples))]
	example := func() packed.Vector { return level[rng.IntN(len(level))].Vector(l.Vars) }
	x := example()
	switch kind {
	case 2: // passes every test of parity that the three do
		x.Xor(example())
		x.Xor(example())
	case 3: // keeps the variables on which the two agree
		for i, word := range example() {
			x[i] ^= (x[i] ^ word) & rng.Uint64()
		}
	}
	if kind > 3 || rng.IntN(2) == 0 {
		list.Mutate(x, l.Vars, rng)
	}
	return packed.Pack(x)
}

// lopsided returns an input that is mostly false or mostly true.
func lopsided(vars int, rng *rand.Rand) packed.Vector {
	x := packed.NewVector(vars)
	if rng.IntN(2) == 0 {
		for i := range x {
			x[i] = math.MaxUint64
		}
		x.Trim(vars)
	}
	if rng.IntN(16) > 0 {
		list.Mutate(x, vars, rng)
	}
	return x
}
