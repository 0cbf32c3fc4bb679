package polynomial

import (
	"slices"
	"sort"
)

// A search narrows a set with a residual down to a term. It lines the set up and
// bisects for a prefix that has a residual when the next shorter one has none.
// The last variable of that prefix is in a term, so it is kept, and the search
// goes on among the variables before it until those kept have a residual alone.
type search struct {
	set   []int     // increasing
	place []int     // of each member of set in the line, or -1 once it is kept
	share []float64 // of each prefix in the prior weight of the set
	kept  int

	// With the kept variables, prefix high has a residual and prefix low has
	// none. Low is -1 until such a prefix is seen.
	low, high int
}

// narrow runs a search in each set, all in step so that their queries go out
// together. It returns subsets that have a residual.
func (l *learner) narrow(sets [][]int) [][]int {
	searches := make([]*search, len(sets))
	for i, set := range sets {
		place, share := l.prior.lineUp(set, l.Rand())
		searches[i] = &search{set: set, place: place, share: share, low: 0, high: len(set)}
	}
	var found [][]int
	for {
		searches = slices.DeleteFunc(searches, func(s *search) bool {
			done := s.advance()
			if done {
				found = append(found, s.prefix(0))
			}
			return done
		})
		if len(searches) == 0 {
			return found
		}
		cuts, queries := make([]int, len(searches)), make([][]int, len(searches))
		for i, s := range searches {
			cuts[i] = s.cut(l.prior)
			queries[i] = s.prefix(cuts[i])
		}
		for i, c := range l.residuals(queries...) {
			if c != 0 {
				searches[i].high = cuts[i]
			} else {
				searches[i].low = cuts[i]
			}
		}
	}
}

// advance keeps a variable if the bisection has ended, and reports whether the
// search has.
func (s *search) advance() bool {
	if s.high > 0 && s.high == s.low+1 {
		s.place[slices.Index(s.place, s.low)] = -1
		s.low, s.high, s.kept = -1, s.low, s.kept+1
	}
	return s.high == 0
}

// prefix returns the kept variables and the first length of the line.
func (s *search) prefix(length int) []int {
	ones := make([]int, 0, s.kept+length)
	for i, variable := range s.set {
		if s.place[i] < length {
			ones = append(ones, variable)
		}
	}
	return ones
}

// cut returns the prefix whose answer is hardest to guess.
func (s *search) cut(p *prior) int {
	odds := p.oddsWithin(s.kept)
	chance := func(length int) float64 {
		if length < 0 {
			return 0
		}
		return odds(s.share[length])
	}
	half := (chance(s.low) + chance(s.high)) / 2
	first, count := s.low+1, s.high-s.low-1
	cut := first + sort.Search(count-1, func(i int) bool { return chance(first+i) >= half })
	if cut > first && half-chance(cut-1) < chance(cut)-half {
		cut--
	}
	return cut
}
