package querylearn

import (
	"context"
	"io"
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
