package conformance

import (
	"errors"
	"testing"

	ql "github.com/querylearn/querylearn"
	"github.com/querylearn/querylearn/internal/testing/testenv"
)

const someEffort = 1 << 12

func TestEffortIsPlannedAndFitsTheBudget(t *testing.T) {
	each(t, func(t *testing.T, s Subject, clean Report) {
		trial := s.Start(Setup{Settings: ql.Settings{Effort: someEffort}})
		plan, r := testenv.Must(trial.Plan(t.Context())), trial.Learn(t.Context())
		if r.Err != nil || !r.Right() || float64(r.Stats.Queries) > plan.Queries {
			t.Errorf("%v, or a wrong model, or %d queries where the plan has %v", r.Err, r.Stats.Queries, plan.Queries)
		}
		if r.Guarantee == ql.Promised && r.Stats.Queries > clean.Stats.Queries+2000 {
			t.Errorf("a promised run took %d queries, and %d with no effort", r.Stats.Queries, clean.Stats.Queries)
		}
		if clean.Guarantee != ql.Unrefuted {
			return
		}
		budget := 2*clean.Stats.Queries + 100
		r = s.Start(Setup{Settings: ql.Settings{Effort: 1 << 30, MaxQueries: budget}}).Learn(t.Context())
		if r.Err != nil || !r.Right() || r.Stats.Queries > budget {
			t.Errorf("%v, or a wrong model, after %d queries of %d", r.Err, r.Stats.Queries, budget)
		}
	})
}

func TestJournalWithoutTargetIsCheckedLive(t *testing.T) {
	each(t, func(t *testing.T, s Subject, _ Report) {
		settings := journaled(t)
		settings.Target, settings.Effort = "", someEffort
		first := s.Start(Setup{Settings: settings}).Learn(t.Context())
		var asked counter
		again := s.Start(Setup{Settings: settings, Before: asked.before}).Learn(t.Context())
		if again.Err != nil || again.Model() != first.Model() || asked.total <= spotChecks {
			t.Errorf("%v, or another model, after %d live answers", again.Err, asked.total)
		}
		if again.Guarantee != first.Guarantee && again.Guarantee != ql.Unrefuted {
			t.Errorf("the replay claims %q, and the first run %q", again.Guarantee, first.Guarantee)
		}
		// Spot checks alone would miss so small a change half the time.
		changed := s.Start(Setup{Settings: settings, Noise: 0.04}).Learn(t.Context())
		if !errors.Is(changed.Err, ql.ErrInconsistent) {
			t.Errorf("a changed target gave %q, %v", changed.Guarantee, changed.Err)
		}
	})
}
