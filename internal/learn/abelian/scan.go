package abelian

import (
	"cmp"
	"slices"

	"github.com/querylearn/querylearn/internal/base/packed"
)

// A scan looks for a context in which one variable gets the rare answer.
type scan struct {
	variable int
	block    *block
	guesses  []element
	next     int           // in the block's shifts
	excluded packed.Vector // by shift
	asked    int
	result   *block
}

// scanAll returns a block of its own for each variable, with few shifts left. It
// stops early if one has none, and returns the remaining variables as they were.
func (l *learner) scanAll(blocks []*block) (results []*block) {
	var waiting []*scan
	for _, c := range blocks {
		for _, v := range c.variables {
			waiting = append(waiting, &scan{variable: v, block: c})
		}
	}
	slices.SortFunc(waiting, func(a, b *scan) int { return cmp.Compare(a.variable, b.variable) })
	if l.predictor == nil && len(waiting) > 0 {
		l.predictor = newPredictor(l)
	}
	var active []*scan
	for unexplained := false; len(active) > 0 || len(waiting) > 0 && !unexplained; {
		for ; len(waiting) > 0 && len(active) < l.predictor.width() && !unexplained; waiting = waiting[1:] {
			s := waiting[0]
			s.guesses, s.excluded = l.predictor.guesses(s.variable), packed.NewVector(l.group.order)
			active = append(active, s)
		}
		l.advance(active)
		active = slices.DeleteFunc(active, func(s *scan) bool {
			switch {
			case s.result == nil:
				return false
			case len(s.result.shifts) == 1:
				l.conclude(s.result)
				l.predictor.observe(s.variable, s.asked)
			default:
				unexplained = unexplained || len(s.result.shifts) == 0
				results = append(results, s.result)
			}
			s.excluded, s.guesses = nil, nil
			return true
		})
	}
	for _, s := range waiting {
		results = append(results, &block{[]int{s.variable}, s.block.records, s.block.shifts})
	}
	return results
}

// advance asks the next few queries of each scan. Their number grows with those
// asked, so that a long scan keeps workers busy and wastes little.
func (l *learner) advance(scans []*scan) {
	type question struct {
		scan    *scan
		context subset
	}
	var questions []question
	for _, s := range scans {
		before := len(questions)
		for range min(1+s.asked/(4*len(scans)), 256) {
			if context := s.nextContext(l.fit); context != none {
				questions = append(questions, question{s, l.fit.contexts[context]})
			}
		}
		if len(questions) == before {
			s.result = &block{variables: []int{s.variable}, records: s.block.records}
		}
	}
	answers := l.core.askEach(len(questions), func(i int) packed.Bits { return l.core.query(questions[i].context, questions[i].scan.variable) })
	for i, q := range questions {
		s := q.scan
		s.asked++
		if s.result == nil && labelOf(answers[i]) == l.fit.rare {
			records := append(slices.Clip(s.block.records), sample{q.context, l.fit.rare})
			s.result = &block{[]int{s.variable}, records, l.fit.consistent(records)}
		}
	}
}

// nextContext returns a context in which a shift not yet tried gives the rare
// answer, or none.
func (s *scan) nextContext(fit *coreFit) element {
	for len(s.guesses) > 0 || s.next < len(s.block.shifts) {
		var shift element
		if len(s.guesses) > 0 {
			shift, s.guesses = fit.shiftOf[s.guesses[0]], s.guesses[1:]
		} else {
			shift = s.block.shifts[s.next]
			s.next++
		}
		if shift == none || s.excluded.At(int(shift)) {
			continue
		}
		context := fit.group.subtract(fit.rareSums.list[0], shift)
		for _, sum := range fit.rareSums.list {
			s.excluded.Set(int(fit.group.subtract(sum, context)), true)
		}
		return context
	}
	return none
}
