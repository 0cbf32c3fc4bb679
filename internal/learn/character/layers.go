package character

// This file builds an automaton from the Hankel matrix, one variable at a time.
// The states of a cut are prefixes with independent rows. Any combination of rows
// is a sum of the target's own characters, so if it is not zero, a suffix of small
// weight shows that, and so do many random ones.

import (
	"iter"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/querylearn/querylearn/internal/algebra/gf"
	"github.com/querylearn/querylearn/internal/base/fault"
	"github.com/querylearn/querylearn/internal/base/packed"
	"github.com/querylearn/querylearn/internal/learn/search"
	"github.com/querylearn/querylearn/internal/model/automaton"
)

// A suffixPlan says which suffixes a layer tries after those of the counterexamples.
type suffixPlan struct {
	quiet  float64 // random ones, until so many in a row add nothing,
	weight int     // or all with at most so many ones, if they are fewer
	seed   uint64  // each layer draws the same points, so half its queries are cached
}

// learnLayers learns the target as an automaton.
func (l *learner) learnLayers() {
	guess := suffixPlan{firstQuiet, l.class.Vars, l.run.Rand().Uint64()}
	for {
		var x packed.Bits
		var found bool
		if l.class.Certain {
			x, found = l.prove(suffixPlan{quiet: math.Inf(1), weight: l.class.weight(l.class.Terms)})
		} else {
			x, found = l.test(l.buildLayers(guess))
		}
		if !found {
			return
		}
		l.admit(x)
		guess.quiet = min(2*guess.quiet, lastQuiet)
	}
}

// test looks for a counterexample to an automaton that was guessed. Its errors
// need not be a short sum, so no test of it earns a promise. If it looks right, it
// is built again with enough suffixes to be sure, provided that is affordable.
func (l *learner) test(h *Model) (packed.Bits, bool) {
	_, width := h.Automaton.Size()
	if !l.mayPromise() || l.run.HasTeacher() {
		return l.try(h, width)
	}
	l.run.Propose(h)
	if x, found, _ := l.judge.Sample(h, screeningTests); found {
		return x, true
	}
	// A layer stops early only in a quiet run, and there is one run for each rank.
	runs := float64(len(l.relevant)+1) * (l.class.Terms + 1)
	weight := l.class.weight(l.class.Terms)
	sure := suffixPlan{search.Trials(weight, l.judge.NextDelta()/runs), weight, l.run.Rand().Uint64()}

	cost := 0.0
	layers, _ := h.Automaton.Layers()
	for i, layer := range layers {
		cost += float64(layer.States()) * min(sure.quiet, search.BallSize(len(layers)-1-i, weight))
	}
	cost = min(cost, math.Ldexp(1, len(l.relevant)))
	check := search.Check{Vars: l.class.Vars, Weight: l.restWeight(), Delta: l.run.PromiseDelta()}
	if cost+check.Size() > search.MaxTrials {
		return l.try(h, width)
	}
	return l.prove(sure)
}

// restWeight is the weight for a hypothesis that equals the restricted target.
func (l *learner) restWeight() int {
	if len(l.relevant) == l.class.Vars {
		return 0
	}
	return l.class.weight(2 * l.class.Terms)
}

// prove builds layers that are sure to get the restricted target right, and then
// looks for other variables that matter.
func (l *learner) prove(s suffixPlan) (packed.Bits, bool) {
	h := l.buildLayers(s)
	x, found := l.judge.Verify(h, l.restWeight(), true)
	if found {
		if restricted := packed.Pack(intersect(x.Vector(l.class.Vars), l.isRelevant)); l.run.Ask(restricted) != h.Eval(restricted) {
			l.run.Fail(fault.Promise("modulo %d the target needs over %.0f characters, %s", l.class.Prime, l.class.Terms, l.class.Advice))
		}
	}
	return x, found
}

// buildLayers returns an automaton that is right on every counterexample so far.
func (l *learner) buildLayers(s suffixPlan) *Model {
	order := slices.Sorted(slices.Values(l.relevant))
	states := []packed.Vector{l.newPoint()}
	var layers []*automaton.Layer
	var work float64
	var bytes int64
	for i, variable := range order {
		rows := slices.Clone(states)
		for _, prefix := range states {
			rows = append(rows, flipped(prefix, variable))
		}
		l.run.Hold(bytes + 8*l.field.Bytes(len(rows), len(rows)) + l.pointBytes(2*len(rows)+firstQuiet+lastQuiet))
		matrix := l.fillLayer(rows, order[i+1:], s)
		span, independent := l.independentRows(matrix)
		if len(independent) == 0 {
			return Zero(l.class.Prime)
		}
		bytes += 8 * int64(len(rows)) * int64(len(independent))
		l.run.Hold(bytes)
		layers = append(layers, automaton.NewLayer(variable, len(states), len(independent), func(state, bit int) gf.Vector {
			l.spendOnRows(l.field, 2*len(independent), len(independent))
			weights, _ := span.Express(matrix[bit*len(states)+state])
			return weights
		}))
		work += float64(len(states)) * rowWork(l.field, len(independent))
		states = nil
		for _, row := range independent {
			states = append(states, rows[row])
		}
	}
	a := automaton.New(l.field, layers, l.hankel(l.field, cached, []packed.Vector{l.newPoint()}, states)[0].Ints())
	return l.newModel(a, a.Eval, work)
}

// fillLayer returns the rows at a basis of the columns that the plan tries.
func (l *learner) fillLayer(rows []packed.Vector, rest []int, s suffixPlan) gf.Matrix {
	span, matrix := l.field.NewBasis(), l.field.NewMatrix(len(rows), 0)
	var batch []packed.Vector
	quiet := 0
	flush := func() {
		for _, column := range l.hankel(l.field, cached, batch, rows) {
			quiet++
			l.spendOnRows(l.field, span.Rank(), len(rows))
			if span.Insert(column) {
				for i := range matrix {
					matrix[i] = matrix[i].Append(column.At(i))
				}
				quiet = 0
			}
		}
		batch = batch[:0]
	}
	// add reports whether the rank can still grow.
	add := func(suffix packed.Vector) bool {
		batch = append(batch, suffix)
		if len(batch) >= min(max(len(rows)-span.Rank(), quiet), firstQuiet+quiet, 1+1<<14/len(rows)) {
			flush()
		}
		return span.Rank() < len(rows) && float64(span.Rank()) <= l.class.Terms
	}

	mask := l.newPoint(rest...)
	for _, x := range l.witnesses {
		if !add(intersect(x, mask)) {
			return matrix
		}
	}
	flush()
	quiet = 0
	exhaustive := search.BallSize(len(rest), s.weight) <= s.quiet+float64(len(rows))
	for suffix := range l.suffixes(rest, mask, s, exhaustive) {
		if !add(suffix) || !exhaustive && float64(quiet) >= s.quiet {
			break
		}
	}
	flush()
	return matrix
}

// suffixes yields settings of the remaining variables, which mask marks.
func (l *learner) suffixes(rest []int, mask packed.Vector, s suffixPlan, exhaustive bool) iter.Seq[packed.Vector] {
	return func(yield func(packed.Vector) bool) {
		if exhaustive {
			for ones := range search.Ball(rest, s.weight) {
				if !yield(l.newPoint(ones...)) {
					return
				}
			}
			return
		}
		rng, x := rand.New(rand.NewPCG(s.seed, 0)), l.newPoint()
		for {
			x.Randomize(l.class.Vars, rng)
			if !yield(intersect(x, mask)) {
				return
			}
		}
	}
}
