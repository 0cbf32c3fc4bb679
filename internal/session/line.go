package session

import (
	"context"
	"sync/atomic"
	"time"
)

// A line carries queries to the oracle. It is the part of a session that lies
// below the cache and does not depend on the type of a query.
type line[A comparable] struct {
	ctx     context.Context
	cfg     Config[A]
	stats   Stats
	start   time.Time
	tick    *time.Timer // sets due when progress should be reported
	due     atomic.Bool
	testing bool  // queries count as tests
	exempt  bool  // queries do not count toward MaxQueries
	charged int64 // queries that do
	fetched int64 // those, and the answers replayed in their place
	work    int64 // computing charged by Spend

	replay   *replay[A] // nil without a journal
	vetting  bool       // each answer must be checked or recorded
	mayAsk   bool       // the session may ask queries of its own
	mayCheck bool       // and Checks allows some
	noise    noise

	firstAnswer    A
	heard, variety bool // some answer came; two different ones did
	mayBeConstant  bool // one answer throughout is no sign of a missed one
}

func newLine[A comparable](ctx context.Context, cfg Config[A], taught bool) *line[A] {
	l := &line[A]{ctx: ctx, cfg: cfg, start: time.Now()}
	l.vetting = cfg.Journal != "" || cfg.Domain.CheckAnswer != nil
	l.mayAsk = cfg.Query != nil && !(taught && cfg.CounterexamplesOnly)
	l.mayCheck = l.mayAsk && cfg.Checks > 0
	if cfg.Progress != nil {
		l.tick = time.AfterFunc(progressInterval, func() { l.due.Store(true) })
	}
	return l
}

func (l *line[A]) close() error {
	if l.tick != nil {
		l.tick.Stop()
	}
	if l.replay == nil {
		return nil
	}
	return l.replay.file.Close()
}

const progressInterval = time.Second

// stop is the panic that unwinds an engine.
type stop struct{ err error }

// Catch runs f and returns the error that stopped it, if any.
func Catch(f func()) (err error) {
	defer func() {
		if p := recover(); p != nil {
			s, ok := p.(stop)
			if !ok {
				panic(p)
			}
			err = s.err
		}
	}()
	f()
	return nil
}

// Fail ends the run from inside a function of its [Domain].
func Fail(err error) { panic(stop{err}) }

// Fail ends the run with an error. It does not return.
func (l *line[A]) Fail(err error) { Fail(err) }

// Must ends the run if err is not nil.
func (l *line[A]) Must(err error) {
	if err != nil {
		l.Fail(err)
	}
}

// Context returns the context of the run.
func (l *line[A]) Context() context.Context { return l.ctx }

// Poll ends the run if its context is done, and reports progress when that is
// due. It takes a few nanoseconds; call it at least every ten milliseconds.
func (l *line[A]) Poll() {
	l.Must(l.ctx.Err())
	if l.due.Load() {
		l.report()
	}
}

func (l *line[A]) report() {
	if l.cfg.Progress != nil {
		l.due.Store(false)
		l.tick.Reset(progressInterval)
		l.cfg.Progress(l.Stats())
	}
}

// Stats returns the work done so far. An engine must not act on it: the counts
// differ when a journal is replayed. See [Session.Asked].
func (l *line[A]) Stats() Stats {
	stats := l.stats
	stats.Elapsed = time.Since(l.start)
	return stats
}

// Testing runs f and counts its queries as tests.
func (l *line[A]) Testing(f func()) {
	defer func(was bool) { l.testing = was }(l.testing)
	l.testing = true
	f()
}
