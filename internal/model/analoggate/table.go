package analoggate

import (
	"fmt"
	"math"
	"slices"

	"github.com/querylearn/querylearn/internal/model/circuit"
)

// MaxInputs is the most inputs that a [Table] has.
const MaxInputs = 8

// A Table is a learned gate. It halves the cube of its inputs again and again,
// and has a patch for each box that is left.
type Table struct {
	In    []int
	Cells []Cell // the first is the whole cube
}

// A Cell is a box. Either it has a patch, or it is halved across Axis: the lower
// half is the next cell, and the upper half is cell Upper.
type Cell struct {
	Axis  int `json:"axis,omitempty"`
	Upper int `json:"upper,omitempty"`
	Patch
}

// A Patch is the greatest, or the least, of some polynomials. One is a smooth
// surface and several meet in creases. Its coordinates run from -1 to 1 across
// its box.
type Patch struct {
	Pieces []Polynomial `json:"pieces,omitempty"`
	Least  bool         `json:"least,omitempty"`
}

// Best returns the piece that gives the patch its value at u, and that value,
// which is not yet clamped to [0, 1].
func (p Patch) Best(u []float64) (piece int, value float64) {
	for i, polynomial := range p.Pieces {
		if v := polynomial.At(u); i == 0 || (v < value) == p.Least {
			piece, value = i, v
		}
	}
	return piece, value
}

// At returns the value of the patch at u.
func (p Patch) At(u []float64) float64 {
	_, value := p.Best(u)
	return Clamp(value)
}

// Clamp returns the value in [0, 1] that is nearest to x.
func Clamp(x float64) float64 {
	if x < 0 {
		return 0
	} else if x > 1 {
		return 1
	}
	return x
}

// A Polynomial is affine, with a constant and then a coefficient for each
// coordinate, or cubic, with coefficients in the order of [Cubics].
type Polynomial []float64

// CubicTerms returns the number of coefficients of a cubic.
func CubicTerms(inputs int) int { return (inputs + 1) * (inputs + 2) * (inputs + 3) / 6 }

// Cubics appends the monomials of u up to the third degree, in dictionary order:
// 1, a, aa, aaa, aab, ab, abb, b, bb, bbb.
func Cubics(dst, u []float64) []float64 {
	dst = append(dst, 1)
	for i, a := range u {
		dst = append(dst, a)
		for j, b := range u[i:] {
			dst = append(dst, a*b)
			for _, c := range u[i+j:] {
				dst = append(dst, a*b*c)
			}
		}
	}
	return dst
}

// At returns the value of p at u.
func (p Polynomial) At(u []float64) float64 {
	sum := p[0]
	if len(p) == len(u)+1 {
		for i, a := range u {
			sum += p[i+1] * a
		}
		return sum
	}
	if len(u) == 2 { // the loop below, unrolled for the commonest gate
		a, b, p := u[0], u[1], p[:10]
		return sum + (p[1]+(p[2]+p[3]*a+p[4]*b)*a+(p[5]+p[6]*b)*b)*a + (p[7]+(p[8]+p[9]*b)*b)*b
	}
	next := 1
	for i, a := range u {
		linear := p[next]
		next++
		for j, b := range u[i:] {
			square := p[next]
			next++
			for _, c := range u[i+j:] {
				square += p[next] * c
				next++
			}
			linear += square * b
		}
		sum += linear * a
	}
	return sum
}

// Flat returns the patch that has one value everywhere.
func Flat(inputs int, value float64) Patch {
	p := make(Polynomial, inputs+1)
	p[0] = value
	return Patch{Pieces: []Polynomial{p}}
}

func (t *Table) Inputs() []int { return slices.Clone(t.In) }

// Eval returns NaN if in has the wrong length.
func (t *Table) Eval(in []float64) float64 {
	if len(in) != len(t.In) {
		return math.NaN()
	}
	var space [MaxInputs]float64
	u := space[:len(in)]
	for i, x := range in {
		u[i] = 2*Clamp(x) - 1
	}
	at := 0
	for t.Cells[at].Upper != 0 {
		if c := &t.Cells[at]; u[c.Axis] < 0 {
			u[c.Axis], at = 2*u[c.Axis]+1, at+1
		} else {
			u[c.Axis], at = 2*u[c.Axis]-1, c.Upper
		}
	}
	return t.Cells[at].At(u)
}

func (t *Table) Describe(inputs []string) string {
	if len(inputs) == 0 {
		return fmt.Sprintf("%.4g", t.Eval(nil))
	}
	return circuit.Call("table", inputs)
}

// Check says why Eval could fail on t.
func (t *Table) Check() error {
	inputs := len(t.In)
	if inputs > MaxInputs || len(t.Cells) == 0 {
		return fmt.Errorf("a table has %d inputs and %d cells; it needs at most %d and at least 1", inputs, len(t.Cells), MaxInputs)
	}
	for i, c := range t.Cells {
		switch {
		case (c.Upper == 0) == (len(c.Pieces) == 0):
			return fmt.Errorf("cell %d needs either pieces or an upper half", i)
		case c.Upper != 0 && (c.Upper <= i+1 || c.Upper >= len(t.Cells) || c.Axis < 0 || c.Axis >= inputs):
			return fmt.Errorf("cell %d cannot have axis %d and upper half %d", i, c.Axis, c.Upper)
		}
		for _, p := range c.Pieces {
			if len(p) != inputs+1 && len(p) != CubicTerms(inputs) || !summable(p...) {
				return fmt.Errorf("a piece of cell %d needs %d or %d finite coefficients", i, inputs+1, CubicTerms(inputs))
			}
		}
	}
	return nil
}
