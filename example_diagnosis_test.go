package querylearn_test

import (
	"context"
	"fmt"
	"log"
	"slices"

	"github.com/querylearn/querylearn"
)

// andGate is 1 when all the listed wires are.
type andGate []int

func (g andGate) Inputs() []int { return g }

func (g andGate) Eval(in []int) int {
	if slices.Contains(in, 0) {
		return 0
	}
	return 1
}

// andLearner starts with every candidate, and drops those that are 0 when the
// gate is 1.
type andLearner struct {
	candidates []int
	guess      andGate
}

func (l *andLearner) Gate() querylearn.Gate[int] { return l.guess }

func (l *andLearner) Update(_ context.Context, in, allowed []int) (bool, error) {
	if !slices.Contains(allowed, 1) {
		return false, nil // even the largest AND that fits gives 1 here
	}
	l.guess = slices.DeleteFunc(slices.Clone(l.guess), func(wire int) bool {
		return in[slices.Index(l.candidates, wire)] == 0
	})
	return true, nil
}

// A caller supplies the learner for single gates, here AND gates of any width.
func ExampleGateLearner() {
	target, err := querylearn.NewCircuit(2, 4, andGate{}, andGate{}, andGate{}, andGate{0, 1}, andGate{2, 3})
	if err != nil {
		log.Fatal(err)
	}
	learner := querylearn.NewDiagnosisLearner(querylearn.Topology{Wires: 5, Output: 4}, 2,
		func(_ int, candidates []int) querylearn.GateLearner { return &andLearner{candidates, candidates} })
	res, err := learner.Learn(context.Background(), querylearn.Simulate(target))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(res.Guarantee, res.Model.Gate(4), res.Model.Depth())
	// Output: proved [2 3] 2
}

// Wire 2 copies wire 1, and the output compares the two. So the output is always
// 0 until an experiment fixes wire 2.
func ExampleNewDiagnosisLearner() {
	target, err := querylearn.NewCircuit(2, 0,
		querylearn.NewGate(func(in []int) int { return in[0] ^ in[1] }, 1, 2),
		querylearn.NewGate(func([]int) int { return 1 }),
		querylearn.NewGate(func(in []int) int { return in[0] }, 1))
	if err != nil {
		log.Fatal(err)
	}
	learner := querylearn.NewDiagnosisLearner(querylearn.Topology{Wires: 3, Output: 0, FanIn: 2}, 2, nil)
	res, err := learner.Learn(context.Background(), querylearn.Simulate(target))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(res.Guarantee)
	fmt.Println(res.Model)
	// Output:
	// proved
	// circuit of 3 wires and 2 values, output w0
	// w0 = w1 ^ w2
	// w2 = w1
	// w1 = 1
}
