package automaton

// This file treats automata as functions into their field, and combines and
// minimizes them by linear algebra.

import (
	"context"
	"slices"

	"github.com/querylearn/querylearn/internal/algebra/gf"
	"github.com/querylearn/querylearn/internal/model/logic"
)

// A Dense automaton has a matrix for each level and bit. Those that an [Algebra]
// returns are minimal, and are nil once it has given up.
type Dense struct {
	steps [][2]gf.Matrix // a row for each state
	start gf.Vector
	final gf.Vector
}

// width returns the number of states in a cut.
func (d *Dense) width(cut int) int {
	if cut == len(d.steps) {
		return d.final.Len()
	}
	return len(d.steps[cut][0])
}

// IsZero reports whether a minimal automaton is zero everywhere.
func (d *Dense) IsZero() bool { return d.start.IsZero() }

// An Algebra computes with automata that read the same variables in the same
// order. It gives up when its context ends or it has done too much work.
type Algebra struct {
	ctx   context.Context
	field *gf.Field
	order []int
	work  int64 // operations on words that remain
}

// NewAlgebra returns an algebra that gives up after about the given number of
// operations on machine words.
func NewAlgebra(ctx context.Context, field *gf.Field, order []int, work int64) *Algebra {
	return &Algebra{ctx, field, order, work}
}

// maxDenseBytes bounds the matrices of one level.
const maxDenseBytes = 1 << 23

// spend pays for work on a matrix of the given size, and reports whether the
// algebra may go on.
func (g *Algebra) spend(rows, columns int) bool {
	bytes := g.field.Bytes(rows, columns)
	g.work -= bytes/8 + int64(rows) + 16
	if bytes > maxDenseBytes || g.ctx.Err() != nil {
		g.work = -1
	}
	return g.work >= 0
}

// A walk is an automaton given by what it does to vectors of weights.
type walk struct {
	start, final gf.Vector
	width        func(cut int) int
	step         func(dst, src gf.Vector, level, bit int) // dst is zero
}

// reachable returns w in a basis of the vectors that inputs reach.
func (g *Algebra) reachable(w walk) *Dense {
	d := &Dense{steps: make([][2]gf.Matrix, len(g.order)), start: g.field.NewVector(0)}
	var vectors gf.Matrix
	if !w.start.IsZero() {
		vectors, d.start = gf.Matrix{w.start}, g.field.VectorOf(1)
	}
	for level := range g.order {
		basis := g.field.NewBasis()
		var next gf.Matrix
		for _, src := range vectors {
			for bit := range 2 {
				if !g.spend(len(next)+1, w.width(level+1)) {
					return nil
				}
				dst := g.field.NewVector(w.width(level + 1))
				w.step(dst, src, level, bit)
				row, added := basis.Include(dst)
				if added {
					next = append(next, dst)
				}
				d.steps[level][bit] = append(d.steps[level][bit], row)
			}
		}
		vectors = next
	}
	d.final = g.field.NewVector(len(vectors))
	d.final.SetDots(vectors, w.final)
	return d
}

// mirrored returns the walk of d that reads from the last level to the first.
func (d *Dense) mirrored() walk {
	last := len(d.steps)
	return walk{
		start: d.final, final: d.start,
		width: func(cut int) int { return d.width(last - cut) },
		step:  func(dst, src gf.Vector, level, bit int) { dst.SetDots(d.steps[last-1-level][bit], src) },
	}
}

// minimize returns the minimal automaton of w.
func (g *Algebra) minimize(w walk) *Dense {
	d := g.reachable(w)
	for range 2 { // the first pass minimizes, and the second restores the direction
		if d == nil {
			return nil
		}
		d = g.reachable(d.mirrored())
	}
	return d
}

// Of returns the automaton a, whose order must be a subsequence of the algebra's.
func (g *Algebra) Of(a *Automaton) *Dense {
	layers, final := a.Layers()
	at, widths := make([]*Layer, len(g.order)), []int{1}
	for level, variable := range g.order {
		width := widths[level]
		if len(layers) > 0 && layers[0].Var == variable {
			at[level], width, layers = layers[0], layers[0].Width, layers[1:]
		}
		widths = append(widths, width)
	}
	return g.minimize(walk{
		start: g.field.VectorOf(1), final: g.field.VectorOf(final...),
		width: func(cut int) int { return widths[cut] },
		step: func(dst, src gf.Vector, level, bit int) {
			if at[level] == nil {
				dst.Copy(src)
				return
			}
			for state, weight := range src.Nonzero() {
				edges := at[level].Edges(state, bit)
				g.work -= int64(len(edges))
				for _, e := range edges {
					dst.Set(int(e.To), g.field.Add(dst.At(int(e.To)), g.field.Mul(weight, int(e.Weight))))
				}
			}
		},
	})
}

// indicator returns the function that is 1 where the variable is true. For a
// variable outside the order it is 1 everywhere.
func (g *Algebra) indicator(variable int) *Dense {
	one := g.field.VectorOf(1)
	pass, stop := gf.Matrix{one}, gf.Matrix{g.field.VectorOf(0)}
	d := &Dense{steps: make([][2]gf.Matrix, len(g.order)), start: one, final: one}
	for level, v := range g.order {
		d.steps[level] = [2]gf.Matrix{pass, pass}
		if v == variable {
			d.steps[level][0] = stop
		}
	}
	return d
}

// place adds c×w to the entries of dst from the given one on.
func (g *Algebra) place(dst gf.Vector, offset, c int, w gf.Vector) {
	for i, weight := range w.Nonzero() {
		dst.Set(offset+i, g.field.Add(dst.At(offset+i), g.field.Mul(c, weight)))
		g.work -= 2
	}
}

// Sub returns a−b.
func (g *Algebra) Sub(a, b *Dense) *Dense {
	if a == nil || b == nil {
		return nil
	}
	width := func(cut int) int { return a.width(cut) + b.width(cut) }
	pair := func(cut int, x gf.Vector, c int, y gf.Vector) gf.Vector {
		v := g.field.NewVector(width(cut))
		v.Copy(x)
		g.place(v, a.width(cut), c, y)
		return v
	}
	return g.minimize(walk{
		start: pair(0, a.start, g.field.Neg(1), b.start), final: pair(len(g.order), a.final, 1, b.final),
		width: width,
		step: func(dst, src gf.Vector, level, bit int) {
			dst.AddProduct(src, a.steps[level][bit])
			right := g.field.NewVector(b.width(level + 1))
			for i := src.Next(a.width(level)); i >= 0; i = src.Next(i + 1) {
				right.AddScaled(src.At(i), b.steps[level][bit][i-a.width(level)])
			}
			g.place(dst, a.width(level+1), 1, right)
		},
	})
}

// Mul returns a×b.
func (g *Algebra) Mul(a, b *Dense) *Dense {
	if a == nil || b == nil {
		return nil
	}
	for cut := range len(g.order) + 1 {
		if !g.spend(a.width(cut), b.width(cut)) {
			return nil
		}
	}
	width := func(cut int) int { return a.width(cut) * b.width(cut) }
	outer := func(cut int, x, y gf.Vector) gf.Vector {
		v := g.field.NewVector(width(cut))
		for i, c := range x.Nonzero() {
			g.place(v, i*b.width(cut), c, y)
		}
		return v
	}
	return g.minimize(walk{
		start: outer(0, a.start, b.start), final: outer(len(g.order), a.final, b.final),
		width: width,
		step: func(dst, src gf.Vector, level, bit int) {
			// As a matrix, src is multiplied by b's step on the right and a's on the left.
			half := g.field.NewMatrix(a.width(level), b.width(level+1))
			for i, c := range src.Nonzero() {
				half[i/b.width(level)].AddScaled(c, b.steps[level][bit][i%b.width(level)])
				g.work -= 4
			}
			whole := g.field.NewMatrix(a.width(level+1), b.width(level+1))
			for i, row := range a.steps[level][bit] {
				for j, c := range row.Nonzero() {
					whole[j].AddScaled(c, half[i])
					g.work -= 4
				}
			}
			for j, row := range whole {
				g.place(dst, j*b.width(level+1), 1, row)
			}
		},
	})
}

// Truth returns the function that is 1 where a is not zero, and 0 elsewhere.
func (g *Algebra) Truth(a *Dense) *Dense {
	if g.field.Order() == 2 {
		return a
	}
	// By Fermat's little theorem that is a to the power p−1.
	result := g.indicator(-1)
	for exponent := g.field.Order() - 1; ; a = g.Mul(a, a) {
		if exponent&1 != 0 {
			result = g.Mul(result, a)
		}
		exponent >>= 1
		if exponent == 0 {
			return result
		}
	}
}

// OfCone returns the function that is 1 where the first output of c is true,
// and 0 elsewhere. The inputs of c must be in the order.
func (g *Algebra) OfCone(c *logic.Cone) *Dense {
	one := g.indicator(-1)
	values := []*Dense{g.Sub(one, one)}
	for _, variable := range c.Inputs {
		if !g.spend(len(g.order), 64) {
			return nil
		}
		values = append(values, g.indicator(variable))
	}
	value := func(l logic.Lit) *Dense {
		if l.Negated() {
			return g.Sub(one, values[l.Node()])
		}
		return values[l.Node()]
	}
	for _, gate := range c.Gates {
		var result *Dense
		if !gate.IsXor() {
			result = g.Mul(value(gate.A), value(gate.B))
		} else {
			result = g.Sub(value(gate.A), value(gate.B))
			if g.field.Order() > 2 {
				result = g.Mul(result, result)
			}
		}
		if result == nil {
			return nil
		}
		values = append(values, result)
	}
	return value(c.Outputs[0])
}

// Witness returns the true variables of an input on which d, which is minimal
// and not zero, is not zero. Where both bits will do, coin chooses.
func (g *Algebra) Witness(d *Dense, coin func() int) (ones []int) {
	weights := d.start
	for level, step := range d.steps {
		// In a minimal automaton all weights but zero lead to some nonzero value.
		next, bit := g.field.NewVector(d.width(level+1)), coin()
		next.SetProduct(weights, step[bit])
		if next.IsZero() {
			bit ^= 1
			next.SetProduct(weights, step[bit])
		}
		weights = next
		if bit == 1 {
			ones = append(ones, g.order[level])
		}
	}
	slices.Sort(ones)
	return ones
}

// Support returns the variables on which a minimal automaton depends, in
// increasing order.
func (g *Algebra) Support(d *Dense) []int {
	support := []int{}
	for level, step := range d.steps {
		if !slices.EqualFunc(step[0], step[1], gf.Vector.Equal) {
			support = append(support, g.order[level])
		}
	}
	slices.Sort(support)
	return support
}
