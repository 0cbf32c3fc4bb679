package network

import (
	"math"
	"math/bits"
	"slices"
)

// A searcher looks for one gene's rule of least cost: the weight of the cases that it
// gets wrong, plus a price for each literal.
type searcher struct {
	words      []caseWord
	candidates []bid
	price      []int  // by literal: of its first use in a rule
	banned     []bool // by gene
	floor      int    // the weight that noise makes even the true rule get wrong
	budget     int    // a rule of this price may grow no more
	work       int64  // not yet spent
	patience   int64  // work left before a search settles for what it has
	spend      Spend

	// Scratch space:
	uses    []int // by literal, in the rule being edited
	columns []uint64
	tests   []test
	live    []bid
}

// A column has a word for each of a searcher's words of cases.
type column []uint64

// column returns a column that lasts until the next evaluation of a whole rule.
func (s *searcher) column() column {
	n := len(s.words)
	if len(s.columns)+n > cap(s.columns) {
		s.columns = make([]uint64, 0, 2*cap(s.columns)+16*n)
	}
	s.columns = s.columns[:len(s.columns)+n]
	return s.columns[len(s.columns)-n:]
}

func (s *searcher) value(f *formula) column {
	c := s.column()
	if f.kind == leaf {
		for i := range c {
			c[i] = s.words[i].wrong[f.literal] ^ s.words[i].want
		}
		return c
	}
	flip := -uint64(f.kind) // turns an OR into an AND
	for i := range c {
		c[i] = ^flip
	}
	for _, x := range f.operands {
		for i, v := range s.value(x) {
			c[i] = (c[i]^flip)&(v^flip) ^ flip
		}
	}
	return c
}

// errors returns the cases that f gets wrong, and their weight.
func (s *searcher) errors(f *formula) (wrong column, weight int) {
	s.columns = s.columns[:0]
	wrong = s.value(f)
	for i := range wrong {
		wrong[i] = (wrong[i] ^ s.words[i].want) & s.words[i].lanes
		weight += s.words[i].weight * bits.OnesCount64(wrong[i])
	}
	return wrong, weight
}

// priceOf returns the price of one more use of a literal.
func (s *searcher) priceOf(l literal) int {
	switch {
	case s.uses[l] > 0:
		return repeatPrice
	case s.uses[l.Not()] > 0:
		return s.price[l] + bothSignsPrice
	}
	return s.price[l]
}

// add counts the literals of f as used, and returns their price.
func (s *searcher) add(f *formula) (price int) {
	for _, l := range f.literals {
		price += s.priceOf(l)
		s.uses[l]++
	}
	return price
}

// remove undoes add, and returns the price saved.
func (s *searcher) remove(f *formula) (price int) {
	for _, l := range f.literals {
		s.uses[l]--
		price += s.priceOf(l)
	}
	return price
}

func (s *searcher) cost(f *formula) int {
	_, weight := s.errors(f)
	s.add(f)
	return weight + s.remove(f)
}

// excess is the cost of f beyond what noise explains.
func (s *searcher) excess(f *formula) int {
	_, weight := s.errors(f)
	return s.cost(f) - min(weight, s.floor)
}

// descend edits f until no edit gains.
func (s *searcher) descend(f *formula, how style) *formula {
	for {
		next := s.edit(f, how)
		if next == f {
			return f
		}
		f = next
	}
}

// kick leaves a local minimum. It adds a literal as if the wrong cases weighed as much
// as all the others, adds more to repair the damage, and descends.
func (s *searcher) kick(f *formula) *formula {
	_, wrong := s.errors(f)
	if wrong <= repeatPrice {
		return f
	}
	total := 0
	for _, word := range s.words {
		total += word.weight * bits.OnesCount64(word.lanes)
	}
	boost := max(1, min(total/wrong, math.MaxInt32/2/total))
	f = s.edit(f, style{mend: boost, spoil: 1})
	f = s.descend(f, style{mend: 1, spoil: boost})
	return s.descend(f, plain)
}

// improve returns a formula that no edit or kick makes cheaper.
func (s *searcher) improve(f *formula) *formula {
	f = s.descend(f, plain)
	for {
		next := s.kick(f)
		if s.cost(next) >= s.cost(f) {
			return f
		}
		f = next
	}
}

// A rival is a rule with its cost.
type rival struct {
	*formula
	cost int
}

// search returns locally best rules, cheapest first. Genes that follow a gene often
// mimic it better than any one of its regulators does, and lead the search astray. So
// it starts afresh with more and more such genes banned, and then tries to do without
// each regulator of the best rule.
func (s *searcher) search(start *formula, restarts int) []rival {
	var rivals []rival
	s.budget = maxRulePrice
	record := func(f *formula) {
		r := rival{f, s.cost(f)}
		same := func(other rival) bool {
			return other.cost == r.cost && slices.Equal(other.regulators(), r.regulators())
		}
		if !slices.ContainsFunc(rivals, same) {
			at, _ := slices.BinarySearchFunc(rivals, r.cost+1, func(r rival, cost int) int { return r.cost - cost })
			rivals = slices.Insert(rivals, at, r)
			s.budget = min(s.budget, s.excess(f)*(100+overshootPercent)/100+overshoot)
		}
	}
	avoiding := func(banned []int, from *formula) *formula {
		for _, gene := range banned {
			s.banned[gene] = true
		}
		f := s.improve(from)
		clear(s.banned)
		record(f)
		if len(banned) > 0 {
			record(s.improve(f))
		}
		return f
	}
	avoiding(nil, start)
	var mimics []int
	for try := 0; try < restarts && s.patience > 0 && s.excess(rivals[0].formula) > simpleCost; try++ {
		for _, gene := range mimics {
			s.banned[gene] = true
		}
		if f := avoiding(mimics, s.kick(constant(try%2))); len(f.literals) > 0 {
			closest := slices.MinFunc(f.literals, func(a, b literal) int { return s.cost(newLeaf(a)) - s.cost(newLeaf(b)) })
			mimics = append(mimics, closest.Gene())
		}
	}
	for best := (*formula)(nil); restarts > 0 && best != rivals[0].formula; {
		best = rivals[0].formula
		for _, gene := range best.regulators() {
			if s.patience > 0 {
				avoiding([]int{gene}, rivals[0].without(gene))
			}
		}
	}
	return rivals
}
