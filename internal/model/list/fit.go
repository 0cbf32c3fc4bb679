package list

import (
	"slices"

	"github.com/querylearn/querylearn/internal/algebra/gf"
	"github.com/querylearn/querylearn/internal/base/packed"
)

const (
	maxSummands = 5
	maxFactor   = 12 // a summand's factor is at most this, or -1
	fitStarts   = 8
)

// A fitter looks for a combination of polynomials that is nonzero at given inputs.
type fitter struct {
	ring       *gf.Field
	candidates []Polynomial
	evaluators []func(packed.Bits) int
	values     [][]int // by candidate and input
	factors    []int
}

func newFitter(candidates []Polynomial, m int) *fitter {
	f := &fitter{ring: gf.Residues(m), candidates: candidates, values: make([][]int, len(candidates))}
	for _, p := range candidates {
		f.evaluators = append(f.evaluators, p.Evaluator(m))
	}
	for c := 1; c < min(m-1, maxFactor+1); c++ {
		f.factors = append(f.factors, c)
	}
	f.factors = append(f.factors, m-1)
	return f
}

// require adds an input.
func (f *fitter) require(x packed.Bits) {
	for i, value := range f.evaluators {
		f.values[i] = append(f.values[i], value(x))
	}
}

// zeros counts the inputs at which sum plus c times candidate i is zero.
func (f *fitter) zeros(sum []int, c, i int) (count int) {
	for k, a := range f.values[i] {
		if f.ring.Add(sum[k], f.ring.Mul(c, a)) == 0 {
			count++
		}
	}
	return count
}

// fit climbs from each of the best few candidates, and returns the shortest
// result that has at most the given number of terms.
func (f *fitter) fit(maxTerms int, poll func()) (best Polynomial, ok bool) {
	none := make([]int, len(f.values[0]))
	starts, scores := make([]int, len(f.candidates)), make([]int, len(f.candidates))
	for i := range starts {
		starts[i], scores[i] = i, f.zeros(none, 1, i)
	}
	slices.SortStableFunc(starts, func(i, j int) int { return scores[i] - scores[j] })
	for _, start := range starts[:min(len(starts), fitStarts)] {
		poll()
		if p, fits := f.climb(start); fits && len(p) <= maxTerms {
			best, ok, maxTerms = p, true, len(p)-1
		}
	}
	return best, ok
}

// climb adds whichever multiple of a new candidate leaves the fewest zeros, even
// if that is more than before.
func (f *fitter) climb(start int) (p Polynomial, fits bool) {
	sum, used := make([]int, len(f.values[0])), make([]bool, len(f.candidates))
	next, factor := start, 1
	for range min(maxSummands, len(used)) {
		for k, a := range f.values[next] {
			sum[k] = f.ring.Add(sum[k], f.ring.Mul(factor, a))
		}
		p, used[next] = p.AddScaled(factor, f.candidates[next], f.ring.Order()), true
		if !slices.Contains(sum, 0) {
			return p, true
		}
		fewest := len(sum) + 1
		for i := range f.candidates {
			if used[i] {
				continue
			}
			for _, c := range f.factors {
				if count := f.zeros(sum, c, i); count < fewest {
					next, factor, fewest = i, c, count
				}
			}
		}
	}
	return nil, false
}
