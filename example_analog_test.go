package querylearn_test

import (
	"context"
	"fmt"
	"log"

	ql "github.com/querylearn/querylearn"
)

// Wire 0 activates wires 1 and 2, and wire 1 represses wire 2: a feed-forward loop.
func ExampleNewAnalogLearner() {
	genes, err := ql.NewAnalogCircuit(2,
		ql.NewConstantGate(0.3),
		ql.NewHillGate(ql.Regulator{Wire: 0, Half: 0.6, Exponent: 3}),
		ql.NewHillGate(ql.Regulator{Wire: 0, Half: 0.2, Exponent: 2}, ql.Regulator{Wire: 1, Half: 0.4, Exponent: -2}),
	)
	if err != nil {
		log.Fatal(err)
	}
	l := ql.NewAnalogLearner(ql.Topology{Wires: 3, Output: 2, FanIn: 2}, ql.Analog{Tolerance: 0.01})
	result, err := l.Learn(context.Background(), ql.Func(genes.Eval))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println("wire 2 reads", result.Model.Gate(2).Inputs(), "and wire 1 reads", result.Model.Gate(1).Inputs())
	e := ql.NewExperiment(map[int]float64{0: 0.8})
	fmt.Printf("%.1f ± %v, %s\n", result.Model.Eval(e), result.Tolerance, result.Guarantee)
	// Output:
	// wire 2 reads [0 1] and wire 1 reads [0]
	// 0.2 ± 0.01, unrefuted
}

func ExampleNewAnalogCircuit() {
	c, err := ql.NewAnalogCircuit(3,
		ql.NewConstantGate(0.5),
		ql.NewConstantGate(0.8),
		ql.NewProductGate(0, 1),
		ql.NewMeanGate([]float64{1, 3}, 1, 2),
	)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(c)
	fmt.Printf("%.2f\n", c.Eval(ql.NewExperiment(map[int]float64{0: 0})))
	// Output:
	// analog circuit of 4 wires, output w3
	// w3 = mean(1·w1, 3·w2)
	// w2 = product(w0, w1)
	// w0 = 0.5
	// w1 = 0.8
	// 0.20
}

func ExampleDiscretize() {
	c, err := ql.NewAnalogCircuit(2, ql.NewConstantGate(0.33), ql.NewConstantGate(0.9), ql.NewMinGate(0, 1))
	if err != nil {
		log.Fatal(err)
	}
	d, err := ql.Discretize(c, 1, 10)
	if err != nil {
		log.Fatal(err)
	}
	var free ql.Experiment[float64]
	fmt.Println(c.Eval(free), d.Eval(free))
	// Output: 0.33 0.35
}
