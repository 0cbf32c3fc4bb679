package circuittest

import (
	"math"
	"sync"

	"github.com/querylearn/querylearn"
	"github.com/querylearn/querylearn/internal/learn/inject/covering"
	"github.com/querylearn/querylearn/internal/model/circuit"
)

// Floor returns the number of rows in all the gate tables of c.
func Floor(c querylearn.Circuit[int]) (rows float64) {
	for wire := range c.Vars() {
		rows += math.Pow(float64(c.Values()), float64(len(c.Gate(wire).Inputs())))
	}
	return rows
}

// WiringBits returns the number of bits that it takes to name the inputs of each
// gate of c, given how many there are. An experiment on two values gives one bit.
func WiringBits(c querylearn.Circuit[int]) (bits float64) {
	graph := c.Graph()
	for wire := range c.Vars() {
		bits += math.Log2(covering.Binomial(c.Vars()-1, graph.To(int64(wire)).Len()))
	}
	return bits
}

// FanIn returns the most inputs that a gate of c has.
func FanIn(c querylearn.Circuit[int]) (most int) {
	for wire := range c.Vars() {
		most = max(most, len(c.Gate(wire).Inputs()))
	}
	return most
}

var experiments sync.Map // from [2]int{wires, values}

// Experiments returns all (values+1)^wires experiments. Do not change them.
func Experiments(wires, values int) []querylearn.Experiment[int] {
	key := [2]int{wires, values}
	if all, ok := experiments.Load(key); ok {
		return all.([]querylearn.Experiment[int])
	}
	var all []querylearn.Experiment[int]
	for digits, more := make([]int, wires), true; more; more = circuit.Uniform(values+1, len(digits)).Next(digits) {
		fixed := map[int]int{}
		for wire, digit := range digits {
			if digit > 0 {
				fixed[wire] = digit - 1
			}
		}
		all = append(all, querylearn.NewExperiment(fixed))
	}
	experiments.Store(key, all)
	return all
}

// Differ tries every experiment and returns one on which a and b differ. If they
// have the same output wire, it skips those that fix it.
func Differ(a, b querylearn.Circuit[int]) (e querylearn.Experiment[int], found bool) {
	same := a.Output() == b.Output()
	for _, e := range Experiments(a.Vars(), a.Values()) {
		if _, fixed := e.At(a.Output()); !(fixed && same) && a.Eval(e) != b.Eval(e) {
			return e, true
		}
	}
	return e, false
}
