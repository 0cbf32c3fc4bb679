package analog

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/blas64"
	"gonum.org/v1/gonum/lapack/lapack64"

	"github.com/querylearn/querylearn/internal/model/analoggate"
)

// A fitter looks for a patch that passes through the samples of one cell. A
// sample is a set of values, so each fit alternates between least squares and
// moving each target to the allowed value nearest the patch.
type fitter struct {
	l       *learner
	samples []*sample
	points  [][]float64 // in the cell's coordinates
	targets []float64
	weights []float64

	best         analoggate.Patch
	bestError    float64
	plane, cubic analoggate.Polynomial // show which way the cell slopes and bends

	normal, terms []float64
}

// fit returns the patch with the least error that it finds. It stops looking at
// an error of enough.
func (l *learner) fit(c *cell, enough float64) *fitter {
	f := &fitter{l: l, samples: c.samples, bestError: math.Inf(1)}
	f.targets, f.weights = make([]float64, len(c.samples)), make([]float64, len(c.samples))
	for _, s := range c.samples {
		f.points = append(f.points, c.local(nil, s.x))
	}
	inputs := len(c.box)
	starts := f.starts()
	for _, start := range starts {
		f.offer(start)
		if inputs > 0 && f.bestError > enough {
			plane := f.smooth(start, inputs+1)
			if f.offer(plane) || f.plane == nil {
				f.plane = plane.Pieces[0]
			}
		}
	}
	for _, start := range starts {
		if inputs == 0 || f.bestError <= enough {
			break
		}
		cubic := f.smooth(start, analoggate.CubicTerms(inputs))
		if f.offer(cubic) || f.cubic == nil {
			f.cubic = cubic.Pieces[0]
		}
	}
	for pieces := 2; pieces <= min(inputs+1, 4); pieces++ {
		for try := 0; try < 4+4*len(starts) && f.bestError > enough; try++ {
			f.offer(f.creased(starts[try/2%len(starts)], pieces, try%2 == 0))
		}
	}
	return f
}

// starts returns rough patches that decide which branch of each sample to aim at
// first. The flat ones also fit any cell that is small enough.
func (f *fitter) starts() (starts []analoggate.Patch) {
	inputs, central := len(f.points[0]), 0
	for i, u := range f.points {
		if distance(u, nil) < distance(f.points[central], nil) {
			central = i
		}
	}
	branches := f.samples[central].branches
	for _, b := range branches[:min(len(branches), 3)] {
		starts = append(starts, analoggate.Flat(inputs, b.middle()))
	}
	if inputs == 0 || !slices.ContainsFunc(f.samples, func(s *sample) bool { return len(s.branches) > 1 }) {
		return starts
	}
	// A tangent plane carries on through a fold, as the gate itself does.
	for range 3 {
		seed := f.l.Rand().IntN(len(f.points))
		branches := f.samples[seed].branches
		level := branches[f.l.Rand().IntN(len(branches))].middle()
		f.aim(func(int) float64 { return level }, true)
		reach := 2 * math.Pow(float64(inputs+1)/float64(len(f.points)), 1/float64(inputs))
		for i, u := range f.points {
			if distance(u, f.points[seed]) > reach {
				f.weights[i] *= 1e-6
			}
		}
		starts = append(starts, analoggate.Patch{Pieces: []analoggate.Polynomial{f.solve(inputs+1, nil, 0)}})
	}
	return starts
}

// distance is in the max norm. A nil b is the origin.
func distance(a, b []float64) (d float64) {
	for i, x := range a {
		if b != nil {
			x -= b[i]
		}
		d = max(d, math.Abs(x))
	}
	return d
}

// offer keeps p if it is the best so far, and reports whether it is.
func (f *fitter) offer(p analoggate.Patch) bool {
	worst := f.worstMisfit(func(i int) float64 { return p.At(f.points[i]) })
	if !(worst < f.bestError) {
		return false
	}
	f.best, f.bestError = p, worst
	return true
}

// worstMisfit returns the greatest error of some values for the samples, or the first
// that is no better than the best patch's.
func (f *fitter) worstMisfit(value func(sample int) float64) (worst float64) {
	f.l.spend(len(f.samples))
	for i := 0; i < len(f.samples) && worst < f.bestError; i++ {
		worst = max(worst, f.samples[i].misfit(value(i)))
	}
	return worst
}

// aim sets the targets for improving on some values for the samples, and returns their
// weighted squared error. If they are only a rough start, ranges count for little.
func (f *fitter) aim(value func(sample int) float64, rough bool) (loss float64) {
	const idle = 1e-4 // the weight of a sample that says nothing against its value
	for i, s := range f.samples {
		y := value(i)
		b := s.nearest(y)
		target, weight := b.nearest(y), b.slope*b.slope+1e-6
		switch {
		case b.width() == 0:
		case rough:
			weight *= 100 * idle
		case target == analoggate.Clamp(y):
			target, weight = y, weight*idle
		}
		f.targets[i], f.weights[i] = target, weight
		loss += weight * (target - y) * (target - y)
	}
	return loss
}

// improve repeats step, which fits the targets, while the error falls.
func (f *fitter) improve(p analoggate.Patch, step func(analoggate.Patch) analoggate.Patch) analoggate.Patch {
	aim := func(p analoggate.Patch, rough bool) float64 {
		return f.aim(func(i int) float64 { _, y := p.Best(f.points[i]); return y }, rough)
	}
	aim(p, true)
	p = step(p)
	loss := aim(p, false)
	for range maxFitSteps {
		next := step(p)
		nextLoss := aim(next, false)
		if nextLoss < loss {
			p = next
		}
		if !(nextLoss < 0.9*loss) || nextLoss < 1e-12 {
			break
		}
		loss = nextLoss
	}
	return p
}

// smooth fits one polynomial with the given number of terms.
func (f *fitter) smooth(start analoggate.Patch, terms int) analoggate.Patch {
	return f.improve(start, func(analoggate.Patch) analoggate.Patch {
		return analoggate.Patch{Pieces: []analoggate.Polynomial{f.solve(terms, nil, 0)}}
	})
}

// creased fits the least or greatest of some planes, as Magnani and Boyd do: it
// fits each plane to the samples where that plane wins, starting from a random
// partition.
func (f *fitter) creased(start analoggate.Patch, pieces int, least bool) analoggate.Patch {
	seeds := make([][]float64, pieces)
	for i := range seeds {
		seeds[i] = f.points[f.l.Rand().IntN(len(f.points))]
	}
	owners := make([]int, len(f.points))
	return f.improve(start, func(p analoggate.Patch) analoggate.Patch {
		for i, u := range f.points {
			if len(p.Pieces) == pieces {
				owners[i], _ = p.Best(u)
				continue
			}
			for piece, seed := range seeds {
				if distance(u, seed) < distance(u, seeds[owners[i]]) {
					owners[i] = piece
				}
			}
		}
		next := analoggate.Patch{Least: least, Pieces: make([]analoggate.Polynomial, pieces)}
		for piece := range pieces {
			next.Pieces[piece] = f.solve(len(seeds[0])+1, owners, piece)
		}
		return next
	})
}

// solve returns the weighted least-squares polynomial for the samples that a
// piece owns, or for all of them if owners is nil.
func (f *fitter) solve(terms int, owners []int, piece int) analoggate.Polynomial {
	return f.leastSquares(terms, func(i int) []float64 {
		switch u := f.points[i]; {
		case owners != nil && owners[i] != piece:
			return nil
		case terms == len(u)+1:
			f.terms = append(append(f.terms[:0], 1), u...)
		default:
			f.terms = analoggate.Cubics(f.terms[:0], u)
		}
		return f.terms
	})
}

// leastSquares returns the combination of n terms that comes nearest to the targets, by
// the normal equations. A sample with no terms is left out.
func (f *fitter) leastSquares(n int, termsOf func(sample int) []float64) []float64 {
	f.l.spend(len(f.points) * (16 + n*n) / 128)
	f.normal = append(f.normal[:0], make([]float64, n*n)...)
	solution := make([]float64, n)
	for i := range f.points {
		terms := termsOf(i)
		for a, term := range terms {
			term *= f.weights[i]
			solution[a] += term * f.targets[i]
			row := f.normal[a*n:][:a+1]
			for b := range row {
				row[b] += term * terms[b]
			}
		}
	}
	ridge := 1e-9*f.normal[0] + 1e-30 // settles what too few samples leave open
	for a := range n {
		f.normal[a*n+a] += ridge
	}
	factor, ok := lapack64.Potrf(blas64.Symmetric{Uplo: blas.Lower, N: n, Stride: n, Data: f.normal})
	if !ok {
		return make([]float64, n)
	}
	lapack64.Potrs(factor, blas64.General{Rows: n, Cols: 1, Stride: 1, Data: solution})
	return solution
}

// bends returns how much of the cubic's curvature involves each axis.
func (f *fitter) bends() []float64 {
	inputs := len(f.points[0])
	bends := make([]float64, inputs)
	// With a coordinate of 2 and the rest 1, a monomial shows its power of it.
	degrees := analoggate.Cubics(nil, slices.Repeat([]float64{2}, inputs))
	for axis := range bends {
		u := slices.Repeat([]float64{1}, inputs)
		u[axis] = 2
		for i, power := range analoggate.Cubics(nil, u) {
			if degrees[i] > 2 && i < len(f.cubic) {
				bends[axis] += math.Abs(f.cubic[i]) * (power - 1) * degrees[i]
			}
		}
	}
	return bends
}
