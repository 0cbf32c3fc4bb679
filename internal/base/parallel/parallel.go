// Package parallel spreads independent pieces of work over the processors.
package parallel

import (
	"runtime"
	"sync"
	"sync/atomic"
)

// For calls do(i) for each i below n, on as many processors as there are, and
// returns when every call has. If a call panics, no more are started and For
// panics with the same value, so the caller can recover it.
//
// Starting a processor costs some microseconds, so give each call at least a
// hundred microseconds of work.
func For(n int, do func(i int)) {
	helpers := min(n, runtime.GOMAXPROCS(0)) - 1
	if helpers <= 0 {
		for i := range n {
			do(i)
		}
		return
	}
	var (
		next    atomic.Int64
		failure atomic.Pointer[any]
		running sync.WaitGroup
	)
	work := func() {
		defer func() {
			if p := recover(); p != nil {
				failure.CompareAndSwap(nil, &p)
			}
		}()
		for i := next.Add(1) - 1; i < int64(n) && failure.Load() == nil; i = next.Add(1) - 1 {
			do(int(i))
		}
	}
	for range helpers {
		running.Go(work)
	}
	work()
	running.Wait()
	if p := failure.Load(); p != nil {
		panic(*p)
	}
}
