package abelian

import (
	"math/bits"
	"slices"

	"github.com/querylearn/querylearn/internal/base/packed"
	"github.com/querylearn/querylearn/internal/learn/search"
	"github.com/querylearn/querylearn/internal/model/program"
)

// findOrigin returns two inputs with different answers, or ends the run if it
// finds none. The origin should have the rarer answer, which makes every variable
// that matters show at once, and few ones, which keeps queries short.
func (c *checks) findOrigin() (origin, other packed.Bits, found bool) {
	atZero := c.run.Ask("")
	h := c.group.Constant(c.vars, atZero)
	c.run.Propose(h)
	if q, found := c.run.FirstError(h, search.Uniform(c.vars, firstTests, c.run.Rand())); found {
		return "", q, true
	}
	for q, answer := range c.run.Hints() {
		if answer != atZero && (!found || len(q) < len(origin)) {
			origin, found = q, true
		}
	}
	if !found && !c.run.HasTeacher() {
		x := packed.NewVector(c.vars)
		origin, found = c.judge.FirstError(h, func(yield func(packed.Bits) bool) {
			for i := range c.guidedCount() {
				c.scatter(x, i)
				if !yield(c.arena.Pack(x)) {
					return
				}
			}
		})
	}
	if !found {
		origin, found = c.refute(h, nil, c.judge.Walk(h))
	}
	if found {
		origin = c.sparsify(h, origin)
	}
	return origin, "", found
}

// sparsify looks for an input with fewer ones on which h is still wrong. That costs
// queries, so it tries only as hard as the input is long.
func (c *checks) sparsify(h *program.Program, x packed.Bits) packed.Bits {
	rng := c.run.Rand()
	var ones []int
	try := func(count int, draw func()) bool {
		q, found := c.run.FirstErrorOnce(h, func(yield func(packed.Bits) bool) {
			for range count {
				draw()
				if !yield(c.arena.PackOnes(ones)) {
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
	if len(x) <= longOrigin || try(4*c.group.order, few) {
		return x
	}
	for halved := true; halved && len(x) > veryLongOrigin; {
		halved = try(min(32*c.group.order, 1024), half)
	}
	return x
}

// scatter fills x with the i-th test of a series. Half are uniform, and the rest
// have few ones or few zeros. An origin with few ones saves a fifth of the calls on
// sums of bytes.
func (c *checks) scatter(x packed.Vector, i int) {
	rng := c.run.Rand()
	if i%2 == 0 || c.vars == 0 {
		x.Randomize(c.vars, rng)
		return
	}
	clear(x)
	for range 1 << rng.IntN(bits.Len(uint(c.vars))) {
		x.Set(rng.IntN(c.vars), true)
	}
	if i%8 == 7 {
		for j := range x {
			x[j] = ^x[j]
		}
		x.Trim(c.vars)
	}
}
