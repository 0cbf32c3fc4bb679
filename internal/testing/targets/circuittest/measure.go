package circuittest

import (
	"math"

	"github.com/querylearn/querylearn"
)

// Floor returns the number of rows in all the gate tables of c.
func Floor(c querylearn.Circuit[int]) (rows float64) {
	for wire := range c.Vars() {
		rows += math.Pow(float64(c.Values()), float64(len(c.Gate(wire).Inputs())))
	}
	return rows
}

// FanIn returns the most inputs that a gate of c has.
func FanIn(c querylearn.Circuit[int]) (most int) {
	for wire := range c.Vars() {
		most = max(most, len(c.Gate(wire).Inputs()))
	}
	return most
}
