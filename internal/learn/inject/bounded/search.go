package bounded

import (
	"slices"

	"github.com/querylearn/querylearn/internal/base/intern"
	"github.com/querylearn/querylearn/internal/base/packed"
	"github.com/querylearn/querylearn/internal/learn/inject"
)

// A path is a sensitized path with the answers that the hypothesis predicts. It is
// minimal, so its wires are true descendants of the first and none is its input.
type path struct {
	inject.Path[int]
	responses []int // the output for each value of the first wire
	unheld    int   // its bytes, until a fact keeps it
}

// A pin fixes a wire to a value.
type pin struct{ wire, value int }

// allows reports whether the path is compatible with some pins.
func (p *path) allows(pins []pin) bool {
	return !slices.ContainsFunc(pins, func(q pin) bool {
		side := p.Side(q.wire)
		return slices.Contains(p.Wires, q.wire) || side != packed.Free && side != q.value
	})
}

// A request describes the path that is wanted.
type request struct {
	wire int
	pins []pin

	// The path must separate values[0] from some other of the values. It should
	// separate it from them all, or if split is set, separate every pair.
	values []int
	split  bool

	// prefer, if not nil, returns the value that a side wire had best keep, or Free.
	prefer func(wire int) int
}

// A pathSearch finds paths in the hypothesis, depth first and greedily. It never
// backtracks if there are no shortcuts. Otherwise it remembers its failures, which
// keeps it polynomial for a bounded shortcut width.
type pathSearch struct {
	l       *learner
	want    request
	partner int // the index of the value that must be separated from the first

	state   []int   // for each wire: unset, onPath or the value it is pinned to
	visited []int   // the wires that are not unset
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

func newPathSearch(l *learner) *pathSearch {
	l.Reserve(l.Values, 8)
	return &pathSearch{
		l: l, state: l.NewRow(), carried: make([][]int, l.Wires), count: make([]int, l.Values),
		failed: map[int]map[string]bool{}, readBelow: map[int]packed.Vector{},
	}
}

// reset forgets what depends on the hypothesis.
func (s *pathSearch) reset() { clear(s.readBelow) }

// find returns a path, or nil if there is none.
func (s *pathSearch) find(r request) *path {
	s.want = r
	clear(s.failed)
	defer s.undo(0)
	for _, p := range r.pins {
		s.set(p.wire, p.value)
	}
	s.set(r.wire, onPath)
	s.carried[r.wire] = append(s.carried[r.wire][:0], r.values...)
	for s.partner = 1; s.partner < len(r.values); s.partner++ {
		if !s.l.wires[r.wire].class.Same(r.values[0], r.values[s.partner]) && s.extend(r.wire) {
			return s.finish(s.minimal())
		}
	}
	return nil
}

func (s *pathSearch) set(w, state int) {
	s.state[w] = state
	s.visited = append(s.visited, w)
}

func (s *pathSearch) undo(to int) {
	for _, w := range s.visited[to:] {
		s.state[w] = unset
	}
	s.visited = s.visited[:to]
}

// extend continues the path from its last wire to the output.
func (s *pathSearch) extend(last int) bool {
	if last == s.l.Output {
		return true
	}
	if failures := s.failed[last]; failures != nil && failures[s.stateKey(last)] {
		return false
	}
	first, mark := len(s.options), len(s.visited)
	defer func() { s.options = s.options[:first] }()
	for _, reader := range s.l.wires[last].readers {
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
		s.l.spend(100 + len(s.options) - first)
		o := s.options[best]
		s.options[best] = s.options[len(s.options)-1]
		s.options = s.options[:len(s.options)-1]
		s.take(o)
		if s.extend(o.reader) {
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

// locate sets offsets to the part of a row of a reader's table that its set inputs
// give, for each of the values.
func (s *pathSearch) locate(gate *table) {
	s.offsets = append(s.offsets[:0], make([]int, len(s.want.values))...)
	for k, input := range gate.In {
		for i := range s.offsets {
			s.offsets[i] *= gate.Levels[k]
			if s.state[input] == onPath {
				s.offsets[i] += s.carried[input][i]
			} else if s.state[input] != unset {
				s.offsets[i] += s.state[input]
			}
		}
	}
}

// offer adds each way through a reader that keeps the two values apart.
func (s *pathSearch) offer(reader int) {
	x, sideCost := &s.l.wires[reader], s.sideCost()
	s.locate(x.gate)
	// enumerate tries each value for the unset ones among the inputs up to k.
	var enumerate func(k, stride, row, score int)
	enumerate = func(k, stride, row, score int) {
		for ; k >= 0 && s.state[x.gate.In[k]] != unset; k-- {
			stride *= x.gate.Levels[k]
		}
		if k < 0 {
			outputs := x.gate.Outputs[row:]
			if !x.class.Same(outputs[s.offsets[0]], outputs[s.offsets[s.partner]]) {
				s.options = append(s.options, option{reader, row, score + s.quality(x, outputs)})
			}
			s.l.spend(20 + 3*len(s.offsets))
			return
		}
		preferred := unset
		if s.want.prefer != nil {
			preferred = s.want.prefer(x.gate.In[k])
		}
		for v := range x.gate.Levels[k] {
			cost := sideCost
			if preferred != unset && v != preferred {
				cost += perDeviation
			}
			enumerate(k-1, stride*x.gate.Levels[k], row+v*stride, score-cost)
		}
	}
	enumerate(len(x.gate.In)-1, 1, 0, -min(x.distance, 1<<16)*sideCost)
}

func (s *pathSearch) sideCost() int {
	switch {
	case s.l.Capped():
		return perCappedSide
	case s.want.split:
		return perMergedPair / 2 // each further gate merges more values
	}
	return perSideWire
}

// quality is less for each pair of values that a gate merges, with some noise for
// variety.
func (s *pathSearch) quality(x *wire, outputs []int) int {
	pairs, noise := 0, perMergedPair*3/2
	for _, offset := range s.offsets {
		class := x.class.Class(outputs[offset])
		pairs += s.count[class]
		s.count[class]++
	}
	if !s.want.split { // only the pairs with the first value matter
		pairs, noise = s.count[x.class.Class(outputs[s.offsets[0]])]-1, perDeviation/2
	}
	for _, offset := range s.offsets {
		s.count[x.class.Class(outputs[offset])] = 0
	}
	return s.l.Rand().IntN(noise) - perMergedPair*min(pairs, 1<<20)
}

// take adds the reader of an option to the path.
func (s *pathSearch) take(o option) {
	gate := s.l.wires[o.reader].gate
	s.locate(gate)
	carried := s.carried[o.reader][:0]
	for _, offset := range s.offsets {
		carried = append(carried, gate.Outputs[o.row+offset])
	}
	s.carried[o.reader] = carried
	for k, input := range slices.Backward(gate.In) {
		if s.state[input] == unset {
			s.set(input, o.row%gate.Levels[k])
		}
		o.row /= gate.Levels[k]
	}
	s.set(o.reader, onPath)
}

// stateKey holds all that the rest of a path from its last wire depends on.
func (s *pathSearch) stateKey(last int) string {
	read := s.readBelow[last]
	if read == nil {
		read = s.l.downstream(last)
		for w := range slices.Clone(read).Ones() {
			for _, input := range s.l.wires[w].gate.In {
				read.Set(input, true)
			}
		}
		s.readBelow[last] = read
	}
	wires, key := make([]int, 0, 16), make([]byte, 0, 64)
	for _, w := range s.visited[len(s.want.pins):] {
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
		key = intern.AppendKey(key, w, a, b)
	}
	s.l.spend(200 + 2*len(s.visited) + 30*len(wires))
	return string(key)
}

// minimal returns the free wires that the search has reached, after fixing each that
// it can do without. Only a shortcut between two of them makes that possible.
func (s *pathSearch) minimal() (wires []int) {
	edges := 0
	for _, w := range s.visited {
		if s.state[w] == onPath {
			for _, input := range s.l.wires[w].gate.In {
				if len(wires) > 0 && s.state[input] == onPath {
					edges++
				}
			}
			wires = append(wires, w)
		}
	}
	a, b := s.want.values[0], s.want.values[s.partner]
	for again := edges >= len(wires); again; {
		again = false
		for i := 1; i < len(wires)-1; i++ {
			w, rest := wires[i], inject.Without(wires, wires[i])
			for v := range s.l.Levels[w] {
				s.state[w] = v
				if s.simulate(rest, a) != s.simulate(rest, b) {
					wires, again = rest, true
					break
				}
			}
		}
	}
	return wires
}

// finish returns the path of some free wires, with the sides that the search chose.
func (s *pathSearch) finish(wires []int) *path {
	p := &path{Path: inject.Path[int]{Wires: wires}, responses: make([]int, s.l.Levels[wires[0]])}
	for v := range p.responses {
		p.responses[v] = s.simulate(wires, v)
	}
	for _, w := range wires {
		s.state[w] = onPath
	}
	for _, w := range wires[1:] {
		for _, input := range s.l.wires[w].gate.In {
			if s.state[input] >= 0 {
				p.Sides, p.Values = append(p.Sides, input), append(p.Values, s.state[input])
				s.state[input] = unset // list it once
			}
		}
	}
	p.unheld = 104 + 8*(cap(wires)+2*cap(p.Sides)+len(p.responses))
	return p
}

// simulate returns the output when the first of the free wires has a value. It leaves
// the value of each of them in its state.
func (s *pathSearch) simulate(wires []int, v int) int {
	s.l.spend(10 * len(wires))
	s.state[wires[0]] = v
	for _, w := range wires[1:] {
		v = valueIn(s.l.wires[w].gate, s.state)
		s.state[w] = v
	}
	return v
}

// valueIn returns the value of a gate on a row that fixes its inputs.
func valueIn(gate *table, row []int) int {
	cell := 0
	for k, input := range gate.In {
		cell = cell*gate.Levels[k] + row[input]
	}
	return gate.Outputs[cell]
}
