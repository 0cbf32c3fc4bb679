package querylearn

// This file compares programs by the methods that suit them better than SAT,
// which is poor at counting.

import (
	"context"
	"errors"
	"maps"
	"math/rand/v2"
	"slices"

	"github.com/querylearn/querylearn/internal/algebra/gf"
	"github.com/querylearn/querylearn/internal/algebra/monoid"
	"github.com/querylearn/querylearn/internal/base/packed"
	"github.com/querylearn/querylearn/internal/compare/expand"
	"github.com/querylearn/querylearn/internal/model/automaton"
)

const (
	programSamples     = 128     // random inputs tried before any exact method
	maxEnumeratedSteps = 1 << 26 // instructions run to try every input
	maxCompareWork     = 1 << 34 // spent on an automaton; some seconds
	maxExpandedOrder   = 256     // of a group whose programs are expanded
)

// An orderedAutomaton is a program's automaton, or nil if that was too large.
type orderedAutomaton struct {
	prime   int
	order   []int
	machine *automaton.Automaton
}

func (p *program) differ(ctx context.Context, other Function) (x packed.Bits, found, ok bool, err error) {
	if q, ok := other.(*program); ok {
		if x, found, ok, err := monoid.Differ(ctx, p.core, q.core); ok || err != nil {
			return x, found, ok, err
		}
	}
	if x, found, ok := p.differByTrial(ctx, other); ok || ctx.Err() != nil {
		return x, found, ok, ctx.Err()
	}
	if p.sameExpansion(ctx, other) {
		return "", false, true, nil
	}
	if a, ok := other.(*bitAutomaton); ok {
		return p.differFromAutomaton(ctx, a)
	}
	machine := p.automaton(ctx, nil, p.core.Reads())
	if machine == nil {
		return "", false, false, ctx.Err()
	}
	a := &bitAutomaton{p.Vars(), machine}
	if q, ok := other.(*program); ok {
		return q.differFromAutomaton(ctx, a)
	}
	return a.differ(ctx, other)
}

// differByTrial tries random inputs, and then all of them if they are few.
func (p *program) differByTrial(ctx context.Context, other Function) (x packed.Bits, found, ok bool) {
	differs := func(x packed.Bits) bool { return p.core.Eval(x) != other.Eval(Bits{p.Vars(), x}) }
	sample, rng := bitsDomain(p.Vars()).Sample, rand.New(rand.NewPCG(1, 2))
	for i := 0; i < programSamples && ctx.Err() == nil; i++ {
		if x := packed.Bits(sample(rng)); differs(x) {
			return x, true, true
		}
	}
	const cost = 256 // of the other function's Eval, in instructions
	if p.Vars() > 30 || len(p.core.Code)+cost > maxEnumeratedSteps>>p.Vars() {
		return "", false, false
	}
	var arena packed.Arena
	for i := 0; i < 1<<p.Vars() && ctx.Err() == nil; i++ {
		if x := arena.PackWord(uint64(i)); differs(x) {
			return x, true, true
		}
	}
	return "", false, ctx.Err() == nil
}

// sameExpansion reports whether p is over a p-group or a group like S3, and the
// other function has the same canonical form. False proves nothing.
func (p *program) sameExpansion(ctx context.Context, other Function) bool {
	e := p.expander(ctx)
	if e == nil {
		return false
	}
	var theirs expand.Sum
	switch other := other.(type) {
	case *bitAutomaton:
		theirs = e.Automaton(other.machine)
	case *decisionList:
		theirs = e.List(other.list())
	}
	if theirs == nil {
		return false
	}
	ours := e.Program(p.core)
	return ours != nil && maps.Equal(ours, theirs)
}

// expander returns nil unless the group is one whose programs have few terms.
func (p *program) expander(ctx context.Context) *expand.Expander {
	g := p.core.Monoid
	if g.Order() > maxExpandedOrder || !g.IsGroup() || g.IsAbelian() {
		return nil
	}
	v, err := g.Varieties(ctx)
	prime := v.DerivedOrders.Least()
	if err != nil || prime == 0 {
		return nil
	}
	sylow, err := g.Sylow(ctx, prime)
	if err != nil || sylow.Exponent > 2 {
		return nil
	}
	return expand.New(ctx, gf.Prime(prime), sylow.Exponent == 2)
}

func (p *program) differFromAutomaton(ctx context.Context, a *bitAutomaton) (x packed.Bits, found, ok bool, err error) {
	reads := slices.Sorted(slices.Values(p.core.Reads()))
	order := slices.DeleteFunc(automaton.Interleave(a.machine.Order(), reads), func(v int) bool {
		_, read := slices.BinarySearch(reads, v)
		return !read
	})
	if machine := p.automaton(ctx, a.machine.Field, order); machine != nil {
		if x, found, ok, err := a.differ(ctx, &bitAutomaton{a.vars, machine}); ok || err != nil {
			return x, found, ok, err
		}
	}
	g, out, err := gatesOf(ctx, p)
	if err != nil {
		return "", false, false, err
	}
	d := a.machine.DifferFromCone(ctx, a.vars, g.Cone(out))
	return d.Input, d.Found, d.Decided, ctx.Err()
}

func (p *program) support(ctx context.Context) (vars []int, ok bool, err error) {
	if vars, ok, err := p.core.Support(ctx); ok || err != nil {
		return vars, ok, err
	}
	if machine := p.automaton(ctx, nil, p.core.Reads()); machine != nil {
		vars, ok = machine.Support(ctx)
	}
	return vars, ok, ctx.Err()
}

// automaton returns the program's automaton, or nil if that is too much work. It
// uses the preferred field, which may be nil, unless GT theorem 17 names another.
// Without a field from either it does not try.
func (p *program) automaton(ctx context.Context, preferred *gf.Field, order []int) *automaton.Automaton {
	field := preferred
	if v, _ := p.core.Monoid.Varieties(ctx); v.LGpCom != monoid.None && (v.LGpCom != monoid.Every || preferred == nil) {
		field = gf.Prime(v.LGpCom.Least())
	}
	if field == nil {
		return nil
	}

	// A teacher is asked about a few orders many times over.
	var kept []orderedAutomaton
	if list := p.automata.Load(); list != nil {
		kept = *list
	}
	for _, a := range kept {
		if a.prime == field.Order() && slices.Equal(a.order, order) {
			return a.machine
		}
	}
	machine, err := p.core.Automaton(ctx, field, order, maxCompareWork)
	if err == nil || errors.Is(err, ErrLimit) {
		kept = append([]orderedAutomaton{{field.Order(), order, machine}}, kept[:min(len(kept), 3)]...)
		p.automata.Store(&kept)
	}
	return machine
}
