// Package netlist reads and writes Boolean networks as BLIF, ISCAS .bench and
// BoolNet text.
package netlist

import (
	"context"
	"slices"
	"strconv"
	"strings"

	"github.com/querylearn/querylearn/internal/base/fault"
	"github.com/querylearn/querylearn/internal/base/grow"
	"github.com/querylearn/querylearn/internal/base/intern"
	"github.com/querylearn/querylearn/internal/model/logic"
)

// Limits on what is read or unrolled.
const (
	MaxBytes   = 256 << 20
	MaxWires   = 1 << 23
	MaxNesting = 10_000
	maxSteps   = 1 << 27
)

// A Netlist is a network as a file describes it. It may have cycles. Wires are
// numbered in order of first mention.
type Netlist struct {
	Inputs, Outputs []int
	names           *intern.Table
	wires           []wire
	reads           []int32 // of all the wires
	steps           []step  // of all their rules
}

// A wire is an input, or is computed from others by a rule.
type wire struct {
	reads, rule extent
	line        int32 // of its definition, or else of its first use
}

// An extent is a part of a slice.
type extent struct{ start, end int32 }

// Wires returns the number of wires.
func (n *Netlist) Wires() int { return len(n.wires) }

// Name returns the name of a wire.
func (n *Netlist) Name(w int) string { return n.names.At(w) }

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

func (n *Netlist) cycleError(cycle []int) error {
	const shown = 12
	var names []string
	for _, w := range cycle[:min(len(cycle), shown)] {
		names = append(names, n.Name(w))
	}
	if len(cycle) > shown {
		names = append(names, "…", names[0])
	}
	return lineError(n.wires[cycle[0]].line, "the network has the cycle %s; Unroll makes it acyclic", strings.Join(names, " → "))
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

// Unroll returns the network that runs n for some synchronous steps. Its inputs
// are all the wires at step 0, and its outputs those with a rule at the last
// step. An input of n keeps its value.
func (n *Netlist) Unroll(steps int) (*Netlist, error) {
	if steps < 0 {
		return nil, fault.Invalid("cannot unroll for %d steps", steps)
	}
	count, edges := len(n.wires), len(n.reads)
	if steps >= MaxWires/max(count, edges/8, 1) {
		return nil, fault.Limit("%d steps of %d wires and %d edges make too large a network; the limit is %d wires and %d edges",
			steps, count, edges, MaxWires, 8*MaxWires)
	}
	u := &Netlist{
		names: intern.New(),
		wires: make([]wire, 0, count*(steps+1)),
		reads: make([]int32, 0, (edges+len(n.Inputs))*steps),
		steps: append(slices.Clip(n.steps), step{opRead, 0}),
	}
	hold := extent{int32(len(n.steps)), int32(len(u.steps))}
	for t := range steps + 1 {
		suffix := "_" + strconv.Itoa(t)
		for w, old := range n.wires {
			next, reads := wire{rule: old.rule, line: old.line}, n.readsOf(w)
			computed := len(n.ruleOf(w)) > 0
			if t == steps && computed {
				u.Outputs = append(u.Outputs, len(u.wires))
			}
			if t == 0 {
				u.Inputs, next.rule, reads = append(u.Inputs, w), extent{}, nil
			} else if !computed {
				next.rule, reads = hold, []int32{int32(w)}
			}
			next.reads = extent{int32(len(u.reads)), int32(len(u.reads) + len(reads))}
			for _, r := range reads {
				u.reads = append(u.reads, r+int32((t-1)*count))
			}
			u.names.Add(n.Name(w) + suffix) // new, since the last _ ends the old name
			u.wires = append(u.wires, next)
		}
	}
	return u, nil
}
