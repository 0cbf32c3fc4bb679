package narrowing

import (
	"iter"
	"slices"

	"github.com/querylearn/querylearn/internal/base/fault"
	"github.com/querylearn/querylearn/internal/base/packed"
	"github.com/querylearn/querylearn/internal/learn/search"
	"github.com/querylearn/querylearn/internal/session"
)

// Learn finds the first candidate that agrees with the target on every input
// with at most weight ones.
func Learn[M session.Model[packed.Bits, bool]](r *session.Run[packed.Bits, bool, M], vars, weight int, candidates iter.Seq[M]) {
	order := askBall(r.Session, vars, weight)
	tried := 0
	for h := range candidates {
		tried++
		wrong := slices.IndexFunc(order, func(i int) bool {
			r.Poll()
			x, answer := r.Answer(i)
			return h.Eval(x) != answer
		})
		if wrong >= 0 {
			// Neighbouring candidates tend to be wrong in the same place.
			refuter := order[wrong]
			copy(order[1:], order[:wrong])
			order[0] = refuter
			continue
		}
		if x, found := refute(r, vars, h); found {
			cause := fault.Promise("candidate %d is right on every input with at most %d ones but wrong on this one; raise the weight, or add candidates",
				tried, weight)
			r.Fail(&session.QueryError{Query: string(x), Answers: []any{r.Ask(x)}, Err: cause})
		}
		r.Promise(0)
		return
	}
	r.Fail(fault.Promise("none of the %d candidates is right on every input with at most %d ones", tried, weight))
}

// refute looks for a sign that the promise is broken.
func refute[M session.Model[packed.Bits, bool]](r *session.Run[packed.Bits, bool, M], vars int, h M) (packed.Bits, bool) {
	judge := search.Judge[M]{Run: r, Vars: vars}
	test := func() (packed.Bits, bool) { return judge.BothAnswers(h, search.Passed{}, judge.Walk(h)) }
	x, _, found := r.Refute(h, session.Tests[packed.Bits]{Search: test, Cost: search.AnswersCost(r.Checks()), Promises: true})
	if !found && r.HasTeacher() && !r.Proved() {
		return test()
	}
	return x, found
}

// askBall asks every input with at most weight ones, and returns where the
// session keeps their answers.
func askBall(s *session.Session[packed.Bits, bool], vars, weight int) (indexes []int) {
	const groupSize = 4096
	var group []packed.Bits
	for x := range search.BallPoints(vars, weight) {
		group = append(group, x)
		if len(group) == groupSize {
			s.AskAll(nil, group)
			group = group[:0]
		}
	}
	s.AskAll(nil, group)

	s.Hold(8 * int64(s.Asked()))
	indexes = make([]int, 0, s.Asked())
	for i := range s.Asked() {
		s.Poll()
		x, _ := s.Answer(i)
		ones := 0
		for range x.Ones() {
			ones++
		}
		if ones <= weight { // a hint may have more
			indexes = append(indexes, i)
		}
	}
	return indexes
}
