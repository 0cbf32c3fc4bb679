package submodule

// This file looks for counterexamples when there is no teacher.

import (
	"math"

	"github.com/querylearn/querylearn/internal/base/packed"
	"github.com/querylearn/querylearn/internal/model/list"
	"github.com/querylearn/querylearn/internal/session"
)

func (l *learner) tests() session.Tests[packed.Bits] {
	if l.run.HasTeacher() {
		return session.Tests[packed.Bits]{}
	}
	patience := l.patience.Tests(minPatience + 2*list.CountMonomials(l.class.Vars, l.h.Degree()))
	if len(l.examples) == 0 {
		patience = max(patience, constantPatience)
	}
	draw := l.guidedTest
	if epsilon := l.run.Epsilon(); epsilon > 0 {
		// The caller asks for learning from random examples. These first ones
		// spare the session's longer test most of its false starts.
		patience, draw = int(min(math.Ceil(1/epsilon), maxFirstSamples)), l.run.Sample
	}
	return session.Tests[packed.Bits]{
		Cost:   float64(patience),
		Search: func() (packed.Bits, bool) { return l.test(patience, draw) },
	}
}

// test asks whole groups of tests. Those after the first error are not wasted,
// since every answer is an example.
func (l *learner) test(patience int, draw func() packed.Bits) (packed.Bits, bool) {
	var group []packed.Bits
	var answers []bool
	for passed := 0; passed < patience; passed += len(group) {
		group = group[:0]
		for range min(max(passed/4, minGroup), maxGroup) {
			l.run.Poll()
			group = append(group, draw())
		}
		answers = l.run.AskAll(answers[:0], group)
		for i, x := range group {
			l.run.Poll()
			if l.h.Eval(x) != answers[i] {
				l.patience.Refuted(passed)
				return x, true
			}
		}
		l.credit += replaysPerAnswer * len(group)
		l.seen = l.run.Asked()
	}
	return "", false
}

// guidedTest favours the neighbours of examples, since random inputs seldom reach
// a deep level. An input of all zeros or all ones counts as an example too.
func (l *learner) guidedTest() packed.Bits {
	rng, x := l.run.Rand(), packed.NewVector(l.class.Vars)
	kind := rng.IntN(8)
	switch {
	case kind == 0 || kind < 4 && len(l.examples) == 0:
		return l.run.Sample()
	case kind == 1 || len(l.examples) == 0:
		fill := -(rng.Uint64() & 1)
		for i := range x {
			x[i] = fill
		}
		x.Trim(l.class.Vars)
	default:
		level := l.examples[rng.IntN(len(l.examples))]
		level[rng.IntN(len(level))].Unpack(x)
		if kind == 2 { // the sum of three passes every test of parity that they do
			x.Xor(level[rng.IntN(len(level))].Vector(l.class.Vars))
			x.Xor(level[rng.IntN(len(level))].Vector(l.class.Vars))
		}
	}
	if kind > 2 && len(l.examples) > 0 || rng.IntN(4) > 0 {
		list.Mutate(x, l.class.Vars, rng)
	}
	return packed.Pack(x)
}
