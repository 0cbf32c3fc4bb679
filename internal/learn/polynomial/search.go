package polynomial

import (
	"cmp"
	"slices"
	"sort"

	"github.com/querylearn/querylearn/internal/learn/search"
)

// A termSearch narrows a set with a residual down to a term. It puts the set in
// order and bisects for a prefix that has a residual when the next shorter one has
// none. The last variable of that prefix is in a term, so it is kept, and the search
// goes on among the variables before it until those kept have a residual alone.
type termSearch struct {
	set   []int     // increasing
	place []int     // of each member of set in the order, or -1 once it is kept
	share []float64 // for each prefix, the chance that it has a given variable of the term
	kept  int
	ones  []int // the last prefix made

	// With the kept variables, prefix High has a residual and prefix Low has none.
	// Low is -1 until such a prefix is seen.
	bounds search.Bisection
}

// narrow runs a search in each set, all in step so that their queries go out
// together. It returns subsets that have a residual.
func (l *learner) narrow(sets [][]int) (found [][]int) {
	searches, bytes := make([]*termSearch, len(sets)), l.bytes()
	for i, set := range sets {
		bytes += bytesPerSearched * int64(len(set))
		l.run.Hold(bytes)
		searches[i] = &termSearch{set: set, place: l.run.Rand().Perm(len(set)), bounds: search.Bisection{High: len(set)}}
		l.order(searches[i], 1)
	}
	for len(searches) > 0 {
		var open []*termSearch
		var cuts []int
		var queries [][]int
		for _, s := range searches {
			if s.bounds.High > 0 && s.bounds.Done() {
				s.place[slices.Index(s.place, s.bounds.Low)] = -1
				s.bounds, s.kept = search.Bisection{Low: -1, High: s.bounds.Low}, s.kept+1
				l.order(s, s.share[s.bounds.High])
			}
			if s.bounds.High == 0 {
				found = append(found, s.prefix(0))
				continue
			}
			cut := s.cut(l.prior)
			open, cuts, queries = append(open, s), append(cuts, cut), append(queries, s.prefix(cut))
		}
		for i, c := range l.residuals(queries...) {
			open[i].bounds.Narrow(cuts[i], c == 0)
		}
		searches = open
	}
	return found
}

// order sorts prefix High, likeliest variable first, and divides the given share
// among its members.
func (l *learner) order(s *termSearch, share float64) {
	type member struct {
		index  int // in the set
		weight float64
	}
	l.spend(workPerSorted * s.bounds.High)
	members, total := make([]member, s.bounds.High), 0.0
	for i, place := range s.place {
		if place >= 0 && place < len(members) {
			members[place] = member{i, l.prior.weight(s.set[i])}
			total += members[place].weight
		}
	}
	slices.SortStableFunc(members, func(a, b member) int { return cmp.Compare(b.weight, a.weight) })
	s.share = append(slices.Grow(s.share[:0], len(members)+1), 0)
	for place, m := range members {
		s.place[m.index] = place
		s.share = append(s.share, s.share[place]+share*m.weight/total)
	}
}

// prefix returns the kept variables and the first length of the order, until
// it is called again.
func (s *termSearch) prefix(length int) []int {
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
func (s *termSearch) cut(p *prior) int {
	odds := p.oddsWithin(s.kept)
	chance := func(length int) float64 {
		if length < 0 {
			return 0
		}
		return odds(s.share[length])
	}
	half := (chance(s.bounds.Low) + chance(s.bounds.High)) / 2
	first, count := s.bounds.Low+1, s.bounds.High-s.bounds.Low-1
	cut := first + sort.Search(count-1, func(i int) bool { return chance(first+i) >= half })
	if cut > first && half-chance(cut-1) < chance(cut)-half {
		cut--
	}
	return cut
}
