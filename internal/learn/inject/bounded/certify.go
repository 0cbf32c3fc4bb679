package bounded

import (
	"iter"
	"math"
	"slices"

	"github.com/querylearn/querylearn/internal/algebra/gf"
	"github.com/querylearn/querylearn/internal/base/packed"
	"github.com/querylearn/querylearn/internal/learn/inject"
	"github.com/querylearn/querylearn/internal/learn/inject/covering"
)

// certify shows that the gate is right if the true inputs contain a core. It reports
// false as soon as an answer refutes the gate or the core.
func (s *solver) certify(core []int) bool {
	base := slices.Concat(core, inject.Without(s.gate.In, core...))
	others := s.others(base)
	strength := min(s.FanIn-len(core), len(others))
	own := len(base) == len(core)
	if strength == 0 && len(base) == len(s.gate.In) && s.checked {
		return true
	}
	alive := func() bool { return slices.Equal(core, s.gate.In) || len(s.conflicts(core)) == 0 }

	// Only sets with one of the first few wires are left to check.
	doubtful := len(others)
	if own && s.needsArray(strength, len(others)) && s.wire.arrayed <= len(core) {
		s.wire.arrayed = len(core) + 1
		array, complete := s.array(strength, len(others), len(base))
		moved := packed.NewVector(s.Wires)
		if !s.confirm(s.arrayProbes(base, others, array, moved), alive) {
			return false
		}
		if complete {
			others = slices.DeleteFunc(others, s.below.At)
			first := slices.DeleteFunc(slices.Clone(others), func(w int) bool { return !moved.At(w) })
			doubtful = len(first)
			if doubtful == 0 {
				return true
			}
			others = append(first, slices.DeleteFunc(others, moved.At)...)
		}
	}
	return s.confirm(func(yield func(*fact) bool) {
		groups := s.byCell(new(grouping), base)
		for cell := range s.cells(base) {
			g := s.newGaps(s.assignment(base, cell), groups.of(cell), others)
			g.strength, g.doubtful = strength, doubtful
			for f := g.next(); f != nil; f = g.next() {
				if !yield(f) {
					return
				}
			}
		}
	}, alive)
}

// confirm asks probes that carry the answers the gate predicts, until one is wrong
// or alive turns false. They go in groups that grow as the gate earns trust.
func (s *solver) confirm(probes iter.Seq[*fact], alive func() bool) bool {
	var group []*fact
	var predicted []int
	passed := 0
	flush := func() bool {
		right := s.observe(group...) && slices.EqualFunc(group, predicted, func(f *fact, answer int) bool { return f.Answer == answer })
		passed, group, predicted = passed+len(group), group[:0], predicted[:0]
		return right && alive()
	}
	for f := range probes {
		group, predicted = append(group, f), append(predicted, f.Answer)
		if len(group) > min(passed/2, maxGroup) && !flush() {
			return false
		}
	}
	return len(group) == 0 || flush()
}

// rivals returns the values outside the class of one.
func (s *solver) rivals(value int) []int {
	return slices.DeleteFunc(slices.Clone(s.alphabet), func(v int) bool { return s.wire.class.Same(v, value) })
}

// needsArray reports whether a covering array should come before greedy rows. It is
// built for the largest alphabet, which is wasteful if most wires have fewer levels.
func (s *solver) needsArray(strength, columns int) bool {
	if strength < 2 || columns <= strength+1 {
		return false
	}
	return !s.Levels.Mixed() || math.Pow(float64(columns*s.Values), float64(strength)) > maxListed
}

// array returns a covering array, and whether it can be relied on.
//
// Beyond the strengths that have a construction it is random, with just enough rows
// to leave few gaps. But a reduced circuit is spared a long search for them. Its
// array needs to cover only the true inputs, in each cell of the base, and the chances
// that the successive arrays fail add up to the run's delta.
func (s *solver) array(strength, columns, base int) (array covering.Array, complete bool) {
	if strength <= covering.MaxStrength {
		return covering.NewArray(strength, columns, s.Values), true
	}
	sets := covering.Binomial(columns, strength)
	rows := covering.RandomRows(strength, s.Values, fewGaps/sets)
	complete = s.Reduced && sets*math.Pow(float64(s.Values), float64(strength)) > maxListed
	if complete {
		s.randomArrays++
		rows = randomRows(strength, base, s.Values, float64(s.randomArrays), s.PromiseDelta())
	}
	return covering.Array{Rows: int(min(max(rows, 1), math.MaxInt32)), At: func(int, int) int { return s.Rand().IntN(s.Values) }}, complete
}

// randomRows returns the size of the i-th random array of a run.
func randomRows(strength, base, values int, i, delta float64) float64 {
	return covering.RandomRows(strength, values, delta/(i*(i+1))/math.Pow(float64(values), float64(base)))
}

// arrayProbes crosses the cells of a base with an array on other wires, and tests
// the gate's value on each row against every rival. It marks the wires that some
// path moved from their value in the array. In a reduced circuit there are none.
//
// Most gates that get here are wrong, so the rows are shuffled and each column is
// rotated, which makes the first few rows as telling as random ones.
func (s *solver) arrayProbes(base, others []int, array covering.Array, moved packed.Vector) iter.Seq[*fact] {
	return func(yield func(*fact) bool) {
		row := slices.Clone(s.randomRow(nil))
		rotation := slices.Clone(row)
		step := array.Rows/3 + 1
		for gf.GCD(step, array.Rows) != 1 {
			step++
		}
		hopeless := map[int][]int{} // by cell: the rivals that no path separates
		for i := range array.Rows {
			at := int(int64(i+1) * int64(step) % int64(array.Rows))
			for column, w := range others {
				row[w] = (array.At(at, column) + rotation[w]) % s.Levels[w]
			}
			s.spend(30 * len(others))
			for cell := range s.cells(base) {
				pins := s.assignment(base, cell)
				setPins(row, pins)
				value := s.predicted(pins)
				for rivals := inject.Without(s.rivals(value), hopeless[cell]...); len(rivals) > 0; {
					p := s.isolator(pins, value, rivals, row)
					if p == nil {
						hopeless[cell] = append(hopeless[cell], rivals...)
						break
					}
					for _, w := range s.displaced(p, row) {
						moved.Set(w, true)
					}
					copy(s.row, row)
					f := s.probe(s.row, p)
					f.Answer = p.responses[value]
					rivals = f.Narrow(rivals)
					if !yield(f) {
						return
					}
				}
			}
		}
	}
}
