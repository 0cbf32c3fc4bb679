package querylearn

import (
	"context"
	"math/rand/v2"

	"github.com/querylearn/querylearn/internal/base/fault"
	"github.com/querylearn/querylearn/internal/base/packed"
	"github.com/querylearn/querylearn/internal/compare"
	"github.com/querylearn/querylearn/internal/model/logic"
	"github.com/querylearn/querylearn/internal/session"
)

// Compare samples this many queries when it has no exact method.
const compareSamples = 1 << 16

// Compare looks for a query on which h differs from target. For two discrete
// models of this package it is exact, by linear algebra or a SAT solver, unless
// ctx ends first or it returns [ErrLimit]. Otherwise it enumerates a domain of up
// to 2^24 queries and samples a larger one. Analog answers agree if they are
// within the larger [Circuit.Tolerance] of the two models.
func Compare[Q, A comparable](ctx context.Context, h Model[Q, A], target Hypothesis[Q, A]) (Verdict[Q, A], error) {
	if h == nil || target == nil {
		return Verdict[Q, A]{}, fault.Invalid("cannot compare a nil model")
	}
	if other, ok := h.(Hypothesis[Q, A]); ok && other.Vars() != target.Vars() {
		return Verdict[Q, A]{}, fault.Invalid("cannot compare a model of %d variables with one of %d", other.Vars(), target.Vars())
	}
	if err := ctx.Err(); err != nil {
		return Verdict[Q, A]{}, err
	}
	if other, ok := own(h); ok && target.self() == target {
		if v, ok, err := target.compare(ctx, other); ok || err != nil {
			return v, err
		}
	}

	d := target.domain()
	if other, ok := h.(Hypothesis[Q, A]); ok {
		d.Tolerance = max(d.Tolerance, other.domain().Tolerance)
	}
	exhaustive := d.Size <= session.MaxEnumeration
	count, nth := int(min(d.Size, session.MaxEnumeration)), d.Nth
	if !exhaustive {
		rng := rand.New(rand.NewPCG(1, 2))
		count, nth = compareSamples, func(int) string { return d.Sample(rng) }
	}
	for i := range count {
		if err := ctx.Err(); err != nil {
			return Verdict[Q, A]{}, err
		}
		q := d.decode(nth(i))
		if a := target.Eval(q); !d.Agrees(h.Eval(q), a) {
			return Verdict[Q, A]{Found: true, Query: q, Answer: a}, nil
		}
	}
	return Verdict[Q, A]{Proved: exhaustive}, nil
}

// compareFunctions is the compare method of every Function.
func compareFunctions(ctx context.Context, h, target Function) (v Verdict[Bits, bool], ok bool, err error) {
	x, found, err := difference(ctx, h, target)
	if err != nil || !found {
		return Verdict[Bits, bool]{Proved: err == nil}, true, err
	}
	q := Bits{target.Vars(), x}
	return Verdict[Bits, bool]{Found: true, Query: q, Answer: target.Eval(q)}, true, nil
}

// difference looks for an input on which two models of this package differ.
func difference(ctx context.Context, a, b Function) (x packed.Bits, found bool, err error) {
	return compare.Differ(ctx, a.Vars(), kindOf(a), kindOf(b))
}

// kindOf returns the model inside f, by whose type a method is chosen. A kind that
// has no method of its own need not be listed.
func kindOf(f Function) compare.Function {
	switch f := f.(type) {
	case *programModel:
		return f.core
	case *decisionList:
		return f.source
	case *bitAutomaton:
		return f.machine
	case *gateNetwork:
		return compare.Gates{Cone: f.cone}
	}
	return otherKind{f}
}

type otherKind struct{ f Function }

func (o otherKind) Eval(x packed.Bits) bool { return o.f.Eval(Bits{o.f.Vars(), x}) }

func (o otherKind) Lower(g *logic.Graph, inputs []logic.Lit) logic.Lit {
	return o.f.(lowerable).lower(g, inputs)
}
