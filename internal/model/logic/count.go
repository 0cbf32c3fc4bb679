package logic

import (
	"context"
	"math"
	"math/bits"
)

// maxCountSteps is the most gates that Count evaluates: some seconds.
const maxCountSteps = 1 << 31

// Countable reports whether [Cone.Count] takes a few seconds at most.
func (c *Cone) Countable() bool {
	return math.Ldexp(float64(c.Nodes()), len(c.Inputs)-6) <= maxCountSteps
}

// Count returns how many assignments to the inputs of a countable cone make its
// first output true. It tries them all, 64 at a time.
func (c *Cone) Count(ctx context.Context) (int64, error) {
	values := make([]uint64, c.Nodes())
	inWord := min(len(c.Inputs), 6)
	for k := range inWord {
		values[1+k] = math.MaxUint64 / (1<<(1<<k) + 1) // runs of 2^k ones and zeros
	}
	var count int64
	for word := range int64(1) << (len(c.Inputs) - inWord) {
		if err := ctx.Err(); err != nil {
			return 0, err
		}
		for k := range len(c.Inputs) - inWord {
			values[1+inWord+k] = -uint64(word >> k & 1)
		}
		c.Simulate(values)
		count += int64(bits.OnesCount64(c.Outputs[0].Of(values)))
	}
	return count >> (6 - inWord), nil
}
