package netlist

import (
	"context"
	"strconv"
	"strings"

	"github.com/querylearn/querylearn/internal/base/fault"
	"github.com/querylearn/querylearn/internal/base/grow"
	"github.com/querylearn/querylearn/internal/model/logic"
)

// A Netlist is a network as a file describes it. It may have cycles. Wires are
// numbered in order of first mention, and helpers come last.
type Netlist struct {
	Inputs, Outputs []int // each ends with one wire for each latch
	Latches         []Latch

	names  *nameSet // of the wires that are not helpers
	helper string   // with a number after it, the name of a helper
	wires  []wire
	reads  []int32 // of all the wires
	steps  []step  // of all their rules
}

// A Latch is a bit of state, cut into an input and an output.
type Latch struct {
	State, Next int
	Initial     int // 0, 1 or unset
}

const unset = -1

// A wire is an input, or is computed from others by a rule.
type wire struct {
	reads, rule extent
	line        int32 // of its definition, or else of its first use
	extraLevels uint8 // beyond two
	undriven    bool  // it has no rule, yet is no input
}

// An extent is a part of a slice.
type extent struct{ start, end int32 }

func span(start, end int) extent { return extent{int32(start), int32(end)} }

// Wires returns the number of wires.
func (n *Netlist) Wires() int { return len(n.wires) }

// Levels returns the number of values that a wire takes.
func (n *Netlist) Levels(w int) int { return 2 + int(n.wires[w].extraLevels) }

// Name returns the name of a wire.
func (n *Netlist) Name(w int) string {
	if w < n.names.Len() {
		return n.names.At(w)
	}
	return n.helper + strconv.Itoa(w-n.names.Len()+1)
}

// readsOf returns the distinct wires that a wire reads.
func (n *Netlist) readsOf(w int) []int32 { return n.reads[n.wires[w].reads.start:n.wires[w].reads.end] }

// ruleOf returns an empty rule for an input.
func (n *Netlist) ruleOf(w int) rule { return n.steps[n.wires[w].rule.start:n.wires[w].rule.end] }

// Find returns the number of the named wire.
func (n *Netlist) Find(name string) (int, error) {
	if n.names != nil {
		if w := n.names.Find(name); w >= 0 {
			return w, nil
		}
		number, _ := strconv.Atoi(strings.TrimPrefix(name, n.helper))
		if w := n.names.Len() + number - 1; number > 0 && w >= 0 && w < len(n.wires) && n.Name(w) == name {
			return w, nil
		}
	}
	return 0, fault.Invalid("the network has no wire named %.80q", name)
}

// cone returns the roots and the wires that they depend on, each after those it reads.
func (n *Netlist) cone(roots ...int) ([]int32, error) {
	const unseen, open, closed = 0, 1, 2
	type visit struct{ wire, next int32 }
	state := make([]uint8, len(n.wires))
	var order []int32
	var path []visit
	for len(path) > 0 || len(roots) > 0 {
		if len(path) == 0 {
			if state[roots[0]] == unseen {
				state[roots[0]] = open
				path = append(path, visit{wire: int32(roots[0])})
			}
			roots = roots[1:]
			continue
		}
		top := &path[len(path)-1]
		reads := n.readsOf(int(top.wire))
		if int(top.next) == len(reads) {
			if n.wires[top.wire].undriven {
				return nil, n.undrivenError(int(top.wire))
			}
			state[top.wire] = closed
			order, path = grow.Append(order, top.wire), path[:len(path)-1]
			continue
		}
		w := reads[top.next]
		top.next++
		switch state[w] {
		case unseen:
			state[w] = open
			path = grow.Append(path, visit{wire: w})
		case open:
			cycle := []int{int(w)}
			for i := len(path) - 1; len(cycle) == 1 || cycle[len(cycle)-1] != int(w); i-- {
				cycle = append(cycle, int(path[i].wire))
			}
			return nil, n.cycleError(cycle)
		}
	}
	return order, nil
}

func (n *Netlist) undrivenError(w int) error {
	return lineError(n.wires[w].line, "%.80q is used but is neither an input nor defined", n.Name(w))
}

func (n *Netlist) cycleError(cycle []int) error {
	const shown = 12
	var names []string
	for _, w := range cycle[:min(len(cycle), shown)] {
		names = append(names, n.Name(w))
	}
	if len(cycle) > shown {
		names = append(names, "…", names[0])
	}
	remedy := "; Unroll makes it acyclic"
	if len(n.Latches) > 0 {
		remedy = ", which no latch breaks"
	}
	return lineError(n.wires[cycle[0]].line, "the network has the cycle %s%s", strings.Join(names, " → "), remedy)
}

// Function returns some wires as gates on all the inputs.
func (n *Netlist) Function(roots ...int) (*logic.Cone, error) {
	order, err := n.cone(roots...)
	if err != nil {
		return nil, err
	}
	g := logic.New(context.Background(), len(n.Inputs))
	lits := make([]logic.Lit, len(n.wires))
	for i, w := range n.Inputs {
		lits[w] = g.Input(i)
	}
	var reads []logic.Lit
	for _, w := range order {
		if n.Levels(int(w)) > 2 {
			return nil, n.levelsError(int(w))
		}
		if rule := n.ruleOf(int(w)); len(rule) > 0 {
			reads = reads[:0]
			for _, r := range n.readsOf(int(w)) {
				reads = append(reads, lits[r])
			}
			lits[w] = rule.lower(g, reads)
		}
	}
	if err := g.Err(); err != nil {
		return nil, err
	}
	outputs := make([]logic.Lit, len(roots))
	for i, w := range roots {
		outputs[i] = lits[w]
	}
	return g.Cone(outputs...), nil
}

// Rule returns the wires that a wire reads, and its rule as gates whose input i is
// reads[i]. The rule of an input is nil.
func (n *Netlist) Rule(w int) (reads []int, rule *logic.Cone, err error) {
	for _, r := range n.readsOf(w) {
		reads = append(reads, int(r))
	}
	for _, v := range append(reads, w) {
		if n.Levels(v) > 2 {
			return nil, nil, n.levelsError(v)
		}
	}
	if len(n.ruleOf(w)) == 0 {
		return nil, nil, nil
	}
	g := logic.New(context.Background(), len(reads))
	rule = g.Cone(n.ruleOf(w).lower(g, g.InputLits()))
	return reads, rule, g.Err()
}

func (n *Netlist) levelsError(w int) error {
	return fault.Invalid("%.80q has %d levels, so it is no Boolean function; Netlist.Circuit takes such wires", n.Name(w), n.Levels(w))
}
