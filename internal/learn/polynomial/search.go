package polynomial

import (
	"cmp"
	"slices"
	"sort"

	"github.com/querylearn/querylearn/internal/base/packed"
)

// A descent narrows a set with a residual down to a term. It lines the set up and
// bisects for a prefix that has a residual when the next shorter one has none.
// The last variable of that prefix is in a term, so it is kept, and the search
// goes on among the variables before it until those kept have a residual alone.
type descent struct {
	set   []int     // increasing
	place []int     // of each member of set in the line, or -1 once it is kept
	share []float64 // for each prefix, the chance that it has a given variable of the term
	kept  int
	ones  []int // the last prefix made

	// With the kept variables, prefix high has a residual and prefix low has
	// none. Low is -1 until such a prefix is seen.
	low, high int
}

// narrow runs a search in each set, all in step so that their queries go out
// together. It returns subsets that have a residual.
func (l *learner) narrow(sets [][]int) [][]int {
	searches := make([]*descent, len(sets))
	for i, set := range sets {
		searches[i] = &descent{set: set, place: l.Rand().Perm(len(set)), low: 0, high: len(set)}
		l.lineUp(searches[i], 1)
	}
	var found [][]int
	for {
		searches = slices.DeleteFunc(searches, func(s *descent) bool {
			if s.high > 0 && s.high == s.low+1 {
				s.place[slices.Index(s.place, s.low)] = -1
				s.low, s.high, s.kept = -1, s.low, s.kept+1
				l.lineUp(s, s.share[s.high])
			}
			if s.high == 0 {
				found = append(found, s.prefix(0))
			}
			return s.high == 0
		})
		if len(searches) == 0 {
			return found
		}
		cuts, queries := make([]int, len(searches)), make([][]int, len(searches))
		for i, s := range searches {
			cuts[i] = s.cut(l.prior)
			queries[i] = s.prefix(cuts[i])
		}
		for i, c := range l.probe(queries) {
			if c != 0 {
				searches[i].high = cuts[i]
			} else {
				searches[i].low = cuts[i]
			}
		}
	}
}

// blankOdds scales the chance of a term for each blank that would hold it.
const blankOdds = 0.25

// A candidate is a member of a search's set, and its chance of being in the term.
type candidate struct {
	index  int
	weight float64
}

// lineUp sorts prefix high, likeliest variable first, and divides the given share
// among its members.
func (l *learner) lineUp(s *descent, share float64) {
	l.line = slices.Grow(l.line[:0], s.high)
	line, total := l.line[:s.high], 0.0
	var blanks []packed.Bits
	if l.prior.likelyDegree() == s.kept+1 {
		blanks = l.evidence.around(s.prefix(0))
		l.spend(16 * len(l.evidence.blanks))
	}
	l.spend(s.high * (100 + 4*len(blanks)))
	for i, place := range s.place {
		if place < 0 || place >= s.high {
			continue
		}
		weight := l.prior.weight(s.set[i])
		for j, against := 0, 0; j < len(blanks) && against < 3; j++ {
			if blanks[j].At(s.set[i]) {
				weight, against = weight*blankOdds, against+1
			}
		}
		line[place], total = candidate{i, weight}, total+weight
	}
	slices.SortStableFunc(line, func(a, b candidate) int { return cmp.Compare(b.weight, a.weight) })
	s.share = append(slices.Grow(s.share[:0], len(line)+1), 0)
	for place, c := range line {
		s.place[c.index] = place
		s.share = append(s.share, s.share[place]+share*c.weight/total)
	}
}

// prefix returns the kept variables and the first length of the line, until
// it is called again.
func (s *descent) prefix(length int) []int {
	ones := slices.Grow(s.ones[:0], s.kept+length)
	for i, variable := range s.set {
		if s.place[i] < length {
			ones = append(ones, variable)
		}
	}
	s.ones = ones
	return ones
}

// cut returns the prefix whose answer is hardest to guess.
func (s *descent) cut(p *prior) int {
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
