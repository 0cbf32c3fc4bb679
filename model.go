package querylearn

import (
	"cmp"
	"context"
	"io"
	"math/rand/v2"
	"strconv"

	"github.com/querylearn/querylearn/internal/fault"
	"github.com/querylearn/querylearn/internal/session"
)

// A Model predicts the answer to a query.
type Model[Q, A comparable] interface {
	Eval(q Q) A
}

// A Hypothesis is a Model built by this package. It is immutable and never
// consults an oracle. Only this package implements Hypothesis and the
// interfaces that embed it, so they may gain methods.
type Hypothesis[Q, A comparable] interface {
	Model[Q, A]

	// Vars returns the number of variables or wires, or zero for a model
	// whose queries are strings.
	Vars() int

	// String describes the model for people. The format may change.
	String() string

	// MarshalJSON writes a versioned form that [Unmarshal] reads in this
	// and every later release.
	MarshalJSON() ([]byte, error)

	// WriteDOT draws the model in the Graphviz language. Names, if given,
	// label the variables or wires and may contain any characters.
	WriteDOT(w io.Writer, names ...string) error

	// domain returns the queries that Eval takes.
	domain() domain[Q, A]

	// compare is [Compare] for another model of this package. It reports false
	// if it has no exact method for the pair.
	compare(ctx context.Context, h Hypothesis[Q, A]) (v Verdict[Q, A], ok bool, err error)

	// self returns the receiver, which is a pointer. That exposes a caller's
	// type that embeds a model, and so may have replaced its Eval.
	self() Hypothesis[Q, A]
}

// own returns m if it is one of this package's models.
func own[Q, A comparable](m Model[Q, A]) (h Hypothesis[Q, A], ok bool) {
	h, ok = m.(Hypothesis[Q, A])
	return h, ok && h.self() == h
}

// Compare samples this many queries when it has no exact method.
const compareSamples = 1 << 16

// Compare looks for a query on which h differs from target. For two discrete
// models of this package it is exact, by linear algebra or a SAT solver, unless
// ctx ends first. Otherwise it enumerates a domain of up to 2^24 queries and
// samples a larger one. Analog answers agree if they are within the larger
// [Circuit.Tolerance] of the two models.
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

// A namer gives the name of each variable or wire.
type namer func(i int) string

// first returns the first count names.
func (name namer) first(count int) []string {
	names := make([]string, count)
	for i := range names {
		names[i] = name(i)
	}
	return names
}

// numbered names things by a prefix and their number, such as "x3".
func numbered(prefix string) namer {
	return func(i int) string { return prefix + strconv.Itoa(i) }
}

// newNamer checks a caller's optional names for count things.
func newNamer(prefix string, count int, names []string) (namer, error) {
	if len(names) == 0 {
		return numbered(prefix), nil
	}
	if len(names) != count {
		return nil, fault.Invalid("%d names given for %d variables or wires", len(names), count)
	}
	return func(i int) string { return cmp.Or(names[i], numbered(prefix)(i)) }, nil
}
