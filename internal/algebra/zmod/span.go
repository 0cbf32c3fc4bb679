// Package zmod holds submodules of Z_m^n, for any modulus m.
//
// Echelon form is not enough when m is composite: modulo 4, the vectors 1100,
// 1010 and 0111 span 0002, which no pivot accounts for. So a submodule is split
// into a part for each prime power in m. A part V modulo p^e is held in layers:
// an echelon basis of V modulo p, and then the same for the vectors of V that p
// divides, which after division form a submodule modulo p^(e-1).
package zmod

import (
	"iter"
	"slices"
	"sync/atomic"

	"github.com/querylearn/querylearn/internal/algebra/gf"
	"github.com/querylearn/querylearn/internal/base/packed"
)

// A Span is an immutable submodule, safe for concurrent use.
type Span struct {
	m, n  int
	parts []*part
}

type part struct {
	layers []layer

	// A part that is nearly everything, and is asked about often enough to repay
	// the cost, switches from reducing vectors to testing its few equations.
	// That makes the submodule learner 2 to 27 times as fast.
	uses      atomic.Int64
	equations atomic.Pointer[gf.Matrix]
}

type layer struct {
	ring   *gf.Field  // modulo a power of p, which falls to p in the last layer
	digits gf.Echelon // modulo p
	lifts  gf.Matrix  // a vector of the layer for each row of digits; nil in the last
}

// Zero returns the submodule of Z_m^n that holds only zero.
func Zero(m, n int) Span {
	s := Span{m: m, n: n}
	for _, power := range gf.Factor(m) {
		p := new(part)
		for q := power.Value(); q > 1; q /= power.Prime {
			p.layers = append(p.layers, layer{ring: gf.Residues(q)})
		}
		s.parts = append(s.parts, p)
	}
	return s
}

// field returns the field of the digits.
func (p *part) field() *gf.Field { return p.layers[len(p.layers)-1].ring }

// Length returns the number of steps in a longest chain of submodules that rises
// to s. For a prime modulus that is the dimension.
func (s Span) Length() (length int) {
	for _, p := range s.parts {
		for i := range p.layers {
			length += p.layers[i].digits.Rank()
		}
	}
	return length
}

// MaxLength returns the length of the whole module.
func (s Span) MaxLength() (length int) {
	for _, p := range s.parts {
		length += s.n * len(p.layers)
	}
	return length
}

// Bytes returns the memory that s takes, which is also what a reduction reads.
func (s Span) Bytes() (bytes int64) {
	for _, p := range s.parts {
		for i := range p.layers {
			l := &p.layers[i]
			bytes += l.digits.Bytes() + l.ring.Bytes(len(l.lifts), s.n)
		}
	}
	return bytes
}

// MaxBytes returns the memory that the whole module takes.
func (s Span) MaxBytes() (bytes int64) {
	for _, p := range s.parts {
		bytes += int64(len(p.layers)) * p.field().Bytes(s.n, s.n)
		for _, l := range p.layers[:len(p.layers)-1] {
			bytes += l.ring.Bytes(s.n, s.n)
		}
	}
	return bytes
}

// Exponent returns the exponent of the prime power of a part.
func (s Span) Exponent(part int) int { return len(s.parts[part].layers) }

// A Point is a mutable vector of Z_m^n, with the room to reduce it.
type Point struct {
	values []gf.Vector // by part
	work   [][]work    // by part and layer
}

type work struct {
	rest, multiples gf.Vector // in the layer's ring
	digits, factors gf.Vector // the same modulo p

	// reducedBy is the layer that left these vectors, if the point is unchanged
	// since. A vector is often found to be outside a span just before it is added,
	// and remembering saves up to half the time.
	reducedBy *layer
}

// NewPoint returns a zero vector for any span of the same module as s.
func (s Span) NewPoint() *Point {
	x := &Point{work: make([][]work, len(s.parts))}
	for i, p := range s.parts {
		x.values = append(x.values, p.layers[0].ring.NewVector(s.n))
		for _, l := range p.layers {
			w := work{digits: p.field().NewVector(s.n), factors: p.field().NewVector(s.n)}
			w.rest = w.digits
			if l.ring != p.field() {
				w.rest, w.multiples = l.ring.NewVector(s.n), l.ring.NewVector(s.n)
			}
			x.work[i] = append(x.work[i], w)
		}
	}
	return x
}

// SetBits makes x a vector of zeros and ones.
func (x *Point) SetBits(ones packed.Vector) {
	x.forget()
	for _, v := range x.values {
		v.SetBits(ones)
	}
}

// SetEntries makes x zero but for the given columns and values, none negative.
func (x *Point) SetEntries(entries iter.Seq2[int, int]) {
	x.forget()
	for _, v := range x.values {
		v.Clear()
		for i, a := range entries {
			v.Set(i, a%v.Field().Order())
		}
	}
}

func (x *Point) forget() {
	for _, layers := range x.work {
		layers[0].reducedBy = nil
	}
}

// reduceFirst is [layer.reduce] for the first layer and the vector v.
func (p *part) reduceFirst(v gf.Vector, w *work) bool {
	if l := &p.layers[0]; w.reducedBy != l {
		w.rest.Copy(v)
		l.reduce(w)
		w.reducedBy = l
	}
	return w.digits.IsZero()
}

// reduce subtracts vectors of the layer from w.rest to clear its lowest digits,
// and reports whether that succeeded.
func (l *layer) reduce(w *work) bool {
	last := l.ring.Equal(w.digits.Field())
	if !last {
		w.digits.SetQuotients(w.rest, 1)
	}
	l.digits.Reduce(w.digits, w.factors)
	if !last {
		w.multiples.SetQuotients(w.factors, 1)
		w.rest.AddProduct(w.multiples, l.lifts)
	}
	return w.digits.IsZero()
}

// Contains reports whether x is in s.
func (s Span) Contains(x *Point) bool {
	for i, p := range s.parts {
		if !p.contains(x.values[i], x.work[i]) {
			return false
		}
	}
	return true
}

func (p *part) contains(v gf.Vector, work []work) bool {
	if equations, ok := p.fewEquations(v.Len()); ok {
		return !slices.ContainsFunc(equations, func(y gf.Vector) bool { return y.Dot(v) != 0 })
	}
	inside := p.reduceFirst(v, &work[0])
	for i := 1; inside && i < len(p.layers); i++ {
		work[i].rest.SetQuotients(work[i-1].rest, p.field().Order())
		inside = p.layers[i].reduce(&work[i])
	}
	return inside
}

// With returns the span of s and x, and whether that is more than s. The two
// share storage, so once a span has grown it must not grow again.
func (s Span) With(x *Point) (Span, bool) {
	grew := false
	for i, p := range s.parts {
		if larger := p.with(x.values[i], x.work[i]); larger != nil {
			if !grew {
				s.parts, grew = slices.Clone(s.parts), true
			}
			s.parts[i] = larger
		}
	}
	return s, grew
}

// with returns nil if v is in p.
func (p *part) with(v gf.Vector, work []work) (larger *part) {
	if _, quick := p.fewEquations(v.Len()); quick && p.contains(v, work) {
		return nil
	}
	inside := p.reduceFirst(v, &work[0])
	for i := range p.layers {
		w, last := &work[i], i == len(p.layers)-1
		divisor := p.field().Order()
		if !inside {
			if larger == nil {
				larger = &part{layers: slices.Clone(p.layers)}
			}
			l := &larger.layers[i]
			scale := l.digits.Extend(w.digits.Clone())
			if !last {
				l.lifts = append(l.lifts, w.rest.Clone())
				l.lifts[len(l.lifts)-1].Scale(scale)
			} else {
				l.digits.Compact()
			}
			divisor = 1 // the next layer gains p times the new vector, divided by p
		}
		if !last {
			work[i+1].rest.SetQuotients(w.rest, divisor)
			inside = p.layers[i+1].reduce(&work[i+1])
		}
	}
	return larger
}
