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

func ExampleWithTolerance() {
	both := func(gate ql.Gate[float64]) ql.Circuit[float64] {
		c, err := ql.NewAnalogCircuit(2, ql.NewConstantGate(0.5), ql.NewConstantGate(0.8), gate)
		if err != nil {
			log.Fatal(err)
		}
		return c
	}
	// The two differ most, by a quarter, when both wires are 1/2.
	product, least := both(ql.NewProductGate(0, 1)), both(ql.NewMinGate(0, 1))
	for _, tolerance := range []float64{0.2, 0.3} {
		target, err := ql.WithTolerance(least, tolerance)
		if err != nil {
			log.Fatal(err)
		}
		verdict, err := ql.Compare(context.Background(), product, target)
		fmt.Println(tolerance, verdict.Found, err)
	}
	// Output:
	// 0.2 true <nil>
	// 0.3 false <nil>
}

func ExampleNewConstantGate() {
	fmt.Println(ql.NewConstantGate(0.3).Eval(nil))
	// Output: 0.3
}

func ExampleNewMeanGate() {
	fmt.Println(ql.NewMeanGate([]float64{1, 3}, 4, 7).Eval([]float64{0, 1}))
	// Output: 0.75
}

func ExampleNewProductGate() {
	fmt.Println(ql.NewProductGate(4, 7).Eval([]float64{0.5, 0.25}))
	// Output: 0.125
}

func ExampleNewMinGate() {
	fmt.Println(ql.NewMinGate(4, 7).Eval([]float64{0.5, 0.25}))
	// Output: 0.25
}

func ExampleNewMaxGate() {
	fmt.Println(ql.NewMaxGate(4, 7).Eval([]float64{0.5, 0.25}))
	// Output: 0.5
}

// Wire 4 activates and wire 7 represses. Here they balance the bias.
func ExampleNewSigmoidGate() {
	fmt.Println(ql.NewSigmoidGate(-2, []float64{8, -4}, 4, 7).Eval([]float64{0.5, 0.5}))
	// Output: 0.5
}

func ExampleNewHillGate() {
	repressed := ql.NewHillGate(ql.Regulator{Wire: 4, Half: 0.25, Exponent: -2})
	for _, level := range []float64{0, 0.25, 0.5} {
		fmt.Printf("%.2f\n", repressed.Eval([]float64{level}))
	}
	// Output:
	// 1.00
	// 0.50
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
