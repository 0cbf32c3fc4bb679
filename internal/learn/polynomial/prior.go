package polynomial

import (
	"math"
	"math/rand/v2"

	"github.com/querylearn/querylearn/internal/base/packed"
)

// A prior guesses what the missing terms are like from those found. It steers
// the queries so that each answer is worth nearly a bit. A bad guess costs
// queries, never correctness.
type prior struct {
	vars, degree int

	known   []int // the variables of the terms found
	isKnown packed.Vector
	highest int // their greatest degree

	// Counts in which older terms fade.
	degrees       []float64 // terms of each degree
	slots, reused float64   // their variables, and those already known

	density float64 // of the ones in a sample
	misses  int     // samples in a row that showed no residual
}

func newPrior(vars, degree int) *prior {
	return &prior{vars: vars, degree: degree, isKnown: packed.NewVector(vars), density: 1 / float64(vars+1)}
}

// observe learns from a term.
func (p *prior) observe(term []int) {
	if len(term) == 0 {
		return
	}
	p.highest = max(p.highest, len(term))
	for len(p.degrees) <= p.highest {
		p.degrees = append(p.degrees, 0)
	}
	for d := range p.degrees {
		p.degrees[d] *= fading
	}
	p.degrees[len(term)]++
	p.slots = fading*p.slots + float64(len(term))
	p.reused *= fading
	for _, variable := range term {
		if p.isKnown.At(variable) {
			p.reused++
		} else {
			p.isKnown.Flip(variable)
			p.known = append(p.known, variable)
		}
	}
}

// meanDegree is the expected degree of the next term.
func (p *prior) meanDegree() float64 {
	terms := 0.0
	for _, count := range p.degrees {
		terms += count
	}
	if terms == 0 {
		return float64(min(max(p.degree, 1), 3))
	}
	return p.slots / terms
}

// sampleSize returns a size that a sample seldom exceeds.
func (p *prior) sampleSize() float64 {
	expected := p.density * float64(p.vars)
	return expected + 3*math.Sqrt(expected)
}

// sample returns a random set of increasing variables.
func (p *prior) sample(rng *rand.Rand) []int {
	ones := make([]int, 0, int(p.sampleSize()))
	scale := -1 / math.Log1p(-min(p.density, maxDensity))
	for at := math.Floor(rng.ExpFloat64() * scale); at < float64(p.vars); at += 1 + math.Floor(rng.ExpFloat64()*scale) {
		ones = append(ones, int(at))
	}
	return ones
}

// record adapts the density to the outcome of one of a batch of samples.
func (p *prior) record(hit bool, batch int) {
	step := gain * hitRate
	p.misses++
	switch {
	case hit:
		step, p.misses = -gain*(1-hitRate), 0
	case len(p.known) == 0 && p.remaining() > tinySamples:
		step = longestStep
	case len(p.known) == 0 || p.misses > manyMisses:
		step = longStep
	}
	damping := max(float64(batch)/undampedBatch, 1)
	p.density = min(p.density*math.Exp(step/damping/p.meanDegree()), maxDensity)
}

// resume restarts the sampling after a term was found by other means.
func (p *prior) resume() { p.misses = 0 }

// exhausted reports whether the samples have stopped finding terms.
func (p *prior) exhausted() bool { return p.density == maxDensity && p.misses >= finalMisses }

// remaining estimates the number of terms left.
func (p *prior) remaining() float64 { return termsPerSample / math.Pow(p.density, p.meanDegree()) }

// width returns how many searches may run together. Two may meet the same term,
// and the more terms have been found, the less that waste matters.
func (p *prior) width(found int) int {
	termsPerSearch := max(min(1000/float64(found+1), maxTermsPerSearch), minTermsPerSearch)
	return int(max(1, min(float64(found)/4, p.remaining()/termsPerSearch, maxSearches)))
}

// weight returns the chance that a given variable of the next term is this one.
func (p *prior) weight(variable int) float64 {
	known := float64(len(p.known))
	reuse := (p.reused + inertia*known/float64(p.vars)) / (p.slots + inertia)
	if p.isKnown.At(variable) {
		return reuse / known
	}
	return (1 - reuse) / (float64(p.vars) - known)
}

// oddsWithin returns a function of the share of a prefix. It is in proportion to
// the chance that the prefix has the rest of a term whose last kept variables
// are known.
func (p *prior) oddsWithin(kept int) func(share float64) float64 {
	var weights []float64 // by the number of variables missing
	orderings := 1.0      // of the kept variables within the term, up to a constant
	for d := kept; d <= max(kept+3, min(p.highest, kept+32)); d++ {
		count := imaginedBeyond
		if d <= p.degree {
			count = imaginedWithin
		}
		if d < len(p.degrees) {
			count += p.degrees[d]
		}
		weights = append(weights, count*orderings)
		orderings *= float64(d+1) / float64(d+1-kept)
	}
	return func(share float64) (odds float64) {
		for missing := len(weights) - 1; missing >= 0; missing-- {
			odds = odds*share + weights[missing]
		}
		return odds
	}
}
