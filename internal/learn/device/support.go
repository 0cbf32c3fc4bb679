package device

// This file finds further inputs that one output depends on.

import (
	"slices"

	"github.com/querylearn/querylearn/internal/base/packed"
	"github.com/querylearn/querylearn/internal/learn/search"
)

// include adds an input to the support, and reports whether it is new.
func (o *output) include(input int) bool {
	place, known := slices.BinarySearch(o.support, input)
	if !known {
		o.support = slices.Insert(slices.Clone(o.support), place, input) // cubes share the old one
	}
	return !known
}

// widen adds to the support. It is given an entry that has the other value than some
// entry with the same support.
func (o *output) widen(entry int) {
	e := o.engine
	from, _ := e.run.Answer(entry)
	value := e.evidence.value(entry, o.bit)
	to, _ := e.run.Answer(e.evidence.find(project(from, o.support), o.bit, !value))
	e.tester.remember(from)

	difference := from.Vector(len(e.vars))
	difference.Xor(to.Vector(len(e.vars)))
	inputs := slices.Collect(difference.Ones())
	hybrid := func(count int) packed.Vector {
		x := from.Vector(len(e.vars))
		flip(x, inputs[:count])
		return x
	}
	last := search.Bisect(0, len(inputs), func(count int) bool { return o.ask(hybrid(count)) == value })
	o.include(inputs[last])

	// The input may be one of a long product, whose others then decide the value too.
	o.isolate(hybrid(last), value, o.outside())
	o.isolate(hybrid(last+1), !value, o.outside())
}

// isolate flips as many of the inputs as it can while x keeps its value, and adds the
// rest to the support.
func (o *output) isolate(x packed.Vector, value bool, inputs []int) {
	if len(inputs) == 0 {
		return
	}
	flip(x, inputs)
	if o.ask(x) == value {
		return
	}
	flip(x, inputs)
	if len(inputs) == 1 {
		o.include(inputs[0])
		return
	}
	o.isolate(x, value, inputs[:len(inputs)/2])
	o.isolate(x, value, inputs[len(inputs)/2:])
}

// outside returns the inputs that are not in the support.
func (o *output) outside() []int {
	return slices.DeleteFunc(slices.Clone(o.engine.vars), func(i int) bool {
		_, known := slices.BinarySearch(o.support, i)
		return known
	})
}

func flip(x packed.Vector, inputs []int) {
	for _, i := range inputs {
		x.Flip(i)
	}
}
