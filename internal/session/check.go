package session

import "github.com/querylearn/querylearn/internal/base/fault"

// checkOracle is the run that [Config.CheckOnly] asks for. It puts the same
// queries singly, together, and singly again, and vets one counterexample.
func (r *Run[Q, A, M]) checkOracle() {
	if r.mayCheck {
		for range max(r.cfg.Checks/3, 1) {
			r.Ask(r.Sample())
		}
		all := make([]int, r.Asked())
		for i := range all {
			all[i] = i
		}
		r.confirm(all, fault.Wrap(fault.ErrInconsistent, "a query had one answer alone and another in a group"))
		for _, i := range all {
			r.confirm([]int{i}, errUnsteady)
		}
	}
	if r.teacher == nil {
		return
	}
	q, found, proved := r.consult(r.latest)
	if found {
		r.suspect(q, errMislabelled)
	} else if proved {
		r.checkProof(r.latest)
	}
}
