package listtest

import (
	"context"
	"math/rand/v2"

	ql "github.com/querylearn/querylearn"
)

// A Teacher knows a whole truth table.
type Teacher struct {
	Inputs []ql.Bits
	Values []bool

	// Pick, if not nil, chooses among the numbers of all the wrong inputs.
	// Otherwise the teacher takes the inputs in turn, from where it left off.
	Pick func(wrong []int) int

	Given int // counterexamples so far
	next  int
}

// NewTeacher returns a teacher whose inputs are in random order.
func NewTeacher(vars int, eval func(uint64) bool, rng *rand.Rand) *Teacher {
	t := new(Teacher)
	for _, x := range rng.Perm(1 << vars) {
		t.Inputs, t.Values = append(t.Inputs, ql.BitsFromUint64(vars, uint64(x))), append(t.Values, eval(uint64(x)))
	}
	return t
}

// Counterexample implements [ql.Teacher].
func (t *Teacher) Counterexample(_ context.Context, h ql.Model[ql.Bits, bool]) (ql.Verdict[ql.Bits, bool], error) {
	var wrong []int
	for range t.Inputs {
		t.next = (t.next + 1) % len(t.Inputs)
		if h.Eval(t.Inputs[t.next]) != t.Values[t.next] {
			wrong = append(wrong, t.next)
			if t.Pick == nil {
				break
			}
		}
	}
	if len(wrong) == 0 {
		return ql.Verdict[ql.Bits, bool]{Proved: true}, nil
	}
	i := wrong[0]
	if t.Pick != nil {
		i = t.Pick(wrong)
	}
	t.Given++
	return ql.Verdict[ql.Bits, bool]{Found: true, Query: t.Inputs[i], Answer: t.Values[i]}, nil
}
