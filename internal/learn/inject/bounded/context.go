package bounded

import (
	"encoding/binary"
	"slices"

	"github.com/querylearn/querylearn/internal/base/packed"
)

// A pin fixes a wire to a value.
type pin struct{ wire, value int }

// A context carries the value of a wire to the output. It is minimal, so the
// wires of its path are true descendants of that wire and none is its input.
type context struct {
	path     []int // the free wires, in order; the wire itself is first
	side     []pin // the other wires that they read
	response []int // the output for each value of the wire
	unheld   int   // its bytes, until a fact keeps it
}

// allows reports whether the context is compatible with some pins.
func (c *context) allows(pins []pin) bool {
	for _, p := range pins {
		if slices.Contains(c.path, p.wire) ||
			slices.ContainsFunc(c.side, func(q pin) bool { return q.wire == p.wire && q.value != p.value }) {
			return false
		}
	}
	return true
}

// A request describes the context that is wanted.
type request struct {
	wire int
	pins []pin

	// The context must separate values[0] from some other of the values. It should
	// separate it from them all, or if split is set, separate every pair.
	values []int
	split  bool

	// prefer, if not nil, returns the value that a side wire had best keep, or Free.
	prefer func(wire int) int
}

// A search finds contexts in the hypothesis, depth first and greedily. It never
// backtracks if there are no shortcuts. Otherwise it remembers its failures, which
// keeps it polynomial for a bounded shortcut width.
type search struct {
	*learner
	request
	partner int // the index of the value that must be separated from the first

	state   []int   // for each wire: unset, onPath or the value it is pinned to
	trail   []int   // the wires that are not unset
	carried [][]int // for a wire on the path: its value for each of the values
	options []option
	failed  map[int]map[string]bool // by wire and stateKey

	readBelow map[int]packed.Vector // the wires that the descendants of a wire read
	offsets   []int
	count     []int // zero between uses
}

const (
	unset  = packed.Free
	onPath = -2
)

// An option is a reader, and the part of a row of its table that its unset inputs give.
type option struct{ reader, row, score int }

func newSearch(l *learner) search {
	l.hold(l.Values, 8)
	return search{
		learner: l, state: packed.NewRow[int](l.Wires), carried: make([][]int, l.Wires), count: make([]int, l.Values),
		failed: map[int]map[string]bool{}, readBelow: map[int]packed.Vector{},
	}
}

// reset forgets what depends on the hypothesis.
func (s *search) reset() { clear(s.readBelow) }

// find returns a context, or nil if there is none.
func (s *search) find(r request) *context {
	s.request = r
	clear(s.failed)
	defer s.undo(0)
	for _, p := range r.pins {
		s.set(p.wire, p.value)
	}
	s.set(r.wire, onPath)
	s.carried[r.wire] = append(s.carried[r.wire][:0], r.values...)
	for s.partner = 1; s.partner < len(r.values); s.partner++ {
		if !s.wires[r.wire].class.Same(r.values[0], r.values[s.partner]) && s.extend(r.wire) {
			return s.minimal()
		}
	}
	return nil
}

func (s *search) set(w, state int) {
	s.state[w] = state
	s.trail = append(s.trail, w)
}

func (s *search) undo(to int) {
	for _, w := range s.trail[to:] {
		s.state[w] = unset
	}
	s.trail = s.trail[:to]
}

// extend continues the path from its last wire to the output.
func (s *search) extend(last int) bool {
	if last == s.Output {
		return true
	}
	if failures := s.failed[last]; failures != nil && failures[s.stateKey(last)] {
		return false
	}
	first, mark := len(s.options), len(s.trail)
	defer func() { s.options = s.options[:first] }()
	for _, reader := range s.wires[last].readers {
		if s.state[reader] == unset {
			s.offer(reader)
		}
	}
	for len(s.options) > first {
		best := first
		for i := first; i < len(s.options); i++ {
			if s.options[i].score > s.options[best].score {
				best = i
			}
		}
		s.spend(100 + len(s.options) - first)
		o := s.options[best]
		s.options[best] = s.options[len(s.options)-1]
		s.options = s.options[:len(s.options)-1]
		if s.take(o); s.extend(o.reader) {
			return true
		}
		s.undo(mark)
	}
	if s.failed[last] == nil {
		s.failed[last] = map[string]bool{}
	}
	s.failed[last][s.stateKey(last)] = true
	return false
}

// locate sets offsets to the part of a row of the reader's table that its other
// inputs give, for each of the values.
func (s *search) locate(reader int) {
	s.offsets = append(s.offsets[:0], make([]int, len(s.values))...)
	for _, input := range s.wires[reader].gate.In {
		for i := range s.offsets {
			s.offsets[i] *= s.Values
			if s.state[input] == onPath {
				s.offsets[i] += s.carried[input][i]
			} else if s.state[input] != unset {
				s.offsets[i] += s.state[input]
			}
		}
	}
}

// The weights of an option's score.
const (
	perPairApart = 64
	perDeviation = 24 // a side wire that cannot have its preferred value
	perSideWire  = 4
	perCappedPin = 1 << 12
)

// offer adds each way through a reader that keeps the two values apart.
func (s *search) offer(reader int) {
	x := &s.wires[reader]
	s.locate(reader)
	var enumerate func(inputs []int, stride, row, score int)
	enumerate = func(inputs []int, stride, row, score int) {
		for ; len(inputs) > 0 && s.state[inputs[len(inputs)-1]] != unset; inputs = inputs[:len(inputs)-1] {
			stride *= s.Values
		}
		if len(inputs) == 0 {
			outputs := x.gate.Outputs[row:]
			if !x.class.Same(outputs[s.offsets[0]], outputs[s.offsets[s.partner]]) {
				s.options = append(s.options, option{reader, row, score + s.quality(x, outputs)})
			}
			s.spend(20 + 3*len(s.values))
			return
		}
		preferred := unset
		if s.prefer != nil {
			preferred = s.prefer(inputs[len(inputs)-1])
		}
		for v := range s.Values {
			cost := s.pinCost()
			if preferred != unset && v != preferred {
				cost += perDeviation
			}
			enumerate(inputs[:len(inputs)-1], stride*s.Values, row+v*stride, score-cost)
		}
	}
	enumerate(x.gate.In, 1, 0, -min(x.distance, 1<<16)*s.pinCost())
}

func (s *search) pinCost() int {
	switch {
	case s.capped():
		return perCappedPin
	case s.split:
		return perPairApart / 2 // each further gate merges more values
	}
	return perSideWire
}

// quality is less for each pair of values that a gate merges, with some noise for
// variety.
func (s *search) quality(x *wire, outputs []int) int {
	merged := 0
	if !s.split {
		class := x.class.Class(outputs[s.offsets[0]])
		for _, offset := range s.offsets[1:] {
			if x.class.Class(outputs[offset]) == class {
				merged++
			}
		}
		return s.Rand().IntN(perDeviation/2) - perPairApart*merged
	}
	for _, offset := range s.offsets {
		class := x.class.Class(outputs[offset])
		merged += s.count[class]
		s.count[class]++
	}
	for _, offset := range s.offsets {
		s.count[x.class.Class(outputs[offset])] = 0
	}
	return s.Rand().IntN(perPairApart*3/2) - perPairApart*min(merged, 1<<20)
}

// take adds the reader of an option to the path.
func (s *search) take(o option) {
	gate := s.wires[o.reader].gate
	s.locate(o.reader)
	carried := s.carried[o.reader][:0]
	for _, offset := range s.offsets {
		carried = append(carried, gate.Outputs[o.row+offset])
	}
	s.carried[o.reader] = carried
	for _, input := range slices.Backward(gate.In) {
		if s.state[input] == unset {
			s.set(input, o.row%s.Values)
		}
		o.row /= s.Values
	}
	s.set(o.reader, onPath)
}

// stateKey holds all that the rest of a path from its last wire depends on.
func (s *search) stateKey(last int) string {
	read := s.readBelow[last]
	if read == nil {
		read = packed.NewVector(s.Wires)
		s.descend(last, func(w int) {
			read.Set(w, true)
			for _, input := range s.wires[w].gate.In {
				read.Set(input, true)
			}
		})
		s.readBelow[last] = read
	}
	wires, key := make([]int, 0, 16), make([]byte, 0, 64)
	for _, w := range s.trail[len(s.pins):] {
		if read.At(w) {
			wires = append(wires, w)
		}
	}
	slices.Sort(wires)
	for _, w := range wires {
		a, b := s.state[w], s.state[w]
		if a == onPath {
			a, b = s.carried[w][0], s.carried[w][s.partner]
		}
		for _, number := range [...]int{w, a, b} {
			key = binary.AppendUvarint(key, uint64(number))
		}
	}
	s.spend(200 + 2*len(s.trail) + 30*len(wires))
	return string(key)
}

// descend visits the descendants of a wire in the hypothesis. Its view must be up
// to date.
func (l *learner) descend(from int, visit func(w int)) {
	seen := packed.NewVector(l.Wires)
	for queue := []int{from}; len(queue) > 0; queue = queue[1:] {
		l.spend(20)
		for _, reader := range l.wires[queue[0]].readers {
			if !seen.At(reader) {
				seen.Set(reader, true)
				visit(reader)
				queue = append(queue, reader)
			}
		}
	}
}

// minimal returns the context that the search has reached, after fixing each wire
// of its path that it can do without. Only a shortcut between two of them makes
// that possible.
func (s *search) minimal() *context {
	var path []int
	edges := 0
	for _, w := range s.trail {
		if s.state[w] == onPath {
			for _, input := range s.wires[w].gate.In {
				if len(path) > 0 && s.state[input] == onPath {
					edges++
				}
			}
			path = append(path, w)
		}
	}
	for again := edges >= len(path); again; {
		again = false
		for i := 1; i < len(path)-1; i++ {
			w, rest := path[i], slices.Delete(slices.Clone(path), i, i+1)
			for v := range s.Values {
				if s.state[w] = v; s.simulate(rest, s.values[0]) != s.simulate(rest, s.values[s.partner]) {
					path, again = rest, true
					break
				}
			}
		}
	}

	c := &context{path: path, response: make([]int, s.Values)}
	for v := range c.response {
		c.response[v] = s.simulate(path, v)
	}
	for _, w := range path {
		s.state[w] = onPath
	}
	for _, w := range path[1:] {
		for _, input := range s.wires[w].gate.In {
			if s.state[input] >= 0 {
				c.side = append(c.side, pin{input, s.state[input]})
				s.state[input] = unset // list it once
			}
		}
	}
	c.unheld = 80 + 8*(cap(c.path)+2*cap(c.side)+s.Values)
	return c
}

// simulate returns the output when the first wire of a path has a value. It leaves
// the value of each wire of the path in its state.
func (s *search) simulate(path []int, v int) int {
	s.spend(10 * len(path))
	s.state[path[0]] = v
	for _, w := range path[1:] {
		gate, row := s.wires[w].gate, 0
		for _, input := range gate.In {
			row = row*s.Values + s.state[input]
		}
		v = gate.Outputs[row]
		s.state[w] = v
	}
	return v
}
