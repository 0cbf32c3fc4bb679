package abelian

import (
	"cmp"
	"slices"

	"github.com/querylearn/querylearn/internal/base/packed"
)

// When this many times more shifts are possible than can get the rare answer, no
// query halves them. They are tried one at a time, the likeliest first.
const minLopsided = 8

// A hunt looks for a context in which one variable gets the rare answer.
type hunt struct {
	variable int
	cohort   *cohort
	guesses  []element
	next     int           // in the cohort's shifts
	excluded packed.Vector // by shift
	asked    int
	result   *cohort
}

// scan returns a cohort of its own for each variable, with few shifts left. It
// stops early if one has none, and returns the remaining variables as they were.
func (l *learner) scan(cohorts []*cohort) (results []*cohort) {
	var waiting []*hunt
	for _, c := range cohorts {
		for _, v := range c.variables {
			waiting = append(waiting, &hunt{variable: v, cohort: c})
		}
	}
	slices.SortFunc(waiting, func(a, b *hunt) int { return cmp.Compare(a.variable, b.variable) })
	if l.guesser == nil && len(waiting) > 0 {
		l.guesser = newGuesser(l)
	}
	var active []*hunt
	for misfit := false; len(active) > 0 || len(waiting) > 0 && !misfit; {
		for ; len(waiting) > 0 && len(active) < l.guesser.width() && !misfit; waiting = waiting[1:] {
			h := waiting[0]
			h.guesses, h.excluded = l.guesser.guesses(h.variable), packed.NewVector(l.group.order)
			active = append(active, h)
		}
		l.advance(active)
		active = slices.DeleteFunc(active, func(h *hunt) bool {
			switch {
			case h.result == nil:
				return false
			case len(h.result.shifts) == 1:
				l.conclude(h.result)
				l.guesser.observe(h.variable, h.asked)
			default:
				misfit = misfit || len(h.result.shifts) == 0
				results = append(results, h.result)
			}
			h.excluded, h.guesses = nil, nil
			return true
		})
	}
	for _, h := range waiting {
		results = append(results, &cohort{[]int{h.variable}, h.cohort.records, h.cohort.shifts})
	}
	return results
}

// advance asks the next few queries of each hunt. Their number grows with those
// asked, so that a long hunt keeps workers busy and wastes little.
func (l *learner) advance(hunts []*hunt) {
	type question struct {
		*hunt
		context subset
	}
	var questions []question
	for _, h := range hunts {
		before := len(questions)
		for range min(1+h.asked/(4*len(hunts)), 256) {
			if context := h.nextContext(l.chart); context != none {
				questions = append(questions, question{h, l.chart.contexts[context]})
			}
		}
		if len(questions) == before {
			h.result = &cohort{variables: []int{h.variable}, records: h.cohort.records}
		}
	}
	answers := l.askEach(len(questions), func(i int) packed.Bits { return l.query(questions[i].context, questions[i].variable) })
	for i, q := range questions {
		if q.asked++; q.result == nil && labelOf(answers[i]) == l.chart.rare {
			records := append(slices.Clip(q.cohort.records), sample{q.context, l.chart.rare})
			q.result = &cohort{[]int{q.variable}, records, l.chart.consistent(records)}
		}
	}
}

// nextContext returns a context in which a shift not yet tried gives the rare
// answer, or none.
func (h *hunt) nextContext(ch *chart) element {
	for len(h.guesses) > 0 || h.next < len(h.cohort.shifts) {
		var shift element
		if len(h.guesses) > 0 {
			shift, h.guesses = ch.shiftOf[h.guesses[0]], h.guesses[1:]
		} else {
			shift = h.cohort.shifts[h.next]
			h.next++
		}
		if shift == none || h.excluded.At(int(shift)) {
			continue
		}
		context := ch.group.subtract(ch.rareSums.list[0], shift)
		for _, sum := range ch.rareSums.list {
			h.excluded.Set(int(ch.group.subtract(sum, context)), true)
		}
		return context
	}
	return none
}
