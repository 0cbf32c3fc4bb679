package formula

import (
	"math/big"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/querylearn/querylearn/internal/base/packed"
	"github.com/querylearn/querylearn/internal/model/device"
	"github.com/querylearn/querylearn/internal/model/logic"
	"github.com/querylearn/querylearn/internal/testing/targets/formulatest"
	"github.com/querylearn/querylearn/internal/testing/testenv"
)

// The names include some that a formula would use itself, and one that is code.
var ports = []device.Port{
	{Name: "x", Bits: 32}, {Name: "p.A", Bits: 16, Signed: true}, {Name: "p.B", Bits: 5, Signed: true},
	{Name: "word", Bits: 1}, {Name: "\"]) }\n// */", Bits: 1}, {Name: "y", Bits: 1},
	{Name: "a[0]", Bits: 8}, {Name: "a[1]", Bits: 8}, {Name: "crc", Bits: 64, Signed: true}, {Name: "n", Bits: 12},
}

var vars = device.Width(ports)

func randomNumber(rng *rand.Rand) *big.Int { return big.NewInt(int64(rng.Uint64()) >> rng.IntN(64)) }

func randomField(rng *rand.Rand, t Type) []int {
	i := rng.IntN(len(ports))
	from, size := device.Width(ports[:i]), ports[i].Bits
	switch rng.IntN(5) {
	case 0:
		from += rng.IntN(size)
		size = 1 + rng.IntN(min(40, vars-from))
	case 1:
		skip := rng.IntN(size)
		from, size = from+skip, size-skip
	case 2:
		return []int{55, 53, 54}
	}
	return Span(from, from+min(size, t.Width))
}

func randomLinear(rng *rand.Rand, t Type, width int) *Expr {
	e := &Expr{Op: Linear, Bits: slices.Sorted(slices.Values(randomField(rng, t)))}
	shift, dense := rng.IntN(8), rng.IntN(2) == 0
	for i := range e.Bits {
		column := Power(i)
		if i == len(e.Bits)-1 && rng.IntN(2) == 0 {
			column.Neg(column)
		}
		column.Rsh(column, uint(shift))
		if dense {
			column = randomNumber(rng)
		}
		e.Columns = append(e.Columns, Type{Width: width}.Reduce(column))
	}
	return e
}

func randomExpr(rng *rand.Rand, t Type, depth int) *Expr {
	if depth == 0 {
		if rng.IntN(4) == 0 && !t.wide() {
			return randomLinear(rng, t, t.Width)
		}
		return Read(randomField(rng, t), rng.IntN(2) == 0)
	}
	ops := []Op{Neg, Not, Add, Add, Mul, And, Or, Xor, Shl, Shr, Div, Rem, Min, Max, Count, Lookup, If}
	if t.wide() {
		ops = ops[:9] // the engine divides only what cannot overflow
	}
	op, a := ops[rng.IntN(len(ops))], randomExpr(rng, t, rng.IntN(depth))
	switch op {
	case Neg, Not, Count:
		return Apply(op, a)
	case Lookup:
		return &Expr{Op: Lookup, Args: []*Expr{randomLinear(rng, t, 2)}, Table: []uint64{3, 0, rng.Uint64(), 7}}
	case If:
		tested := []int{rng.IntN(50), 50 + rng.IntN(6), 56 + rng.IntN(vars-56)}
		return &Expr{Op: If, Bits: tested, Value: Type{Width: vars}.Reduce(randomNumber(rng)), Args: []*Expr{a, randomExpr(rng, t, 0)}}
	case Shl, Shr:
		return Apply(op, a, Int(rng.IntN(t.Width)))
	case Div, Rem:
		return Apply(op, a, Int(1+rng.IntN(100)))
	}
	args := []*Expr{a, randomExpr(rng, t, depth-1), Number(randomNumber(rng))}
	rng.Shuffle(len(args), func(i, j int) { args[i], args[j] = args[j], args[i] })
	return Apply(op, args[:2+rng.IntN(2)]...)
}

func TestValuesGatesAndTextAgree(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	var cases []formulatest.Case
	for len(cases) < testenv.Trials(150, 2000) {
		typ := TypeFor([]int{8, 16, 32, 64, 70}[rng.IntN(5)], rng.IntN(2) == 0)
		out := device.Port{Bits: []int{1, 5, 8, 16, 20, 32, 64}[rng.IntN(7)], Signed: rng.IntN(2) == 0}
		f, err := New(vars, out.Bits, typ, randomExpr(rng, typ, rng.IntN(4)))
		if err != nil {
			continue
		}
		g := logic.New(t.Context(), vars)
		cone := g.Cone(f.Lower(g, g.InputLits())...)
		c := formulatest.Case{Inputs: ports, Output: out, Text: f.Text(ports, out)}
		k := rng.IntN(out.Bits)
		pin := formulatest.Case{Inputs: ports, Output: device.Port{Bits: 1}, Text: f.BitText(ports, k)}
		for range 24 {
			x, value, gates := packed.NewVector(vars), packed.NewVector(64), packed.NewVector(64)
			x.Randomize(vars, rng)
			f.Eval(packed.Pack(x), value)
			cone.EvalOutputs(packed.Pack(x), gates)
			if value[0] != gates[0] {
				t.Fatalf("%s in %v is %#x, but its gates give %#x", c.Text, typ, value[0], gates[0])
			}
			c.Points, c.Want = append(c.Points, packed.Pack(x)), append(c.Want, value[0])
			pin.Points, pin.Want = c.Points, append(pin.Want, value[0]>>k)
		}
		cases = append(cases, c, pin)
	}
	for _, c := range formulatest.Wrong(t, cases) {
		t.Errorf("wrong text for a port %v: %s", c.Output, c.Text)
	}
}

func TestNewRefusesMalformedFormulas(t *testing.T) {
	x, byte := Read(Span(0, 8), false), Type{Width: 8}
	deep := x
	for range maxDepth {
		deep = Apply(Neg, deep)
	}
	index := &Expr{Op: Linear, Bits: []int{0}, Columns: []*big.Int{big.NewInt(2)}}
	for want, roots := range map[string][]*Expr{
		"missing or nested": {nil, {Op: Neg, Args: []*Expr{nil}}, deep},
		"to constants":      {Apply(Add, Int(1), Int(2)), Apply(Not, Int(1))},
		"outside":           {Read([]int{vars}, false), Read([]int{-1}, false)},
		"malformed": {
			{Op: "?"}, {Op: Const}, {Op: Add, Args: []*Expr{x}}, Read(nil, false), Read(Span(0, 9), false),
			Apply(Div, x, Int(0)), Apply(Rem, x, Int(256)), Apply(Shl, x, Int(8)), Apply(Div, x, x),
			{Op: Linear, Bits: []int{0}}, {Op: Lookup, Args: []*Expr{index}, Table: []uint64{1, 2}},
		},
	} {
		for i, root := range roots {
			if _, err := New(vars, 8, byte, root); err == nil || !strings.Contains(err.Error(), want) {
				t.Errorf("%s, case %d: got %v", want, i, err)
			}
		}
	}
	for _, typ := range []Type{{}, {Width: 12}, {Width: 65, Signed: true}, {Width: MaxWidth + 1}} {
		if _, err := New(vars, 8, typ, x); err == nil {
			t.Errorf("the type %v was accepted", typ)
		}
	}
}
