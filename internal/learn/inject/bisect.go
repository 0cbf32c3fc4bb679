package inject

import (
	"cmp"
	"math/bits"
	"slices"

	"github.com/querylearn/querylearn/internal/base/packed"
	"github.com/querylearn/querylearn/internal/learn/search"
)

// Move gives some wires of a row the values that they have in a goal.
func Move[V packed.Value](row, goal []V, wires []int) {
	for _, wire := range wires {
		row[wire] = goal[wire]
	}
}

// HoldsAfter reports whether a condition on row would hold after a [Move].
func HoldsAfter[V packed.Value](row, goal []V, wires []int, holds func() bool) bool {
	exchange := func() {
		for _, wire := range wires {
			row[wire], goal[wire] = goal[wire], row[wire]
		}
	}
	exchange()
	defer exchange()
	return holds()
}

// Bisect takes a condition that holds on row, but not once all the wires have moved
// to the goal. It returns an i such that it holds once i of them have but not after
// one more, and moves those i. Halve returns how many of some wires to move first.
func Bisect[V packed.Value](row, goal []V, wires []int, halve func(wires []int) int, holds func() bool) int {
	moved := 0
	cut := func(b search.Bisection) int { return b.Low + halve(wires[b.Low:b.High]) }
	return search.Bisection{High: len(wires)}.Run(cut, func(at int) bool {
		if !HoldsAfter(row, goal, wires[moved:at], holds) {
			return false
		}
		Move(row, goal, wires[moved:at])
		moved = at
		return true
	})
}

// Evenly halves wires by their number.
func Evenly(wires []int) int { return len(wires) / 2 }

// MaxGroups bounds the groups into which an engine sorts wires for a [Prior].
const MaxGroups = 9

// distances is the number of classes for the difference between two wire numbers:
// one for each sign and bit length.
const distances = 2 * 18

// A Prior learns where a target's gates tend to find their inputs, so that a bisection
// can halve its suspects by likelihood. Neighbouring gates tend to share inputs, and
// files list wires near their readers. So a suspect's weight is the product of two
// rates, one for its group and one for its distance from the reader.
type Prior struct {
	Groups []uint8 // by wire; the engine sets them, by how near it is to what is known

	byGroup    [MaxGroups]rate
	byDistance [distances]rate
	weights    [MaxGroups * distances]float64 // by class
}

// A rate compares the inputs found in a class with those that the other rate alone
// would have predicted.
type rate struct{ found, expected float64 }

func (r rate) value() float64 { return (r.found + 1) / (r.expected + 1) }

// NewPrior returns the prior in which all wires are alike.
func NewPrior(wires int) *Prior {
	p := &Prior{Groups: make([]uint8, wires)}
	p.reweigh()
	return p
}

func (p *Prior) reweigh() {
	for class := range p.weights {
		p.weights[class] = p.byGroup[class/distances].value() * p.byDistance[class%distances].value()
	}
}

func (p *Prior) class(reader, wire int) int {
	distance := 2 * bits.Len(uint(max(wire-reader, reader-wire)))
	if wire > reader {
		distance++
	}
	return int(p.Groups[wire])*distances + distance
}

// Sort puts the likeliest inputs of a reader first. There are few classes, so it
// sorts those and deals the suspects out.
func (p *Prior) Sort(reader int, suspects []int) {
	var places [len(p.weights)]int
	var present []int
	for _, wire := range suspects {
		class := p.class(reader, wire)
		if places[class] == 0 {
			present = append(present, class)
		}
		places[class]++
	}
	slices.SortStableFunc(present, func(a, b int) int { return cmp.Compare(p.weights[b], p.weights[a]) })
	start := 0
	for _, class := range present {
		places[class], start = start, start+places[class]
	}
	for _, wire := range slices.Clone(suspects) {
		class := p.class(reader, wire)
		suspects[places[class]] = wire
		places[class]++
	}
}

// Halve returns the length of the proper prefix of some suspects that is nearest to
// having half their weight.
func (p *Prior) Halve(reader int, suspects []int) int {
	weight := func(i int) float64 { return p.weights[p.class(reader, suspects[i])] }
	excess := 0.0 // of the rest over the prefix
	for i := range suspects {
		excess += weight(i)
	}
	length := 0
	for length < len(suspects)-1 && (length == 0 || excess > weight(length)) {
		excess -= 2 * weight(length)
		length++
	}
	return length
}

// Record notes which of the suspects was an input of the reader.
func (p *Prior) Record(reader, input int, suspects []int) {
	var counts [len(p.weights)]float64
	total := 0.0
	for _, wire := range suspects {
		class := p.class(reader, wire)
		counts[class]++
		total += p.weights[class]
	}
	oldGroup, oldDistance := p.byGroup, p.byDistance
	for class, count := range counts {
		group, distance := class/distances, class%distances
		p.byGroup[group].expected += count * oldDistance[distance].value() / total
		p.byDistance[distance].expected += count * oldGroup[group].value() / total
	}
	class := p.class(reader, input)
	p.byGroup[class/distances].found++
	p.byDistance[class%distances].found++
	p.reweigh()
}
