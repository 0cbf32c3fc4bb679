package diagnose

import (
	"slices"

	"github.com/querylearn/querylearn/internal/base/fault"
)

// This file is Algorithm 2. A gate may read only wires with fewer conflicts, so
// the hypothesis has no cycle. A wire has a conflict only if no gate on those
// candidates fits its facts. Then one of its true inputs has as many conflicts,
// so by induction no wire has more than its level in the target (Lemma 14).

// settle fits the gate of w to its facts, and then those that may no longer read
// their inputs. It asks nothing.
func (l *learner) settle(w int) {
	train := l.fit
	if l.newGate != nil {
		train = l.teach
	}
	for queue := []int{w}; len(queue) > 0; queue = queue[1:] {
		w := queue[0]
		before := l.wires[w].conflicts
		for !train(w) {
			l.countConflict(w)
		}
		for _, reader := range l.h.readers[w] {
			if c := l.wires[reader].conflicts; c > before && c <= l.wires[w].conflicts {
				queue = append(queue, reader)
			}
		}
	}
}

func (l *learner) countConflict(w int) {
	l.Poll()
	l.wires[w].conflicts++
	count := l.wires[w].conflicts
	switch {
	case count < l.Wires && (l.Depth == 0 || count <= l.Depth):
	case l.newGate != nil && count < l.Wires:
		l.Fail(fault.Promise("no gate of the GateLearner's fits wire %d within Topology.Depth, which is %d", w, l.Depth))
	case l.newGate != nil:
		l.Fail(fault.Promise("no gate of the GateLearner's fits wire %d without closing a cycle; the target may have other kinds of gate", w))
	case count < l.Wires:
		l.Fail(fault.Promise("wire %d ends a path of more than %d edges; raise Topology.Depth, or leave it zero", w, l.Depth))
	case l.FanIn > 0:
		l.Fail(fault.Promise("wire %d needs more than %d inputs, or the target has feedback; raise Topology.FanIn, or leave it zero", w, l.FanIn))
	default:
		l.Fail(notACircuit("every gate that fits wire %d closes a cycle", w))
	}
}

// mayRead reports whether v is a candidate input of w.
func (l *learner) mayRead(w, v int) bool {
	return l.wires[v].conflicts < l.wires[w].conflicts && !l.descendants[w].At(v)
}

// install gives w a new gate, and has it tested.
func (l *learner) install(w int, g gate, inputs []int) {
	old := l.h.inputs[w]
	l.h.replace(w, g, inputs)
	l.tester.changed(w, old)
}

// chooseInputs returns few candidates that include a wire of each clause of w, in
// increasing order. It reports false if there are none within the fan-in bound.
func (l *learner) chooseInputs(w int) ([]int, bool) {
	var chosen []int
	var open [][]int
	l.spend(16 * len(l.wires[w].clauses))
	for _, clause := range l.wires[w].clauses {
		if len(clause) > 1 {
			clause = slices.DeleteFunc(slices.Clone(clause), func(v int) bool { return !l.mayRead(w, v) })
		}
		switch {
		case len(clause) > 1:
			open = append(open, clause)
		case len(clause) == 0 || !l.mayRead(w, clause[0]):
			return nil, false
		case !slices.Contains(chosen, clause[0]):
			chosen = append(chosen, clause[0])
		}
	}
	forced := len(chosen)
	chosen = l.hitGreedily(w, chosen, open)
	// Under a cap an input may stand in for others, so the bound proves nothing.
	if l.FanIn > 0 && !l.Capped() && len(chosen) > l.FanIn {
		fewer, ok := l.hitWithinBound(chosen[:forced], open)
		if !ok {
			return nil, false
		}
		chosen = fewer
	}
	slices.Sort(chosen)
	return chosen, true
}

// missed returns the clauses that have no chosen wire.
func missed(clauses [][]int, chosen []int) [][]int {
	return slices.DeleteFunc(slices.Clone(clauses), func(clause []int) bool {
		return slices.ContainsFunc(clause, func(v int) bool { return slices.Contains(chosen, v) })
	})
}

// hitGreedily adds the wire in the most missed clauses until none is missed. A
// present input wins a tie, which spares the tests that it has passed.
func (l *learner) hitGreedily(w int, chosen []int, clauses [][]int) []int {
	forced := len(chosen)
	for left := missed(clauses, chosen); len(left) > 0; left = missed(left, chosen) {
		score := map[int]int{}
		for _, v := range l.h.inputs[w] {
			score[v] = 1
		}
		best := left[0][0]
		for _, clause := range left {
			l.spend(32 * len(clause))
			for _, v := range clause {
				score[v] += 2
				if score[v] > score[best] {
					best = v
				}
			}
		}
		chosen = append(chosen, best)
	}
	for i := len(chosen) - 1; i >= forced; i-- {
		if fewer := slices.Delete(slices.Clone(chosen), i, i+1); len(missed(clauses, fewer)) == 0 {
			chosen = fewer
		}
	}
	return chosen
}

// hitWithinBound tries every way to hit the clauses with at most FanIn wires.
func (l *learner) hitWithinBound(chosen []int, clauses [][]int) ([]int, bool) {
	l.spend(64 * len(clauses))
	clauses = missed(clauses, chosen)
	if len(clauses) == 0 || len(chosen) >= l.FanIn {
		return chosen, len(clauses) == 0 && len(chosen) <= l.FanIn
	}
	for _, v := range slices.MinFunc(clauses, func(a, b []int) int { return len(a) - len(b) }) {
		if all, ok := l.hitWithinBound(append(chosen, v), clauses); ok {
			return all, true
		}
	}
	return nil, false
}
