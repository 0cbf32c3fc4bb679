package program

import (
	"context"
	"slices"

	"github.com/querylearn/querylearn/internal/base/packed"
)

// Differ gives up after holding this many pairs of products.
const maxPairs = 1 << 22

// A pair holds an element for each of two programs.
type pair [2]int

// A jointStep is a step of either program or both.
type jointStep struct {
	variable  int
	zero, one pair
}

// A path is a pair of products with the last true variable that led to it.
type path struct {
	products         pair
	parent, variable int32
}

// Differ looks for an input on which p and q differ by following the pairs of
// products that they reach together. It reports ok as false if they do not read
// their variables once each in one order, or reach too many pairs.
func Differ(ctx context.Context, p, q *Program) (x packed.Bits, found, ok bool, err error) {
	if p.start == q.start && slices.Equal(p.steps, q.steps) && slices.Equal(p.Accepting, q.Accepting) && p.Monoid.Same(q.Monoid) {
		return "", false, true, nil
	}
	steps, ok := interleave(p, q)
	if !ok {
		return "", false, false, nil
	}
	s := &pairSearch{ctx: ctx, p: p, q: q, paths: []path{{products: pair{p.start, q.start}}}}
	search := s.byLayers
	if p.sums != nil && q.sums != nil {
		search = s.bySums
	}
	at, ok := search(steps)
	if !ok || at < 0 {
		return "", false, ok, ctx.Err()
	}
	var ones []int
	for ; at > 0; at = int(s.paths[at].parent) {
		if v := s.paths[at].variable; v >= 0 {
			ones = append(ones, int(v))
		}
	}
	slices.Sort(ones)
	return new(packed.Arena).PackOnes(ones), true, true, nil
}

// interleave merges the steps so that each variable is read once.
func interleave(p, q *Program) (steps []jointStep, ok bool) {
	reads := func(p *Program) map[int]bool {
		set := make(map[int]bool, len(p.steps))
		for _, in := range p.steps {
			set[in.Var] = true
		}
		return set
	}
	inP, inQ := reads(p), reads(q)
	if len(inP) < len(p.steps) || len(inQ) < len(q.steps) {
		return nil, false
	}
	e, f := p.Monoid.Identity(), q.Monoid.Identity()
	for a, b := p.steps, q.steps; len(a)+len(b) > 0; {
		switch {
		case len(a) > 0 && !inQ[a[0].Var]:
			steps, a = append(steps, jointStep{a[0].Var, pair{a[0].Zero, f}, pair{a[0].One, f}}), a[1:]
		case !inP[b[0].Var]:
			steps, b = append(steps, jointStep{b[0].Var, pair{e, b[0].Zero}, pair{e, b[0].One}}), b[1:]
		case a[0].Var == b[0].Var:
			steps = append(steps, jointStep{a[0].Var, pair{a[0].Zero, b[0].Zero}, pair{a[0].One, b[0].One}})
			a, b = a[1:], b[1:]
		default:
			return nil, false
		}
	}
	return steps, true
}

// The methods of a pairSearch return the path on which the programs differ, or
// -1, and whether they finished.
type pairSearch struct {
	ctx   context.Context
	p, q  *Program
	paths []path
}

func (s *pairSearch) mul(a, b pair) pair {
	return pair{s.p.Monoid.Mul(a[0], b[0]), s.q.Monoid.Mul(a[1], b[1])}
}

func (s *pairSearch) differs(t path) bool {
	return s.p.Accepts(t.products[0]) != s.q.Accepts(t.products[1])
}

func (s *pairSearch) mustStop(i int) bool {
	return len(s.paths) > maxPairs || i%4096 == 0 && s.ctx.Err() != nil
}

// byLayers keeps the pairs that are reached after each step.
func (s *pairSearch) byLayers(steps []jointStep) (at int, ok bool) {
	layer := 0
	seen := map[pair]bool{}
	for _, step := range steps {
		end := len(s.paths)
		clear(seen)
		reach := func(from int, by pair, variable int) {
			if next := s.mul(s.paths[from].products, by); !seen[next] {
				seen[next] = true
				s.paths = append(s.paths, path{next, int32(from), int32(variable)})
			}
		}
		for i := layer; i < end; i++ {
			if s.mustStop(i) {
				return 0, false
			}
			reach(i, step.zero, -1)
			reach(i, step.one, step.variable)
		}
		layer = end
	}
	if i := slices.IndexFunc(s.paths[layer:], s.differs); i >= 0 {
		return layer + i, true
	}
	return -1, true
}

// bySums serves Abelian groups, where a false variable changes nothing. The set
// of pairs then only grows, so each is multiplied by each element at most once.
func (s *pairSearch) bySums(steps []jointStep) (at int, ok bool) {
	if s.differs(s.paths[0]) {
		return 0, true
	}
	seen := map[pair]bool{s.paths[0].products: true}
	tried := map[pair]int{} // how many paths each element has extended
	for _, step := range steps {
		end := len(s.paths)
		for i := tried[step.one]; i < end; i++ {
			if s.mustStop(i) {
				return 0, false
			}
			if next := s.mul(s.paths[i].products, step.one); !seen[next] {
				seen[next] = true
				s.paths = append(s.paths, path{next, int32(i), int32(step.variable)})
				if last := len(s.paths) - 1; s.differs(s.paths[last]) {
					return last, true
				}
			}
		}
		tried[step.one] = end
	}
	return -1, true
}

// Support gives up if it would compare more steps than this.
const maxSupportSteps = 1 << 23

// Support returns the variables on which the program depends. It reports ok as
// false if it gave up.
func (p *Program) Support(ctx context.Context) (vars []int, ok bool, err error) {
	if vars, ok, err := p.commutativeSupport(ctx); ok || err != nil {
		return vars, ok, err
	}
	if machine := p.QuickAutomaton(ctx, nil, p.Reads()); machine != nil {
		vars, ok = machine.Support(ctx)
	}
	return vars, ok, ctx.Err()
}

// commutativeSupport uses that variables which emit the same elements of a
// commutative monoid stand or fall together.
func (p *Program) commutativeSupport(ctx context.Context) (vars []int, ok bool, err error) {
	if !p.Monoid.IsCommutative() {
		return nil, false, nil
	}
	vars = []int{}
	matters := map[pair]bool{}
	for i, in := range p.steps {
		found, known := matters[pair{in.Zero, in.One}]
		if !known {
			if len(matters) > maxSupportSteps/len(p.steps) {
				return nil, false, nil
			}
			zero := *p
			zero.steps = slices.Concat(p.steps[:i], p.steps[i+1:])
			one := zero
			zero.start, one.start = p.Monoid.Mul(p.start, in.Zero), p.Monoid.Mul(p.start, in.One)
			_, found, ok, err = Differ(ctx, &zero, &one)
			if !ok {
				return nil, false, err
			}
			matters[pair{in.Zero, in.One}] = found
		}
		if found {
			vars = append(vars, in.Var)
		}
	}
	return vars, true, ctx.Err()
}
