package bounded

import (
	"slices"

	"github.com/querylearn/querylearn/internal/learn/inject"
	"github.com/querylearn/querylearn/internal/model/circuit"
	"github.com/querylearn/querylearn/internal/session"
)

// finish tests the promise and claims the guarantee.
func (l *learner) finish() {
	l.checkShape()
	l.search.reset()
	tests := session.Tests[experiment]{Promises: true, Search: func() (experiment, bool) {
		if e, found := l.FirstError(l.model, l.audit); found {
			return e, true
		}
		return inject.SparseError(l.Target, l.model)
	}}
	tests.Cost = float64(l.quota()) * float64(len(l.model.Cone()))
	if e, answer, found := l.Refute(l.model, tests); found {
		l.Fail(&session.QueryError{Query: string(e), Answers: []any{answer}, Err: l.breach("the only circuit that the promise allows gets this experiment wrong")})
	}
	if l.randomArrays > 0 {
		l.Promise(l.PromiseDelta())
	} else {
		l.Promise(0)
	}
}

// checkShape holds the proved edges against the bounds on the graph.
func (l *learner) checkShape() {
	gates := l.Connected(func(w int) circuit.Gate[int] { return &circuit.Wide{Op: circuit.Xor, In: l.wires[w].inputs} }, circuit.Unknown{})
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
// with one input too many a few times, or zero if that costs too much. An
// AND of that many can pass for a narrower gate, with nothing to show which of
// the other wires to try together.
func (l *learner) shortfall(w int) int {
	rows, ok := circuit.Uniform(l.Values, l.FanIn+1).Rows()
	if short := narrowChances*rows - len(l.wires[w].facts); ok && short <= maxNarrowTests && len(l.wires[w].gate.In) < l.FanIn {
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
		for cells := l.newSolver(w, nil).auditedCells(quota); quota > 0 && len(cells) > 0; cells = cells[1:] {
			if f := cells[0].next(); f != nil {
				if !yield(f.Experiment) {
					return
				}
				cells, quota = append(cells, cells[0]), quota-1
			}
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
		g.auditing, g.quota = true, auditedLook+2*len(others)*s.Values
		g.strength, g.doubtful = min(s.FanIn+2-len(s.gate.In), len(others)), len(others)
		cells = append(cells, g)
	}
	return cells
}
