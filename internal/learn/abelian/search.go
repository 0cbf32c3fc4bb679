package abelian

// An assumption narrows a search.
type assumption struct {
	relations *lattice // that the coefficients obey, or nil
	distinct  int      // the most coefficients that differ by more than sign, or 0
}

// An ordering says which coefficients a search tries first.
type ordering struct {
	preferred []element // the start of a likely solution
	shuffle   bool
}

var shuffled = ordering{shuffle: true}

// An outcome is how a search ended.
type outcome int

const (
	exhausted outcome = iota // it tried everything
	stopped                  // it was told to, at a solution
	overspent
)

// A searcher looks, depth first, for coefficients under which no two samples of
// the core have equal sums and different labels.
type searcher struct {
	run   *Run
	group *Group
	core  *core

	assumed assumption
	shuffle bool
	budget  int64 // steps left
	charged int64 // what the budget was when the run was last charged
	visit   func(coefficients []element) (stop bool)

	chosen   []element
	octets   [maxCore / 8][256]element // the sums of the subsets of each eight chosen
	labels   []label                   // of the sums so far
	labeled  []element                 // those sums, in order
	rare     label
	rareSums []element
	uses     []int16 // how often each element or its negative is chosen
	kinds    int     // how many of those are not zero
	levels   []*level
	choices  map[factorSet][]element
}

// A level holds the samples that end in one variable, by their sum without it.
type level struct {
	labels         []label
	sums, rareSums []element
}

func newSearcher(c *core) *searcher {
	order := c.group.order
	return &searcher{run: c.run, group: c.group, core: c, labels: make([]label, order), uses: make([]int16, order), choices: map[factorSet][]element{}}
}

// search calls visit on solutions, among them an image of every solution under
// an automorphism. It returns the steps that it took.
func (s *searcher) search(a assumption, o ordering, budget int64, visit func([]element) bool) (outcome, int64) {
	for len(s.levels) < len(s.core.variables) {
		s.levels = append(s.levels, &level{labels: make([]label, s.group.order)})
	}
	s.assumed, s.shuffle, s.budget, s.visit, s.rare = a, o.shuffle, budget, visit, s.core.rarer()
	s.charged = budget
	s.labels[0], s.rareSums = s.core.samples[0].label, s.rareSums[:0]
	if s.labels[0] == s.rare {
		s.rareSums = append(s.rareSums, 0)
	}
	result := s.extend(0, o.preferred)
	return result, budget - s.budget
}

// extend chooses the next coefficient, given the factors that the others use.
func (s *searcher) extend(used factorSet, preferred []element) outcome {
	k := len(s.chosen)
	if k == len(s.core.variables) {
		if s.visit(s.chosen) {
			return stopped
		}
		return exhausted
	}
	if s.budget <= 0 {
		return overspent
	}
	s.run.Spend(workPerStep*(s.charged-s.budget), workAdvice)
	s.charged = s.budget
	if !s.tabulate(k) {
		return exhausted
	}
	multiple, sum := s.assumed.relations.constraint(s.group, s.chosen)
	s.budget -= int64(16 + k)
	first := none
	if k < len(preferred) {
		first = preferred[k]
	} else {
		preferred = nil
	}
	if multiple == 1 {
		if sum != first {
			preferred = nil
		}
		return s.try(sum, used, preferred)
	}
	obeys := func(a element) bool { return multiple == 0 || s.group.times(multiple, a) == sum }
	if first != none && obeys(first) {
		if result := s.try(first, used, preferred); result != exhausted {
			return result
		}
	}
	choices := s.choices[used]
	if choices == nil {
		choices = s.group.upToSymmetry(used)
		s.choices[used] = choices
	}
	start := 0
	if s.shuffle {
		start = s.run.Rand().IntN(len(choices))
	}
	for _, part := range [2][]element{choices[start:], choices[:start]} {
		for _, a := range part {
			s.budget--
			if a != first && obeys(a) {
				if result := s.try(a, used, nil); result != exhausted {
					return result
				}
			}
		}
	}
	return exhausted
}

// tabulate fills in level k. It fails if two of its samples already clash.
func (s *searcher) tabulate(k int) bool {
	l := s.levels[k]
	for _, sum := range l.sums {
		l.labels[sum] = unlabeled
	}
	l.sums, l.rareSums = l.sums[:0], l.rareSums[:0]
	for _, i := range s.core.byWidth[k+1] {
		u, label := s.core.samples[i].set.toggle(k), s.core.samples[i].label
		sum := s.octets[0][uint8(u[0])]
		for j := 1; 8*j < k; j++ {
			sum = s.group.add(sum, s.octets[j][u.octet(j)])
		}
		s.budget -= int64(1 + k/8)
		if l.labels[sum] == label.opposite() {
			return false
		}
		if l.labels[sum] == unlabeled {
			l.labels[sum], l.sums = label, append(l.sums, sum)
			if label == s.rare {
				l.rareSums = append(l.rareSums, sum)
			}
		}
	}
	return true
}

// clashes reports whether a coefficient carries a level's sample onto a sum
// with the other label. One of the two would be rare, which keeps this short.
func (s *searcher) clashes(l *level, coefficient element) bool {
	g, common := s.group, s.rare.opposite()
	for _, sum := range l.rareSums {
		s.budget--
		if s.labels[g.add(sum, coefficient)] == common {
			return true
		}
	}
	negative := g.negative[coefficient]
	for _, sum := range s.rareSums {
		s.budget--
		if l.labels[g.add(sum, negative)] == common {
			return true
		}
	}
	return false
}

// try searches on with a coefficient for the next variable.
func (s *searcher) try(coefficient element, used factorSet, preferred []element) outcome {
	g, k := s.group, len(s.chosen)
	l, kind := s.levels[k], min(coefficient, g.negative[coefficient])
	fresh := kind != 0 && s.uses[kind] == 0
	if fresh && s.assumed.distinct > 0 && s.kinds == s.assumed.distinct || s.clashes(l, coefficient) {
		return exhausted
	}

	labeled, rare, kinds := len(s.labeled), len(s.rareSums), s.kinds
	for _, partial := range l.sums {
		if sum := g.add(partial, coefficient); s.labels[sum] == unlabeled {
			s.labels[sum], s.labeled = l.labels[partial], append(s.labeled, sum)
			if l.labels[partial] == s.rare {
				s.rareSums = append(s.rareSums, sum)
			}
		}
	}
	octet, half := &s.octets[k/8], 1<<(k%8)
	for u := range half {
		octet[half+u] = g.add(octet[u], coefficient)
	}
	s.budget -= int64(len(l.sums) + half)
	s.chosen = append(s.chosen, coefficient)
	s.uses[kind]++
	if fresh {
		s.kinds++
	}

	if used != 1<<len(g.factors)-1 {
		used |= g.factorsOf(coefficient)
	}
	result := s.extend(used, preferred)

	s.uses[kind]--
	for _, sum := range s.labeled[labeled:] {
		s.labels[sum] = unlabeled
	}
	s.chosen, s.labeled, s.rareSums, s.kinds = s.chosen[:k], s.labeled[:labeled], s.rareSums[:rare], kinds
	return result
}
