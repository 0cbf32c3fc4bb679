package querylearn

import (
	"errors"
	"iter"
	"math"
	"math/rand/v2"
	"strconv"

	"github.com/querylearn/querylearn/internal/base/fault"
	"github.com/querylearn/querylearn/internal/base/packed"
	"github.com/querylearn/querylearn/internal/learn/search"
	"github.com/querylearn/querylearn/internal/session"
)

// A domain is the set of queries that a model or a learner takes, with their
// encoding. Its functions may share scratch space, so each use makes its own.
type domain[Q, A comparable] struct {
	session.Domain[A]
	admit  func(Q) error // says why a query is outside the domain
	encode func(Q) string
	decode func(string) Q
}

// explain gives an error about an encoded query its public form.
func (d domain[Q, A]) explain(err error) error {
	if e, ok := errors.AsType[*session.QueryError](err); ok {
		return &QueryError{Query: d.decode(e.Query), Answers: e.Answers, Err: e.Err}
	}
	return err
}

// encodeFrom encodes a query that a field of [Learner] gave during a run, which it ends
// if the query is outside the domain.
func (d domain[Q, A]) encodeFrom(field string, q Q) string {
	if err := d.admit(q); err != nil {
		session.Fail(&QueryError{Query: q, Err: fault.Errorf("from %s: %w", field, err)})
	}
	return d.encode(q)
}

// encodeTests encodes what [Learner.Tests] returned.
func (d domain[Q, A]) encodeTests(tests iter.Seq[Q]) iter.Seq[string] {
	return func(yield func(string) bool) {
		if tests == nil {
			return
		}
		for q := range tests {
			if !yield(d.encodeFrom("Tests", q)) {
				return
			}
		}
	}
}

func checkVars(vars int) error {
	if vars < 0 {
		return fault.Invalid("the number of variables is %d", vars)
	}
	if vars > packed.MaxVars {
		return fault.Limit("%d variables are more than the %d allowed", vars, packed.MaxVars)
	}
	return nil
}

// bitsDomain is the domain of a [Function].
func bitsDomain(vars int) domain[Bits, bool] { return assignments[bool](vars) }

// assignments returns the assignments to the given number of variables.
func assignments[A comparable](vars int) domain[Bits, A] {
	var arena packed.Arena
	var scratch packed.Vector
	return domain[Bits, A]{
		Domain: session.Domain[A]{
			Name: "bits " + strconv.Itoa(vars),
			Size: math.Ldexp(1, vars),
			Nth:  func(i int) string { return string(arena.PackWord(uint64(i))) },
			Sample: func(rng *rand.Rand) string {
				if vars <= 64 {
					return string(arena.PackWord(rng.Uint64() >> (64 - vars)))
				}
				if scratch == nil {
					scratch = packed.NewVector(vars)
				}
				scratch.Randomize(vars, rng)
				return string(arena.Pack(scratch))
			},
			Tests:  func(rng *rand.Rand) iter.Seq[string] { return search.GeneralTests(vars, nil, rng) },
			Stored: func(query string) bool { return packed.Bits(query).Valid(vars) },
		},
		admit: func(x Bits) error {
			if x.n != vars {
				return fault.Invalid("the query has %d bits, not %d", x.n, vars)
			}
			return nil
		},
		encode: func(x Bits) string { return string(x.ones) },
		decode: func(query string) Bits { return Bits{vars, packed.Bits(query)} },
	}
}
