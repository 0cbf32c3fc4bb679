package formula

// This file recognises and prints cyclic redundancy checks. The parameters are those
// of Ross Williams's model, which CRC catalogues use.

import (
	"fmt"
	"math/big"
	"slices"
	"strings"

	"github.com/querylearn/querylearn/internal/model/device"
)

type crc struct {
	width              int
	poly, init, xorOut *big.Int
	refIn, refOut      bool
	message            [][]int // fields of equal size, in the order of sending
}

// IsCRC reports whether f is a CRC of some of the ports.
func (f *Formula) IsCRC(inputs []device.Port) bool {
	_, ok := newPrinter(inputs, true).findCRC(f)
	return ok
}

func (p *printer) findCRC(f *Formula) (crc, bool) {
	e, constant := f.Root, new(big.Int)
	if e.Op == Xor && len(e.Args) == 2 && e.Args[1].constant() {
		e, constant = e.Args[0], Type{Width: f.Type.Width}.Reduce(e.Args[1].Value)
	}
	if e.Op != Linear || len(e.Bits) < 8 || f.Bits > f.Type.Width {
		return crc{}, false
	}
	width := slices.MaxFunc(e.Columns, (*big.Int).Cmp).BitLen()
	if constant.BitLen() > width {
		return crc{}, false
	}
	for _, message := range p.messages(e.Bits) {
		for _, ref := range [][2]bool{{false, false}, {true, true}, {false, true}, {true, false}} {
			c := crc{width: width, refIn: ref[0], refOut: ref[1], message: message}
			if c.findPoly(e) {
				c.splitConstant(constant, len(e.Bits))
				return c, true
			}
		}
	}
	return crc{}, false
}

// messages lists the orders in which some bits might be sent: as bytes, with each
// port little-endian or big-endian or with all reversed, or else as one field.
func (p *printer) messages(list []int) [][][]int {
	if len(list)%8 != 0 {
		if len(list) > min(64, p.wordType.Width) && p.isPin(list[0]) || len(list) > 64 {
			return nil
		}
		return [][][]int{{list}}
	}
	forward := slices.Collect(slices.Chunk(list, 8))
	backward := slices.Clone(forward)
	slices.Reverse(backward)
	bigEndian := slices.Clone(backward)
	slices.SortStableFunc(bigEndian, func(a, b []int) int { return p.portOf(a[0]) - p.portOf(b[0]) })
	return [][][]int{forward, bigEndian, backward}
}

// findPoly takes the polynomial from the last bit sent, and reports whether each
// earlier bit has the effect of the next one times x.
func (c *crc) findPoly(e *Expr) bool {
	var want *big.Int
	for _, field := range slices.Backward(c.message) {
		for i := range field {
			if c.refIn {
				i = len(field) - 1 - i
			}
			column := c.reflect(e.column(field[i]))
			if want == nil {
				c.poly, want = column, column
			}
			if column.Cmp(want) != 0 {
				return false
			}
			want = c.timesX(want)
		}
	}
	// A register that never overflows only shifts, and one with a single tap or with
	// every tap only rotates. Those read better as shifts.
	rotates := c.poly.BitLen() == 1 || c.poly.Cmp(Ones(c.width)) == 0
	return c.poly.Bit(0) == 1 && !rotates && c.poly.BitLen()+len(e.Bits)-1 > c.width
}

// reflect converts between the register and the output.
func (c *crc) reflect(v *big.Int) *big.Int {
	if !c.refOut {
		return v
	}
	r := new(big.Int)
	for k := range c.width {
		r.SetBit(r, c.width-1-k, v.Bit(k))
	}
	return r
}

func (c *crc) timesX(v *big.Int) *big.Int {
	v = new(big.Int).Lsh(v, 1)
	if v.Bit(c.width) == 1 {
		v.SetBit(v, c.width, 0).Xor(v, c.poly)
	}
	return v
}

// splitConstant chooses init and xorOut to give the CRC of so many zero bits. Any
// xorOut has an init to go with it, so it prefers values of all zeros or all ones.
func (c *crc) splitConstant(constant *big.Int, length int) {
	zeros, ones := new(big.Int), Ones(c.width)
	for _, c.xorOut = range []*big.Int{ones, zeros} {
		c.init = c.reflect(new(big.Int).Xor(constant, c.xorOut))
		for range length { // run the register backwards
			if c.init.Bit(0) == 1 {
				c.init.Xor(c.init, c.poly).SetBit(c.init, c.width, 1)
			}
			c.init.Rsh(c.init, 1)
		}
		if constant.Sign() != 0 && (c.init.Sign() == 0 || c.init.Cmp(ones) == 0) {
			return
		}
	}
}

// crc prints the parameters, and then a loop that computes the CRC.
func (p *printer) crc(c crc) phrase {
	t, size := TypeFor(c.width, false), len(c.message[0])
	unit := TypeFor(size, false)
	fields := make([]string, len(c.message))
	for i, field := range c.message {
		fields[i] = p.field(field, false, unit).text
	}
	hex := func(v *big.Int) string { return fmt.Sprintf("0x%0*x", (c.width+3)/4, v) }
	parameters := fmt.Sprintf("width=%d poly=%s init=%s refin=%t refout=%t xorout=%s",
		c.width, hex(c.poly), hex(c.init), c.refIn, c.refOut, hex(c.xorOut))
	const open = "one message length does not separate init from xorout"
	if p.brief {
		if len(fields) > 3 {
			fields = []string{fields[0], fields[1], "…", fields[len(fields)-1]}
		}
		return phrase{fmt.Sprintf("CRC(%s) /* %s; %s */", strings.Join(fields, ", "), parameters, open), "", t, c.width}
	}

	bit := convert(phrase{fmt.Sprintf("b>>(%d-i)", size-1), Shr, unit, size}, t)
	if c.refIn {
		bit = convert(phrase{"b>>i", Shr, unit, size}, t)
	}
	step := fmt.Sprintf("crc>>1 ^ ((crc^%s)&1)*%s", bit.text, hex(c.reflect(c.poly)))
	if !c.refOut {
		shifted := "crc<<1"
		if c.width != t.Width || t.wide() {
			shifted = fmt.Sprintf("(crc<<1)&%#x", Ones(c.width))
		}
		step = fmt.Sprintf("%s ^ ((crc>>%d^%s)&1)*%s", shifted, c.width-1, bit.text, hex(c.poly))
	}
	const format = `func(message ...%s) %s {
	// CRC %s
	// Other pairs of init and xorout fit too: %s.
	crc := %[2]s(%[5]s)
	for _, b := range message {
		for i := range %d {
			crc = %s
		}
	}
	return crc ^ %s
}(%s)`
	text := fmt.Sprintf(format, unit.name(), t.name(), parameters, open, hex(c.reflect(c.init)), size, step, hex(c.xorOut), strings.Join(fields, ", "))
	return phrase{text, "", t, c.width}
}
