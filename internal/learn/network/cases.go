package network

import (
	"slices"

	"github.com/querylearn/querylearn/internal/model/genenet"
)

// Weights are what a rule pays for each row that it does not explain.
type weights struct {
	misfit    int // it gives the gene the other level
	undecided int // the gene has a level, and the rule gives none
	unsteady  int // the gene has no level, and the rule gives one
}

// A caseWord is up to 64 cases of equal weight. In a case every literal is either
// true or false, and a formula ought to have a given value.
type caseWord struct {
	lanes, want uint64
	weight      int
	wrong       []uint64 // by literal: the lanes in which it differs from want
}

// cases turns the rows in which a gene is free into two-valued cases.
//
// A formula has no negation above its literals. So it gives the gene a level in
// spite of unknown regulators exactly if it does so with them all set against that
// level, and it contradicts the level exactly if it does so with them all in favour.
// Each of those is one case. A row in which the gene has no level is two more, in
// which the formula should be able to take each level.
//
// If selfLoop is set, the gene may hold its own level. That never contradicts a
// reading, and never explains one either.
func (t *table) cases(gene int, w weights, selfLoop bool) []caseWord {
	var words []caseWord
	self := genenet.Is(gene, 1)
	add := func(clean block, lanes, want uint64, weight int, favour bool) {
		if lanes == 0 || weight == 0 {
			return
		}
		wrong := make([]uint64, len(clean))
		for l := range wrong {
			if favour {
				wrong[l] = clean[l^1]&want | clean[l]&^want
			} else {
				wrong[l] = ^(clean[l]&want | clean[l^1]&^want)
			}
		}
		words = append(words, caseWord{lanes, want, weight, wrong})
	}
	selfAgrees := func(from int, agrees bool) {
		for _, word := range words[from:] {
			word.wrong[self] = 0
			if !agrees {
				word.wrong[self] = word.lanes
			}
		}
	}
	var partial []sheet
	for _, s := range t.sheets {
		steady, weight := s.free[gene]&s.read.Known(gene), w.misfit
		if selfLoop || slices.ContainsFunc(t.regulated, func(g int) bool { return steady&^s.clean.Known(g) != 0 }) {
			partial, weight = append(partial, s), weight-w.undecided
		}
		add(s.clean, steady, s.read[self], weight, true)
	}
	selfAgrees(0, true)
	rest := len(words)
	for _, s := range t.sheets {
		unsteady := s.blank(gene)
		add(s.clean, unsteady, 0, w.unsteady, true)
		add(s.clean, unsteady, unsteady, w.unsteady, true)
	}
	for _, s := range partial {
		add(s.clean, s.free[gene]&s.read.Known(gene), s.read[self], w.undecided, false)
	}
	selfAgrees(rest, false)
	return words
}
