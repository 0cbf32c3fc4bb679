package inject

import (
	"math"

	"github.com/querylearn/querylearn/internal/base/fault"
	"github.com/querylearn/querylearn/internal/model/circuit"
)

// A Config is what the caller knows of the target. A bound of zero promises nothing.
type Config struct {
	Wires, Output           int
	FanIn, Depth, Shortcuts int
	Reduced                 bool
	MaxFixed                int // from 1 to Wires

	// Levels has the number of values of each wire, and Values the largest of them.
	// An analog target has neither.
	Levels circuit.Levels
	Values int
}

// Capped reports whether MaxFixed rules out some experiment that leaves a wire free.
func (c *Config) Capped() bool { return c.MaxFixed < c.Wires-1 }

// Together returns how many unknown inputs a capped test should set at once, if the
// widest gate so far has the given number of inputs.
func Together(widest int) int { return min(max(widest, 2), 3) }

// Room returns how many wires a capped test should be able to fix besides those that
// it needs to read a gate. With fewer, a missing input can stay hidden for good.
func (c *Config) Room(widest int) int {
	return max(widest+1, minRoom, c.Share(Together(widest)))
}

// Share returns the room with which tests fix any group of so many wires often enough.
func (c *Config) Share(group int) int {
	return int(math.Ceil(math.Pow(maxDilution, -1/float64(group)) * float64(c.Wires)))
}

// Dilution returns how many tests it takes to fix a given group of the candidates
// together once, if each fixes only as many as it has room for.
func Dilution(candidates, room, group int) float64 {
	return math.Pow(max(float64(candidates)/float64(room), 1), float64(group))
}

// CapTooSmall returns the error for a wire that cannot be tested or diagnosed with
// fewer than the needed wires fixed.
func (c *Config) CapTooSmall(wire, needed int) error {
	return fault.Limit("MaxFixed is %d, too few to learn the gate of wire %d; %d would do for the wires found so far, and %d for any circuit",
		c.MaxFixed, wire, min(needed, c.Wires-1), c.Wires-1)
}

// CheckConstant vets an output for which no input was found. Under a cap that is
// just how a gate looks whose inputs cannot all be fixed, so it proves nothing unless
// the fan-in is known to fit.
func (c *Config) CheckConstant() error {
	if c.Capped() && (c.FanIn == 0 || c.FanIn > c.MaxFixed) {
		return c.CapTooSmall(c.Output, c.Wires)
	}
	return nil
}
