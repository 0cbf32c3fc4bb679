package analog

import (
	"math"
	"slices"

	"github.com/querylearn/querylearn/internal/model/analoggate"
)

// A fitter looks for a patch that passes through the samples of one cell. A
// sample is a set of values, so each fit alternates between least squares and
// moving each target to the allowed value nearest the patch.
type fitter struct {
	*learner
	samples []*sample
	points  [][]float64 // in the cell's coordinates
	targets []float64
	weights []float64

	best      analoggate.Patch
	bestError float64
	cubic     analoggate.Polynomial // shows which way the cell bends

	normal, terms []float64
}

// fit returns the patch with the least error that it finds. It stops looking at
// an error of enough.
func (l *learner) fit(c *cell, enough float64) *fitter {
	f := &fitter{learner: l, samples: c.samples, bestError: math.Inf(1)}
	f.targets, f.weights = make([]float64, len(c.samples)), make([]float64, len(c.samples))
	for _, s := range c.samples {
		f.points = append(f.points, c.local(nil, s.x))
	}
	inputs := len(c.box)
	starts := f.starts()
	for _, start := range starts {
		f.offer(start)
		if inputs > 0 && f.bestError > enough {
			f.offer(f.smooth(start, inputs+1))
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
		seed := f.Rand().IntN(len(f.points))
		branches := f.samples[seed].branches
		f.aim(analoggate.Flat(inputs, branches[f.Rand().IntN(len(branches))].middle()), true)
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
		if x = math.Abs(x); x > d {
			d = x
		}
	}
	return d
}

// offer keeps p if it is the best so far, and reports whether it is.
func (f *fitter) offer(p analoggate.Patch) bool {
	f.work(len(f.samples))
	worst := 0.0
	for i, s := range f.samples {
		if worst = max(worst, s.misfit(p.At(f.points[i]))); !(worst < f.bestError) {
			return false
		}
	}
	f.best, f.bestError = p, worst
	return true
}

// aim sets the targets for improving on p, and returns p's weighted squared
// error. If p is only a rough start, ranges count for little.
func (f *fitter) aim(p analoggate.Patch, rough bool) (loss float64) {
	const idle = 1e-4 // the weight of a sample that says nothing against p
	for i, s := range f.samples {
		_, y := p.Best(f.points[i])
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
	const maxSteps = 12
	f.aim(p, true)
	p = step(p)
	loss := f.aim(p, false)
	for range maxSteps {
		next := step(p)
		nextLoss := f.aim(next, false)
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
		seeds[i] = f.points[f.Rand().IntN(len(f.points))]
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
	f.work(len(f.points) * (16 + terms*terms) / 128)
	f.normal = slices.Grow(f.normal[:0], terms*terms)[:terms*terms]
	clear(f.normal)
	p := make(analoggate.Polynomial, terms)
	for i, u := range f.points {
		if owners != nil && owners[i] != piece {
			continue
		}
		if terms == len(u)+1 {
			f.terms = append(append(f.terms[:0], 1), u...)
		} else {
			f.terms = analoggate.Cubics(f.terms[:0], u)
		}
		for a, term := range f.terms {
			term *= f.weights[i]
			p[a] += term * f.targets[i]
			row := f.normal[a*terms:][:a+1]
			for b := range row {
				row[b] += term * f.terms[b]
			}
		}
	}
	ridge := 1e-9*f.normal[0] + 1e-30 // settles what too few samples leave open
	for a := range terms {
		f.normal[a*terms+a] += ridge
	}
	solveSymmetric(f.normal, p)
	return p
}

// solveSymmetric overwrites b with the solution of m·x = b by Cholesky's method.
// It reads and overwrites the lower triangle of m, which is positive definite.
func solveSymmetric(m, b []float64) {
	n := len(b)
	for i := range n {
		row := m[i*n:][:i+1]
		for j := range row {
			sum := row[j]
			for k, x := range m[j*n:][:j] {
				sum -= row[k] * x
			}
			if j < i {
				row[j] = sum / m[j*n+j]
				b[i] -= row[j] * b[j]
			} else {
				row[i] = math.Sqrt(max(sum, 1e-12*row[i]))
				b[i] /= row[i]
			}
		}
	}
	for i := n - 1; i >= 0; i-- {
		b[i] /= m[i*n+i]
		for j := range i {
			b[j] -= m[i*n+j] * b[i]
		}
	}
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
