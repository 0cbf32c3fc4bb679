package function

import (
	"slices"

	"github.com/querylearn/querylearn/internal/base/packed"
	"github.com/querylearn/querylearn/internal/model/bdd"
)

const (
	baseSamples = 6

	// A run that has seen one answer tries this many tests to find the other.
	constantPatience = 20_000
)

// findBase chooses a base point with the rarer answer, since the target is likely
// to be sensitive near it. It reports false if the target seems to be constant.
func (r *race) findBase() bool {
	var points []packed.Bits
	for q := range r.Hints() {
		points = append(points, q)
	}
	r.tester.mistakes = slices.Clone(points)
	x := packed.NewVector(r.vars)
	for i := range baseSamples {
		r.tester.fill(x, []int{fillZeros, fillOnes, fillUniform}[min(i, 2)], 0)
		points = append(points, r.arena.Pack(x))
	}
	answers, trues := r.AskAll(nil, points), 0
	for _, answer := range answers {
		trues += int(bdd.Leaf(answer))
	}
	r.value = trues == len(answers) || trues > 0 && 2*trues < len(answers)
	points[slices.Index(answers, r.value)].Unpack(r.tester.base)
	if trues > 0 && trues < len(answers) {
		return true
	}

	constant := newGrower(r.core, r.value, false)
	h := constant.hypothesis()
	r.Propose(h)
	t := constant.wholeTrial()
	t.thorough = true
	errors := r.refute(h, t, max(constantPatience, r.patience(t, 0)))
	if len(errors) > 0 {
		errors[0].Unpack(r.tester.base)
		r.value = !r.value
	}
	return len(errors) > 0
}
