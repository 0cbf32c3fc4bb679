// Package formula holds integer expressions over the input bits of a device.
//
// A formula is a tree whose nodes all have one integer type, and it means what the
// same expression means in Go: results wrap around, and in a signed type division
// truncates and a right shift keeps the sign. Its value is the root converted to
// the width of the output. A type wider than Go's is unsigned.
//
// The tree is the saved form as well. It is evaluated in eval.go, lowered to gates
// in lower.go and printed in text.go. A map that is linear over F2 is one node,
// which linear.go and crc.go turn into something readable when it is printed.
package formula

import (
	"errors"
	"fmt"
	"math/big"
	"math/bits"
	"slices"

	"github.com/querylearn/querylearn/internal/base/packed"
)

const (
	// MaxWidth is the most bits in the type or the value of a formula.
	MaxWidth = 1 << 11

	maxDepth = 64
)

// An Op says what a node computes.
type Op string

// The leaves.
const (
	Const  Op = "const"  // Value
	Field  Op = "field"  // the integer made of Bits, lowest first, with a sign if Signed
	Linear Op = "linear" // the exclusive or of Columns[i] for each of Bits[i] that is set
)

// The operations on one argument.
const (
	Neg    Op = "neg"
	Not    Op = "not"
	Count  Op = "count"  // the number of ones
	Lookup Op = "lookup" // the entry of Table at a Linear node
)

// The operations on two or more arguments.
const (
	Add Op = "+"
	Mul Op = "*"
	And Op = "&"
	Or  Op = "|"
	Xor Op = "^"
	Min Op = "min"
	Max Op = "max"
)

// The operations on an argument and a positive constant.
const (
	Shl Op = "<<"
	Shr Op = ">>"
	Div Op = "/"
	Rem Op = "%"
)

// If is its first argument if each of Bits is as in Value, and otherwise its second.
const If Op = "if"

// An Expr is an immutable node of a formula. Its Op says which fields it uses.
type Expr struct {
	Op      Op         `json:"op"`
	Args    []*Expr    `json:"args,omitempty"`
	Value   *big.Int   `json:"value,omitempty"`
	Bits    []int      `json:"bits,omitempty"`
	Signed  bool       `json:"signed,omitempty"`
	Columns []*big.Int `json:"columns,omitempty"`
	Table   []uint64   `json:"table,omitempty"`
}

// Number returns a constant.
func Number(value *big.Int) *Expr { return &Expr{Op: Const, Value: value} }

// Int returns a small constant.
func Int(value int) *Expr { return Number(big.NewInt(int64(value))) }

// Read returns the integer made of some input bits.
func Read(bits []int, signed bool) *Expr { return &Expr{Op: Field, Bits: bits, Signed: signed} }

// Apply returns an operation on some arguments. It leaves out those that change
// nothing, and merges nested uses of an associative operation.
func Apply(op Op, args ...*Expr) *Expr {
	if op == Neg || op == Not || op == Count {
		return &Expr{Op: op, Args: args}
	}
	var kept []*Expr
	for _, arg := range args {
		switch {
		case arg.is(0) && slices.Contains([]Op{Add, Or, Xor, Shl, Shr}, op):
		case arg.is(1) && (op == Mul || op == Div):
		case arg.Op == op && op.associative() && !slices.ContainsFunc(arg.Args, (*Expr).constant):
			kept = append(kept, arg.Args...)
		default:
			kept = append(kept, arg)
		}
	}
	switch len(kept) {
	case 0:
		if op == Mul {
			return Int(1)
		}
		return Int(0)
	case 1:
		return kept[0]
	}
	return &Expr{Op: op, Args: kept}
}

func (op Op) associative() bool { return slices.Contains([]Op{Add, Mul, And, Or, Xor, Min, Max}, op) }

func (e *Expr) constant() bool { return e.Op == Const }

func (e *Expr) is(value int64) bool {
	return e.Op == Const && e.Value.IsInt64() && e.Value.Int64() == value
}

// A Type is the integers of some width.
type Type struct {
	Width  int  `json:"width"`
	Signed bool `json:"signed,omitempty"`
}

// TypeFor returns the narrowest type of Go with at least so many bits, or a wide
// type of just that many.
func TypeFor(bits int, signed bool) Type {
	for width := 8; width <= 64; width *= 2 {
		if bits <= width {
			return Type{width, signed}
		}
	}
	return Type{Width: bits}
}

func (t Type) wide() bool { return t.Width > 64 }

// Reduce returns the value of the type that equals v modulo 2^Width.
func (t Type) Reduce(v *big.Int) *big.Int {
	r := new(big.Int).And(v, Ones(t.Width))
	if t.Signed && r.Bit(t.Width-1) == 1 {
		r.Sub(r, Power(t.Width))
	}
	return r
}

// Power returns 2^n.
func Power(n int) *big.Int { return new(big.Int).Lsh(big.NewInt(1), uint(n)) }

// Ones returns 2^n - 1.
func Ones(n int) *big.Int { return new(big.Int).Sub(Power(n), big.NewInt(1)) }

// A Formula is an immutable part of a device.
type Formula struct {
	Bits int   `json:"bits"` // of its value
	Type Type  `json:"type"`
	Root *Expr `json:"root"`

	word func(packed.Bits) uint64 // the compiled root, unless the type is wide
}

// New checks a formula on the given number of input bits, and makes it ready for use.
func New(vars, bits int, t Type, root *Expr) (*Formula, error) {
	if bits < 1 || bits > MaxWidth {
		return nil, fmt.Errorf("a formula has from 1 to %d bits, not %d", MaxWidth, bits)
	}
	if t.Width > MaxWidth || t != TypeFor(t.Width, t.Signed) {
		return nil, fmt.Errorf("a formula's type has 8, 16, 32 or 64 bits, or up to %d and no sign", MaxWidth)
	}
	if err := root.check(vars, t, maxDepth); err != nil {
		return nil, err
	}
	f := &Formula{Bits: bits, Type: t, Root: root}
	if !t.wide() {
		f.word = t.compile(root)
	}
	return f, nil
}

// check refuses a node that cannot be evaluated, or that Go would read otherwise.
// Go works out operations on constants exactly, so none may have two.
func (e *Expr) check(vars int, t Type, depth int) error {
	if e == nil || depth == 0 {
		return errors.New("a node of a formula is missing or nested too deeply")
	}
	constants := 0
	for _, arg := range e.Args {
		if err := arg.check(vars, t, depth-1); err != nil {
			return err
		}
		if arg.constant() {
			constants++
		}
	}
	if constants > 1 || constants == 1 && len(e.Args) == 1 {
		return fmt.Errorf("a formula applies %.20q to constants", e.Op)
	}
	if slices.ContainsFunc(e.Bits, func(i int) bool { return i < 0 || i >= vars }) {
		return fmt.Errorf("a formula reads a bit outside its %d inputs", vars)
	}
	if !e.wellFormed(t) {
		return fmt.Errorf("a formula has an unknown or malformed node %.20q", e.Op)
	}
	return nil
}

func (e *Expr) wellFormed(t Type) bool {
	outside := func(limit int) func(*big.Int) bool {
		return func(c *big.Int) bool { return c == nil || c.Sign() < 0 || c.BitLen() > limit }
	}
	increasing := len(e.Bits) > 0 && slices.IsSorted(e.Bits) && len(slices.Compact(slices.Clone(e.Bits))) == len(e.Bits)
	switch e.Op {
	case Const:
		return len(e.Args) == 0 && e.Value != nil
	case Field:
		return len(e.Args) == 0 && len(e.Bits) > 0 && len(e.Bits) <= t.Width
	case Linear:
		return len(e.Args) == 0 && increasing && len(e.Columns) == len(e.Bits) && !slices.ContainsFunc(e.Columns, outside(t.Width))
	case If:
		return len(e.Args) == 2 && increasing && e.Value != nil && e.Value.Sign() >= 0
	case Neg, Not:
		return len(e.Args) == 1
	case Count:
		return len(e.Args) == 1 && !t.wide()
	case Lookup:
		size := uint(len(e.Table))
		return len(e.Args) == 1 && !t.wide() && !t.Signed && e.Args[0].Op == Linear && bits.OnesCount(size) == 1 &&
			!slices.ContainsFunc(e.Args[0].Columns, outside(bits.Len(size)-1))
	case Shl, Shr, Div, Rem:
		if len(e.Args) != 2 || !e.Args[1].constant() {
			return false
		}
		limit := Ones(t.Width)
		if e.Op == Shl || e.Op == Shr {
			limit = big.NewInt(int64(t.Width - 1))
		}
		c := e.Args[1].Value
		return c.Sign() > 0 && c.Cmp(limit) <= 0 && t.Reduce(c).Sign() > 0
	case Min, Max:
		return len(e.Args) >= 2 && !t.wide()
	}
	return e.Op.associative() && len(e.Args) >= 2
}
