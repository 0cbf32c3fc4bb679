package character

import (
	"github.com/querylearn/querylearn/internal/gf"
	"github.com/querylearn/querylearn/internal/layered"
	"github.com/querylearn/querylearn/internal/packed"
)

// A Model is an automaton with a quicker way to evaluate it during its run.
type Model struct {
	Automaton *layered.Automaton
	eval      func(packed.Bits) bool
}

// Zero returns the model that is false everywhere.
func Zero(prime int) *Model {
	a := layered.New(gf.Prime(prime), nil, []int{0})
	return &Model{a, a.Eval}
}

// Eval returns the prediction for x.
func (m *Model) Eval(x packed.Bits) bool { return m.eval(x) }

// A model of at most this many variables remembers its values.
const maxMemoized = 22

// newModel pairs an automaton with an equal function that takes the given work.
func (l *learner) newModel(a *layered.Automaton, eval func(packed.Bits) bool, work float64) *Model {
	charged := func(x packed.Bits) bool {
		l.spend(work)
		return eval(x)
	}
	order := a.Order()
	if len(order) > maxMemoized {
		return &Model{a, charged}
	}
	known, values := packed.NewVector(1<<len(order)), packed.NewVector(1<<len(order))
	point := l.newPoint()
	return &Model{a, func(x packed.Bits) bool {
		x.Unpack(point)
		index := 0
		for _, variable := range order {
			index = index<<1 | point.Bit(variable)
		}
		if !known.At(index) {
			values.Set(index, charged(x))
			known.Flip(index)
		}
		return values.At(index)
	}}
}
