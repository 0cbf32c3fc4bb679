// Package netlist reads and writes Boolean networks as BLIF, ISCAS .bench and
// BoolNet text.
package netlist

import (
	"context"
	"slices"
	"strconv"
	"strings"

	"github.com/querylearn/querylearn/internal/fault"
	"github.com/querylearn/querylearn/internal/logic"
)

// Limits on what is read or unrolled.
const (
	MaxBytes   = 256 << 20
	MaxWires   = 1 << 23
	MaxNesting = 10_000
)

// A Netlist is a network as a file describes it. It may have cycles.
type Netlist struct {
	Wires           []Wire
	Inputs, Outputs []int
	byName          map[string]int
}

// A Wire is an input, or is computed from others by a rule.
type Wire struct {
	Name  string
	Reads []int // distinct wires
	Rule  Rule  // nil for an input
	line  int   // of its definition, or else of its first use
}

// Find returns the number of the named wire.
func (n *Netlist) Find(name string) (int, error) {
	w, ok := n.byName[name]
	if !ok {
		return 0, fault.Invalid("the network has no wire named %.80q", name)
	}
	return w, nil
}

// Cone returns root and the wires that it depends on, each after those it reads.
func (n *Netlist) Cone(root int) ([]int, error) {
	const open, closed = 1, 2
	type visit struct{ wire, next int }
	state := make([]uint8, len(n.Wires))
	state[root] = open
	var order []int
	for path := []visit{{wire: root}}; len(path) > 0; {
		top := &path[len(path)-1]
		reads := n.Wires[top.wire].Reads
		if top.next == len(reads) {
			state[top.wire] = closed
			order, path = append(order, top.wire), path[:len(path)-1]
			continue
		}
		w := reads[top.next]
		top.next++
		switch state[w] {
		case 0:
			state[w] = open
			path = append(path, visit{wire: w})
		case open:
			cycle := []int{w}
			for i := len(path) - 1; len(cycle) == 1 || cycle[len(cycle)-1] != w; i-- {
				cycle = append(cycle, path[i].wire)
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
		names = append(names, n.Wires[w].Name)
	}
	if len(cycle) > shown {
		names = append(names, "…", names[0])
	}
	return lineError(n.Wires[cycle[0]].line, "the network has the cycle %s; Unroll makes it acyclic", strings.Join(names, " → "))
}

// Function returns a wire as gates on all the inputs.
func (n *Netlist) Function(root int) (*logic.Cone, error) {
	order, err := n.Cone(root)
	if err != nil {
		return nil, err
	}
	g := logic.New(context.Background(), len(n.Inputs))
	lits := make([]logic.Lit, len(n.Wires))
	for i, w := range n.Inputs {
		lits[w] = g.Input(i)
	}
	var reads []logic.Lit
	for _, w := range order {
		if wire := &n.Wires[w]; wire.Rule != nil {
			reads = reads[:0]
			for _, r := range wire.Reads {
				reads = append(reads, lits[r])
			}
			lits[w] = wire.Rule.Lower(g, reads)
		}
	}
	if err := g.Err(); err != nil {
		return nil, err
	}
	return g.Cone(lits[root]), nil
}

// Unroll returns the network that runs n for some synchronous steps. Its inputs
// are all the wires at step 0, and its outputs those with a rule at the last
// step. An input of n keeps its value.
func (n *Netlist) Unroll(steps int) (*Netlist, error) {
	if steps < 0 {
		return nil, fault.Invalid("cannot unroll for %d steps", steps)
	}
	count, edges := len(n.Wires), 0
	for _, wire := range n.Wires {
		edges += len(wire.Reads)
	}
	if steps >= MaxWires/max(count, edges/8, 1) {
		return nil, fault.Limit("%d steps of %d wires and %d edges make too large a network; the limit is %d wires and %d edges",
			steps, count, edges, MaxWires, 8*MaxWires)
	}
	u := &Netlist{Wires: make([]Wire, 0, count*(steps+1)), byName: make(map[string]int, count*(steps+1))}
	hold := Rule{{opRead, 0}}
	for t := range steps + 1 {
		for w, wire := range n.Wires {
			next := Wire{Name: wire.Name + "_" + strconv.Itoa(t), line: wire.line}
			if t == steps && wire.Rule != nil {
				u.Outputs = append(u.Outputs, len(u.Wires))
			}
			switch {
			case t == 0:
				u.Inputs = append(u.Inputs, w)
			case wire.Rule == nil:
				next.Rule, next.Reads = hold, []int{(t-1)*count + w}
			default:
				next.Rule, next.Reads = wire.Rule, slices.Clone(wire.Reads)
				for i := range next.Reads {
					next.Reads[i] += (t - 1) * count
				}
			}
			u.byName[next.Name] = len(u.Wires)
			u.Wires = append(u.Wires, next)
		}
	}
	return u, nil
}
