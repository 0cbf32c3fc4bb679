package abelian

import (
	"slices"

	"github.com/querylearn/querylearn/internal/base/packed"
	"github.com/querylearn/querylearn/internal/learn/search"
	"github.com/querylearn/querylearn/internal/model/program"
)

// findOrigin returns two inputs with different answers, or ends the run if it
// finds none. The origin should have the rarer answer, which makes every variable
// that matters show at once, and few ones, which keeps queries short.
func (c *checks) findOrigin() (origin, other packed.Bits, found bool) {
	atZero := c.Ask("")
	h := c.group.Constant(c.vars, atZero)
	c.Propose(h)
	if q, found := c.FirstError(h, search.Uniform(c.vars, 5, c.Rand())); found {
		return "", q, true
	}
	for q, answer := range c.Hints() {
		if answer != atZero && (!found || len(q) < len(origin)) {
			origin, found = q, true
		}
	}
	if !found && !c.HasTeacher() {
		x := packed.NewVector(c.vars)
		origin, found = c.firstError(h, func(yield func(packed.Bits) bool) {
			for i := range c.guidedCount() {
				if c.scatter(x, i); !yield(c.arena.Pack(x)) {
					return
				}
			}
		})
	}
	if !found {
		origin, found = c.refute(h, nil)
	}
	if found {
		origin = c.lighten(h, origin)
	}
	return origin, "", found
}

// lighten looks for an input with fewer ones on which h is still wrong. That costs
// queries, so it tries only as hard as the input is long.
func (c *checks) lighten(h *program.Program, x packed.Bits) packed.Bits {
	const long, veryLong = 256, 2048 // bytes
	rng := c.Rand()
	var ones []int
	try := func(count int, draw func()) bool {
		q, found := c.FirstErrorOnce(h, func(yield func(packed.Bits) bool) {
			for range count {
				if draw(); !yield(c.arena.PackOnes(ones)) {
					return
				}
			}
		})
		if found {
			x = q
		}
		return found
	}
	// A few variables reach any sum if most variables matter.
	few := func() {
		ones = ones[:0]
		for range 4 * c.group.bits() {
			ones = append(ones, rng.IntN(c.vars))
		}
		slices.Sort(ones)
		ones = slices.Compact(ones)
	}
	half := func() {
		ones = slices.DeleteFunc(slices.AppendSeq(ones[:0], x.Ones()), func(int) bool { return rng.Uint64()&1 == 0 })
	}
	if len(x) > long && !try(4*c.group.order, few) {
		for len(x) > veryLong && try(min(32*c.group.order, 1024), half) {
		}
	}
	return x
}
