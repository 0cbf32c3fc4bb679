package formula

// This file keeps track of the precedence, the type and the range of a piece of Go,
// so that it gets the parentheses, conversions and masks that it needs and no more.

import (
	"fmt"
	"math/big"
	"strconv"
)

// A phrase is a piece of Go.
type phrase struct {
	text string
	op   Op   // the outermost operator, or none if it never needs parentheses
	t    Type // of its value
	bits int  // the value is below 2^bits; as many as its type has, if it may be negative
}

// operand returns the text as an argument of op. It has parentheses wherever Go
// needs them, and also wherever C would read it differently.
func (v phrase) operand(op Op) string {
	switch {
	case v.op == "",
		v.op == Neg && op != Neg,
		op == v.op && (op == Mul || op == Xor || op == Or || op == And),
		op == Add && (v.op == Mul || v.op == Div || v.op == Rem),
		(op == Or || op == Xor) && (v.op == Shl || v.op == Shr):
		return v.text
	}
	return "(" + v.text + ")"
}

func literal(t Type, value *big.Int) phrase {
	value = t.Reduce(value)
	if value.Sign() < 0 {
		return phrase{decimalOrHex(value), Neg, t, t.Width}
	}
	return phrase{decimalOrHex(value), "", t, value.BitLen()}
}

// decimalOrHex writes a number in decimal unless it is large.
func decimalOrHex(value *big.Int) string {
	if value.BitLen() > 31 {
		return fmt.Sprintf("%#x", value)
	}
	return value.String()
}

// binary applies a shift or a mask to v.
func binary[N int | *big.Int](op Op, v phrase, n N) phrase {
	format := "%s%s%d"
	switch digits := fmt.Sprint(n); {
	case op != And && digits == "0":
		return v
	case op == And && len(digits) > 1:
		format = "%s%s%#x"
	}
	return phrase{fmt.Sprintf(format, v.operand(op), op, n), op, v.t, v.t.Width}
}

func (t Type) name() string {
	if t.Signed {
		return "int" + strconv.Itoa(t.Width)
	}
	return "uint" + strconv.Itoa(t.Width)
}

func convert(v phrase, t Type) phrase {
	if v.bits == v.t.Width && v.t.Signed {
		v.bits = t.Width
	}
	if v.t == t || t.wide() {
		return phrase{v.text, v.op, t, min(v.bits, t.Width)}
	}
	return phrase{t.name() + "(" + v.text + ")", "", t, min(v.bits, t.Width)}
}

// narrow keeps the low bits of v, as a number with or without a sign. The type of
// the result is any that can hold it.
func narrow(v phrase, bits int, signed bool) phrase {
	t := TypeFor(bits, signed && bits > 1)
	negative := v.t.Signed && v.bits == v.t.Width
	switch {
	case !negative && (v.bits < bits || v.bits == bits && !t.Signed):
		return v
	case t.Width == bits && !t.wide():
		return convert(v, t)
	case t.Signed:
		return binary(Shr, binary(Shl, convert(v, t), t.Width-bits), t.Width-bits)
	case v.t.Width <= bits:
		v = convert(v, t)
	}
	v = binary(And, v, Ones(bits))
	v.bits = bits
	return v
}
