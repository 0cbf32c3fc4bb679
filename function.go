package querylearn

import (
	"context"
	"go/token"
	"io"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"

	"github.com/querylearn/querylearn/internal/fault"
	"github.com/querylearn/querylearn/internal/logic"
	"github.com/querylearn/querylearn/internal/miter"
	"github.com/querylearn/querylearn/internal/packed"
	"github.com/querylearn/querylearn/internal/session"
)

// A Function is a Boolean function of a fixed number of bits, such as a
// [Program], a [DecisionList] or an [Automaton]. Its Eval panics if it is given
// any other number of bits.
type Function = Hypothesis[Bits, bool]

// A lowerable can be written as gates. Every Function of this package is one.
type lowerable interface {
	// lower adds the function to g, where inputs[i] is variable i. It returns
	// soon after g.Err() is set.
	lower(g *logic.Graph, inputs []logic.Lit) logic.Lit
}

// lower adds f to g, whose inputs are its variables.
func lower(g *logic.Graph, f Function) (logic.Lit, error) {
	if _, ok := own(f); !ok {
		return logic.False, fault.Invalid("%T is not a model of this package", f)
	}
	out := f.(lowerable).lower(g, g.InputLits())
	return out, g.Err()
}

// gatesOf returns a new graph that holds f.
func gatesOf(ctx context.Context, f Function) (*logic.Graph, logic.Lit, error) {
	if f == nil {
		return nil, logic.False, fault.Invalid("the function is nil")
	}
	g := logic.New(ctx, f.Vars())
	out, err := lower(g, f)
	return g, out, err
}

// bitsDomain returns the assignments to the given number of variables.
func bitsDomain(vars int) domain[Bits, bool] {
	var arena packed.Arena
	var scratch packed.Vector
	return domain[Bits, bool]{
		Domain: session.Domain[bool]{
			Name: "bits " + strconv.Itoa(vars),
			Size: math.Ldexp(1, vars),
			Nth:  func(i int) string { return string(arena.PackWord(uint64(i))) },
			Sample: func(rng *rand.Rand) string {
				if vars <= 64 {
					return string(arena.PackWord(rng.Uint64() >> (64 - vars)))
				}
				if scratch == nil {
					scratch = packed.NewVector(vars)
				}
				scratch.Randomize(vars, rng)
				return string(arena.Pack(scratch))
			},
			Stored: func(query string) bool { return packed.Bits(query).Valid(vars) },
		},
		admit: func(x Bits) error {
			if x.n != vars {
				return fault.Invalid("the query has %d bits, not %d", x.n, vars)
			}
			return nil
		},
		encode: func(x Bits) string { return string(x.ones) },
		decode: func(query string) Bits { return Bits{vars, packed.Bits(query)} },
	}
}

// A differ is a Function with a faster way than SAT to compare itself with some
// others, such as linear algebra.
type differ interface {
	// differ looks for an input on which the two functions differ. It reports
	// ok as false if it has no method for the other one, or gave up.
	differ(ctx context.Context, other Function) (x packed.Bits, found, ok bool, err error)
}

// compareFunctions is the compare method of every Function.
func compareFunctions(ctx context.Context, h, target Function) (v Verdict[Bits, bool], ok bool, err error) {
	x, found, err := difference(ctx, h, target)
	if err != nil || !found {
		return Verdict[Bits, bool]{Proved: err == nil}, true, err
	}
	q := Bits{target.Vars(), x}
	return Verdict[Bits, bool]{Found: true, Query: q, Answer: target.Eval(q)}, true, nil
}

func difference(ctx context.Context, a, b Function) (x packed.Bits, found bool, err error) {
	for _, pair := range [][2]Function{{a, b}, {b, a}} {
		if d, ok := pair[0].(differ); ok {
			if x, found, ok, err := d.differ(ctx, pair[1]); ok || err != nil {
				return x, found, err
			}
		}
	}
	g, left, err := gatesOf(ctx, a)
	if err != nil {
		return "", false, err
	}
	right, err := lower(g, b)
	if err != nil {
		return "", false, err
	}
	inputs, found, err := miter.Satisfy(ctx, g, g.Xor(left, right))
	return packed.Pack(inputs), found, err
}

// A supporter is a Function that can find its support without SAT.
type supporter interface {
	// support reports ok as false if it has no method for this function.
	support(ctx context.Context) (vars []int, ok bool, err error)
}

// Support returns the variables on which f depends, in increasing order. It is
// exact: a variable that the model mentions to no effect is left out.
func Support(ctx context.Context, f Function) ([]int, error) {
	if s, ok := f.(supporter); ok && f.self() == f {
		if vars, ok, err := s.support(ctx); ok || err != nil {
			return vars, err
		}
	}
	g, out, err := gatesOf(ctx, f)
	if err != nil {
		return nil, err
	}
	return miter.Support(ctx, g, out)
}

// goReserved are the identifiers that the written function cannot take: Go gives
// them a meaning, or its body needs them.
var goReserved = []string{"_", "init", "main", "append", "bool", "false", "int", "make", "string", "true"}

// WriteGo writes f as the source of a Go function that imports nothing:
//
//	func name(x []bool) bool
//
// It writes no package clause. The name must be an identifier.
func WriteGo(w io.Writer, name string, f Function) error {
	if !token.IsIdentifier(name) || slices.Contains(goReserved, name) {
		return fault.Invalid("%.80q cannot be the name of the Go function", name)
	}
	g, out, err := gatesOf(context.Background(), f)
	if err != nil {
		return err
	}
	return g.Cone(out).WriteGo(w, name, f.Vars())
}
