package session

import (
	"cmp"
	"sync/atomic"
	"time"

	"github.com/querylearn/querylearn/internal/base/fault"
	"github.com/querylearn/querylearn/internal/base/parallel"
)

// send puts queries to the oracle itself, as far as MaxQueries allows.
func (l *line[A]) send(queries []string, answers []A) {
	if admit := l.cfg.Domain.Admit; admit != nil {
		for _, q := range queries {
			if err := admit(q); err != nil {
				l.Fail(queryError[A](q, err))
			}
		}
	}
	allowed := len(queries)
	if !l.exempt {
		allowed = int(min(int64(allowed), l.cfg.MaxQueries-l.charged))
		l.charged += int64(allowed)
	}
	switch {
	case allowed == 0:
	case l.cfg.Workers > 1 && allowed > 1:
		jobs := l.split(queries[:allowed], answers)
		l.stats.Batches++
		if l.cfg.Batch != nil {
			l.stats.Batches += int64((len(jobs) - 1) / l.cfg.Workers)
		}
		l.sendParallel(jobs)
	case l.cfg.Batch != nil && allowed > 1:
		for _, j := range l.split(queries[:allowed], answers) {
			l.Poll()
			l.stats.Batches++
			l.count(len(j.queries))
			l.Must(l.do(j))
		}
	default:
		l.stats.Batches++
		for i, q := range queries[:allowed] {
			l.Poll()
			l.count(1)
			a, err := l.cfg.Query(l.ctx, q)
			answers[i] = a
			if err != nil || l.vetting {
				l.Must(l.accept(job[A]{queries[i : i+1], answers[i : i+1]}, answered(err), err))
			}
		}
	}
	if allowed < len(queries) {
		l.exhaust("spent all %d queries; raise MaxQueries, or choose a learner that suits the target", l.cfg.MaxQueries)
	}
}

func (l *line[A]) count(queries int) {
	l.stats.Queries += int64(queries)
	if l.testing {
		l.stats.Tests += int64(queries)
	}
}

// A job is one call to the oracle.
type job[A any] struct {
	queries []string
	answers []A
}

// split makes jobs of distinct queries, enough to occupy the workers.
func (l *line[A]) split(queries []string, answers []A) []job[A] {
	size := 1
	if l.cfg.Batch != nil {
		size = min(l.cfg.BatchSize, (len(queries)-1)/l.cfg.Workers+1)
	}
	var jobs []job[A]
	seen := map[string]bool{}
	for len(queries) > 0 {
		clear(seen)
		n := 1
		for ; n < min(size, len(queries)); n++ {
			seen[queries[n-1]] = true
			if seen[queries[n]] {
				break
			}
		}
		jobs = append(jobs, job[A]{queries[:n:n], answers[:n:n]})
		queries, answers = queries[n:], answers[n:]
	}
	return jobs
}

// do runs a job. Workers call it concurrently.
func (l *line[A]) do(j job[A]) (err error) {
	if len(j.queries) == 1 {
		j.answers[0], err = l.cfg.Query(l.ctx, j.queries[0])
		return l.accept(j, answered(err), err)
	}
	n, err := l.cfg.Batch(l.ctx, j.queries, j.answers)
	if n < 0 || n > len(j.queries) || n < len(j.queries) && err == nil {
		return fault.Invalid("QueryBatch was given %d queries and returned (%d, %v)", len(j.queries), n, err)
	}
	return l.accept(j, n, err)
}

// answered returns how many answers a call of Query gave.
func answered(err error) int {
	if err != nil {
		return 0
	}
	return 1
}

// accept vets and records the first n answers of a job that returned err.
func (l *line[A]) accept(j job[A], n int, err error) error {
	if err != nil && n < len(j.queries) {
		err = queryError[A](j.queries[n], err)
	} else if err != nil {
		err = fault.Errorf("QueryBatch: %w", err)
	}
	if check := l.cfg.Domain.CheckAnswer; check != nil {
		for i, a := range j.answers[:n] {
			if bad := check(a); bad != nil {
				n, err = i, queryError(j.queries[i], bad, a)
				break
			}
		}
	}
	if failed := l.record(j.queries[:n], j.answers[:n]); failed != nil {
		return failed
	}
	return err
}

// sendParallel shares jobs among the workers. After a failure it starts no more
// but lets those in progress finish, since their answers are paid for.
func (l *line[A]) sendParallel(jobs []job[A]) {
	var next, sent atomic.Int64
	var halt atomic.Bool
	var workers parallel.Group
	errs := make([]error, len(jobs))
	for range min(l.cfg.Workers, len(jobs)) {
		workers.Go(func() {
			for !halt.Load() && !workers.Aborted() && l.ctx.Err() == nil {
				i := next.Add(1) - 1
				if i >= int64(len(jobs)) {
					return
				}
				sent.Add(int64(len(jobs[i].queries)))
				errs[i] = l.do(jobs[i])
				if errs[i] != nil {
					halt.Store(true)
				}
			}
		})
	}
	// Progress may panic, and no call may outlive Learn.
	defer workers.Wait()
	defer halt.Store(true)
	l.await(&workers, func() { l.count(int(sent.Swap(0))) })
	workers.Forward()
	l.Must(cmp.Or(errs...))
	l.Poll()
}

// await waits for the workers and reports progress meanwhile. It calls update
// whenever the counts are needed.
func (l *line[A]) await(workers *parallel.Group, update func()) {
	defer update()
	if l.cfg.Progress == nil {
		workers.Wait()
		return
	}
	done := make(chan struct{})
	go func() {
		workers.Wait()
		close(done)
	}()
	for tick := time.Tick(progressInterval); ; {
		select {
		case <-done:
			return
		case <-tick:
			update()
			l.report()
		}
	}
}
