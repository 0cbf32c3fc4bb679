package program

// This file turns a program into a multiplicity automaton.
//
// The functions "the product so far is a", one for each element a, are kept
// together as one automaton that has an extra index, the element, at one cut. An
// instruction acts on that index alone as it crosses the instruction's variable.
// Each crossing also reduces the cut it leaves to its rank, so no cut is wider
// than the functions require. A program's prefixes are programs over the same
// monoid, so those ranks stay polynomial whenever GT theorem 17 applies.
//
// Elements that the rest of the program cannot tell apart count as one: see
// [Program.branching].

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"sync/atomic"

	"github.com/querylearn/querylearn/internal/algebra/gf"
	"github.com/querylearn/querylearn/internal/algebra/monoid"
	"github.com/querylearn/querylearn/internal/base/fault"
	"github.com/querylearn/querylearn/internal/model/automaton"
)

const maxChainBytes = 1 << 28

// A link is the layer of one variable. Row 2s+b leads from state s of the cut
// farther from the centre, on bit b, to the nearer cut.
type link struct {
	variable int
	rows     gf.Matrix
	bytes    int64
}

type chain struct {
	ctx   context.Context
	field *gf.Field
	work  int64 // bytes of arithmetic left
	bytes int64

	// The centre faces along the order of the variables, or against it. It has
	// a row for each state behind it, in which each of the elements has a block
	// with an entry for each state ahead.
	behind, ahead []link // stacks with the nearest link on top
	backward      bool
	centre        gf.Matrix
	elements      []int
	width         int
}

// Reads returns the variables that the program reads, in order of first use.
func (p *Program) Reads() (vars []int) {
	seen := map[int]bool{}
	for _, in := range p.steps {
		if !seen[in.Var] {
			seen[in.Var], vars = true, append(vars, in.Var)
		}
	}
	return vars
}

// Automaton returns the least automaton over a prime field whose value is 1 where
// the program accepts and 0 elsewhere. The order must include [Program.Reads].
// It gives up with ErrLimit after arithmetic on about the given number of bytes.
func (p *Program) Automaton(ctx context.Context, f *gf.Field, order []int, work int64) (*automaton.Automaton, error) {
	one := f.VectorOf(1)
	c := &chain{ctx: ctx, field: f, work: work, centre: gf.Matrix{one}, width: 1}
	position := map[int]int{}
	for _, v := range p.Reads() {
		position[v] = 0
	}
	for _, v := range order {
		if _, read := position[v]; read {
			position[v], c.ahead = len(c.ahead), append(c.ahead, link{variable: v, rows: gf.Matrix{one, one}})
		}
	}
	slices.Reverse(c.ahead)
	steps := p.reordered(position)
	start, accepts := p.start, p.Accepts
	next := func(step, a, bit int) int { return p.Monoid.Mul(a, [2]int{steps[step].Zero, steps[step].One}[bit]) }
	if b, ok := p.branching(ctx, steps); ok {
		start, accepts = int(b.start), func(int) bool { return true }
		next = func(step, state, bit int) int { return int(b.layers[step][state][bit]) }
	}
	if start == rejected {
		return zeroAutomaton(f), nil
	}
	c.elements = []int{start}
	for step, in := range steps {
		passed := position[in.Var] < len(c.behind)
		if c.backward {
			passed = position[in.Var] >= len(c.ahead)
		}
		if passed {
			c.turn()
		}
		for c.ahead[len(c.ahead)-1].variable != in.Var {
			if err := c.cross(unchanged); err != nil {
				return nil, err
			}
		}
		if err := c.cross(func(a, bit int) int { return next(step, a, bit) }); err != nil {
			return nil, err
		}
	}

	c.accept(accepts)
	// A pass to one end and one back make every cut minimal.
	for pass := 0; pass < 2 || !c.backward; pass++ {
		for len(c.ahead) > 0 {
			if err := c.cross(unchanged); err != nil {
				return nil, err
			}
		}
		c.turn()
	}
	return c.finish(), nil
}

// reordered returns the steps so that the centre has less far to go. Each run of
// steps that commute is sorted by position, starting from the nearer end. That makes
// MOD circuits three times as fast.
func (p *Program) reordered(position map[int]int) []Instruction {
	steps, at := slices.Clone(p.steps), 0
	for rest := steps; len(rest) > 0; {
		run := rest[:commutingPrefix(p.Monoid, rest)]
		slices.SortStableFunc(run, func(a, b Instruction) int { return cmp.Compare(position[a.Var], position[b.Var]) })
		if 2*at > position[run[0].Var]+position[run[len(run)-1].Var] {
			slices.Reverse(run)
		}
		at, rest = position[run[len(run)-1].Var], rest[len(run):]
	}
	return steps
}

// commutingPrefix returns how many steps at the start, at least one, may be taken
// in any order.
func commutingPrefix(m *monoid.Monoid, steps []Instruction) int {
	if m.IsCommutative() {
		return len(steps)
	}
	const maxDistinct = 64 // keeps the search linear
	var emitted []int
	for i, in := range steps {
		clashes := func(a int) bool {
			return m.Mul(a, in.Zero) != m.Mul(in.Zero, a) || m.Mul(a, in.One) != m.Mul(in.One, a)
		}
		if len(emitted) > maxDistinct || slices.ContainsFunc(emitted, clashes) {
			return i
		}
		for _, a := range [2]int{in.Zero, in.One} {
			if !slices.Contains(emitted, a) {
				emitted = append(emitted, a)
			}
		}
	}
	return len(steps)
}

func unchanged(a, _ int) int { return a }

// turn makes the centre face the other way.
func (c *chain) turn() {
	height := len(c.centre)
	turned := c.field.NewMatrix(c.width, len(c.elements)*height)
	for s, row := range c.centre {
		for k, weight := range row.Nonzero() {
			turned[k%c.width].Set(k/c.width*height+s, weight)
		}
	}
	c.centre, c.width = turned, height
	c.behind, c.ahead, c.backward = c.ahead, c.behind, !c.backward
}

// accept replaces the blocks of the accepted elements by their sum.
func (c *chain) accept(accepts func(a int) bool) {
	sums := c.field.NewMatrix(len(c.centre), c.width)
	for s, row := range c.centre {
		for k, weight := range row.Nonzero() {
			if t := k % c.width; accepts(c.elements[k/c.width]) {
				sums[s].Set(t, c.field.Add(sums[s].At(t), weight))
			}
		}
	}
	c.centre, c.elements = sums, []int{0}
}

// cross moves the centre over the next link. Element a becomes act(a, bit).
func (c *chain) cross(act func(a, bit int) int) error {
	f := c.field
	next := c.ahead[len(c.ahead)-1]
	width := len(next.rows) / 2
	outward := [2]gf.Matrix{f.NewMatrix(c.width, width), f.NewMatrix(c.width, width)}
	for i, row := range next.rows {
		for t, weight := range row.Nonzero() {
			outward[i%2][t].Set(i/2, weight)
		}
	}

	var elements []int
	centre := make(gf.Matrix, 0, len(c.centre))
	blocks := map[int]int{}
	basis, part, block := f.NewBasis(), f.NewVector(c.width), f.NewVector(width)
	crossed := link{variable: next.variable, rows: make(gf.Matrix, 2*len(c.centre))}
	for i := range crossed.rows {
		from, bit := c.centre[i/2], i%2
		row := f.NewVector(len(elements) * width)
		for k := from.Next(0); k >= 0; {
			old := k / c.width
			part.CopyAt(from, old*c.width)
			block.SetProduct(part, outward[bit])
			k = from.Next((old + 1) * c.width)
			c.work -= callBytes + f.Bytes(1+c.width/4, width)
			a := act(c.elements[old], bit)
			if a == rejected || block.IsZero() {
				continue
			}
			at, known := blocks[a]
			if !known {
				at = len(elements) * width
				blocks[a], elements = at, append(elements, a)
				row = row.Resize(at + width)
			}
			row.AddAt(at, block)
		}
		coefficients, added := basis.Include(row)
		crossed.rows[i] = coefficients
		if added {
			centre = append(centre, row)
		}
		if err := c.spend(f.Bytes(len(centre), row.Len())); err != nil {
			return err
		}
	}
	crossed.bytes = f.Bytes(len(crossed.rows), len(centre))
	c.bytes += crossed.bytes - next.bytes
	c.behind, c.ahead = append(c.behind, crossed), c.ahead[:len(c.ahead)-1]
	c.centre, c.elements, c.width = centre, elements, width
	return nil
}

// A call of a vector's method costs about as much as arithmetic on this many bytes.
const callBytes = 64

// spend accounts for reducing a row against a centre of the given size.
func (c *chain) spend(centre int64) error {
	c.work -= callBytes + centre
	if c.work < 0 || c.bytes+3*centre > maxChainBytes {
		return fault.Limit("the automaton over GF(%d) is too large to compute: a cut has reached %d states", c.field.Order(), len(c.centre))
	}
	return c.ctx.Err()
}

func zeroAutomaton(f *gf.Field) *automaton.Automaton { return automaton.New(f, nil, []int{0}) }

// finish expects the centre at the end of the order, facing back.
func (c *chain) finish() *automaton.Automaton {
	if c.width == 0 || c.centre[0].IsZero() {
		return zeroAutomaton(c.field)
	}
	layers := make([]*automaton.Layer, len(c.ahead))
	for k, l := range c.ahead {
		width := c.width
		if k+1 < len(c.ahead) {
			width = len(c.ahead[k+1].rows) / 2
		}
		layers[k] = automaton.NewLayer(l.variable, len(l.rows)/2, width, func(state, bit int) gf.Vector { return l.rows[2*state+bit] })
	}
	return automaton.New(c.field, layers, c.centre[0].Ints())
}

// An automatonCache holds the last few automata of a program, since a teacher is
// asked about a few orders many times over.
type automatonCache = atomic.Pointer[[]cachedAutomaton]

type cachedAutomaton struct {
	prime   int
	order   []int
	machine *automaton.Automaton // nil if it was too large
}

// maxQuickWork is some seconds of work on an automaton.
const maxQuickWork = 1 << 34

// QuickAutomaton returns the program's automaton, or nil if that is too much work.
// It uses the preferred field, which may be nil, unless GT theorem 17 names another.
// Without a field from either it does not try.
func (p *Program) QuickAutomaton(ctx context.Context, preferred *gf.Field, order []int) *automaton.Automaton {
	field := preferred
	if v, _ := p.Monoid.Varieties(ctx); v.LGpCom != monoid.None && (v.LGpCom != monoid.Every || preferred == nil) {
		field = gf.Prime(v.LGpCom.Least())
	}
	if field == nil {
		return nil
	}

	var kept []cachedAutomaton
	if list := p.automata.Load(); list != nil {
		kept = *list
	}
	for _, a := range kept {
		if a.prime == field.Order() && slices.Equal(a.order, order) {
			return a.machine
		}
	}
	machine, err := p.Automaton(ctx, field, order, maxQuickWork)
	if err == nil || errors.Is(err, fault.ErrLimit) {
		kept = append([]cachedAutomaton{{field.Order(), order, machine}}, kept[:min(len(kept), 3)]...)
		p.automata.Store(&kept)
	}
	return machine
}
