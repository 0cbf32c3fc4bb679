package diagnose

import (
	"slices"
	"strings"

	"github.com/querylearn/querylearn/internal/model/circuit"
)

// A shape lists the patterns of inputs on which a gate is tested.
type shape struct {
	// core holds the patterns at which a missing input is likeliest to show: all
	// of a small table, and otherwise those on the edge between two values.
	core    [][]int
	shallow bool // the edge has been walked only briefly

	rest     [][]int // only the first few until complete
	complete bool
	listed   map[string]bool // the patterns so far

	// plain marks a constant, a parity, or an AND or OR with no negated input.
	plain bool

	// longestTerm is the most literals in a term of a two-valued gate that is not plain.
	longestTerm int

	// cornered marks an AND or OR. All its inputs matter at the core's first pattern.
	cornered bool

	// passes[i] says which values the other inputs may have while input i matters:
	// element j*Values+v is for value v of input j. It is computed on demand.
	passes [][]bool
}

const (
	maxCore    = 512  // patterns on the edge of a gate that is not an AND or OR
	glanceCore = 32   // the same while the gate may soon change again
	maxRest    = 1024 // patterns in the rest, unless they are the rows of a table
)

// add appends a copy of a pattern to a list, and reports whether it was new.
func (s *shape) add(list *[][]int, pattern []int) bool {
	key := string(appendKey(nil, pattern))
	if s.listed[key] {
		return false
	}
	s.listed[key], *list = true, append(*list, slices.Clone(pattern))
	return true
}

func (l *learner) newShape(w int) *shape {
	width := len(l.inputs[w])
	s := &shape{listed: map[string]bool{}}
	rows, small := l.tableRows(w)
	if l.Values > 2 && small {
		// Each value of each other wire is tried on each row of the core.
		l.completeShape(w, s)
		size := min(max(2*maxCore/l.Values/l.Values, 4), rows)
		s.core, s.rest = s.rest[:size], s.rest[size:]
		return s
	}
	starts := l.knownPatterns(w)
	corner := l.findCorner(w, starts)
	switch {
	case corner == nil && small && rows <= 32:
		l.completeShape(w, s)
		s.core, s.rest = s.rest, nil
	case corner == nil:
		s.shallow = true
		l.walkEdge(w, s, starts, glanceCore)
	case width >= 2 && l.eval(w, flipped(corner, 0, 1)) == l.eval(w, corner): // a parity
		s.plain = true
		for range 4 + 2*width {
			l.tester.randomize(corner)
			s.add(&s.core, corner)
		}
		if rows <= 8 && small {
			l.completeShape(w, s)
			s.core, s.rest = append(s.core, s.rest...), nil
		}
	default:
		s.cornered, s.plain = true, sum(corner) == 0 || sum(corner) == width
		s.add(&s.core, corner)
		for i := range width {
			s.add(&s.core, flipped(corner, i))
		}
		// Two controlling inputs tell an AND from a parity.
		for gap := 1; gap <= min(width/2, 2); gap++ {
			for i := range width {
				s.add(&s.rest, flipped(corner, i, (i+gap)%width))
			}
		}
	}
	if cover, isCover := l.gates[w].(*circuit.Cover); isCover {
		for _, cube := range cover.Cubes {
			s.longestTerm = max(s.longestTerm, width-strings.Count(cube, "-"))
		}
	} else if !s.plain && l.Values == 2 {
		s.longestTerm = width
	}
	l.spend(w, 16*(len(s.core)+len(s.rest))*width)
	return s
}

func flipped(pattern []int, places ...int) []int {
	pattern = slices.Clone(pattern)
	for _, i := range places {
		pattern[i] ^= 1
	}
	return pattern
}

// tableRows returns the size of the table of w, if that is small enough to list.
func (l *learner) tableRows(w int) (rows int, small bool) {
	rows, small = circuit.Uniform(l.Values, len(l.inputs[w])).Rows()
	_, isTable := l.gates[w].(*circuit.Table)
	return rows, small && (rows <= maxRest || isTable)
}

// deepen finishes a brief walk.
func (l *learner) deepen(w int, s *shape) {
	if s.shallow {
		s.shallow = false
		l.walkEdge(w, s, l.knownPatterns(w), maxCore)
	}
}

// completeShape adds to the rest all the other rows of a small table, or else
// random ones.
func (l *learner) completeShape(w int, s *shape) {
	if s.complete {
		return
	}
	l.deepen(w, s)
	from, pattern := len(s.rest), make([]int, len(l.inputs[w]))
	if _, small := l.tableRows(w); small {
		for more := true; more; more = circuit.Uniform(l.Values, len(pattern)).Next(pattern) {
			l.Poll()
			s.add(&s.rest, pattern)
		}
	} else {
		for range maxRest {
			l.tester.randomize(pattern)
			s.add(&s.rest, pattern)
		}
	}
	added := s.rest[from:]
	l.Rand().Shuffle(len(added), func(i, j int) { added[i], added[j] = added[j], added[i] })
	s.complete, s.listed = true, nil
	l.spend(w, 32*len(added)*len(pattern))
}

// knownPatterns returns the lowest and highest patterns of w, and those of its
// latest facts.
func (l *learner) knownPatterns(w int) [][]int {
	width := len(l.inputs[w])
	patterns := [][]int{make([]int, width), slices.Repeat([]int{l.Values - 1}, width)}
	for _, f := range slices.Backward(l.wires[w].facts) {
		if len(patterns) == 8*len(l.inputs[w])+2 {
			break
		}
		if pattern := project(f.e, l.inputs[w]); !slices.Contains(pattern, free) {
			patterns = append(patterns, pattern)
		}
	}
	return patterns
}

// findCorner returns the pattern at which all inputs matter, if the gate of w is
// an AND, an OR or a parity. It takes a caller's gate for one if it has such a
// pattern.
func (l *learner) findCorner(w int, patterns [][]int) []int {
	if _, isCover := l.gates[w].(*circuit.Cover); isCover || l.Values > 2 {
		return nil
	}
next:
	for _, pattern := range patterns {
		value := l.eval(w, pattern)
		for i := range pattern {
			l.spend(w, len(pattern))
			pattern[i] ^= 1
			same := l.eval(w, pattern) == value
			if pattern[i] ^= 1; same {
				continue next
			}
		}
		return pattern
	}
	return nil
}

// passing returns passes[i] for the gate of w.
func (s *shape) passing(l *learner, w, i int) []bool {
	width := len(l.inputs[w])
	if s.passes == nil {
		s.passes = make([][]bool, width)
		if _, isWide := l.gates[w].(*circuit.Wide); !isWide {
			l.completeShape(w, s)
		}
	}
	if s.passes[i] != nil {
		return s.passes[i]
	}
	s.passes[i] = make([]bool, width*l.Values)
	for _, patterns := range [][][]int{s.core, s.rest} {
		for _, pattern := range patterns {
			l.Poll()
			value, old := l.eval(w, pattern), pattern[i]
			matters := false
			for v := 0; v < l.Values && !matters; v++ {
				pattern[i] = v
				matters = v != old && l.eval(w, pattern) != value
			}
			if pattern[i] = old; matters {
				for j, v := range pattern {
					s.passes[i][j*l.Values+v] = true
				}
			}
		}
	}
	return s.passes[i]
}

// matters reports whether the gate of w depends on its input i.
func (s *shape) matters(l *learner, w, i int) bool { return slices.Contains(s.passing(l, w, i), true) }
