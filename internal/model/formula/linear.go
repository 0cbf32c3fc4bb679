package formula

// This file prints maps that are linear over F2.

import (
	"fmt"
	"maps"
	"math/big"
	"slices"
	"strings"
)

// linear prints e by shifts or by parities, whichever is shorter.
func (p *printer) linear(e *Expr, t Type, top bool) phrase {
	if t.wide() {
		return p.node(p.byShifts(e, t), t, top)
	}
	known := len(p.words)
	parities := p.byParities(e, t)
	p.words = p.words[:known]
	shifts := p.node(p.byShifts(e, t), t, top)
	if len(shifts.text) <= len(parities.text) || parities.text == "" {
		return shifts
	}
	p.words = p.words[:known]
	return p.byParities(e, t)
}

// chunks returns the fields of at most so many bits that e reads. Each is an aligned
// part of a port, or a run of pins.
func (p *printer) chunks(e *Expr, size int) (fields [][]int) {
	end := 0
	for _, at := range e.Bits {
		i, last := p.portOf(at), len(fields)-1
		switch {
		case at < end:
		case last >= 0 && p.isPin(at) && p.isPin(end-1) && len(fields[last]) < min(size, p.wordType.Width):
			fields[last], end = append(fields[last], at), at+1
		default:
			from := at - (at-p.starts[i])%size
			end = min(from+size, p.starts[i+1])
			fields = append(fields, Span(from, end))
		}
	}
	return fields
}

// Span lists the bits from one up to another, which is left out.
func Span(from, to int) []int {
	list := make([]int, to-from)
	for i := range list {
		list[i] = from + i
	}
	return list
}

// column returns what an input bit adds to a Linear node.
func (e *Expr) column(at int) *big.Int {
	if i, found := slices.BinarySearch(e.Bits, at); found {
		return e.Columns[i]
	}
	return new(big.Int)
}

// byShifts rewrites e as shifted and masked fields, one for each diagonal of its matrix.
func (p *printer) byShifts(e *Expr, t Type) *Expr {
	var terms []*Expr
	covered, join := new(big.Int), Or
	for _, field := range p.chunks(e, t.Width) {
		masks := diagonals(e, field)
		if port := p.inputs[p.portOf(field[0])]; port.Signed && port.Bits == len(field) {
			if by, ok := removeSignedShift(masks, len(field), t.Width); ok {
				terms, join = append(terms, Read(field[by:], true)), Xor
			}
		}
		for _, shift := range slices.Backward(slices.Sorted(maps.Keys(masks))) {
			mask, source, up := masks[shift], field[max(0, -shift):], max(0, shift)
			if mask.Sign() == 0 {
				continue
			}
			if new(big.Int).And(covered, mask).Sign() != 0 {
				join = Xor
			}
			covered.Or(covered, mask)
			term := Apply(Shl, Read(source, false), Int(up))
			if t.Reduce(new(big.Int).Lsh(Ones(len(source)), uint(up))).Cmp(t.Reduce(mask)) != 0 || t.wide() && up+len(source) > t.Width {
				term = Apply(And, term, Number(mask))
			}
			terms = append(terms, term)
		}
	}
	return Apply(join, terms...)
}

// removeSignedShift looks among the diagonals of a field for a right shift that
// copies the sign bit up to the given width. It takes that out and returns its distance.
func removeSignedShift(masks map[int]*big.Int, size, width int) (by int, ok bool) {
	for by := size - 1; by >= 0 && size-by < width; by-- {
		copies := Span(size-by, width)
		lacks := func(k int) bool { return masks[k-size+1] == nil || masks[k-size+1].Bit(k) == 0 }
		if masks[-by] == nil || masks[-by].Cmp(Ones(size-by)) != 0 || slices.ContainsFunc(copies, lacks) {
			continue
		}
		delete(masks, -by)
		for _, k := range copies {
			masks[k-size+1].SetBit(masks[k-size+1], k, 0)
		}
		return by, true
	}
	return 0, false
}

// diagonals returns, for each distance by which some bit of a field moves up, the
// output bits that it reaches so.
func diagonals(e *Expr, field []int) map[int]*big.Int {
	masks := map[int]*big.Int{}
	for i, at := range field {
		column := e.column(at)
		for k := range column.BitLen() {
			if column.Bit(k) == 1 {
				if masks[k-i] == nil {
					masks[k-i] = new(big.Int)
				}
				masks[k-i].SetBit(masks[k-i], k, 1)
			}
		}
	}
	return masks
}

// byParities prints e with a parity for each output bit.
func (p *printer) byParities(e *Expr, t Type) phrase {
	var terms []string
	fields, size := p.chunks(e, 64), 0
	for k := range t.Width {
		var counts []string
		for _, field := range fields {
			mask := new(big.Int)
			for i, at := range field {
				mask.SetBit(mask, i, e.column(at).Bit(k))
			}
			if mask.Sign() != 0 {
				v := p.masked(field, mask)
				counts = append(counts, fmt.Sprintf("bits.OnesCount%d(%s)", v.t.Width, v.text))
			}
		}
		if len(counts) == 0 {
			continue
		}
		term := fmt.Sprintf("%s(%s)&1", t.name(), strings.Join(counts, "+"))
		if k > 0 {
			term = fmt.Sprintf("(%s)<<%d", term, k)
		}
		terms, size = append(terms, term), k+1
	}
	op := Or
	if size == 1 {
		op = And
	}
	return phrase{strings.Join(terms, " | "), op, t, size}
}
