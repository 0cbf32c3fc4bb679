package diagnose

import (
	"slices"

	"github.com/querylearn/querylearn/internal/network"
)

// A shape lists the patterns of inputs on which a gate is tested.
type shape struct {
	// core holds the patterns at which a missing input is likeliest to show: all
	// of a small table, and otherwise those on the edge between two values.
	core [][]int
	rest [][]int

	// plain marks a constant, a parity, or an AND or OR with no negated input.
	plain bool

	// passes[i] says which values the other inputs may have while input i matters:
	// element j*Values+v is for value v of input j. It is computed on demand.
	passes [][]bool
}

const (
	maxCore = 256  // patterns in the core, unless an AND has more inputs
	maxRest = 1024 // patterns in the rest, unless they are the rows of a table
)

func (l *learner) newShape(w int) *shape {
	width, rng := len(l.inputs[w]), l.Rand()
	s := &shape{plain: width == 0 && l.Values == 2}
	seen := map[string]bool{}
	add := func(list *[][]int, pattern []int) bool {
		key := string(appendKey(nil, pattern))
		if seen[key] {
			return false
		}
		seen[key], *list = true, append(*list, slices.Clone(pattern))
		return true
	}

	rows, small := network.TableSize(l.Values, width)
	wide, isWide := l.gates[w].(*network.Wide)
	_, isTable := l.gates[w].(*network.Table)
	small = small && (rows <= maxRest || isTable)
	pattern := make([]int, width)
	coreSize := 0 // to be taken from the rest
	switch {
	case isWide && wide.Op != network.Xor:
		s.plain = wide.Negated == nil
		for i := range pattern {
			if (wide.Op == network.And) != (!s.plain && wide.Negated[i]) {
				pattern[i] = 1
			}
		}
		add(&s.core, pattern)
		for i := range pattern {
			pattern[i] ^= 1
			add(&s.core, pattern)
			pattern[i] ^= 1
		}
		// Two controlling inputs tell an AND from a parity.
		for gap := 1; gap <= min(width/2, 4); gap++ {
			for i := range pattern {
				pair := slices.Clone(pattern)
				pair[i] ^= 1
				pair[(i+gap)%width] ^= 1
				add(&s.rest, pair)
			}
		}
	case isWide:
		s.plain, coreSize = true, 4+width
	case small && (rows <= 32 || l.Values > 2):
		coreSize = max(4*maxCore/l.Values/l.Values, 4)
	default:
		l.walkEdge(w, func(pattern []int) bool { return len(s.core) < 2*maxCore+width && add(&s.core, pattern) })
	}

	ordered := len(s.rest)
	if clear(pattern); small {
		for more := true; more; more = network.Next(pattern, l.Values) {
			add(&s.rest, pattern)
		}
	} else {
		for range maxRest {
			l.tester.randomize(pattern)
			add(&s.rest, pattern)
		}
	}
	tail := s.rest[ordered:]
	rng.Shuffle(len(tail), func(i, j int) { tail[i], tail[j] = tail[j], tail[i] })
	coreSize = min(coreSize, len(s.rest))
	s.core, s.rest = append(s.core, s.rest[:coreSize]...), s.rest[coreSize:]
	l.spend(w, 32*(len(s.core)+len(s.rest))*width)
	return s
}

// walkEdge finds extreme patterns of the gate of w, which it treats as a black
// box: those in which every input is as near to changing the value as it can be.
// For a monotone gate they are the minimal ones and the maximal zeros, and another
// monotone gate that agrees on all of them is equal to it. Visit reports whether a
// pattern is new.
func (l *learner) walkEdge(w int, visit func(pattern []int) bool) {
	width, rng := len(l.inputs[w]), l.Rand()
	starts := [][]int{make([]int, width), slices.Repeat([]int{l.Values - 1}, width)}
	for _, f := range slices.Backward(l.wires[w].facts) {
		if pattern := project(f.e, l.inputs[w]); !slices.Contains(pattern, free) && len(starts) < maxCore {
			starts = append(starts, pattern)
		}
	}
	// raises[i] is the value of input i that last gave the greater output.
	raises := slices.Repeat([]int{l.Values - 1}, width)
	across := func(pattern []int, value int) (exits []change) {
		for i, old := range pattern {
			pattern[i] = (old + 1 + rng.IntN(l.Values-1)) % l.Values
			if other := l.eval(w, pattern); other != value {
				exits = append(exits, change{i, pattern[i]})
				if raises[i] = old; other > value {
					raises[i] = pattern[i]
				}
			}
			pattern[i] = old
		}
		return exits
	}
	for _, pattern := range starts {
		across(pattern, l.eval(w, pattern))
	}

	var pattern []int
	for step, idle, found := 0, 0, 0; idle < 32+4*found; step++ {
		l.spend(w, 4*width*width)
		if step%8 == 0 {
			pattern = slices.Clone(starts[step/8%len(starts)])
		}
		value := l.eval(w, pattern)
		for _, i := range rng.Perm(width) {
			old := pattern[i]
			if pattern[i] = raises[i]; value > 0 {
				pattern[i] = l.Values - 1 - raises[i]
			}
			if pattern[i] != old && l.eval(w, pattern) != value {
				pattern[i] = old
			}
		}
		if idle++; visit(pattern) {
			idle = 0
			found++
		}
		if exits := across(pattern, value); len(exits) > 0 {
			exit := exits[rng.IntN(len(exits))]
			pattern[exit.wire] = exit.value
		}
	}
}

// passing returns passes[i] for the gate of w.
func (s *shape) passing(l *learner, w, i int) []bool {
	width := len(l.inputs[w])
	if s.passes == nil {
		s.passes = make([][]bool, width)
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
