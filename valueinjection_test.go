package querylearn_test

import (
	"context"
	"errors"
	"math/rand/v2"
	"slices"
	"testing"

	ql "github.com/querylearn/querylearn"
	"github.com/querylearn/querylearn/internal/testing/targets/circuittest"
	"github.com/querylearn/querylearn/internal/testing/testenv"
)

// injectionRun learns a target with no teacher and no enumeration. It checks the
// cap and the plan's bound.
func injectionRun(t *testing.T, target ql.Circuit[int], top ql.Topology, settings ql.Settings) (ql.Result[ql.Circuit[int]], error) {
	t.Helper()
	l := ql.WithoutEnumeration(ql.NewInjectionLearner(top, target.Values()))
	l.Settings = settings
	oracle := ql.Func(func(e ql.Experiment[int]) int {
		if top.MaxFixed > 0 && e.Len() > top.MaxFixed {
			t.Errorf("%v is over the cap of %d", e, top.MaxFixed)
		}
		return target.Eval(e)
	})
	plan, err := l.Plan(context.Background(), oracle)
	if err != nil {
		t.Fatal(err)
	}
	res, err := l.Learn(context.Background(), oracle)
	if err == nil && float64(res.Stats.Queries) > plan.Queries {
		t.Errorf("%d experiments, but the plan said at most %v", res.Stats.Queries, plan.Queries)
	}
	return res, err
}

// With no checks, only the algorithm itself stands between a run and a wrong model.
func TestInjectionIsExactOnTinyCircuits(t *testing.T) {
	for _, mode := range []struct {
		name            string
		reduced, capped bool
	}{{"reduced", true, false}, {"shortcuts", false, false}, {"reduced capped", true, true}, {"shortcuts capped", false, true}} {
		t.Run(mode.name, func(t *testing.T) {
			trials, tight := testenv.Trials(150, 20000), 0
			for seed := uint64(0); seed < uint64(trials+tight); seed++ {
				rng := rand.New(rand.NewPCG(seed, 7))
				target, top := circuittest.Tiny(rng, mode.reduced)
				if mode.capped {
					top.MaxFixed = max(top.Wires-2-rng.IntN(2), 1)
				}
				res, err := injectionRun(t, target, top, ql.Settings{Seed: seed, Checks: -1})
				if mode.capped && errors.Is(err, ql.ErrLimit) && top.MaxFixed < (top.FanIn-1)*target.Depth()+2*top.FanIn {
					tight++
					continue
				}
				if err != nil || res.Guarantee != ql.Promised {
					t.Fatalf("seed %d, %+v: %s, %v\n%v", seed, top, res.Guarantee, err, target)
				}
				if e, wrong := differByBruteForce(res.Model, target); wrong {
					t.Fatalf("seed %d, %+v: wrong on %v\n%v\n%v", seed, top, e, target, res.Model)
				}
			}
			t.Logf("%d exact; %d more had too tight a cap", trials, tight)
		})
	}
}

func TestInjectionIsExactOnTangledCircuits(t *testing.T) {
	for seed := range uint64(testenv.Trials(40, 600)) {
		rng := rand.New(rand.NewPCG(seed, 8))
		wires, values, fanIn := 8+rng.IntN(14), 2+rng.IntN(3), 1+rng.IntN(3)
		top := ql.Topology{Wires: wires, FanIn: fanIn + rng.IntN(8)/7, Reduced: rng.IntN(3) == 0}
		shape := circuittest.Tangled(rng, wires, fanIn)
		if top.Reduced {
			shape = shape.Reduced()
		}
		target := shape.Circuit(rng, values, min(circuittest.Style(rng.IntN(4)), circuittest.Mixed))
		if top.Output = target.Output(); rng.IntN(2) == 0 && (top.FanIn < 3 || values == 2) {
			top.MaxFixed = (top.FanIn-1)*target.Depth() + 2*top.FanIn
		}
		res, err := injectionRun(t, target, top, ql.Settings{Seed: seed, Checks: -int(seed % 2)})
		if err != nil {
			t.Fatalf("seed %d, %+v: %v\n%v", seed, top, err, target)
		}
		if circuitsDiffer(t, res.Model, target) {
			t.Fatalf("seed %d, %+v: wrong\n%v\n%v", seed, top, target, res.Model)
		}
	}
}

func TestInjectionCatchesFalsePromises(t *testing.T) {
	for _, lie := range []string{"FanIn", "Reduced", "both", "capped"} {
		t.Run(lie, func(t *testing.T) {
			trials, caught, silent := testenv.Trials(150, 5000), 0, 0
			for seed, done := uint64(0), 0; done < trials; seed++ {
				rng := rand.New(rand.NewPCG(seed, 9))
				target, top := circuittest.Tiny(rng, false)
				fanIn := circuittest.FanIn(target)
				if lie != "Reduced" && fanIn > 1 {
					top.FanIn = 1 + rng.IntN(fanIn-1)
				}
				top.Reduced = lie == "Reduced" || lie == "both"
				if lie == "capped" {
					top.MaxFixed, top.Reduced = top.Wires-2, rng.IntN(2) == 0
				}
				if top.FanIn >= fanIn && !(top.Reduced && target.ShortcutWidth() > 0) {
					continue
				}
				done++
				res, err := injectionRun(t, target, top, ql.Settings{Seed: seed})
				if errors.Is(err, ql.ErrPromise) || top.MaxFixed > 0 && errors.Is(err, ql.ErrLimit) {
					caught++
				} else if err != nil {
					t.Fatalf("seed %d: %v", seed, err)
				} else if slices.ContainsFunc(allExperiments(target), func(e ql.Experiment[int]) bool {
					// No test can see an error that only an experiment over the cap shows.
					return (top.MaxFixed == 0 || e.Len() <= top.MaxFixed) && res.Model.Eval(e) != target.Eval(e)
				}) {
					silent++
				}
			}
			t.Logf("of %d: %d caught, %d wrong in silence", trials, caught, silent)
			if silent*100 >= trials || caught < trials/4 {
				t.Fail()
			}
		})
	}
}
