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
	workers := min(n, runtime.GOMAXPROCS(0))
	if workers <= 1 {
		for i := range n {
			do(i)
		}
		return
	}
	var next atomic.Int64
	var group Group
	work := func() {
		for i := next.Add(1) - 1; i < int64(n) && !group.Aborted(); i = next.Add(1) - 1 {
			do(int(i))
		}
	}
	for range workers {
		group.Go(work)
	}
	group.Wait()
	group.Forward()
}

// A Group runs goroutines on behalf of one caller, to whom a panic among them belongs.
// The zero value is ready to use.
type Group struct {
	running sync.WaitGroup
	abort   atomic.Pointer[any] // the first panic, or nil after runtime.Goexit
}

// Go runs f on a new goroutine.
func (g *Group) Go(f func()) {
	g.running.Go(func() {
		returned := false
		defer func() {
			if p := recover(); !returned {
				g.abort.CompareAndSwap(nil, &p)
			}
		}()
		f()
		returned = true
	})
}

// Aborted reports whether a function has ended other than by returning.
func (g *Group) Aborted() bool { return g.abort.Load() != nil }

// Wait returns when every function has ended.
func (g *Group) Wait() { g.running.Wait() }

// Forward panics, or calls runtime.Goexit, if one of the functions did.
func (g *Group) Forward() {
	p := g.abort.Load()
	if p == nil {
		return
	}
	if *p == nil {
		runtime.Goexit()
	}
	panic(*p)
}
