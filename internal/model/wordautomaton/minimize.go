package wordautomaton

// This file minimizes a DFA by Hopcroft's algorithm.

import (
	"slices"

	"github.com/querylearn/querylearn/internal/base/intern"
)

// Minimal returns the DFA with the fewest states and classes for the same function. Its
// states are numbered breadth first.
func (d *DFA) Minimal() *DFA {
	blockOf := d.equivalentStates()
	numbers := map[int32]int32{blockOf[0]: 0}
	states := []int{0} // one of each block
	for i := 0; i < len(states); i++ {
		for class := range d.Classes {
			to := d.Next(states[i], class)
			if _, known := numbers[blockOf[to]]; !known {
				numbers[blockOf[to]], states = int32(len(states)), append(states, to)
			}
		}
	}
	merged := classify(len(d.Classes), func(key []byte, class int) []byte {
		for _, state := range states {
			key = intern.AppendKey(key, int(blockOf[d.Next(state, class)]))
		}
		return key
	})
	classes := make(Classes, len(merged))
	for i, parts := range merged {
		for _, part := range parts {
			classes[i] = append(classes[i], d.Classes[part]...)
		}
		slices.Sort(classes[i])
	}
	var values []int
	var next []int32
	for _, state := range states {
		values = append(values, d.Values[state])
		for _, parts := range merged {
			next = append(next, numbers[blockOf[d.Next(state, parts[0])]])
		}
	}
	return NewDFA(d.Alphabet, classes, values, next)
}

// sources lists the states that lead to each state on each class, laid out like d.next.
func (d *DFA) sources() [][]int32 {
	sources := make([][]int32, len(d.next))
	for i, to := range d.next {
		at := int(to)*len(d.Classes) + i%len(d.Classes)
		sources[at] = append(sources[at], int32(i/len(d.Classes)))
	}
	return sources
}

// equivalentStates numbers the blocks of states that no word tells apart. Each block in
// turn splits the others by whether they lead to it. The smaller part of a split block
// is the one that waits for a turn, so a state has at most log n of them.
func (d *DFA) equivalentStates() []int32 {
	var p partition
	p.blockOf, p.place = make([]int32, d.States()), make([]int32, d.States())
	for _, states := range classify(d.States(), func(key []byte, state int) []byte { return intern.AppendKey(key, d.Values[state]) }) {
		start := len(p.states)
		for _, state := range states {
			p.blockOf[state], p.place[state] = int32(len(p.blocks)), int32(len(p.states))
			p.states = append(p.states, int32(state))
		}
		p.blocks = append(p.blocks, block{start: start, end: len(p.states)})
	}
	sources := d.sources()
	var splitter []int32
	for turn := 0; turn < len(p.blocks); turn++ {
		splitter = append(splitter[:0], p.states[p.blocks[turn].start:p.blocks[turn].end]...)
		for class := range d.Classes {
			for _, to := range splitter {
				for _, from := range sources[int(to)*len(d.Classes)+class] {
					p.mark(from)
				}
			}
			p.split()
		}
	}
	return p.blockOf
}

// A partition keeps each block's states together, with the marked ones first.
type partition struct {
	states, place, blockOf []int32
	blocks                 []block
	touched                []int32 // the blocks with marked states
}

type block struct{ start, marked, end int }

func (p *partition) mark(state int32) {
	b := &p.blocks[p.blockOf[state]]
	if b.marked == 0 {
		p.touched = append(p.touched, p.blockOf[state])
	}
	from, to := p.place[state], int32(b.start+b.marked)
	other := p.states[to]
	p.states[from], p.states[to] = other, state
	p.place[other], p.place[state] = from, to
	b.marked++
}

// split parts the marked states from the others, and makes the fewer a new block.
func (p *partition) split() {
	for _, number := range p.touched {
		b := p.blocks[number]
		small, large := block{start: b.start, end: b.start + b.marked}, block{start: b.start + b.marked, end: b.end}
		if small.end-small.start > large.end-large.start {
			small, large = large, small
		}
		p.blocks[number] = large
		for _, state := range p.states[small.start:small.end] {
			p.blockOf[state] = int32(len(p.blocks))
		}
		if small.end > small.start {
			p.blocks = append(p.blocks, small)
		}
	}
	p.touched = p.touched[:0]
}
