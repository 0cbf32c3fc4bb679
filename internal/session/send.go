package session

import (
	"math"

	"github.com/querylearn/querylearn/internal/fault"
)

// resolve stores the answers to some distinct queries.
func (l *line[A]) resolve(queries []string, answers []A) {
	l.Poll()
	for i, q := range queries {
		l.Poll()
		if admit := l.cfg.Domain.Admit; admit != nil {
			if err := admit(q); err != nil {
				l.Fail(queryError[A](q, err))
			}
		}
		if !l.exempt {
			if l.charged >= min(l.cfg.MaxQueries, math.MaxInt64) {
				l.Fail(fault.Limit("spent all %d queries; raise MaxQueries", l.cfg.MaxQueries))
			}
			l.charged++
		}
		l.stats.Queries++
		if l.testing {
			l.stats.Tests++
		}
		a, err := l.cfg.Query(l.ctx, q)
		if err != nil {
			l.Fail(queryError[A](q, err))
		}
		if check := l.cfg.Domain.CheckAnswer; check != nil {
			if err := check(a); err != nil {
				l.Fail(queryError(q, err, a))
			}
		}
		l.observe(a)
		answers[i] = a
	}
}

// resolveRepeats is resolve for queries that need not be distinct.
func (l *line[A]) resolveRepeats(queries []string, answers []A) { l.resolve(queries, answers) }

func (l *line[A]) observe(a A) {
	if !l.heard {
		l.firstAnswer, l.heard = a, true
	} else if !l.variety && a != l.firstAnswer {
		l.variety = !l.cfg.Domain.steady(a, l.firstAnswer)
	}
}
