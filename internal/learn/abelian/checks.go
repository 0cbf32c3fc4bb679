package abelian

import (
	"iter"
	"math"
	"slices"

	"github.com/querylearn/querylearn/internal/base/packed"
	"github.com/querylearn/querylearn/internal/learn/search"
	"github.com/querylearn/querylearn/internal/model/program"
	"github.com/querylearn/querylearn/internal/session"
)

// checks run the random tests that need no fit.
type checks struct {
	run   *Run
	judge search.Judge[*program.Program]
	group *Group
	vars  int
	exact int // models that have had an exact check
	arena packed.Arena
}

func (c *checks) affords(queries float64) bool {
	return queries <= maxCheckQueries && queries*float64(c.vars) <= maxCheckBits && c.run.Affords(queries)
}

// testsFor returns how many tests the next model must pass, if a wrong one
// would fail each with at least the given probability.
func (c *checks) testsFor(probability float64) float64 {
	return session.SampleSize(probability, c.run.PromiseDelta(), c.exact+1)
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
func (c *checks) refute(h *program.Program, model []factor, draw search.Draw) (packed.Bits, bool) {
	count := c.testsFor(c.group.errorRate(c.vars, model))
	exact := c.affords(count)
	tests := session.Tests[packed.Bits]{
		Promises: exact && !c.run.HasTeacher(),
		Harder:   func(count int) iter.Seq[packed.Bits] { return draw.Tests(count, count) },
	}
	if exact || c.affords(math.Ldexp(1, c.vars)) {
		tests.Cost = count + search.AnswersCost(c.run.Checks())
	}
	if !exact {
		count = float64(c.judge.Patience(c.run.Asked() + c.guidedCount()))
		for count >= 1 && !c.affords(2*count) {
			count /= 2
		}
	}
	tests.Search = func() (packed.Bits, bool) {
		q, found, passed := c.judge.Sample(h, int(count))
		if exact {
			c.exact++
		}
		if found {
			return q, true
		}
		return c.judge.BothAnswers(h, passed, draw)
	}
	q, _, found := c.run.Refute(h, tests)
	if tests.Promises && !found {
		c.run.Promise(c.run.PromiseDelta())
	}
	return q, found
}

// guidedCount returns how many tests look for errors that no promise covers.
func (c *checks) guidedCount() int {
	return min(max(minGuided, guidedPerSum*c.group.order), max(minGuided, int(maxCheckBits/16/int64(c.vars+64))))
}
