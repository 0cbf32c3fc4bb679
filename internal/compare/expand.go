package compare

// This file writes functions in a canonical form: as sums of products of variables,
// or of their signs. Programs over p-groups have few terms of the first kind, and
// those over groups such as S3 have few of the second, so this proves them equal to
// a learned model where diagrams and SAT cannot.

import (
	"context"

	"github.com/querylearn/querylearn/internal/algebra/gf"
	"github.com/querylearn/querylearn/internal/model/automaton"
	"github.com/querylearn/querylearn/internal/model/list"
	"github.com/querylearn/querylearn/internal/model/program"
)

// A product is a set of variables, numbered as they were met.
type product [4]uint64

// An expansion maps products to their coefficients, which are not zero.
type expansion map[product]int

// An expander makes sums that can be compared with each other. Its methods return
// nil when they give up.
type expander struct {
	ctx    context.Context
	field  *gf.Field
	signs  bool        // a variable x stands for (-1)^x; the field's order is then odd
	number map[int]int // of each variable met
	work   int
}

// These limits keep a failure to a second or two.
const (
	maxCells = 1 << 19
	maxWork  = 1 << 24
)

// newExpander returns an expander into products of variables, or of their signs.
func newExpander(ctx context.Context, field *gf.Field, signs bool) *expander {
	return &expander{ctx: ctx, field: field, signs: signs, number: map[int]int{}}
}

// single returns the product of one variable.
func (e *expander) single(variable int) (p product, ok bool) {
	i, met := e.number[variable]
	if !met {
		i = len(e.number)
		e.number[variable] = i
	}
	ok = i < 64*len(p)
	if ok {
		p[i/64] = 1 << (i % 64)
	}
	return p, ok
}

func (e *expander) times(a, b product) product {
	for w := range a {
		if e.signs {
			a[w] ^= b[w]
		} else {
			a[w] |= b[w]
		}
	}
	return a
}

// A cell is a term in the weight of one state of a machine.
type cell struct {
	product product
	state   int
}

func add[K comparable](f *gf.Field, sum map[K]int, key K, coeff int) {
	coeff = f.Add(sum[key], coeff)
	if coeff != 0 {
		sum[key] = coeff
	} else {
		delete(sum, key)
	}
}

// read returns the weights of the states after a variable is read, given a way to
// follow the edges of a state on a bit.
func (e *expander) read(cells map[cell]int, variable int, edges func(state, bit int, follow func(to, weight int))) map[cell]int {
	y, ok := e.single(variable)
	if !ok || cells == nil {
		return nil
	}
	// Each bit's indicator, as a constant plus a multiple of y.
	f := e.field
	indicators := [2][2]int{{1, f.Neg(1)}, {0, 1}}
	if e.signs {
		half := f.Inv(2)
		indicators = [2][2]int{{half, half}, {half, f.Neg(half)}}
	}
	next := make(map[cell]int, len(cells))
	for c, coeff := range cells {
		for bit, indicator := range indicators {
			edges(c.state, bit, func(to, weight int) {
				weight = f.Mul(weight, coeff)
				add(f, next, cell{c.product, to}, f.Mul(weight, indicator[0]))
				add(f, next, cell{e.times(c.product, y), to}, f.Mul(weight, indicator[1]))
				e.work++
			})
		}
		if len(next) > maxCells || e.work > maxWork || e.ctx.Err() != nil {
			return nil
		}
	}
	return next
}

func (e *expander) finish(cells map[cell]int, final func(state int) int) expansion {
	if cells == nil {
		return nil
	}
	sum := expansion{}
	for c, coeff := range cells {
		add(e.field, sum, c.product, e.field.Mul(coeff, final(c.state)))
	}
	return sum
}

// Program expands the function that is 1 where p accepts and 0 elsewhere.
func (e *expander) Program(p *program.Program) expansion {
	cells := map[cell]int{{state: p.Monoid.Identity()}: 1}
	for _, in := range p.Code {
		emitted := [2]int{in.Zero, in.One}
		cells = e.read(cells, in.Var, func(state, bit int, follow func(to, weight int)) {
			follow(p.Monoid.Mul(state, emitted[bit]), 1)
		})
	}
	return e.finish(cells, func(state int) int {
		if p.Accepts(state) {
			return 1
		}
		return 0
	})
}

// Automaton expands the value of a.
func (e *expander) Automaton(a *automaton.Automaton) expansion {
	if !a.Field.Equal(e.field) {
		return nil
	}
	layers, final := a.Layers()
	cells := map[cell]int{{}: 1}
	for _, l := range layers {
		cells = e.read(cells, l.Var, func(state, bit int, follow func(to, weight int)) {
			for _, edge := range l.Edges(state, bit) {
				follow(int(edge.To), int(edge.Weight))
			}
		})
	}
	return e.finish(cells, func(state int) int { return final[state] })
}

// List expands the polynomial of a list that is true just where that is not zero.
func (e *expander) List(l *list.List) expansion {
	rules := l.Rules()
	if e.signs || l.Modulus() != e.field.Order() || len(rules) != 1 || !rules[0].Value {
		return nil
	}
	sum := expansion{}
	for _, t := range rules[0].Terms {
		var p product
		for _, variable := range t.Vars {
			y, ok := e.single(variable)
			if !ok {
				return nil
			}
			p = e.times(p, y)
		}
		add(e.field, sum, p, t.Coeff)
	}
	return sum
}
