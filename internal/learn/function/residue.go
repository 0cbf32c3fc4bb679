package function

// This file tries whether the target depends only on a weighted sum of its bits modulo
// some number, as tests of divisibility do. Such a target is the worst case for the trees:
// a discriminator picks out one residue, so sorting an edge takes a query for each.

import (
	"cmp"
	"math/bits"
	"slices"

	"github.com/querylearn/querylearn/internal/base/packed"
	"github.com/querylearn/querylearn/internal/learn/search"
	"github.com/querylearn/querylearn/internal/model/bdd"
)

// A residueSearch counts upward in the lowest field that matters, with a small share of
// the queries, and looks for a period in the answers.
type residueSearch struct {
	first   int // the least significant variable of the counter
	answers []bool
	refuted int // the last period that was not the modulus
	found   bool
}

// step returns the diagram of a weighted sum that fits every answer so far, or nil.
func (s *residueSearch) step(o *oracle, g *graph) *bdd.Diagram {
	vars, known := len(g.levelOf), len(s.answers)
	length := min(o.run.Asked()/residueShare, 2*maxModulus+repeatsBeyond)
	if s.found || length < max(minCount, known+known/8+1) || g.width() < minResidueWidth || g.idleShare() > maxResidueIdle {
		return nil
	}
	if known == 0 {
		s.first = slices.Min(g.order) &^ 7
	}
	digits := min(vars-s.first, bits.Len(2*maxModulus))
	length = min(length, 1<<digits)
	x := slices.Clone(g.base)
	for count := known; count < length; count++ {
		s.setCounter(x, digits, count)
		o.request(x)
	}
	s.answers = append(s.answers, o.askRequested()...)

	// Another field may begin after a byte, and break the period.
	modulus := cmp.Or(period(s.answers), period(s.answers[:min(length, 256)]))
	if bits.OnesCount(uint(modulus)) <= 1 || modulus == s.refuted || int64(modulus)*int64(vars) > maxResidueNodes {
		return nil
	}
	s.refuted = modulus
	s.setCounter(x, digits, 0)
	d := s.fit(o, x, vars, s.answers[:modulus])
	for i := 0; d != nil && i < o.run.Asked(); i++ {
		if q, answer := o.run.Answer(i); d.Eval(q) != answer {
			return nil
		}
	}
	s.found = d != nil
	return d
}

func (s *residueSearch) setCounter(x packed.Vector, digits, count int) {
	for i := range digits {
		x.Set(s.first+i, count>>i&1 == 1)
	}
}

// period returns the least period that the answers show more than twice, or zero.
func period(answers []bool) int {
	for p := 1; 2*p+repeatsBeyond <= len(answers); p++ {
		if slices.Equal(answers[p:], answers[:len(answers)-p]) {
			return p
		}
	}
	return 0
}

// fit finds every variable's weight, given the answer for each residue and a point whose
// sum is zero. It returns nil if some variable has none.
func (s *residueSearch) fit(o *oracle, origin packed.Vector, vars int, table []bool) *bdd.Diagram {
	modulus, digits := len(table), bits.Len(uint(len(table)-1))
	weights, start := make([]int, vars), 0
	for i := range vars {
		variable := (s.first + i) % vars
		weight := 1
		if i > 0 {
			weight = 2 * weights[(variable+vars-1)%vars] % modulus
		}
		if i >= digits {
			x, sign := slices.Clone(origin), 1-2*origin.Bit(variable)
			x.Flip(variable)
			shift, ok := findShift(table, (modulus+sign*weight)%modulus, func(count int) bool {
				s.setCounter(x, digits, count)
				o.spend(8 * modulus)
				return o.ask(x)
			})
			if !ok {
				return nil
			}
			weight = (modulus + sign*shift) % modulus
		}
		weights[variable], start = weight, (start+modulus-weight*origin.Bit(variable))%modulus
	}

	order := search.Range(vars)
	slices.Reverse(order)
	b, below := bdd.NewBuilder(order, maxResidueNodes), make([]bdd.Ref, modulus)
	for sum, answer := range table {
		below[sum] = bdd.Leaf(answer)
	}
	for level, variable := range slices.Backward(order) {
		above := make([]bdd.Ref, modulus)
		for sum := range above {
			above[sum] = b.Node(int32(level), below[sum], below[(sum+weights[variable])%modulus])
		}
		below = above
	}
	return b.Diagram(below[start])
}

// findShift returns the number by which ask rotates a table that has no shorter period. It
// tries a likely one first, and asks where the leading candidate has the rarer answer.
func findShift(table []bool, likely int, ask func(at int) bool) (shift int, ok bool) {
	size, trues := len(table), 0
	for _, answer := range table {
		trues += int(bdd.Leaf(answer))
	}
	rare, candidates := 2*trues < size, search.Range(size)
	candidates[0], candidates[likely] = likely, 0
	for len(candidates) > 0 {
		leader, rival := candidates[0], candidates[len(candidates)-1]
		at := 0
		for table[(at+leader)%size] != rare || leader != rival && table[(at+rival)%size] == rare {
			at++
		}
		answer := ask(at)
		candidates = slices.DeleteFunc(candidates, func(c int) bool { return table[(at+c)%size] != answer })
		if len(candidates) == 1 && answer == rare {
			return leader, true
		}
	}
	return 0, false
}
