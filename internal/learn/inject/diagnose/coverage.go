package diagnose

import (
	"slices"

	"github.com/querylearn/querylearn/internal/base/intern"
	"github.com/querylearn/querylearn/internal/base/packed"
	"github.com/querylearn/querylearn/internal/learn/inject"
)

// coverage records what the tests have shown about each gate. A test counts for every
// free gate whose error would change its answer, as in fault simulation.
type coverage struct {
	*inject.Target[int]
	h      *hypothesis
	claims []map[string]*claim // by wire and pattern
	bytes  int64

	// Scratch space of credit.
	key      []byte
	pattern  []int
	place    []int // of a wire in the cone
	lastRead []int // by place: the last place that reads it
	outputs  []int // by place and value: the output if that wire had that value
	altered  []int
	carrying packed.Vector // the background
}

// A claim is that a gate has a value on a pattern, whatever the other wires carry.
type claim struct {
	value  int
	rivals []evidence // by value
}

// Evidence sums up the tests that would have failed if the gate had a rival value.
type evidence struct {
	tests  int
	random int // the tests whose filling was random
	direct int // those of them that aimed at the gate

	// carried has, for each background that has been tried, the wires that did carry it.
	carried map[int]packed.Vector
}

// random stands for the background of a test whose filling is random.
const random = -1

// claim returns the entry for a pattern of w on which its gate has a value.
func (d *coverage) claim(w int, pattern []int, value int) *claim {
	d.key = intern.AppendKey(d.key[:0], pattern...)
	c := d.claims[w][string(d.key)]
	if c != nil && c.value == value {
		return c
	}
	if d.claims[w] == nil {
		d.claims[w] = map[string]*claim{}
	}
	d.grow(96 + 32*d.Levels[w])
	c = &claim{value, make([]evidence, d.Levels[w])}
	d.claims[w][string(d.key)] = c
	return c
}

// credit enters a test that aims at a wire, and returns the predicted answer.
func (d *coverage) credit(row []int, aim, background int) int {
	predicted := d.h.predict(row)
	d.findOutputs()
	if background != random {
		clear(d.carrying)
		for v, value := range row {
			if value == background || value == free && d.h.reached(v) && d.h.value[v] == background {
				d.carrying.Flip(v)
			}
		}
	}
	for i, w := range d.h.cone {
		d.pattern = d.pattern[:0]
		for _, v := range d.h.inputs[w] {
			d.pattern = append(d.pattern, d.h.value[v])
		}
		c := d.claim(w, d.pattern, d.h.value[w])
		for rival := range c.rivals {
			if d.outputs[i*d.Values+rival] != predicted {
				d.enter(&c.rivals[rival], background, w == aim)
			}
		}
	}
	return predicted
}

func (d *coverage) enter(e *evidence, background int, direct bool) {
	e.tests++
	if background == random {
		e.random++
		if direct {
			e.direct++
		}
		return
	}
	if e.carried == nil {
		e.carried = map[int]packed.Vector{}
	}
	seen := e.carried[background]
	if seen == nil {
		e.carried[background] = slices.Clone(d.carrying)
		d.grow(160 + 8*len(d.carrying))
	}
	for i := range seen {
		seen[i] |= d.carrying[i]
	}
}

func (d *coverage) grow(bytes int) {
	d.bytes += int64(bytes)
	d.Reserve(1, bytes)
}

func (d *coverage) forget() {
	clear(d.claims)
	d.Reserved, d.bytes = d.Reserved-d.bytes, 0
}

// findOutputs sets outputs for the cone of the last prediction. It works back
// from the output, and follows a change only until a single wire carries it.
func (d *coverage) findOutputs() {
	cone, s := d.h.cone, d.Values
	d.lastRead = slices.Grow(d.lastRead[:0], len(cone))[:len(cone)]
	d.outputs = slices.Grow(d.outputs[:0], len(cone)*s)[:len(cone)*s]
	for i, w := range cone {
		d.place[w], d.lastRead[i] = i, i
		for _, v := range d.h.inputs[w] {
			if j := d.place[v]; j < i && cone[j] == v {
				d.lastRead[j] = i
			}
		}
	}
	predicted := d.h.value[d.Output]
	for i, w := range slices.Backward(cone) {
		for value := range d.Levels[w] {
			output := predicted
			if w == d.Output {
				output = value
			} else if value != d.h.value[w] {
				output = d.outputIf(i, value)
			}
			d.outputs[i*s+value] = output
		}
	}
}

// outputIf returns the output if the wire at a place of the cone had a value.
func (d *coverage) outputIf(place, value int) int {
	h := d.h
	d.altered = d.altered[:0]
	i := place
	for reach := place + 1; i < reach; i++ {
		w := h.cone[i]
		d.altered = append(d.altered, h.value[w])
		if value != h.value[w] {
			reach = max(reach, d.lastRead[i])
		}
		h.value[w] = value
		value = h.apply(h.cone[i+1], h.value)
	}
	inject.Set(h.value, h.cone[place:i], d.altered)
	return d.outputs[i*d.Values+value]
}
