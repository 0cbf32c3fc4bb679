package bounded

import (
	"iter"
	"math"
	"slices"

	"github.com/querylearn/querylearn/internal/algebra/gf"
	"github.com/querylearn/querylearn/internal/base/packed"
	"github.com/querylearn/querylearn/internal/learn/inject/covering"
)

// certify shows that the gate is right if the true inputs contain a core. It reports
// false as soon as an answer refutes the gate or the core.
func (s *solver) certify(core []int) bool {
	base := slices.Concat(core, without(s.gate.In, core...))
	others := s.others(base)
	strength := min(s.FanIn-len(core), len(others))
	own := len(base) == len(core)
	if strength == 0 && len(base) == len(s.gate.In) && s.checked {
		return true
	}
	alive := func() bool { return slices.Equal(core, s.gate.In) || len(s.conflicts(core)) == 0 }

	// Only sets with one of the first few wires are left to check.
	doubtful := len(others)
	if own && strength >= 2 && len(others) > strength+1 && s.wire.arrayed <= len(core) {
		s.wire.arrayed = len(core) + 1
		array, complete := s.array(strength, len(others), len(base))
		moved := packed.NewVector(s.Wires)
		if !s.confirm(s.arrayProbes(base, others, array, moved), alive) {
			return false
		}
		if complete {
			others = slices.DeleteFunc(others, s.below.At)
			first := slices.DeleteFunc(slices.Clone(others), func(w int) bool { return !moved.At(w) })
			if doubtful = len(first); doubtful == 0 {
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
			f := g.next()
			for f != nil && yield(f) {
				f = g.next()
			}
			if g.release(); f != nil {
				return
			}
		}
	}, alive)
}

// confirm asks probes that carry the answers the gate predicts, until one is wrong
// or alive turns false. They go in groups that grow as the gate earns trust.
func (s *solver) confirm(probes iter.Seq[*fact], alive func() bool) bool {
	const maxGroup = 256
	var group []*fact
	var predicted []int
	passed := 0
	flush := func() bool {
		s.observe(group...)
		right := slices.EqualFunc(group, predicted, func(f *fact, answer int) bool { return f.answer == answer })
		passed, group, predicted = passed+len(group), group[:0], predicted[:0]
		return right && alive()
	}
	for f := range probes {
		group, predicted = append(group, f), append(predicted, f.answer)
		if len(group) > min(passed/2, maxGroup) && !flush() {
			return false
		}
	}
	return len(group) == 0 || flush()
}

// rivals returns the values outside the class of one.
func (s *solver) rivals(value int) []int {
	s.spend(4 * s.Values)
	return slices.DeleteFunc(slices.Clone(s.alphabet), func(v int) bool { return s.wire.class.Same(v, value) })
}

// Listing more assignments than this to find the uncovered ones is slow.
const maxListed = 1 << 26

// array returns a covering array, and whether it can be relied on.
//
// Beyond the strengths that have a construction it is random, with just enough rows
// to leave few gaps. But a reduced circuit is spared a long search for them. Its
// array needs to cover only the true inputs, in each cell of the base, and the chances
// that the successive arrays fail add up to the run's delta.
func (s *solver) array(strength, columns, base int) (array covering.Array, complete bool) {
	if strength <= covering.MaxStrength {
		key := [2]int{strength, columns}
		if _, ok := s.arrays[key]; !ok {
			if len(s.arrays) > 64 {
				clear(s.arrays)
			}
			s.spend(100 * columns)
			s.arrays[key] = covering.NewArray(strength, columns, s.Values)
		}
		return s.arrays[key], true
	}
	const fewGaps = 1 << 12
	sets := covering.Binomial(columns, strength)
	rows := covering.RandomRows(strength, s.Values, fewGaps/sets)
	if complete = s.Reduced && sets*math.Pow(float64(s.Values), float64(strength)) > maxListed; complete {
		s.gambles++
		rows = s.randomRows(strength, base, float64(s.gambles), s.PromiseDelta())
	}
	return covering.Array{Rows: int(min(max(rows, 1), math.MaxInt32)), At: func(int, int) int { return s.Rand().IntN(s.Values) }}, complete
}

// randomRows returns the size of the i-th random array of a run.
func (c Config) randomRows(strength, base int, i, delta float64) float64 {
	return covering.RandomRows(strength, c.Values, delta/(i*(i+1))/math.Pow(float64(c.Values), float64(base)))
}

// arrayProbes crosses the cells of a base with an array on other wires, and tests
// the gate's value on each row against every rival. It marks the wires that some
// context moved from their value in the array. In a reduced circuit there are none.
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
		hopeless := map[int][]int{} // by cell: the rivals that no context separates
		for i := range array.Rows {
			at := int(int64(i+1) * int64(step) % int64(array.Rows))
			for column, w := range others {
				row[w] = (array.At(at, column) + rotation[w]) % s.Values
			}
			s.spend(30 * len(others))
			for cell := range s.cells(base) {
				pins := s.assignment(base, cell)
				setPins(row, pins)
				value := valueAt(s.gate, pins)
				for rivals := without(s.rivals(value), hopeless[cell]...); len(rivals) > 0; {
					c := s.isolator(pins, value, rivals, row)
					if c == nil {
						hopeless[cell] = append(hopeless[cell], rivals...)
						break
					}
					for _, p := range c.side {
						if s.isCandidate.At(p.wire) && row[p.wire] != p.value {
							moved.Set(p.wire, true)
						}
					}
					copy(s.row, row)
					f := s.probe(s.row, c)
					f.answer = c.response[value]
					if rivals = allowed(rivals, f); !yield(f) {
						return
					}
				}
			}
		}
	}
}
