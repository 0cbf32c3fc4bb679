// Analog learns a gene circuit from noisy measurements of one reporter. It writes
// a picture of the network that it found and of the learned and true responses.
//
//	go run ./examples/analog [-o analog.svg]
package main

import (
	"context"
	"flag"
	"fmt"
	"io"
	"log"
	"math/rand/v2"
	"os"

	ql "github.com/querylearn/querylearn"
)

// The wires. The activator drives the reporter both directly and through a repressor,
// an incoherent feed-forward loop, so the response peaks at a middling signal.
const (
	signal = iota
	inducer
	activator
	repressor
	cofactor
	bystander
	reporter
)

var names = []string{"signal", "inducer", "activator", "repressor", "cofactor", "bystander", "reporter"}

func genes() (ql.Circuit[float64], error) {
	return ql.NewAnalogCircuit(reporter, []ql.Gate[float64]{
		signal:    ql.NewConstantGate(0.45),
		inducer:   ql.NewConstantGate(0.7),
		activator: ql.NewHillGate(ql.Regulator{Wire: signal, Half: 0.25, Exponent: 2}),
		repressor: ql.NewHillGate(
			ql.Regulator{Wire: activator, Half: 0.8, Exponent: 6},
			ql.Regulator{Wire: cofactor, Half: 0.3, Exponent: 2}),
		cofactor:  ql.NewHillGate(ql.Regulator{Wire: inducer, Half: 0.5, Exponent: 3}),
		bystander: ql.NewHillGate(ql.Regulator{Wire: signal, Half: 0.5, Exponent: -2}),
		reporter: ql.NewHillGate(
			ql.Regulator{Wire: activator, Half: 0.3, Exponent: 2},
			ql.Regulator{Wire: repressor, Half: 0.35, Exponent: -3}),
	}...)
}

func main() {
	path := flag.String("o", "analog.svg", "the picture to write")
	flag.Parse()
	if err := run(os.Stdout, *path); err != nil {
		log.Fatal(err)
	}
}

func run(out io.Writer, path string) error {
	target, err := genes()
	if err != nil {
		return err
	}
	const noise = 0.001
	rng := rand.New(rand.NewPCG(1, 2))
	measure := func(e ql.Experiment[float64]) float64 { return target.Eval(e) + noise*(2*rng.Float64()-1) }

	learner := ql.NewAnalogLearner(
		ql.Topology{Wires: len(names), Output: reporter, FanIn: 2},
		ql.Analog{Tolerance: 0.03, Noise: noise},
	)
	result, err := learner.Learn(context.Background(), ql.Func(measure))
	if err != nil {
		return err
	}
	summary := fmt.Sprintf("%d experiments, tolerance %v, %s", result.Stats.Queries, result.Tolerance, result.Guarantee)
	fmt.Fprintln(out, summary)
	if err := result.Model.WriteRules(out, names...); err != nil {
		return err
	}
	if err := os.WriteFile(path, picture(result.Model, target, summary), 0o666); err != nil {
		return err
	}
	fmt.Fprintln(out, "wrote", path)
	return nil
}
