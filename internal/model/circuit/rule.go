package circuit

import (
	"context"
	"fmt"
	"iter"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/querylearn/querylearn/internal/base/packed"
	"github.com/querylearn/querylearn/internal/model/logic"
	"github.com/querylearn/querylearn/internal/model/minimize"
)

// This file says what gates compute, for people.

// A Describer is a gate that has its own way to say what it computes.
type Describer interface {
	// Describe returns one short line, given the names of the gate's inputs.
	Describe(inputs []string) string
}

// Call describes a function of some terms.
func Call(name string, terms []string) string { return name + "(" + strings.Join(terms, ", ") + ")" }

// Describe returns one short line about any gate, given the names of its inputs.
func Describe[V packed.Value](g Gate[V], inputs []string) string {
	if d, ok := g.(Describer); ok {
		return d.Describe(inputs)
	}
	if len(inputs) == 0 {
		return fmt.Sprint(g.Eval(nil))
	}
	return Call("gate", inputs)
}

// These bound the work on one rule.
const (
	maxRuleRows  = 1 << 12
	maxRuleTerms = 32
	maxSignCubes = 1 << 10
)

// Rule is [Describe] for the gate of a wire. A discrete gate comes as a minimized
// formula, such as "a & !b", or with more levels "2 if a >= 2 & !b; 1 if a == 1; else 0",
// unless that would be very long.
func (n *Network[V]) Rule(wire int, inputs []string) string {
	if net, discrete := any(n).(*Network[int]); discrete && len(inputs) > 0 {
		if cone := coneOf(net, wire); cone != nil {
			if text, ok := minimize.Rule(cone, minimize.Genes, inputs); ok {
				return text
			}
		} else if t := smallTable(net, wire); t != nil {
			if text, ok := t.cases(inputs, net.Level(wire)); ok {
				return text
			}
		}
	}
	return Describe(n.Gate(wire), inputs)
}

// smallTable returns the gate of a wire as a table, or nil if that is large or faulty.
func smallTable(n *Network[int], wire int) *Table {
	if rows, ok := n.LevelsOf(n.Inputs(wire)).Rows(); !ok || rows > maxRuleRows {
		return nil
	}
	t, _ := TableOf(n, wire)
	return t
}

// coneOf returns the gate of a wire as AND and XOR gates. It returns nil unless the wire
// and its inputs have two values, and the gate is a boolean one or has a small table.
func coneOf(n *Network[int], wire int) *logic.Cone {
	gate, inputs := n.Gate(wire), n.Inputs(wire)
	if slices.Max(append(n.LevelsOf(inputs), n.Level(wire))) > 2 || !Symbolic(gate) && smallTable(n, wire) == nil {
		return nil
	}
	g := logic.New(context.Background(), len(inputs))
	out, err := Lower(g, gate, g.InputLits())
	if err != nil {
		return nil
	}
	return g.Cone(out)
}

// cases describes a table by the conditions for each value but its commonest.
func (t *Table) cases(inputs []string, values int) (text string, ok bool) {
	counts := make([]int, values)
	for _, v := range t.Outputs {
		counts[v]++
	}
	usual, total := slices.Index(counts, slices.Max(counts)), 0
	covered, terms := make([]bool, len(t.Outputs)), map[int][]string{}
	in := make([]int, len(inputs))
	for row, v := range t.Outputs {
		if v != usual && !covered[row] {
			total++
			if total > maxRuleTerms {
				return "", false
			}
			low, high := t.growBox(in)
			for row := range t.boxRows(low, high) {
				covered[row] = true
			}
			terms[v] = append(terms[v], t.boxText(low, high, inputs))
		}
		t.Levels.Next(in)
	}
	for _, v := range slices.Backward(slices.Sorted(maps.Keys(terms))) {
		text += fmt.Sprintf("%d if %s; ", v, strings.Join(terms[v], " | "))
	}
	if text != "" {
		text += "else "
	}
	return text + strconv.Itoa(usual), true
}

// boxRows yields the rows whose inputs lie between two assignments.
func (t *Table) boxRows(low, high []int) iter.Seq[int] {
	return func(yield func(int) bool) {
		sides, offset := make(Levels, len(low)), make([]int, len(low))
		for i := range sides {
			sides[i] = high[i] - low[i] + 1
		}
		for yield(t.Levels.Row(low)+t.Levels.Row(offset)) && sides.Next(offset) {
		}
	}
}

// growBox returns a largest box around an assignment on which t is constant.
func (t *Table) growBox(in []int) (low, high []int) {
	low, high = slices.Clone(in), slices.Clone(in)
	constant := func() bool {
		for row := range t.boxRows(low, high) {
			if t.Outputs[row] != t.Eval(in) {
				return false
			}
		}
		return true
	}
	for i, level := range t.Levels {
		for high[i] < level && constant() {
			high[i]++
		}
		high[i]--
		for low[i] >= 0 && constant() {
			low[i]--
		}
		low[i]++
	}
	return low, high
}

func (t *Table) boxText(low, high []int, inputs []string) string {
	var conditions []string
	for i, name := range inputs {
		switch top := t.Levels[i] - 1; {
		case low[i] == 0 && high[i] == top:
		case top == 1:
			conditions = append(conditions, strings.Repeat("!", 1-low[i])+name)
		case low[i] == high[i]:
			conditions = append(conditions, fmt.Sprint(name, " == ", low[i]))
		case low[i] == 0:
			conditions = append(conditions, fmt.Sprint(name, " <= ", high[i]))
		case high[i] == top:
			conditions = append(conditions, fmt.Sprint(name, " >= ", low[i]))
		default:
			conditions = append(conditions, fmt.Sprint(low[i], " <= ", name, " <= ", high[i]))
		}
	}
	return strings.Join(conditions, " & ")
}

// A Sign says which ways an input moves its gate. It is zero if that is not known.
type Sign uint8

// The ways. An input may do both.
const (
	Raises Sign = 1 << iota
	Lowers
)

// Signs returns the sign of each wire that a wire reads.
func (n *Network[V]) Signs(wire int) map[int]Sign {
	signs, inputs := map[int]Sign{}, n.Inputs(wire)
	if net, discrete := any(n).(*Network[int]); discrete {
		// A cover of primes has a literal only if the function needs it.
		if cone := coneOf(net, wire); cone != nil {
			for _, negated := range []bool{false, true} {
				if cover, ok := minimize.CoverOf(cone, negated, maxSignCubes); ok {
					for _, l := range slices.Concat(cover...) {
						signs[inputs[l.Input()]] |= Raises << bit(l.Negated() != negated)
					}
					break
				}
			}
			return signs
		}
	}
	for i, moves := range n.variation(wire) {
		for way, total := range moves {
			// A learned analog table wobbles where the output is hardly sensitive.
			if total > 0 && (!packed.Analog[V]() || total > moves[1-way]/8) {
				signs[inputs[i]] |= Raises << way
			}
		}
	}
	return signs
}

// variation returns how much a gate rises and how much it falls in all along each input,
// over its table or a grid of analog values. It returns nil if that is too large.
func (n *Network[V]) variation(wire int) [][2]float64 {
	const gridSteps = 4
	levels, step := n.LevelsOf(n.Inputs(wire)), V(1)
	if packed.Analog[V]() {
		levels, step = Uniform(gridSteps+1, len(levels)), step/gridSteps
	}
	if rows, ok := levels.Rows(); !ok || rows > 16*maxRuleRows {
		return nil
	}
	moves, at, in := make([][2]float64, len(levels)), make([]int, len(levels)), make([]V, len(levels))
	var outputs []V
	for more := true; more; more = levels.Next(at) {
		for i, digit := range at {
			in[i] = V(digit) * step
		}
		y := n.Gate(wire).Eval(in)
		for i, digit := range at {
			if stride, _ := levels[i+1:].Rows(); digit > 0 {
				rise := float64(y - outputs[len(outputs)-stride])
				moves[i][bit(rise < 0)] += math.Abs(rise)
			}
		}
		outputs = append(outputs, y)
	}
	return moves
}
