package querylearn_test

import (
	"context"
	"errors"
	"fmt"
	"hash/fnv"
	"maps"
	"math/rand/v2"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	ql "github.com/querylearn/querylearn"
	"github.com/querylearn/querylearn/internal/model/circuit"
	"github.com/querylearn/querylearn/internal/testing/targets/circuittest"
	"github.com/querylearn/querylearn/internal/testing/testenv"
)

type (
	diagnosisOracle  = ql.Oracle[ql.Experiment[int], int]
	diagnosisVerdict = ql.Verdict[ql.Experiment[int], int]
	diagnosisNewGate = func(wire int, candidates []int) ql.GateLearner
)

func diagnosisTopology(c ql.Circuit[int]) ql.Topology {
	return ql.Topology{Wires: c.Vars(), Output: c.Output()}
}

func diagnosisRand(seed int) *rand.Rand { return rand.New(rand.NewPCG(uint64(seed), 5)) }

// diagnosisProve fails unless a run ended well and the miter finds its model exact.
func diagnosisProve(t *testing.T, name any, target ql.Circuit[int], res ql.Result[ql.Circuit[int]], err error) {
	t.Helper()
	if err != nil {
		t.Fatalf("%v: %v", name, err)
	}
	if v, err := ql.Compare(t.Context(), res.Model, target); err != nil || !v.Proved {
		t.Errorf("%v: the model is not exact: %v, %v", name, v, err)
	}
	if res.Model.Depth() > target.Depth() {
		t.Errorf("%v: the model has depth %d, and the target %d", name, res.Model.Depth(), target.Depth())
	}
}

// A diagnosisTeacher tries every experiment from a random start, so unlike Compare
// it gives counterexamples that leave any wires free.
type diagnosisTeacher struct {
	target ql.Circuit[int]
	rng    *rand.Rand
}

func (d diagnosisTeacher) Counterexample(_ context.Context, h ql.Model[ql.Experiment[int], int]) (diagnosisVerdict, error) {
	all := allExperiments(d.target)
	start := d.rng.IntN(len(all))
	for i := range all {
		e := all[(start+i)%len(all)]
		if _, fixed := e.At(d.target.Output()); !fixed && h.Eval(e) != d.target.Eval(e) {
			return diagnosisVerdict{Found: true, Query: e, Answer: d.target.Eval(e)}, nil
		}
	}
	return diagnosisVerdict{Proved: true}, nil
}

// A roteLearner reads every candidate and remembers what each row allows.
type roteLearner struct {
	candidates []int
	rows       map[string][]int
}

func newRoteLearner(_ int, candidates []int) ql.GateLearner {
	return &roteLearner{candidates, map[string][]int{}}
}

func roteKey(in []int) string {
	key := make([]byte, len(in))
	for i, v := range in {
		key[i] = byte(v)
	}
	return string(key)
}

func (l *roteLearner) Gate() ql.Gate[int] {
	rows := maps.Clone(l.rows)
	return ql.NewGate(func(in []int) int {
		if allowed, ok := rows[roteKey(in)]; ok {
			return allowed[0]
		}
		return 0
	}, l.candidates...)
}

func (l *roteLearner) Update(_ context.Context, in, allowed []int) (bool, error) {
	if old, ok := l.rows[roteKey(in)]; ok {
		allowed = slices.DeleteFunc(allowed, func(v int) bool { return !slices.Contains(old, v) })
	}
	l.rows[roteKey(in)] = allowed
	return len(allowed) > 0, nil
}

// An opaqueLearner hides the kind of its gates, as one in another module must. It
// also lists a sole input twice, which a Gate may.
type opaqueLearner struct{ ql.GateLearner }

func newOpaqueLearner(wire int, candidates []int) ql.GateLearner {
	return opaqueLearner{circuittest.NewAndOrLearner(wire, candidates)}
}

func (l opaqueLearner) Gate() ql.Gate[int] {
	g := l.GateLearner.Gate()
	inputs := g.Inputs()
	if len(inputs) == 1 {
		return ql.NewGate(func(in []int) int { return g.Eval(in[1:]) }, inputs[0], inputs[0])
	}
	return ql.NewGate(g.Eval, inputs...)
}

func TestDiagnosisOfTinyCircuits(t *testing.T) {
	for _, mode := range []struct {
		name           string
		newGate        diagnosisNewGate
		bounded, andOr bool
		taught         bool
		quick          int
	}{
		{name: "unknown fan-in", quick: 150},
		{name: "tables", bounded: true, taught: true, quick: 150},
		{name: "and-or", newGate: circuittest.NewAndOrLearner, andOr: true, taught: true, quick: 150},
		{name: "and-or untaught", newGate: newOpaqueLearner, andOr: true, quick: 50},
		{name: "rote", newGate: newRoteLearner, taught: true, quick: 30},
	} {
		t.Run(mode.name, func(t *testing.T) {
			for seed := range testenv.Trials(mode.quick, 20_000) {
				rng := diagnosisRand(seed)
				target, top := circuittest.Tiny(rng, false)
				if mode.andOr {
					target = circuittest.Tangled(rng, top.Wires, 2+rng.IntN(4)).Circuit(rng, 2, circuittest.AndOr)
				}
				if !mode.bounded {
					top = diagnosisTopology(target)
				}
				var o diagnosisOracle = ql.Func(target.Eval)
				want := ql.Unrefuted
				if mode.taught {
					o, want = ql.WithTeacher(o, diagnosisTeacher{target, rng}), ql.Proved
				}
				l := ql.NewDiagnosisLearner(top, target.Values(), mode.newGate)
				if !mode.bounded && mode.newGate == nil {
					l = ql.NewInjectionLearner(top, target.Values())
				}
				res, err := ql.WithoutEnumeration(l).Learn(t.Context(), o)
				if err != nil || res.Guarantee != want {
					t.Fatalf("seed %d: %s, %v", seed, res.Guarantee, err)
				}
				if e, found := differByBruteForce(res.Model, target); found {
					t.Errorf("seed %d: wrong on %v", seed, e)
				}
				if res.Model.Depth() > target.Depth() || mode.bounded && circuittest.FanIn(res.Model) > top.FanIn {
					t.Errorf("seed %d: the model is too deep or too wide:\n%v\n%v", seed, res.Model, target)
				}
			}
		})
	}
}

var diagnosisAdvice = regexp.MustCompile(`; (\d+) would do`)

// Following the advice of each error must lead to the right model, and no
// experiment may break the cap on the way.
func TestDiagnosisUnderACap(t *testing.T) {
	capped := 0
	for seed := range testenv.Trials(150, 20_000) {
		rng := diagnosisRand(seed)
		target, _ := circuittest.Tiny(rng, false)
		if seed%25 == 0 {
			target = circuittest.Tangled(rng, 20, 2).Circuit(rng, 2, circuittest.Mixed)
		}
		top := diagnosisTopology(target)
		for top.MaxFixed = 1 + rng.IntN(top.Wires-1); ; {
			res, err := ql.NewDiagnosisLearner(top, target.Values(), nil).Learn(t.Context(), ql.Func(func(e ql.Experiment[int]) int {
				if e.Len() > top.MaxFixed {
					t.Errorf("seed %d: %v breaks the cap of %d", seed, e, top.MaxFixed)
				}
				return target.Eval(e)
			}))
			if !errors.Is(err, ql.ErrLimit) {
				diagnosisProve(t, seed, target, res, err)
				if top.MaxFixed < top.Wires-1 {
					capped++
				}
				break
			}
			match := diagnosisAdvice.FindStringSubmatch(err.Error())
			if match == nil {
				t.Fatalf("seed %d: no advice in %v", seed, err)
			}
			advice, _ := strconv.Atoi(match[1])
			if advice <= top.MaxFixed {
				t.Fatalf("seed %d: %v", seed, err)
			}
			top.MaxFixed = advice
		}
	}
	if capped == 0 {
		t.Error("no run succeeded under a real cap")
	}
}

// Wire 2 is 2, which the output cannot tell from 1. Only fixing it to 1 shows that
// wire 1 has inputs.
func TestDiagnosisOfValuesThatOnlyAnUnknownReaderTellsApart(t *testing.T) {
	table := func(outputs []int, inputs ...int) ql.Gate[int] {
		return &circuit.Table{In: inputs, Levels: circuit.Uniform(3, len(inputs)), Outputs: outputs}
	}
	target := circuitOf(t, 3, 0, table([]int{1, 2, 2, 1, 2, 2, 1, 1, 1}, 1, 2), table([]int{0, 0, 1, 2, 0, 0, 1, 2, 0}, 3, 2), table([]int{2}), table([]int{2}))
	for seed := range 10 {
		l := ql.NewInjectionLearner(diagnosisTopology(target), 3)
		l.Seed, l.Checks = uint64(seed), -1
		res, err := ql.WithoutEnumeration(l).Learn(t.Context(), ql.Func(target.Eval))
		diagnosisProve(t, seed, target, res, err)
	}
}

func TestDiagnosisOfDenseCircuits(t *testing.T) {
	for seed := range testenv.Trials(25, 2000) {
		target := circuittest.Dense(diagnosisRand(seed), 30)
		res, err := ql.NewInjectionLearner(diagnosisTopology(target), 2).Learn(t.Context(), ql.Func(target.Eval))
		diagnosisProve(t, seed, target, res, err)
	}
}

func TestDiagnosisOfWideGates(t *testing.T) {
	inputs := func(count int) []int { return diagnosisRand(count).Perm(count) }
	var cubes []string // one of 8 inputs, one of 15 more, and not the last
	for i := range 8 * 15 {
		cube := []byte(strings.Repeat("-", 23) + "0")
		cube[i%8], cube[8+i/8] = '1', '1'
		cubes = append(cubes, string(cube))
	}
	for name, gate := range map[string]ql.Gate[int]{
		"nor":    &circuit.Wide{Op: circuit.Or, In: inputs(130), Invert: true},
		"parity": &circuit.Wide{Op: circuit.Xor, In: slices.Sorted(slices.Values(inputs(40)))},
		"cover":  &circuit.Cover{In: inputs(24), Cubes: circuit.ParseCubes(cubes...)},
		"majority": ql.NewGate(func(in []int) int {
			return min(len(slices.DeleteFunc(slices.Clone(in), func(v int) bool { return v == 0 }))/4, 1)
		}, inputs(7)...),
	} {
		width := len(gate.Inputs())
		target := circuitOf(t, 2, width, append(slices.Repeat([]ql.Gate[int]{circuit.Constant(0)}, width), gate)...)
		res, err := ql.WithoutEnumeration(ql.NewDiagnosisLearner(diagnosisTopology(target), 2, nil)).Learn(t.Context(), ql.Func(target.Eval))
		diagnosisProve(t, name, target, res, err)
	}
}

func TestDiagnosisOfCorpusWithATeacher(t *testing.T) {
	for _, name := range []string{"c432", "c880"} {
		target := circuittest.LargestCone(t, name)
		top := diagnosisTopology(target)
		top.FanIn = circuittest.FanIn(target)
		for kind, newGate := range map[string]diagnosisNewGate{"tables": nil, "and-or": circuittest.NewAndOrLearner, "opaque": newOpaqueLearner} {
			t.Run(name+" "+kind, func(t *testing.T) {
				res, err := ql.NewDiagnosisLearner(top, 2, newGate).Learn(t.Context(), ql.Simulate(target))
				diagnosisProve(t, kind, target, res, err)
				t.Log(res.Guarantee, res.Stats)
			})
		}
	}
}

// An AND of many mixed literals hides from every test, but not from a hint.
func TestDiagnosisUsesHints(t *testing.T) {
	const width = 30
	needle := &circuit.Wide{Op: circuit.And}
	hint := map[int]int{}
	for wire := range width {
		needle.In, needle.Negated = append(needle.In, wire), append(needle.Negated, wire%2 == 0)
		hint[wire] = wire % 2
	}
	target := circuitOf(t, 2, width, append(slices.Repeat([]ql.Gate[int]{circuit.Constant(0)}, width), needle)...)
	l := ql.NewDiagnosisLearner(diagnosisTopology(target), 2, nil)
	if res, _ := l.Learn(t.Context(), ql.Func(target.Eval)); res.Guarantee != ql.Unrefuted {
		t.Errorf("a gate that no test can find gave the guarantee %q", res.Guarantee)
	}
	l.Hints = append(l.Hints, ql.NewExperiment(hint))
	res, err := l.Learn(t.Context(), ql.Func(target.Eval))
	diagnosisProve(t, "hinted", target, res, err)
}

func TestDiagnosisCatchesFalseBounds(t *testing.T) {
	refused := 0
	for seed := range testenv.Trials(150, 20_000) {
		target, top := circuittest.Tiny(diagnosisRand(seed), false)
		if seed%2 == 0 {
			top.FanIn = max(circuittest.FanIn(target)-1, 1)
		} else {
			top.Depth = max(target.Depth()-1, 1)
		}
		res, err := ql.WithoutEnumeration(ql.NewDiagnosisLearner(top, target.Values(), nil)).Learn(t.Context(), ql.Func(target.Eval))
		if errors.Is(err, ql.ErrPromise) {
			refused++
		} else {
			diagnosisProve(t, seed, target, res, err)
		}
	}
	if refused == 0 {
		t.Error("no false bound was refused")
	}
}

func TestDiagnosisGivesUpOnOtherTargets(t *testing.T) {
	target := circuittest.Dense(diagnosisRand(1), testenv.Trials(12, 30))
	hash := func(e ql.Experiment[int]) uint32 {
		h := fnv.New32a()
		h.Write([]byte(e.String()))
		return h.Sum32() >> 8
	}
	for name, answer := range map[string]func(ql.Experiment[int]) int{
		"hash": func(e ql.Experiment[int]) int { return int(hash(e) & 1) },
		"flips": func(e ql.Experiment[int]) int {
			if hash(e)%50 == 0 {
				return 1 - target.Eval(e)
			}
			return target.Eval(e)
		},
	} {
		for _, maxFixed := range []int{0, target.Vars() * 2 / 3} {
			top := diagnosisTopology(target)
			top.MaxFixed = maxFixed
			res, err := ql.NewDiagnosisLearner(top, 2, nil).Learn(t.Context(), ql.Func(func(e ql.Experiment[int]) int {
				if v, fixed := e.At(top.Output); fixed {
					return v
				}
				return answer(e)
			}))
			if !errors.Is(err, ql.ErrPromise) && !errors.Is(err, ql.ErrLimit) || res.Guarantee != ql.Partial || res.Model == nil {
				t.Errorf("%s: %s, %v", name, res.Guarantee, err)
			}
			t.Log(name, maxFixed, res.Stats, err)
		}
	}
}

// A stubLearner has one guess and one reply.
type stubLearner struct {
	gate ql.Gate[int]
	ok   bool
	err  error
}

func (l stubLearner) Gate() ql.Gate[int]                                 { return l.gate }
func (l stubLearner) Update(context.Context, []int, []int) (bool, error) { return l.ok, l.err }

func TestDiagnosisVetsItsArguments(t *testing.T) {
	zero := circuit.Constant(0)
	target := circuitOf(t, 2, 3, zero, zero, zero, &circuit.Wide{Op: circuit.Or, In: []int{0, 1}})
	top := diagnosisTopology(target)
	broken := errors.New("broken")
	for _, c := range []struct {
		name    string
		top     ql.Topology
		values  int
		learner ql.GateLearner
		want    error
	}{
		{"no wires", ql.Topology{}, 2, nil, ql.ErrInvalid},
		{"one value", top, 1, nil, ql.ErrInvalid},
		{"too many values", top, 5000, nil, ql.ErrLimit},
		{"cap", ql.Topology{Wires: 4, Output: 3, MaxFixed: 2}, 2, nil, ql.ErrLimit},
		{"wrong output", ql.Topology{Wires: 4, Output: 2}, 2, stubLearner{gate: zero}, ql.ErrPromise},
		{"nil learner", top, 2, nil, ql.ErrInvalid},
		{"nil gate", top, 2, stubLearner{}, ql.ErrInvalid},
		{"not a candidate", top, 2, stubLearner{gate: &circuit.Wide{Op: circuit.Or, In: []int{9}}}, ql.ErrInvalid},
		{"not a value", top, 2, stubLearner{gate: circuit.Constant(7)}, ql.ErrInvalid},
		{"never fits", top, 2, stubLearner{gate: zero}, ql.ErrPromise},
		{"never learns", top, 2, stubLearner{gate: zero, ok: true}, ql.ErrLimit},
		{"fails", top, 2, stubLearner{gate: zero, err: broken}, broken},
	} {
		l := ql.NewDiagnosisLearner(c.top, c.values, func(int, []int) ql.GateLearner { return c.learner })
		if _, err := l.Learn(t.Context(), ql.Simulate(target)); !errors.Is(err, c.want) {
			t.Errorf("%s: got %v, want %v", c.name, err, c.want)
		}
	}
}

func TestDiagnosisIsRepeatableAndStops(t *testing.T) {
	target := circuittest.Dense(diagnosisRand(2), 30)
	run := func(limit int64) (string, ql.Result[ql.Circuit[int]], error) {
		h := fnv.New64()
		l := ql.NewDiagnosisLearner(diagnosisTopology(target), 2, nil)
		l.MaxQueries = limit
		res, err := l.Learn(t.Context(), ql.Func(func(e ql.Experiment[int]) int {
			fmt.Fprint(h, e)
			return target.Eval(e)
		}))
		return string(h.Sum(nil)), res, err
	}
	first, _, _ := run(0)
	if second, _, _ := run(0); first != second {
		t.Error("two runs asked different experiments")
	}
	if _, res, err := run(200); !errors.Is(err, ql.ErrLimit) || res.Model.Depth() == 0 {
		t.Errorf("a stopped run gave %v and lost what it had found:\n%v", err, res.Model)
	}
}
