package bounded

import (
	"cmp"
	"math"

	"github.com/querylearn/querylearn/internal/learn/inject"
	"github.com/querylearn/querylearn/internal/learn/inject/covering"
	"github.com/querylearn/querylearn/internal/model/circuit"
)

// Feasible reports whether [Learn] can be expected to finish. Beyond the strengths
// that have covering arrays, shortcuts make it list the assignments to each set of
// FanIn-1 wires, for every narrow gate.
func Feasible(c *inject.Config) bool {
	if _, ok := circuit.Uniform(c.Values, c.FanIn).Rows(); !ok {
		return false
	}
	if c.Reduced || c.FanIn <= covering.MaxStrength {
		return true
	}
	each := covering.Binomial(c.Wires-1, c.FanIn-1) * math.Pow(float64(c.Values), float64(c.FanIn-1))
	return float64(c.Wires)*each <= maxPrefixes
}

// EnoughFixed returns a cap that suits any circuit within the bounds: the side wires of
// a path, the inputs of a gate and one rival set of inputs.
func EnoughFixed(c *inject.Config) int {
	depth := min(cmp.Or(c.Depth, c.Wires), c.Wires)
	return int(min(int64(c.FanIn-1)*int64(depth)+2*int64(c.FanIn), int64(c.Wires-1)))
}

// Bound returns the most experiments that [Learn] asks if the promise is true.
func Bound(c *inject.Config, checks int, delta float64) float64 {
	n, s, k := float64(c.Wires), float64(c.Values), c.FanIn

	// One visit to a wire proves its inputs one by one. In between it reads a table
	// and crosses it with an array, and a row can take s-1 paths.
	bisection := min(n, 128) + 5*s // a weighted bisection is deeper than log n
	visit := float64(k) * bisection
	for proved := range k + 1 {
		visit += math.Pow(s, float64(proved)) * (arrayRows(c, k-proved, proved, delta) + 1) * (s - 1)
	}

	// Without shortcuts, a wire is visited again only when one of its classes splits.
	each := (s - 1) * visit
	switch {
	case c.Reduced && c.Capped():
		each = (each + 4*float64(k)*(s-1)) * (covering.Binomial(c.Wires, k) + n)
	case c.Capped():
		each = math.Inf(1)
	case !c.Reduced:
		// Any other experiment excludes a value from a row of a table on a live set
		// and the gate's inputs, or belongs to a failed search that follows one.
		each = visit
		for size := range 2*k + 1 {
			each += covering.Binomial(c.Wires-1, size) * math.Pow(s, float64(size+1)) * (1 + 12*bisection)
		}
	}

	possible := 0.0
	for fixed := 0; fixed <= c.MaxFixed && !math.IsInf(possible, 1); fixed++ {
		possible += covering.Binomial(c.Wires, fixed) * math.Pow(s, float64(fixed))
	}
	return min(n*(each+maxNarrowTests)+testsPerCheck*float64(checks)+inject.MaxSparseTests+2, possible)
}

// arrayRows bounds the rows that cover the assignments of the given strength.
func arrayRows(c *inject.Config, strength, base int, delta float64) float64 {
	n, s := float64(c.Wires), float64(c.Values)
	few := math.Pow(s, float64(strength+1)) // with that few candidates there is no array
	switch {
	case strength < 2:
		return math.Pow(s, float64(strength))
	case strength <= covering.MaxStrength:
		return max(few, float64(covering.NewArray(strength, c.Wires, c.Values).Rows))
	}
	// Gaps that random rows leave are bounded only by their number.
	gaps := min(maxListed, math.Pow(n*s, float64(strength)))
	return max(few, gaps) + randomRows(strength, base, c.Values, n*n*s, delta)
}
