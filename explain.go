package querylearn

// This file answers questions about a function: what it says, and where it is true.

import (
	"cmp"
	"context"
	"iter"
	"math/big"

	"github.com/querylearn/querylearn/internal/algebra/gf"
	"github.com/querylearn/querylearn/internal/base/fault"
	"github.com/querylearn/querylearn/internal/compare/sat"
	"github.com/querylearn/querylearn/internal/format/explain"
	"github.com/querylearn/querylearn/internal/model/automaton"
	"github.com/querylearn/querylearn/internal/model/bdd"
	"github.com/querylearn/querylearn/internal/model/device"
	"github.com/querylearn/querylearn/internal/model/logic"
)

// Explain returns a short Go expression that equals f, in terms of ports that
// together have all its variables. Without ports, variable i is the pin xi. A pin
// is a bool, and a wider port the narrowest integer type that holds it.
//
// The expression is built from pins, bounds, masks, prefixes, remainders and
// comparisons of ports. A long one has a rule on each line, and a tangled one is
// the call of a function literal that names its parts. Time and memory are
// bounded: if no expression of up to 64 KiB is found, the text ends with a comment
// that says "cut short". The wording may change between releases.
func Explain(ctx context.Context, f Function, inputs ...Port) (string, error) {
	return explainWithin(ctx, f, inputs, explain.Full)
}

func explainWithin(ctx context.Context, f Function, inputs []Port, limits explain.Limits) (string, error) {
	c, err := coneOf(ctx, f)
	if err != nil {
		return "", err
	}
	ports := convertPorts[device.Port](inputs)
	if err := device.Check(ports, "input", "x"); err != nil {
		return "", err
	}
	if width := device.Width(ports); len(ports) > 0 && width != f.Vars() {
		return "", fault.Invalid("the ports have %d bits, but the function has %d variables", width, f.Vars())
	}
	return explain.Text(ctx, c, diagramOf(ctx, f, c, limits.Nodes), ports, limits)
}

const (
	maxCountNodes = 1 << 21 // of the diagram that Count builds: some seconds
	maxListNodes  = 1 << 18 // of one that only saves time or space
)

// Count returns the number of inputs on which f is true. It returns [ErrLimit] if f
// has no decision diagram of two million nodes and reads too many variables to be
// tried on all their values, as with the middle bit of a large product.
func Count(ctx context.Context, f Function) (*big.Int, error) {
	c, err := coneOf(ctx, f)
	if err != nil {
		return nil, err
	}
	limit := maxCountNodes
	if c.Countable() {
		limit = maxListNodes
	}
	if d := diagramOf(ctx, f, c, limit); d != nil {
		return d.Count(f.Vars()), nil
	}
	if c.Countable() {
		count, err := c.Count(ctx)
		if err != nil {
			return nil, err
		}
		return new(big.Int).Lsh(big.NewInt(count), uint(f.Vars()-len(c.Inputs))), nil
	}
	// Two versions of a hard circuit can still be shown to differ nowhere.
	if sat.Refutes(ctx, c) {
		return new(big.Int), nil
	}
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	return nil, fault.Limit("counting a function of %d gates on %d variables needs a diagram of more than %d nodes; "+
		"Accepted can still list its inputs", len(c.Gates), len(c.Inputs), maxCountNodes)
}

// Accepted yields each input on which f is true once, in no particular order. An
// error ends the sequence. If f has no small decision diagram, each input can take
// a SAT solver, and so be slow.
func Accepted(ctx context.Context, f Function) iter.Seq2[Bits, error] {
	return func(yield func(Bits, error) bool) {
		c, err := coneOf(ctx, f)
		if err != nil {
			yield(Bits{}, err)
			return
		}
		more := true
		each := func(cube logic.Cube) bool {
			for x := range pointsOf(cube, f.Vars()) {
				err = ctx.Err()
				more = err == nil && yield(x, nil)
				if !more {
					break
				}
			}
			return more
		}
		if d := diagramOf(ctx, f, c, maxListNodes); d != nil {
			d.Paths()(each)
		} else if failure := sat.Solutions(ctx, c, each); failure != nil {
			err = failure
		}
		if err != nil {
			yield(Bits{}, err)
		}
	}
}

// pointsOf yields the assignments to vars variables that satisfy a cube.
func pointsOf(cube logic.Cube, vars int) iter.Seq[Bits] {
	return func(yield func(Bits) bool) {
		var ones []int
		for _, l := range cube {
			if !l.Negated() {
				ones = append(ones, l.Input())
			}
		}
		// The free variables count in binary. Their ones follow the cube's, highest first.
		fixed := len(ones)
		for yield(NewBits(vars, ones...)) {
			v := 0
			for ; v < vars; v++ {
				if len(ones) > fixed && ones[len(ones)-1] == v {
					ones = ones[:len(ones)-1]
				} else if l := logic.Input(v); !cube.Has(l) && !cube.Has(l.Not()) {
					break
				}
			}
			if v == vars {
				return
			}
			ones = append(ones, v)
		}
	}
}

// Difference returns the function that is true where a and b differ. They must have
// the same number of variables, and may be of different kinds.
func Difference(ctx context.Context, a, b Function) (Function, error) {
	g, left, err := gatesOf(ctx, a)
	if err != nil {
		return nil, err
	}
	if b != nil && b.Vars() != a.Vars() {
		return nil, fault.Invalid("cannot compare a function of %d variables with one of %d", a.Vars(), b.Vars())
	}
	right, err := lower(g, b)
	if err != nil {
		return nil, err
	}
	c := g.Cone(g.Xor(left, right))
	if d := bdd.FromCone(ctx, c, maxListNodes, ordersOf(c, a, b)...); d != nil {
		return newBitAutomaton(a.Vars(), automaton.FromDiagram(gf.Prime(2), d)), nil
	}
	if err := cmp.Or(g.Err(), ctx.Err()); err != nil {
		return nil, err
	}
	return &gateNetwork{a.Vars(), c}, nil
}

// coneOf returns the gates of f.
func coneOf(ctx context.Context, f Function) (*logic.Cone, error) {
	g, out, err := gatesOf(ctx, f)
	if err := cmp.Or(err, ctx.Err()); err != nil {
		return nil, err
	}
	return g.Cone(out), nil
}

// diagramOf returns the decision diagram of f, whose gates are c. Unless f has one
// already, it returns nil if ctx ends or that takes more than limit nodes.
func diagramOf(ctx context.Context, f Function, c *logic.Cone, limit int) *bdd.Diagram {
	if a, ok := f.(*bitAutomaton); ok && a.machine.Diagram() != nil {
		return a.machine.Diagram()
	}
	return bdd.FromCone(ctx, c, limit, ordersOf(c, f)...)
}

// ordersOf extends the order of each function that has one to all the inputs of c.
func ordersOf(c *logic.Cone, fs ...Function) (orders [][]int) {
	for _, f := range fs {
		if a, ok := f.(*bitAutomaton); ok {
			orders = append(orders, automaton.Interleave(a.machine.Order(), c.Inputs))
		}
	}
	return orders
}
