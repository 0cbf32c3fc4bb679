package conformance

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"

	ql "github.com/querylearn/querylearn"
	"github.com/querylearn/querylearn/internal/testing/targets/circuittest"
	"github.com/querylearn/querylearn/internal/testing/testenv"
)

// Subjects returns a subject for each learner and each of its engines. The
// targets are just large enough not to be enumerated.
func Subjects() []Subject {
	rng := rand.New(rand.NewPCG(1, 1))
	sum := randomProgram(rng, 300, 300, ql.Cyclic(6), 0, 1, 3)
	s3 := randomProgram(rng, 16, 6, testenv.Must(ql.Symmetric(3)), 0, 3)
	cubic := testenv.Must(ql.NewDecisionList(100, 2, ql.Rule{Terms: randomTerms(rng, 100, 3, 20), Value: true}))
	list := testenv.Must(ql.NewDecisionList(20, 2,
		ql.Rule{Terms: randomTerms(rng, 20, 1, 5)}, ql.Rule{Terms: randomTerms(rng, 20, 1, 5), Value: true}))
	pairs := make([]ql.Function, 39)
	for i := range pairs {
		pairs[i] = testenv.Must(ql.NewDecisionList(40, 2, ql.Rule{Terms: []ql.Term{{Coeff: 1, Vars: []int{i, i + 1}}}, Value: true}))
	}
	layered := circuittest.Layered(rng, 60, 2, 10).Circuit(rng, 3, circuittest.Random)
	shortcuts := circuittest.Layered(rng, 30, 2, 6).WithShortcuts(rng, 2).Circuit(rng, 2, circuittest.Random)
	gates := circuittest.Dense(rng, 20)

	return []Subject{
		bitsSubject("function", comparison(16), ql.NewFunctionLearner),
		bitsSubject("multiplicity", comparison(8), func(vars int) *ql.Learner[ql.Bits, bool, ql.Automaton[ql.Bits, bool]] {
			return ql.NewMultiplicityLearner(vars, 3)
		}),
		bitsSubject("abelian", sum, func(vars int) *ql.Learner[ql.Bits, bool, ql.Program] {
			return ql.NewAbelianLearner(vars, sum.Monoid())
		}),
		bitsSubject("character", modOfParities(rng, 32), func(vars int) *ql.Learner[ql.Bits, bool, ql.Automaton[ql.Bits, bool]] {
			return ql.NewCharacterLearner(vars, 3, 11)
		}),
		bitsSubject("polynomial", cubic, func(vars int) *ql.Learner[ql.Bits, bool, ql.DecisionList] {
			return ql.NewPolynomialLearner(vars, 2, 3)
		}),
		bitsSubject("narrowing", pairs[17], func(vars int) *ql.Learner[ql.Bits, bool, ql.Function] {
			return ql.NewNarrowingLearner(vars, 2, slices.Values(pairs))
		}),
		bitsSubject("submodule", list, func(vars int) *ql.Learner[ql.Bits, bool, ql.DecisionList] {
			return ql.NewSubmoduleLearner(vars, 2, 1)
		}),
		bitsSubject("program", s3, func(vars int) *ql.Learner[ql.Bits, bool, ql.Function] {
			return ql.NewProgramLearner(vars, s3.Monoid(), 6)
		}),
		deviceSubject(),
		wordSubject(rng),
		circuitSubject("reduced injection", layered, ql.Topology{FanIn: 2, Reduced: true}, ql.NewInjectionLearner),
		circuitSubject("injection with shortcuts", shortcuts, ql.Topology{FanIn: 2}, ql.NewInjectionLearner),
		circuitSubject("injection with any fan-in", gates, ql.Topology{}, ql.NewInjectionLearner),
		circuitSubject("diagnosis", shortcuts, ql.Topology{FanIn: 2}, func(t ql.Topology, values int) *circuitLearner {
			return ql.NewDiagnosisLearner(t, values, nil)
		}),
		analogSubject(),
		networkSubject(),
	}
}

func bitsSubject[H ql.Function](name string, target ql.Function, learner func(vars int) *ql.Learner[ql.Bits, bool, H]) Subject {
	vars := target.Vars()
	return spec[ql.Bits, bool, H]{
		learner:   func() *ql.Learner[ql.Bits, bool, H] { return learner(vars) },
		target:    target,
		sample:    func(rng *rand.Rand) ql.Bits { return ql.NewBits(vars, rng.Perm(vars)[:vars/2]...) },
		wrong:     func(a bool) bool { return !a },
		malformed: ql.NewBits(vars + 1),
		hash: func(x ql.Bits) (hash uint64) {
			for i := range (vars + 63) / 64 {
				hash = mix(hash, x.Uint64(i))
			}
			return hash
		},
	}.subject(name)
}

// comparison returns a < b, with all the bits of a before those of b.
func comparison(bits int) ql.Function {
	var text strings.Builder
	for i := range 2 * bits {
		fmt.Fprintf(&text, "x%d, x%[1]d\n", i)
	}
	rule := "0"
	for i := range bits {
		rule = fmt.Sprintf("maj(!x%d, x%d, %s)", i, bits+i, rule)
	}
	return testenv.Must(testenv.Must(ql.ReadNetlist(strings.NewReader(text.String()+"less, "+rule), ql.BNet)).Function("less"))
}

// modOfParities returns a MOD3 gate on four parities.
func modOfParities(rng *rand.Rand, vars int) ql.Function {
	var text strings.Builder
	for i := range vars {
		fmt.Fprintf(&text, "INPUT(x%d)\n", i)
	}
	for gate := range 4 {
		fmt.Fprintf(&text, "p%d = XOR(x%d", gate, gate)
		for _, i := range rng.Perm(vars)[:vars/2] {
			fmt.Fprintf(&text, ", x%d", i)
		}
		text.WriteString(")\n")
	}
	text.WriteString("OUTPUT(y)\ny = LUT 0x6881 (p0, p1, p2, p3)") // none or three are true
	return testenv.Must(testenv.Must(ql.ReadNetlist(strings.NewReader(text.String()), ql.Bench)).Function("y"))
}

func randomProgram(rng *rand.Rand, vars, length int, m ql.Monoid, accepting ...int) ql.Program {
	code := make([]ql.Instruction, length)
	for i, v := range rng.Perm(vars)[:length] {
		code[i] = ql.Instruction{Var: v, Zero: rng.IntN(m.Order()), One: rng.IntN(m.Order())}
	}
	return testenv.Must(ql.NewProgram(vars, m, code, accepting...))
}

func randomTerms(rng *rand.Rand, vars, degree, count int) []ql.Term {
	terms := make([]ql.Term, count)
	for i := range terms {
		terms[i] = ql.Term{Coeff: 1, Vars: rng.Perm(vars)[:degree]}
	}
	return terms
}

func wordSubject(rng *rand.Rand) Subject {
	const alphabet, states, order = "abc", 12, 7
	field := testenv.Must(ql.NewField(order))
	final := make([]int, states)
	var transitions []ql.Transition
	for from := range final {
		final[from] = rng.IntN(order)
		for _, symbol := range alphabet {
			for _, to := range rng.Perm(states)[:3] {
				transitions = append(transitions, ql.Transition{From: from, To: to, Symbol: symbol, Weight: 1 + rng.IntN(order-1)})
			}
		}
	}
	return spec[string, int, ql.Automaton[string, int]]{
		learner: func() *ql.Learner[string, int, ql.Automaton[string, int]] { return ql.NewWordLearner(alphabet, field) },
		target:  testenv.Must(ql.NewWordAutomaton(alphabet, field, final, transitions...)),
		sample: func(rng *rand.Rand) string {
			word := make([]byte, rng.IntN(12))
			for i := range word {
				word[i] = alphabet[rng.IntN(len(alphabet))]
			}
			return string(word)
		},
		wrong:      func(a int) int { return (a + 1) % order },
		malformed:  "abz",
		outOfRange: order,
		hash: func(word string) (hash uint64) {
			for _, symbol := range word {
				hash = mix(hash, uint64(symbol))
			}
			return hash
		},
	}.subject("word")
}

type circuitLearner = ql.Learner[ql.Experiment[int], int, ql.Circuit[int]]

func circuitSubject(name string, target ql.Circuit[int], t ql.Topology, learner func(ql.Topology, int) *circuitLearner) Subject {
	values := target.Values()
	t.Wires, t.Output = target.Vars(), target.Output()
	return spec[ql.Experiment[int], int, ql.Circuit[int]]{
		learner:    func() *circuitLearner { return learner(t, values) },
		target:     target,
		sample:     experiments(t.Wires, func(rng *rand.Rand) int { return rng.IntN(values) }),
		wrong:      func(a int) int { return (a + 1) % values },
		malformed:  ql.NewExperiment(map[int]int{t.Wires: 0}),
		outOfRange: values,
		hash:       hashExperiment[int](t.Output),
	}.subject(name)
}

func experiments[V ql.Value](wires int, value func(*rand.Rand) V) func(*rand.Rand) ql.Experiment[V] {
	return func(rng *rand.Rand) ql.Experiment[V] {
		fixed := map[int]V{}
		for _, wire := range rng.Perm(wires)[:rng.IntN(wires)] {
			fixed[wire] = value(rng)
		}
		return ql.NewExperiment(fixed)
	}
}

// hashExperiment spares experiments that fix the output, since a wrong answer to
// one of those would end a run at once.
func hashExperiment[V ql.Value](output int) func(ql.Experiment[V]) uint64 {
	return func(e ql.Experiment[V]) (hash uint64) {
		if _, fixed := e.At(output); !fixed {
			for wire, v := range e.All() {
				hash = mix(mix(hash, uint64(wire)), math.Float64bits(float64(v)))
			}
		}
		return hash
	}
}

func mix(hash, v uint64) uint64 { return rand.NewPCG(hash, v).Uint64() }

func analogSubject() Subject {
	const tolerance = 0.05
	constant := func(v float64) ql.Gate[float64] { return ql.NewGate(func([]float64) float64 { return v }) }
	target := testenv.Must(ql.NewAnalogCircuit(0,
		ql.NewGate(func(in []float64) float64 { return 0.6*in[0] + 0.4*in[1] }, 1, 2),
		ql.NewGate(func(in []float64) float64 { return in[0] * in[1] }, 3, 4),
		ql.NewGate(func(in []float64) float64 { return max(in[0], 1-in[1]) }, 4, 5),
		constant(0.3), constant(0.8), constant(0.5)))
	type learner = ql.Learner[ql.Experiment[float64], float64, ql.Circuit[float64]]
	return spec[ql.Experiment[float64], float64, ql.Circuit[float64]]{
		learner: func() *learner {
			return ql.NewAnalogLearner(ql.Topology{Wires: 6, FanIn: 2}, ql.Analog{Tolerance: tolerance})
		},
		target:     target,
		sample:     experiments(6, (*rand.Rand).Float64),
		wrong:      func(a float64) float64 { return math.Mod(a+0.5, 1) },
		malformed:  ql.NewExperiment(map[int]float64{1: 2}),
		outOfRange: math.NaN(),
		hash:       hashExperiment[float64](0),
		agree:      func(a, b float64) bool { return math.Abs(a-b) <= tolerance },
	}.subject("analog")
}
