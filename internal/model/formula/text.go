package formula

// This file prints formulas as Go.
//
// A port of one bit is a bool. Any other has the type that [TypeFor] gives, and a
// wide one is an integer without bounds, which needs no conversions.

import (
	"fmt"
	"math/big"
	"math/bits"
	"slices"
	"sort"
	"strconv"
	"strings"

	"github.com/querylearn/querylearn/internal/model/device"
)

// Text returns a Go expression for the value as that of the given port.
func (f *Formula) Text(inputs []device.Port, out device.Port) string {
	return newPrinter(inputs, false).formula(f, out, 0)
}

// BitText returns a Go expression for bit k of the value.
func (f *Formula) BitText(inputs []device.Port, k int) string {
	return newPrinter(inputs, false).formula(f, device.Port{Bits: 1}, k)
}

// Summary is [Formula.Text] on one line, for people only: it names a CRC's
// parameters without the code, and leaves out the entries of a table.
func (f *Formula) Summary(inputs []device.Port, out device.Port) string {
	return newPrinter(inputs, true).formula(f, out, 0)
}

type printer struct {
	inputs []device.Port
	starts []int // the first bit of each port
	brief  bool

	words    []pinWord
	wordType Type
}

func newPrinter(inputs []device.Port, brief bool) *printer {
	p := &printer{inputs: inputs, starts: make([]int, len(inputs)+1), brief: brief}
	for i, port := range inputs {
		p.starts[i+1] = p.starts[i] + port.Bits
	}
	return p
}

// portOf returns the place of the port that has an input bit.
func (p *printer) portOf(at int) int { return sort.SearchInts(p.starts, at+1) - 1 }

func (p *printer) isPin(at int) bool { return p.inputs[p.portOf(at)].Bits == 1 }

// formula prints the bits of f from the given one on, as a value of the port.
func (p *printer) formula(f *Formula, out device.Port, from int) string {
	want := TypeFor(out.Bits, out.Signed)
	if f.Root.constant() && !want.wide() {
		value := Type{out.Bits, out.Signed}.Reduce(new(big.Int).Rsh(f.Type.Reduce(f.Root.Value), uint(from)))
		if out.Bits == 1 {
			return strconv.FormatBool(value.Sign() != 0)
		}
		return fmt.Sprintf("%s(%s)", want.name(), decimalOrHex(value))
	}
	var value phrase
	p.wordType = f.Type
	if c, ok := p.findCRC(f); ok {
		value = binary(Shr, p.crc(c), from)
	} else if f.Type.wide() && !want.wide() && p.readsOnlyWords(f.Root) {
		value = p.inBigIntegers(Apply(Shr, f.Root, Int(from)), f.Type, out.Bits)
	} else {
		value = binary(Shr, p.node(f.Root, f.Type, true), min(from, f.Type.Width))
	}
	if f.Root.Op == Count && from == 0 && !want.wide() { // converts its own result
		value = p.count(f.Root.Args[0], f.Type, want)
	}
	if !want.wide() {
		value = narrow(value, out.Bits, out.Signed)
	}
	result := want.name()
	if out.Bits == 1 {
		value.text, result = value.operand(And)+" != 0", "bool"
	} else {
		value = convert(value, want)
	}
	return p.defineWords(value.text, result)
}

// node prints e in the type t. Only the top of a formula has spaces.
func (p *printer) node(e *Expr, t Type, top bool) phrase {
	switch e.Op {
	case Const:
		return literal(t, e.Value)
	case Field:
		return p.field(e.Bits, e.Signed, t)
	case Linear:
		return p.linear(e, t, top)
	case Neg, Not:
		if product := e.Args[0]; e.Op == Neg && product.Op == Mul && product.Args[0].constant() {
			return p.node(negatedProduct(product.Args[0].Value, product.Args[1:], t), t, top)
		}
		return phrase{map[Op]string{Neg: "-", Not: "^"}[e.Op] + p.node(e.Args[0], t, false).operand(Neg), Neg, t, t.Width}
	case Count:
		return p.count(e.Args[0], t, t)
	case Lookup:
		return p.lookup(e, t)
	case If:
		return p.choice(e, t)
	}
	texts := make([]string, len(e.Args))
	for i, arg := range e.Args {
		texts[i] = p.argument(e.Op, arg, t, i == 0, top)
	}
	joined := phrase{strings.Join(texts, ""), e.Op, t, t.Width}
	switch {
	case e.Op == Min || e.Op == Max:
		joined.text, joined.op = fmt.Sprintf("%s(%s)", e.Op, strings.Join(texts, ", ")), ""
	case e.Op == Rem && !t.Signed:
		joined.bits = e.Args[1].Value.BitLen()
	}
	return joined
}

// negatedProduct returns minus a constant times some factors, in a form that needs no
// parentheses. Go has no negative constants of an unsigned type.
func negatedProduct(c *big.Int, factors []*Expr, t Type) *Expr {
	if t.Signed {
		return &Expr{Op: Mul, Args: slices.Concat([]*Expr{Number(new(big.Int).Neg(c))}, factors)}
	}
	return &Expr{Op: Mul, Args: slices.Concat([]*Expr{Apply(Neg, factors[0])}, factors[1:], []*Expr{Number(c)})}
}

// argument prints one argument of op with the operator before it.
func (p *printer) argument(op Op, arg *Expr, t Type, first, top bool) string {
	symbol := string(op)
	if op == Add && !first {
		if arg.Op == Neg {
			symbol, arg = "-", arg.Args[0]
		} else if negated := negation(arg, t); negated != nil {
			symbol, arg = "-", negated
		}
	}
	v := p.node(arg, t, op == Min || op == Max || top && op == Xor && arg.Op == Linear)
	if arg.constant() && (op == And || op == Or || op == Xor) && !strings.HasPrefix(v.text, "-") && v.bits > 3 {
		v.text = fmt.Sprintf("%#x", t.Reduce(arg.Value))
	}
	text := v.operand(op)
	switch {
	case op == Min || op == Max:
		return v.text
	case first:
		return text
	case v.op == Neg && (op == Xor || text[0] == '-'), text[0] == '-' && symbol == "-":
		text = "(" + text + ")"
	}
	if top && (op == Add || op == Or || op == Xor) {
		symbol = " " + symbol + " "
	}
	return symbol + text
}

// negation returns minus e if e is a constant that reads better so, or else nil.
func negation(e *Expr, t Type) *Expr {
	if !e.constant() {
		return nil
	}
	value := Type{t.Width, true}.Reduce(e.Value)
	if value.Sign() >= 0 || value.BitLen() > t.Width*3/4 {
		return nil
	}
	return Number(value.Neg(value))
}

// count prints the number of ones in e, which has the type t, as a result of another.
func (p *printer) count(e *Expr, t, result Type) phrase {
	arg := convert(p.node(e, t, true), Type{Width: t.Width})
	return phrase{fmt.Sprintf("%s(bits.OnesCount%d(%s))", result.name(), t.Width, arg.text), "", result, bits.Len(uint(t.Width))}
}

// choice prints an If node. A map is the nearest that Go has to a conditional expression.
func (p *printer) choice(e *Expr, t Type) phrase {
	var tests []string
	for _, field := range p.chunks(e, 64) {
		mask, value := new(big.Int), new(big.Int)
		for k, at := range field {
			if _, tested := slices.BinarySearch(e.Bits, at); tested {
				mask.SetBit(mask, k, 1)
				value.SetBit(value, k, e.Value.Bit(at))
			}
		}
		test := fmt.Sprintf("%s == %#x", p.masked(field, mask).text, value)
		if port := p.inputs[p.portOf(field[0])]; port.Bits > 1 && mask.Cmp(Ones(port.Bits)) == 0 {
			test = device.Operand(port.Name) + " == " + decimalOrHex(Type{port.Bits, port.Signed}.Reduce(value))
		}
		tests = append(tests, test)
	}
	format, op := "map[bool]%[1]s{true: %[3]s, false: %[4]s}[%[2]s]", Op("")
	if p.brief {
		format, op = "if %[2]s { %[3]s } else { %[4]s }", If
	}
	special, usual := p.node(e.Args[0], t, true), p.node(e.Args[1], t, true)
	return phrase{fmt.Sprintf(format, t.name(), strings.Join(tests, " && "), special.text, usual.text), op, t, t.Width}
}

func (p *printer) lookup(e *Expr, t Type) phrase {
	entries, size := []string{fmt.Sprintf("/* %d entries */", len(e.Table))}, 0
	if !p.brief {
		entries = make([]string, len(e.Table))
	}
	for i, entry := range e.Table {
		size = max(size, bits.Len64(t.Wrap(entry)))
		if !p.brief {
			entries[i] = strconv.FormatUint(t.Wrap(entry), 10)
		}
	}
	index := p.node(e.Args[0], t, true)
	return phrase{fmt.Sprintf("[...]%s{%s}[%s]", t.name(), strings.Join(entries, ", "), index.text), "", t, size}
}

// readsOnlyWords reports whether Go has a type for all that e reads.
func (p *printer) readsOnlyWords(e *Expr) bool {
	wide := func(at int) bool { return p.inputs[p.portOf(at)].Bits > 64 }
	return (e.Op == Const || len(e.Args) > 0 && e.Op != If || e.Op == Field && len(e.Bits) <= 64) && !slices.ContainsFunc(e.Bits, wide) &&
		!slices.ContainsFunc(e.Args, func(arg *Expr) bool { return !p.readsOnlyWords(arg) })
}

// inBigIntegers prints the low bits of e, which has the wide type t although its
// ports do not. The plain form goes in a comment.
func (p *printer) inBigIntegers(e *Expr, t Type, bits int) phrase {
	p.wordType = Type{Width: 64}
	plain := p.node(e, t, true)
	if p.brief {
		return phrase{fmt.Sprintf("%s /* in %d bits */", plain.text, t.Width), plain.op, TypeFor(bits, false), bits}
	}
	const format = "func() uint64 {\n\t// %s, in %d bits\n\treturn %s.Uint64()\n}()"
	return phrase{fmt.Sprintf(format, plain.text, t.Width, p.bigNode(Apply(And, e, Number(Ones(bits))), t)), "", p.wordType, bits}
}

// bigNode prints a node of the wide type t as calls of package big.
func (p *printer) bigNode(e *Expr, t Type) string {
	switch {
	case e.Op == Const && e.Value.IsInt64():
		return fmt.Sprintf("big.NewInt(%d)", e.Value)
	case e.Op == Const:
		return fmt.Sprintf("new(big.Int).SetBytes([]byte(%+q))", t.Reduce(e.Value).Bytes())
	case e.Op == Field && e.Signed:
		return fmt.Sprintf("big.NewInt(%s)", p.field(e.Bits, true, Type{64, true}).text)
	case e.Op == Field:
		return fmt.Sprintf("new(big.Int).SetUint64(%s)", p.field(e.Bits, false, Type{Width: 64}).text)
	case e.Op == Neg || e.Op == Not:
		return fmt.Sprintf("new(big.Int).%s(%s)", map[Op]string{Neg: "Neg", Not: "Not"}[e.Op], p.bigNode(e.Args[0], t))
	}
	var text strings.Builder
	text.WriteString(strings.Repeat("new(big.Int)."+wideOps[e.Op].name+"(", len(e.Args)-1) + p.bigNode(e.Args[0], t))
	for _, arg := range e.Args[1:] {
		if e.Op == Shl || e.Op == Shr {
			fmt.Fprintf(&text, ", %d)", arg.Value)
		} else {
			fmt.Fprintf(&text, ", %s)", p.bigNode(arg, t))
		}
	}
	return text.String()
}

// InvertIf returns the Go that, put after a value of the port, inverts some of its
// bits when a condition holds.
func InvertIf(condition string, mask *big.Int, out device.Port) string {
	if out.Bits == 1 {
		return " != (" + condition + ")"
	}
	return fmt.Sprintf(" ^\n\tmap[bool]%s{true: %#x}[%s]", TypeFor(out.Bits, out.Signed).name(), Type{out.Bits, out.Signed}.Reduce(mask), condition)
}
