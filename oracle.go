package querylearn

import "context"

// An Oracle answers queries about one fixed target. It may also implement
// [BatchOracle] and [Teacher].
//
// Calls never overlap unless [Settings.Workers] is above one, and none is
// still running when Learn returns. An error ends the run, so an oracle that
// can recover from a fault should retry before it returns one.
type Oracle[Q, A comparable] interface {
	Query(ctx context.Context, q Q) (A, error)
}

// A BatchOracle answers several queries in one call.
//
// QueryBatch stores the answer to qs[i] in answers[i] and returns the number
// of leading queries it answered. That number may be less than len(qs) only
// with an error, and those answers are kept. The queries are distinct.
// QueryBatch must not modify qs or retain either slice.
type BatchOracle[Q, A comparable] interface {
	Oracle[Q, A]
	QueryBatch(ctx context.Context, qs []Q, answers []A) (n int, err error)
}

// Func returns an oracle that calls f.
func Func[Q, A comparable](f func(Q) A) Oracle[Q, A] {
	if f == nil {
		return nil
	}
	return plainFunc[Q, A](f)
}

type plainFunc[Q, A comparable] func(Q) A

func (f plainFunc[Q, A]) Query(_ context.Context, q Q) (A, error) { return f(q), nil }

// FuncContext is like [Func] for a function that can block or fail.
func FuncContext[Q, A comparable](f func(context.Context, Q) (A, error)) Oracle[Q, A] {
	if f == nil {
		return nil
	}
	return contextFunc[Q, A](f)
}

type contextFunc[Q, A comparable] func(context.Context, Q) (A, error)

func (f contextFunc[Q, A]) Query(ctx context.Context, q Q) (A, error) { return f(ctx, q) }
