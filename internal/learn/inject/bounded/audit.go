package bounded

import (
	"slices"

	"github.com/querylearn/querylearn/internal/model/circuit"
	"github.com/querylearn/querylearn/internal/session"
)

// The audit gives each wire one test for each row of a full table, up to a limit.
// A small circuit shares a number that depends on Checks instead, if that is more.
const (
	maxRowTests    = 8
	maxNarrowTests = 32 // for a gate of less than the full fan-in
	testsPerCheck  = 4
)

// finish tests the promise and claims the guarantee.
func (l *learner) finish() {
	l.checkShape()
	l.search.reset()
	tests := session.Tests[experiment]{Search: func() (experiment, bool) { return l.FirstError(l.model, l.audit) }}
	tests.Cost = float64(l.quota()) * float64(len(l.model.Cone()))
	if e, answer, found := l.Refute(l.model, tests); found {
		l.Fail(&session.QueryError{Query: string(e), Answers: []any{answer}, Err: l.breach("the only circuit that the promise allows gets this experiment wrong")})
	}
	if l.gambles > 0 {
		l.Promise(l.PromiseDelta())
	} else {
		l.Promise(0)
	}
}

// checkShape holds the proved edges against the bounds on the graph.
func (l *learner) checkShape() {
	gates := make([]circuit.Gate[int], l.Wires)
	for w := range gates {
		gates[w] = &circuit.Wide{Op: circuit.Xor, In: l.wires[w].inputs}
	}
	proved, err := circuit.New(2, l.Output, gates)
	l.Must(err)
	l.Must(proved.CheckShape(l.Depth, l.Shortcuts, l.Reduced))
}

// quota returns the most tests that the audit spends on a wire.
func (l *learner) quota() int {
	if l.Checks() == 0 {
		return 0
	}
	shared := testsPerCheck * int64(l.Checks()) / int64(len(l.model.Cone()))
	rows, _ := circuit.Uniform(l.Values, l.FanIn).Rows()
	return max(min(rows, maxRowTests), int(min(shared, 1<<24)))
}

// shortfall returns how many more facts a wire needs to have met each row of a gate
// with one input too many about four times, or zero if that costs too much. An
// AND of that many can pass for a narrower gate, with nothing to show which of
// the other wires to try together.
func (l *learner) shortfall(w int) int {
	const chances = 4
	rows, ok := circuit.Uniform(l.Values, l.FanIn+1).Rows()
	if short := chances*rows - len(l.wires[w].facts); ok && short <= maxNarrowTests && len(l.wires[w].gate.In) < l.FanIn {
		return short
	}
	return 0
}

// audit yields the experiments that a weaker promise would have called for next:
// those that let a wire read a side wire, or have one more input, and then two.
func (l *learner) audit(yield func(experiment) bool) {
	for _, w := range slices.Backward(l.model.Cone()) {
		quota := l.quota()
		if quota == 0 {
			return
		}
		quota = max(quota, l.shortfall(w))
		all := l.newSolver(w, nil).auditedCells(quota)
		for cells := slices.Clone(all); quota > 0 && len(cells) > 0; cells = cells[1:] {
			if f := cells[0].next(); f != nil {
				if !yield(f.e) {
					return
				}
				cells, quota = append(cells, cells[0]), quota-1
			}
		}
		for _, g := range all {
			g.release()
		}
	}
}

// auditedCells returns the gaps of up to the given number of rows of the gate.
func (s *solver) auditedCells(count int) (cells []*gaps) {
	s.enter(s.possibleInputs(false))
	s.facts = s.wire.facts
	others := s.others(s.gate.In)
	groups := s.byCell(new(grouping), s.gate.In)
	for _, cell := range s.Rand().Perm(len(s.gate.Outputs))[:min(count, len(s.gate.Outputs))] {
		g := s.newGaps(s.assignment(s.gate.In, cell), groups.of(cell), others)
		g.auditing, g.quota = true, 1<<16+2*len(others)*s.Values
		g.strength, g.doubtful = min(s.FanIn+2-len(s.gate.In), len(others)), len(others)
		cells = append(cells, g)
	}
	return cells
}
