package list

// This file compares decision lists. SAT alone cannot: it is hopeless at showing
// that two dense systems of equations have the same solutions.

import (
	"context"
	"math/bits"
	"math/rand/v2"
	"slices"

	"github.com/querylearn/querylearn/internal/algebra/zmod"
	"github.com/querylearn/querylearn/internal/base/packed"
	"github.com/querylearn/querylearn/internal/model/logic"
)

const (
	quickProbes  = 256
	maxProbes    = 4096
	maxSpanBytes = 256 << 20
)

// Probe looks for an input on which h and another function differ, without
// working out its rules. Half the inputs are uniform. The others walk about each
// depth of h and of the other, which need not have any, to reach rare rules.
func (h *Chain) Probe(ctx context.Context, other func(packed.Bits) (value bool, depth int)) (packed.Bits, bool, error) {
	vars := h.Vars()
	rng := rand.New(rand.NewPCG(h.Seed(), 1))
	var arena packed.Arena
	var walkers []packed.Bits
	var places [][2]int // the two depths of each walker
	v := packed.NewVector(vars)
	// The last level is by far the slowest to test, and holds few inputs until it
	// is complete. So at first only an error that shows without it is confirmed.
	quick := &Chain{space: h.space, levels: h.levels[:max(len(h.levels)-1, 0)]}
	for i := range quickProbes + min(maxProbes, 2<<min(vars, 16)) {
		if i == quickProbes {
			// By now errors are rare, and are likely to lie near the last one.
			quick, walkers, places = h, append(walkers, h.latest), append(places, [2]int{-1, -1})
		}
		if err := ctx.Err(); err != nil {
			return "", false, err
		}
		if i%2 == 0 {
			v.Randomize(vars, rng)
		} else {
			walkers[rng.IntN(len(walkers))].Unpack(v)
			Mutate(v, vars, rng)
		}
		x := arena.Pack(v)
		depth := quick.Depth(x)
		value, otherDepth := other(x)
		if ValueAt(depth) != value && h.Eval(x) != value {
			return x, true, nil
		}
		place := [2]int{depth, otherDepth}
		if k := slices.Index(places, place); k >= 0 {
			walkers[k] = x
		} else {
			walkers, places = append(walkers, x), append(places, place)
		}
	}
	return "", false, nil
}

// Miter adds to g a wire that is true where two lists of one modulus differ, with
// as little left for a solver to do as linear algebra allows. If it comes upon such
// an input, it returns that instead.
func Miter(g *logic.Graph, first, second Model) (differ logic.Lit, x packed.Bits, found bool) {
	ctx, vars, m := g.Context(), first.Vars(), first.Modulus()
	a, b := standardRules(plainList(ctx, first)), standardRules(plainList(ctx, second))
	if x, ok := leastDifference(a, b, m); ok && first.Eval(x) != second.Eval(x) {
		return logic.True, x, true
	}
	// With a shared start the solver has only the rest to think about.
	i, j := matchingPrefixes(ctx, vars, m, a, b)
	b = slices.Concat(a[:i], b[j:])
	if slices.EqualFunc(a, b, func(r, s Rule) bool { return r.Value == s.Value && r.Terms.Equal(s.Terms) }) {
		return logic.False, "", false
	}
	inputs := g.InputLits()
	return g.Xor(NewList(vars, m, a...).Lower(g, inputs), NewList(vars, m, b...).Lower(g, inputs)), "", false
}

// plainList spares a chain the search for short rules. It returns an empty list if
// ctx ends.
func plainList(ctx context.Context, m Model) *List {
	h, ok := m.(*Chain)
	if !ok {
		return m.List()
	}
	groups := make([]Group, len(h.levels))
	h.generators(func(depth int, t Polynomial) bool {
		groups[depth].Tests = append(groups[depth].Tests, t)
		return ctx.Err() == nil
	})
	if ctx.Err() != nil {
		groups = nil
	}
	return h.assemble(groups)
}

// standardRules ends a list with one rule that always fires, of another value
// than the rule before it. Modulo 2 a lone rule can trade values with that last
// one; it does so to join its neighbours, or to be false if it has none.
func standardRules(l *List) []Rule {
	one := Polynomial{{Coeff: 1}}
	rules, otherwise := l.Branches()
	for len(rules) > 0 && rules[len(rules)-1].Value == otherwise {
		rules = rules[:len(rules)-1]
	}
	rules = slices.Clone(rules)
	if n := len(rules); l.Modulus() == 2 && (n == 1 && !otherwise || n > 1 && rules[n-2].Value == otherwise) {
		rules[n-1] = Rule{Terms: rules[n-1].Terms.AddScaled(1, one, 2), Value: otherwise}
		otherwise = !otherwise
	}
	return append(rules, Rule{Terms: one, Value: otherwise})
}

// leastDifference returns an input on which the first polynomials of two lists
// differ. That settles the matter for single polynomials that are always 0 or 1.
func leastDifference(a, b []Rule, m int) (packed.Bits, bool) {
	gap := a[0].Terms.AddScaled(m-1, b[0].Terms, m)
	if len(gap) == 0 {
		return "", false
	}
	return new(packed.Arena).PackOnes(gap[0].Vars), true
}

// An ideal holds polynomials that are zero wherever the rules so far are.
type ideal struct {
	space *space
	span  zmod.Span
	point *zmod.Point
	rules []Rule
	next  int // the first rule not yet added
}

func (d *ideal) load(p Polynomial) *zmod.Point {
	d.point.SetEntries(func(yield func(int, int) bool) {
		for _, t := range p {
			if !yield(d.space.monomials.column(t.Vars), t.Coeff) {
				return
			}
		}
	})
	return d.point
}

func (d *ideal) lacks(r Rule) bool { return !d.span.Contains(d.load(r.Terms)) }

// advance adds the next run of rules of one value, passing over those that cannot
// fire, and returns it. It returns nil at the last rule, or to give up.
func (d *ideal) advance(ctx context.Context) (run []Rule) {
	for ; d.next < len(d.rules)-1; d.next++ {
		r := d.rules[d.next]
		if !d.lacks(r) {
			continue
		}
		if len(run) > 0 && r.Value != run[0].Value {
			break
		}
		run = append(run, r)
		for column := range d.space.monomials.starts[d.space.monomials.degree-r.Terms.Degree()+1] {
			if ctx.Err() != nil || d.span.Bytes() > maxSpanBytes {
				return nil
			}
			d.span, _ = d.span.With(d.load(r.Terms.Times(d.space.monomials.monomial(column), d.space.modulus)))
		}
	}
	return run
}

// matchingPrefixes returns how many rules of each list catch the same inputs and
// give them the same values, as far as linear algebra can tell.
func matchingPrefixes(ctx context.Context, vars, m int, a, b []Rule) (i, j int) {
	degree, longest := 0, 0
	for _, r := range slices.Concat(a, b) {
		degree, longest = max(degree, r.Terms.Degree()), max(longest, len(r.Terms))
	}
	if longest <= 2 || CountMonomials(vars, degree) > MaxMonomials {
		return 0, 0
	}
	s := newSpace(vars, m, degree)
	left := &ideal{space: s, span: s.zero, point: s.zero.NewPoint(), rules: a}
	right := &ideal{space: s, span: s.zero, point: left.point, rules: b}
	for {
		runA, runB := left.advance(ctx), right.advance(ctx)
		if runA == nil || runB == nil || runA[0].Value != runB[0].Value ||
			slices.ContainsFunc(runA, right.lacks) || slices.ContainsFunc(runB, left.lacks) {
			return i, j
		}
		i, j = left.next, right.next
	}
}

// Mutate flips some variables. Every order of magnitude is about equally likely.
func Mutate(x packed.Vector, vars int, rng *rand.Rand) {
	if vars == 0 {
		return
	}
	for range 1 + rng.IntN(1<<rng.IntN(bits.Len(uint(vars)))) {
		x.Flip(rng.IntN(vars))
	}
}
