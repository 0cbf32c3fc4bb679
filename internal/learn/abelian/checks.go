package abelian

import (
	"iter"
	"math"
	"math/bits"
	"slices"

	"github.com/querylearn/querylearn/internal/base/packed"
	"github.com/querylearn/querylearn/internal/learn/search"
	"github.com/querylearn/querylearn/internal/model/program"
	"github.com/querylearn/querylearn/internal/session"
)

// A check that buys a guarantee is run only within these bounds on its queries
// and on their total length.
const (
	maxCheckQueries = 1 << 21
	maxCheckBits    = 1 << 33
)

// checks run the random tests that need no chart.
type checks struct {
	*Run
	group *Group
	vars  int
	exact int // models that have had an exact check
	arena packed.Arena
}

func withinBounds(queries float64, vars int) bool {
	return queries <= maxCheckQueries && queries*float64(vars) <= maxCheckBits
}

func (c *checks) affords(queries float64) bool {
	return withinBounds(queries, c.vars) && c.Affords(queries)
}

// testsFor returns how many tests the next model must pass, if a wrong one
// would fail each with at least the given probability.
func (c *checks) testsFor(probability float64) float64 {
	return session.SampleSize(probability, c.PromiseDelta(), c.exact+1)
}

// errorRate bounds from below the share of inputs on which the target differs
// from a wrong model that computes in the given factors. The two together are a
// program over the product, and every sum that it reaches has a share of at
// least 2^(1-D), for the Davenport constant D (Olson; Chang, Chen, Qu, Wang and
// Zhang).
func (g *Group) errorRate(vars int, model []factor) float64 {
	return math.Ldexp(1, -min(vars, davenport(slices.Concat(g.factors, model))-1))
}

// refute is the equivalence query for a model with no certificate. It runs
// enough uniform tests for a promise if they are affordable, and otherwise about
// as many as the run has asked queries.
func (c *checks) refute(h *program.Program, model []factor) (packed.Bits, bool) {
	var tests session.Tests[packed.Bits]
	count := c.testsFor(c.group.errorRate(c.vars, model))
	if c.affords(count) || c.affords(math.Ldexp(1, c.vars)) {
		tests.Cost = count
	}
	exact, passed := c.affords(count), false
	if !exact {
		for count = float64(c.Asked() + c.guidedCount()); count >= 1 && !c.affords(2*count); {
			count /= 2
		}
	}
	tests.Search = func() (packed.Bits, bool) {
		if exact {
			c.exact++
		}
		q, found := c.firstError(h, search.Uniform(c.vars, int(count), c.Rand()))
		passed = !found
		return q, found
	}
	tests.Promises = exact && !c.HasTeacher()
	q, _, found := c.Refute(h, tests)
	if exact && passed && !found {
		c.Promise(c.PromiseDelta())
	}
	return q, found
}

// firstError caches tests only where they are likely to repeat.
func (c *checks) firstError(h session.Model[packed.Bits, bool], tests iter.Seq[packed.Bits]) (packed.Bits, bool) {
	if c.vars <= 24 {
		return c.FirstError(h, tests)
	}
	return c.FirstErrorOnce(h, tests)
}

// guidedCount returns how many tests look for errors that no promise covers.
func (c *checks) guidedCount() int {
	return min(max(256, 16*c.group.order), max(256, int(maxCheckBits/16/int64(c.vars+64))))
}

// scatter fills x with the i-th test of a series. Half are uniform, and the rest
// have few ones or few zeros.
func (c *checks) scatter(x packed.Vector, i int) {
	rng := c.Rand()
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
