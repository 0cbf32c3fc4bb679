// Package hankel learns a Boolean function as a multiplicity automaton in a
// fixed order of its variables, within the bound of Gavaldà and Thérien's
// theorem 16.
//
// Each cut keeps as many prefixes as suffixes, and the answers on their
// concatenations form an invertible matrix. The prefixes are the states. A
// transition writes a state and a bit as the combination of the next cut's
// states that has the same answers on its suffixes. Every counterexample raises
// the rank of some cut, and no cut's rank can pass the target's.
package hankel

import (
	"math/rand/v2"
	"slices"

	"github.com/querylearn/querylearn/internal/algebra/gf"
	"github.com/querylearn/querylearn/internal/base/packed"
	"github.com/querylearn/querylearn/internal/learn/search"
	"github.com/querylearn/querylearn/internal/model/automaton"
	"github.com/querylearn/querylearn/internal/session"
)

// A Table holds the cuts of one run.
type Table struct {
	Work  int64 // about a unit for each nanosecond of computing
	Bytes int64

	s     *session.Session[packed.Bits, bool]
	field *gf.Field
	order []int
	cuts  []cut

	arena   packed.Arena
	point   packed.Vector
	queries []packed.Bits
	answers []bool
}

// Cut k follows the first k variables.
type cut struct {
	above    packed.Vector // those variables
	prefixes []packed.Vector
	columns  []column

	// steps[bit][i] writes prefix i and that bit in the states of the next cut.
	steps [2]gf.Matrix
	layer *automaton.Layer // of steps; nil if they have changed
}

// A column records how a suffix raised the rank, which is one step of Gaussian
// elimination. Replaying the columns writes any prefix in the cut's states.
type column struct {
	suffix  packed.Vector
	answers gf.Vector // of the earlier states
	pivot   gf.Vector // the new state less its old combination, scaled to answer 1
}

// EmptyBytes returns the memory that a new table takes.
func EmptyBytes(vars int) int64 { return int64(vars) * int64(128+8*packed.Words(vars)) }

// New returns the table of the zero function, for an order of all the variables.
func New(s *session.Session[packed.Bits, bool], field *gf.Field, order []int) *Table {
	t := &Table{Bytes: EmptyBytes(len(order)), s: s, field: field, order: order, point: packed.NewVector(len(order))}
	t.cuts = make([]cut, len(order)+1)
	t.cuts[0].above = packed.NewVector(len(order))
	for k, variable := range order {
		t.cuts[k+1].above = slices.Clone(t.cuts[k].above)
		t.cuts[k+1].above.Flip(variable)
	}
	t.addState(0, packed.NewVector(len(order)))
	return t
}

// splice returns the first k bits of prefix followed by the rest of suffix, in
// scratch space.
func (t *Table) splice(prefix, suffix packed.Vector, k int) packed.Vector {
	return t.point.Blend(t.cuts[k].above, prefix, suffix)
}

func (t *Table) request(x packed.Vector) { t.queries = append(t.queries, t.arena.Pack(x)) }

// ask returns the answers to the requests.
func (t *Table) ask() gf.Vector {
	t.answers = t.s.AskAll(t.answers[:0], t.queries)
	t.queries = t.queries[:0]
	v := t.field.NewVector(len(t.answers))
	for i, answer := range t.answers {
		if answer {
			v.Set(i, 1)
		}
	}
	t.Work += int64(len(t.answers)) * int64(200+len(t.point))
	return v
}

// extension returns prefix i of cut k followed by a bit, in scratch space.
func (t *Table) extension(k, i, bit int, suffix packed.Vector) packed.Vector {
	x := t.splice(t.cuts[k].prefixes[i], suffix, k)
	x.Set(t.order[k], bit == 1)
	return x
}

// addState adds a prefix to cut k, and works out its transitions.
func (t *Table) addState(k int, prefix packed.Vector) {
	c := &t.cuts[k]
	c.prefixes, c.layer = append(c.prefixes, prefix), nil
	if k == len(t.order) {
		return
	}
	columns := t.cuts[k+1].columns
	for bit := range 2 {
		for _, col := range columns {
			t.request(t.extension(k, len(c.prefixes)-1, bit, col.suffix))
		}
	}
	answers := t.ask()
	for bit := range 2 {
		row := t.field.NewVector(len(columns))
		for j, col := range columns {
			row.AddScaled(t.field.Sub(answers.At(bit*len(columns)+j), row.Dot(col.answers)), col.pivot)
		}
		c.steps[bit] = append(c.steps[bit], row)
	}
	t.Work += t.field.Bytes(len(columns), len(columns)) / 4
}

// raise adds the rest of x as a suffix of cut k+1, where some transition from
// cut k is known to give the wrong answer on it.
func (t *Table) raise(k int, x packed.Vector) {
	c, next := &t.cuts[k], &t.cuts[k+1]
	states, rank := len(c.prefixes), len(next.prefixes)
	// Each edge is held as a weight here and in up to two hypotheses.
	t.Bytes += 2*t.field.Bytes(4, states+rank) + 32*int64(states+rank) + 16*int64(len(x)) + 256
	for bit := range 2 {
		for i := range states {
			t.request(t.extension(k, i, bit, x))
		}
	}
	errs := t.ask()
	for _, prefix := range next.prefixes { // all were just asked
		t.request(t.splice(prefix, x, k+1))
	}
	col := column{suffix: x, answers: t.ask()}

	// The sparsest wrong row becomes the new state, which keeps the others sparse.
	chosen, fewest := -1, rank+1
	for u := range 2 * states {
		row := c.steps[u/states][u%states]
		errs.Set(u, t.field.Sub(errs.At(u), row.Dot(col.answers)))
		if errs.At(u) != 0 {
			if weight := weight(row); weight < fewest {
				chosen, fewest = u, weight
			}
		}
	}
	col.pivot = t.field.NewVector(rank + 1)
	col.pivot.AddScaled(t.field.Neg(1), c.steps[chosen/states][chosen%states])
	col.pivot.Set(rank, 1)
	col.pivot.Scale(t.field.Inv(errs.At(chosen)))
	for u, err := range errs.Nonzero() {
		row := &c.steps[u/states][u%states]
		*row = row.Resize(rank + 1)
		row.AddScaled(err, col.pivot)
	}
	t.Work += t.field.Bytes(states, rank)/2 + int64(states*rank)
	next.columns, c.layer = append(next.columns, col), nil
	t.addState(k+1, slices.Clone(t.extension(k, chosen%states, chosen/states, x)))
}

func weight(v gf.Vector) (count int) {
	for range v.Nonzero() {
		count++
	}
	return count
}

// trace extends weights, which holds the hypothesis's vectors on x for some first
// cuts, to every cut, and returns the value.
func (t *Table) trace(weights []gf.Vector, x packed.Vector) ([]gf.Vector, int) {
	for k := len(weights) - 1; k < len(t.order); k++ {
		next := t.field.NewVector(len(t.cuts[k+1].prefixes))
		next.AddProduct(weights[k], t.cuts[k].steps[x.Bit(t.order[k])])
		weights = append(weights, next)
		t.Work += 16 + t.field.Bytes(weights[k].Len(), next.Len())/16
	}
	return weights, t.mixed(len(t.order), weights[len(t.order)], x)
}

// mixed returns the value on x if the hypothesis reads k bits, reaching the
// given weights, and the target reads the rest.
func (t *Table) mixed(k int, weights gf.Vector, x packed.Vector) (sum int) {
	for i := range weights.Nonzero() {
		t.request(t.splice(t.cuts[k].prefixes[i], x, k))
	}
	answers, j := t.ask(), 0
	for _, w := range weights.Nonzero() {
		sum, j = t.field.Add(sum, t.field.Mul(w, answers.At(j))), j+1
	}
	return sum
}

// Learn raises ranks until the value on the query is 1 or 0, as its answer is.
func (t *Table) Learn(query packed.Bits, answer bool) {
	x, want := query.Vector(len(t.order)), 0
	if answer {
		want = 1
	}
	weights := []gf.Vector{t.field.VectorOf(1)}
	for right, first := 0, true; ; right, first = right+1, false {
		var value int
		weights, value = t.trace(weights[:max(right, 1)], x)
		if value == want {
			return
		}
		// One flaw tends to run on through the next cuts, so look there first.
		stride := 1
		gallop := func(b search.Bisection) int {
			if first {
				return b.Middle()
			}
			stride *= 2
			return min(b.Middle(), b.Low+stride/2)
		}
		right = search.Bisection{Low: right, High: len(t.order)}.Run(gallop, func(k int) bool { return t.mixed(k, weights[k], x) == want })
		t.raise(right, x)
	}
}

// Automaton returns the hypothesis.
func (t *Table) Automaton() *automaton.Automaton {
	layers := make([]*automaton.Layer, len(t.order))
	for k := range layers {
		c := &t.cuts[k]
		if c.layer == nil {
			states, width := len(c.prefixes), len(t.cuts[k+1].prefixes)
			c.layer = automaton.NewLayer(t.order[k], states, width, func(state, bit int) gf.Vector { return c.steps[bit][state] })
			t.Work += 4 * int64(states*width)
		}
		layers[k] = c.layer
	}
	for _, prefix := range t.cuts[len(t.order)].prefixes {
		t.request(prefix)
	}
	return automaton.New(t.field, layers, t.ask().Ints())
}

// States returns the sum of the ranks.
func (t *Table) States() (states int) {
	for k := range t.cuts {
		states += len(t.cuts[k].prefixes)
	}
	return states
}

// Graft overwrites the start of x with a random state's prefix, or its end with
// a random suffix. Either takes a test to where the target is not constant.
func (t *Table) Graft(x packed.Vector, rng *rand.Rand) {
	k := rng.IntN(len(t.cuts))
	switch c := &t.cuts[k]; {
	case len(c.columns) == 0:
	case rng.IntN(2) == 0:
		copy(x, t.splice(c.prefixes[rng.IntN(len(c.prefixes))], x, k))
	default:
		copy(x, t.splice(x, c.columns[rng.IntN(len(c.columns))].suffix, k))
	}
}
