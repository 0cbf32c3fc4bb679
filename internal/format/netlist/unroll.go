package netlist

import (
	"slices"
	"strconv"

	"github.com/querylearn/querylearn/internal/base/fault"
	"github.com/querylearn/querylearn/internal/base/intern"
)

// Unroll returns the network that runs n for some clock cycles if it has latches,
// and otherwise for some synchronous steps. Wire w at time t is named "w_t".
func (n *Netlist) Unroll(steps int) (*Netlist, error) {
	if steps < 0 {
		return nil, fault.Invalid("cannot unroll for %d steps", steps)
	}
	count, edges, letters := int64(len(n.wires)), int64(0), int64(0)
	for w := range n.wires {
		edges += int64(len(n.readsOf(w)))
		letters += int64(len(n.Name(w)))
	}
	if int64(steps) >= maxWires/max(count, edges/8, letters/128, 1) {
		return nil, fault.Limit("%d steps of %d wires and %d edges make too large a network; the limit is %d wires, %d edges and %d bytes of names",
			steps, count, edges, maxWires, 8*maxWires, 128*maxWires)
	}
	u := &unroller{from: n, to: &Netlist{
		names: &nameSet{Table: intern.New()},
		wires: make([]wire, 0, len(n.wires)*(steps+1)),
		reads: make([]int32, 0, (int(edges)+len(n.Inputs))*steps),
		steps: append(slices.Clip(n.steps), step{op: opRead}, step{op: opLevel}),
	}}
	if len(n.Latches) > 0 {
		u.clockCycles(steps)
	} else {
		u.synchronousSteps(steps)
	}
	return u.to, nil
}

// An unroller makes one copy of the wires for each time.
type unroller struct{ from, to *Netlist }

// at returns the number of a wire's copy.
func (u *unroller) at(w, t int) int { return t*len(u.from.wires) + w }

// add makes the copy of w at time t, without a rule.
func (u *unroller) add(w, t int) int {
	old := u.from.wires[w]
	u.to.names.Add(u.from.Name(w) + "_" + strconv.Itoa(t)) // new, since the last _ ends the old name
	u.to.wires = append(u.to.wires, wire{line: old.line, extraLevels: old.extraLevels})
	return len(u.to.wires) - 1
}

// compute gives a copy the rule of w, on the wires at time t.
func (u *unroller) compute(copied, w, t int) {
	first := len(u.to.reads)
	for _, r := range u.from.readsOf(w) {
		u.to.reads = append(u.to.reads, int32(u.at(int(r), t)))
	}
	made, old := &u.to.wires[copied], u.from.wires[w]
	made.rule, made.reads, made.undriven = old.rule, span(first, len(u.to.reads)), old.undriven
}

// hold gives a copy the value of another, by one of the two steps that Unroll adds.
func (u *unroller) hold(copied, source int) {
	rule := len(u.from.steps)
	if u.to.Levels(copied) > 2 {
		rule++
	}
	u.to.reads = append(u.to.reads, int32(source))
	made := &u.to.wires[copied]
	made.rule, made.reads = span(rule, rule+1), span(len(u.to.reads)-1, len(u.to.reads))
}

// synchronousSteps makes every rule read the step before. The inputs are all the
// wires at step 0, and the outputs those with a rule at the last step. An input
// of the old network keeps its value.
func (u *unroller) synchronousSteps(steps int) {
	for t := range steps + 1 {
		for w := range u.from.wires {
			copied, computed := u.add(w, t), len(u.from.ruleOf(w)) > 0
			switch {
			case t == 0:
				u.to.Inputs = append(u.to.Inputs, copied)
			case computed:
				u.compute(copied, w, t-1)
			default:
				u.hold(copied, u.at(w, t-1))
			}
			if t == steps && computed {
				u.to.Outputs = append(u.to.Outputs, copied)
			}
		}
	}
}

// clockCycles gives each cycle its own pins, and joins the cycles by the latches.
// The result has latches too: from the first state to the one after the last cycle.
func (u *unroller) clockCycles(cycles int) {
	n, latches := u.from, len(u.from.Latches)
	for t := range cycles {
		for w := range n.wires {
			u.compute(u.add(w, t), w, t)
		}
		for _, w := range n.Inputs[:len(n.Inputs)-latches] {
			u.to.Inputs = append(u.to.Inputs, u.at(w, t))
		}
		for _, w := range n.Outputs[:len(n.Outputs)-latches] {
			u.to.Outputs = append(u.to.Outputs, u.at(w, t))
		}
	}
	for _, l := range n.Latches {
		last := u.add(l.State, cycles)
		state := last
		for t := cycles - 1; t >= 0; t-- {
			u.hold(state, u.at(l.Next, t))
			state = u.at(l.State, t)
		}
		u.to.Inputs, u.to.Outputs = append(u.to.Inputs, state), append(u.to.Outputs, last)
		u.to.Latches = append(u.to.Latches, Latch{state, last, l.Initial})
	}
}
