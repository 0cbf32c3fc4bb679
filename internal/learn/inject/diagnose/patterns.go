package diagnose

import (
	"slices"

	"github.com/querylearn/querylearn/internal/base/intern"
	"github.com/querylearn/querylearn/internal/base/packed"
	"github.com/querylearn/querylearn/internal/model/circuit"
	"github.com/querylearn/querylearn/internal/model/logic"
	"github.com/querylearn/querylearn/internal/model/minimize"
)

// patterns lists the assignments to its inputs on which a gate is tested.
type patterns struct {
	wire   int
	levels circuit.Levels // of the inputs

	// A missing input is likeliest to show at the critical patterns: all of a small
	// table, and otherwise those on the boundary between two values.
	critical [][]int
	brief    bool // the boundary has been walked only briefly

	others   [][]int // only the first few until complete
	complete bool
	listed   map[string]bool // the patterns so far

	passes []packed.Vector // see passing; nil until needed

	plain       bool
	andOr       bool // all the inputs matter at the first critical pattern, and only there
	longestTerm int  // the most literals in a term of a two-valued gate that is not plain
}

// add appends a copy of a pattern to a list, and reports whether it was new.
func (s *patterns) add(list *[][]int, pattern []int) bool {
	key := string(intern.AppendKey(nil, pattern...))
	if s.listed[key] {
		return false
	}
	s.listed[key], *list = true, append(*list, slices.Clone(pattern))
	return true
}

func (t *tester) patternsOf(w int) *patterns {
	if t.patterns[w] == nil {
		t.patterns[w] = t.newPatterns(w)
	}
	return t.patterns[w]
}

func (t *tester) newPatterns(w int) *patterns {
	s := &patterns{wire: w, levels: t.Levels.Of(t.h.inputs[w]), listed: map[string]bool{}}
	width := len(s.levels)
	rows, small := t.tableRows(s)
	if t.Values > 2 && small {
		// Each value of each other wire is tried on each critical row.
		t.complete(s)
		size := min(max(2*maxCritical/t.Values/t.Values, 4), rows)
		s.critical, s.others = s.others[:size], s.others[size:]
		return s
	}
	corner := t.findCorner(s)
	switch {
	case corner == nil && small && rows <= allCritical:
		t.complete(s)
		s.critical, s.others = s.others, nil
	case corner == nil:
		s.brief = true
		t.walkBoundary(s, fewCritical)
	case width >= 2 && t.h.eval(w, flipped(corner, 0, 1)) == t.h.eval(w, corner): // a parity
		s.plain = true
		for range 4 + 2*width {
			t.randomize(corner, s.levels)
			s.add(&s.critical, corner)
		}
		if width <= 3 {
			t.complete(s)
			s.critical, s.others = append(s.critical, s.others...), nil
		}
	default:
		s.andOr, s.plain = true, sum(corner) == 0 || sum(corner) == width
		s.add(&s.critical, corner)
		for i := range width {
			s.add(&s.critical, flipped(corner, i))
		}
		// Two controlling inputs tell an AND from a parity.
		for gap := 1; gap <= min(width/2, 2); gap++ {
			for i := range width {
				s.add(&s.others, flipped(corner, i, (i+gap)%width))
			}
		}
	}
	if cover, isCover := t.h.gates[w].(*circuit.Cover); isCover {
		for _, cube := range cover.Cubes {
			s.longestTerm = max(s.longestTerm, len(cube))
		}
	} else if !s.plain && t.Values == 2 {
		s.longestTerm = width
	}
	t.l.spend(16 * (len(s.critical) + len(s.others)) * width)
	return s
}

func flipped(pattern []int, places ...int) []int {
	pattern = slices.Clone(pattern)
	for _, i := range places {
		pattern[i] ^= 1
	}
	return pattern
}

// tableRows returns the size of a gate's table, if that is small enough to list.
func (t *tester) tableRows(s *patterns) (rows int, small bool) {
	rows, small = s.levels.Rows()
	_, isTable := t.h.gates[s.wire].(*circuit.Table)
	return rows, small && (rows <= maxOthers || isTable)
}

// finishWalk finishes a brief walk.
func (t *tester) finishWalk(s *patterns) {
	if s.brief {
		s.brief = false
		t.walkBoundary(s, maxCritical)
	}
}

// complete adds to the others all the remaining rows of a small table, or else
// random ones.
func (t *tester) complete(s *patterns) {
	if s.complete {
		return
	}
	t.finishWalk(s)
	from, pattern := len(s.others), make([]int, len(s.levels))
	if _, small := t.tableRows(s); small {
		for more := true; more; more = s.levels.Next(pattern) {
			t.Poll()
			s.add(&s.others, pattern)
		}
	} else {
		for range maxOthers {
			t.randomize(pattern, s.levels)
			s.add(&s.others, pattern)
		}
	}
	added := s.others[from:]
	t.Rand().Shuffle(len(added), func(i, j int) { added[i], added[j] = added[j], added[i] })
	s.complete, s.listed = true, nil
	t.l.spend(32 * len(added) * len(pattern))
}

// knownPatterns returns the lowest and highest patterns of a gate, and those of its
// latest facts.
func (t *tester) knownPatterns(s *patterns) [][]int {
	known := [][]int{make([]int, len(s.levels)), make([]int, len(s.levels))}
	for i, level := range s.levels {
		known[1][i] = level - 1
	}
	for _, f := range slices.Backward(t.l.wires[s.wire].facts) {
		if len(known) == 8*len(s.levels)+2 {
			break
		}
		if pattern := project(f, t.h.inputs[s.wire]); !slices.Contains(pattern, free) {
			known = append(known, pattern)
		}
	}
	return known
}

// findCorner returns the pattern at which all inputs matter, if a gate is an AND, an
// OR or a parity. It takes a caller's gate for one if it has such a pattern.
func (t *tester) findCorner(s *patterns) []int {
	if _, isCover := t.h.gates[s.wire].(*circuit.Cover); isCover || t.Values > 2 {
		return nil
	}
next:
	for _, pattern := range t.knownPatterns(s) {
		value := t.h.eval(s.wire, pattern)
		for i := range pattern {
			t.l.spend(len(pattern))
			if t.h.eval(s.wire, flipped(pattern, i)) == value {
				continue next
			}
		}
		return pattern
	}
	return nil
}

// walkBoundary adds extreme patterns of a gate to its critical ones: those in which
// every input is as near to changing the value as it can be. For a monotone gate they
// are the minimal ones and the maximal zeros, and another monotone gate that agrees on
// all of them is equal to it. The walk treats the gate as a black box.
func (t *tester) walkBoundary(s *patterns, most int) {
	w, width, rng, starts := s.wire, len(s.levels), t.Rand(), t.knownPatterns(s)
	raises := slices.Clone(starts[1]) // the value of each input that last gave the greater output
	across := func(pattern []int) (neighbours [][]int) {
		t.l.spend(2 * width * width)
		value := t.h.eval(w, pattern)
		for i, old := range pattern {
			pattern[i] = (old + 1 + rng.IntN(s.levels[i]-1)) % s.levels[i]
			if other := t.h.eval(w, pattern); other > value {
				neighbours, raises[i] = append(neighbours, slices.Clone(pattern)), pattern[i]
			} else if other < value {
				neighbours, raises[i] = append(neighbours, slices.Clone(pattern)), old
			}
			pattern[i] = old
		}
		return neighbours
	}
	for _, pattern := range starts {
		across(pattern)
	}

	// Each new extreme leads on to all its neighbours across the boundary. When those run
	// out, start afresh, until that has long found nothing.
	queue := t.primeCorners(s, raises)
	expanded := map[string]bool{}
	for idle := 0; (len(queue) > 0 || idle < len(starts)+len(s.critical)) && len(s.critical) < most; {
		t.l.spend(2 * width * width)
		if len(queue) == 0 {
			idle++
			queue = append(queue, slices.Clone(starts[rng.IntN(len(starts))]))
		}
		pattern := queue[0]
		queue = queue[1:]
		value := t.h.eval(w, pattern)
		for _, i := range rng.Perm(width) {
			old := pattern[i]
			pattern[i] = raises[i]
			if value > 0 {
				pattern[i] = s.levels[i] - 1 - raises[i]
			}
			if pattern[i] != old && t.h.eval(w, pattern) != value {
				pattern[i] = old
			}
		}
		if key := string(intern.AppendKey(nil, pattern...)); !expanded[key] {
			expanded[key] = true
			if s.add(&s.critical, pattern) {
				idle = 0
			}
			queue = append(queue, across(pattern)...)
		}
	}
}

// primeCorners returns a pattern in each prime implicant of a gate and of its negation,
// with the other inputs set against its value. If the gate is unate those are all its
// extremes, some of which a walk would seldom reach. It returns none for a brief walk, or
// unless the gate is a cover with few primes. It corrects raises by the cover.
func (t *tester) primeCorners(s *patterns, raises []int) (corners [][]int) {
	cover, isCover := t.h.gates[s.wire].(*circuit.Cover)
	if !isCover || s.brief {
		return nil
	}
	satisfying := func(l logic.Lit, negated bool) int { return int(l.NotIf(!negated) & 1) }
	for _, l := range slices.Concat(cover.Cubes...) {
		raises[l.Input()] = satisfying(l, cover.Invert)
	}
	g := logic.New(t.Context(), len(raises))
	cone := g.Cone(g.Sum(cover.Cubes, g.InputLits()).NotIf(cover.Invert))
	for value := range 2 {
		primes, _ := minimize.CoverOf(cone, value == 0, maxCritical)
		t.l.spend(64 * len(raises) * len(primes))
		for _, prime := range primes {
			corner := make([]int, len(raises))
			for i := range corner {
				corner[i] = raises[i] ^ value
			}
			for _, l := range prime {
				corner[l.Input()] = satisfying(l, false)
			}
			corners = append(corners, corner)
		}
	}
	return corners
}
