package explain

import (
	"fmt"
	"math/big"
	"slices"
	"strconv"
	"strings"

	"github.com/querylearn/querylearn/internal/base/packed"
	"github.com/querylearn/querylearn/internal/model/bdd"
	"github.com/querylearn/querylearn/internal/model/device"
)

// A field is the bits of a port that matter, as an integer: all of them up to the
// highest that the function reads.
type field struct {
	port   device.Port
	first  int     // the variable of bit 0
	skip   int     // the port's bit that is bit 0; not zero only in a huge port
	low    int     // the lowest bit that the function reads
	levels []int32 // of each bit in the diagram
}

// fieldsOf returns the fields that hold some increasing variables. Without ports
// variable i is the pin xi.
func fieldsOf(vars []int, ports []device.Port) []*field {
	var fields []*field
	start := 0
	for _, v := range vars {
		for len(ports) > 0 && v >= start+ports[0].Bits {
			start, ports = start+ports[0].Bits, ports[1:]
		}
		f := &field{port: device.Port{Name: "x" + strconv.Itoa(v), Bits: 1}, first: v}
		if len(ports) > 0 {
			f.port, f.first, f.low = ports[0], start, v-start
			f.port.Name = device.Operand(f.port.Name)
		}
		if f.port.Bits > maxFieldBits {
			f.first, f.skip, f.low = v, v-start, 0
		}
		if len(fields) == 0 || fields[len(fields)-1].first != f.first {
			fields = append(fields, f)
		}
		fields[len(fields)-1].levels = make([]int32, v-f.first+1)
	}
	return fields
}

// place sets the fields' levels, and returns the order with the bits that it lacks
// added at the end.
func place(fields []*field, order []int) []int {
	levels := make(map[int]int32, len(order))
	for level, v := range order {
		levels[v] = int32(level)
	}
	order = slices.Clone(order)
	for _, f := range fields {
		for k := range slices.Backward(f.levels) {
			level, ok := levels[f.first+k]
			if !ok {
				level, order = int32(len(order)), append(order, f.first+k)
			}
			f.levels[k] = level
		}
	}
	return order
}

func (f *field) bits() int    { return len(f.levels) }
func (f *field) whole() bool  { return f.bits() == f.port.Bits }
func (f *field) signed() bool { return f.port.Signed && f.whole() && f.bits() > 1 }

// term returns the expression for the field's value.
func (f *field) term() string {
	if f.whole() {
		return f.port.Name
	}
	return f.port.Name + "&" + hex(ones(f.bits()))
}

// goType returns the narrowest type that holds the port.
func (f *field) goType() string {
	size := 8
	for size < f.port.Bits {
		size *= 2
	}
	if f.port.Signed {
		return fmt.Sprint("int", size)
	}
	return fmt.Sprint("uint", size)
}

// bounds returns the least and the greatest value.
func (f *field) bounds() (least, greatest *big.Int) {
	if f.signed() {
		return new(big.Int).Not(ones(f.bits() - 1)), ones(f.bits() - 1)
	}
	return new(big.Int), ones(f.bits())
}

// isSign reports whether bit k has a negative weight.
func (f *field) isSign(k int) bool { return f.signed() && k == f.bits()-1 }

// value returns the field's value at a point, which has a bit for each level.
func (f *field) value(x packed.Vector) *big.Int {
	v := new(big.Int)
	for k, level := range f.levels {
		v.SetBit(v, k, uint(x.Bit(int(level))))
	}
	if f.signed() {
		return extend(v, f.bits())
	}
	return v
}

// bit returns bit k of the field, extended to any width.
func (f *field) bit(b *bdd.Builder, k int) bdd.Ref {
	if k >= f.bits() && !f.signed() {
		return bdd.False
	}
	return b.Literal(f.levels[min(k, f.bits()-1)], true)
}

// extend reads the low n bits of v as a signed number.
func extend(v *big.Int, n int) *big.Int {
	if v.Bit(n-1) == 0 {
		return new(big.Int).And(v, ones(n))
	}
	return new(big.Int).Or(v, new(big.Int).Not(ones(n)))
}

// ones returns 2^n - 1.
func ones(n int) *big.Int { return plus(new(big.Int).Lsh(big.NewInt(1), uint(n)), -1) }

func plus(v *big.Int, n int64) *big.Int { return new(big.Int).Add(v, big.NewInt(n)) }

func hex(v *big.Int) string {
	if v.CmpAbs(big.NewInt(10)) < 0 {
		return v.String()
	}
	return fmt.Sprintf("%#x", v)
}

// number writes v in the base in which it was more likely chosen, and counts the
// digits that it takes there, before its trailing zeros.
func number(v *big.Int) (text string, digits int) {
	significant := func(base int, filler string) int {
		return len(strings.TrimRight(new(big.Int).Abs(v).Text(base), filler))
	}
	decimal, binary := significant(10, "0"), min(significant(16, "0"), significant(16, "f")+1)
	if v.BitLen() > 11 && 4*binary < v.BitLen()-4 && binary+1 < decimal || v.BitLen() > 20 && binary < decimal {
		return hex(v), binary
	}
	return v.String(), decimal
}
