package packed

import (
	"encoding/binary"
	"iter"
	"math"
	"math/bits"
	"slices"
)

// Value is what a wire carries.
type Value interface{ int | float64 }

// Free marks a wire that is not fixed in a row, which is an experiment written
// as a slice with one element for each wire.
const Free = -1

// An Experiment is an immutable assignment of values to some wires; the zero
// value fixes none. A value is stored as an unsigned number: an int in two's
// complement, a float64 as its bits. Equal experiments are equal strings, since
// each takes the shorter of two forms (dense in a tie) with the narrowest fields.
//
// The dense form is a byte that gives a width of 2, 4, 8 or 16 bits, and then a
// little-endian field of that width for each wire up to the last one fixed: zero
// if the wire is free, and otherwise its value plus one.
//
// The sparse form is the byte 0x80 | (a-1)<<3 | (b-1), and then for each fixed
// wire in increasing order its number in a bytes and its value in b bytes, both
// little-endian.
type Experiment[V Value] string

const sparseForm = 0x80

// Analog reports whether V is float64. The compiler folds it to a constant.
func Analog[V Value]() bool { return V(1)/2 != 0 }

func toRaw[V Value](v V) uint64 {
	if Analog[V]() && v != 0 { // both zeros are one value
		return math.Float64bits(float64(v))
	}
	return uint64(int64(v))
}

func fromRaw[V Value](raw uint64) V {
	if Analog[V]() {
		return V(math.Float64frombits(raw))
	}
	return V(int64(raw))
}

// A layout is the form chosen for an experiment.
type layout struct {
	width                 int // bits for each wire, or zero if sparse
	wireBytes, valueBytes int
	size                  int // bytes after the first
}

// chooseLayout takes the largest wire and value as unsigned numbers.
func chooseLayout(count int, topWire, topValue uint64) layout {
	byteLen := func(x uint64) int { return max(1, (bits.Len64(x)+7)/8) }
	l := layout{wireBytes: byteLen(topWire), valueBytes: byteLen(topValue)}
	l.size = count * (l.wireBytes + l.valueBytes)
	if topWire >= MaxVars || topValue >= math.MaxUint16 {
		return l
	}
	width := 2
	for topValue+1 >= 1<<width {
		width *= 2
	}
	if size := (int(topWire+1)*width + 7) / 8; size <= l.size {
		return layout{width: width, size: size}
	}
	return l
}

// start returns the first byte and zeros for the rest, with room to write a whole
// word at any of them.
func (l layout) start(a *Arena) []byte {
	a.scratch = slices.Grow(a.scratch[:0], 1+l.size+8)
	b := a.scratch[:1+l.size]
	clear(b)
	b[0] = byte(l.width)
	if l.width == 0 {
		b[0] = byte(sparseForm | (l.wireBytes-1)<<3 | (l.valueBytes - 1))
	}
	return b
}

// put writes a wire. In the sparse form it goes at the given byte, and put returns
// where the next one does.
func (l layout) put(b []byte, at, wire int, raw uint64) (next int) {
	if l.width == 0 {
		binary.LittleEndian.PutUint64(b[at:at+8], uint64(int64(wire)))
		at += l.wireBytes
		binary.LittleEndian.PutUint64(b[at:at+8], raw)
		return at + l.valueBytes
	}
	bit := wire * l.width
	b[1+bit>>3] |= byte((raw + 1) << (bit & 7))
	if l.width == 16 {
		b[2+bit>>3] = byte((raw + 1) >> 8)
	}
	return at
}

// PackRow returns the experiment that fixes each wire whose element is not
// [Free].
func PackRow[V Value](a *Arena, row []V) Experiment[V] {
	for len(row) > 0 && row[len(row)-1] == Free {
		row = row[:len(row)-1]
	}
	if len(row) == 0 {
		return ""
	}
	if !Analog[V]() {
		if b := packSmall(a, row); b != nil {
			return Experiment[V](a.Cut(b))
		}
	}
	count, top := 0, uint64(0)
	for _, v := range row {
		if v != Free {
			count++
			top = max(top, toRaw(v))
		}
	}
	l := chooseLayout(count, uint64(len(row)-1), top)
	b, at := l.start(a), 1
	for wire, v := range row {
		if v != Free {
			at = l.put(b, at, wire, toRaw(v))
		}
	}
	return Experiment[V](a.Cut(b))
}

// packSmall packs the usual row in one pass: that whose form is dense, with fields
// of at most 8 bits. It returns nil for any other.
func packSmall[V Value](a *Arena, row []V) []byte {
widths:
	for width := uint(2); width <= 8; width *= 2 {
		b := layout{width: int(width), size: (len(row)*int(width) + 7) / 8}.start(a)
		fixed := 0
		for rest, at := row, 1; len(rest) > 0; at += 8 {
			chunk := rest[:min(int(64/width), len(rest))]
			rest = rest[len(chunk):]
			var word, all uint64
			i := len(chunk)
			for ; i >= 4; i -= 4 {
				c := chunk[i-4 : i]
				f0, f1, f2, f3 := uint64(c[0]+1), uint64(c[1]+1), uint64(c[2]+1), uint64(c[3]+1)
				word = word<<(4*width&63) | (f3<<(width&63)|f2)<<(2*width&63) | f1<<(width&63) | f0
				all |= f0 | f1 | f2 | f3
			}
			for ; i > 0; i-- {
				word, all = word<<(width&63)|uint64(chunk[i-1]+1), all|uint64(chunk[i-1]+1)
			}
			if all>>width != 0 {
				continue widths
			}
			binary.LittleEndian.PutUint64(b[at:at+8], word)
			fixed += countFields(word, width)
		}
		if chooseLayout(fixed, uint64(len(row)-1), 1<<width-2).width == 0 {
			break
		}
		return b
	}
	return nil
}

// countFields returns the number of fields of a word that are not zero.
func countFields(word uint64, width uint) int {
	lowest := [...]uint64{2: 0x5555555555555555, 4: 0x1111111111111111, 8: 0x0101010101010101, 16: 0x0001000100010001}[width]
	for shift := uint(1); shift < width; shift *= 2 {
		word |= word >> shift
	}
	return bits.OnesCount64(word & lowest)
}

// PackFixed returns the experiment that fixes each of the wires, which must be
// strictly increasing, to value(wire). It takes time in proportion to their
// number, and stores any wire and value, even one that no circuit has.
func PackFixed[V Value](a *Arena, wires []int, value func(wire int) V) Experiment[V] {
	if len(wires) == 0 {
		return ""
	}
	var topWire, topValue uint64
	for _, wire := range wires {
		topWire, topValue = max(topWire, uint64(int64(wire))), max(topValue, toRaw(value(wire)))
	}
	l := chooseLayout(len(wires), topWire, topValue)
	b, at := l.start(a), 1
	for _, wire := range wires {
		at = l.put(b, at, wire, toRaw(value(wire)))
	}
	return Experiment[V](a.Cut(b))
}

// NewRow returns a row in which every wire is free.
func NewRow[V Value](wires int) []V { return slices.Repeat([]V{Free}, wires) }

// CountFixed returns the number of wires that a row fixes.
func CountFixed[V Value](row []V) (count int) {
	for _, v := range row {
		if v != Free {
			count++
		}
	}
	return count
}

func (e Experiment[V]) dense() bool { return e != "" && e[0] < sparseForm }

// slots returns the number of dense fields or of sparse entries.
func (e Experiment[V]) slots() int {
	switch {
	case e == "":
		return 0
	case e.dense():
		return (len(e) - 1) * 8 / int(e[0])
	}
	wireBytes, valueBytes := e.entryBytes()
	return (len(e) - 1) / (wireBytes + valueBytes)
}

func (e Experiment[V]) entryBytes() (wire, value int) { return int(e[0]>>3&7) + 1, int(e[0]&7) + 1 }

// field returns the dense field of a wire.
func (e Experiment[V]) field(wire int) uint64 {
	width := int(e[0])
	if width == 16 {
		return uint64(e[1+2*wire]) | uint64(e[2+2*wire])<<8
	}
	bit := wire * width
	return uint64(e[1+bit>>3]) >> (bit & 7) & (1<<(width&15) - 1)
}

// wireAt and valueAt read sparse entry i.
func (e Experiment[V]) wireAt(i int) int {
	wireBytes, valueBytes := e.entryBytes()
	return int(e.number(1+i*(wireBytes+valueBytes), wireBytes))
}

func (e Experiment[V]) valueAt(i int) V {
	wireBytes, valueBytes := e.entryBytes()
	return fromRaw[V](e.number(1+i*(wireBytes+valueBytes)+wireBytes, valueBytes))
}

func (e Experiment[V]) number(at, size int) (x uint64) {
	if len(e)-at >= 8 {
		w := e[at : at+8] // the compiler makes this one load
		x = uint64(w[0]) | uint64(w[1])<<8 | uint64(w[2])<<16 | uint64(w[3])<<24 |
			uint64(w[4])<<32 | uint64(w[5])<<40 | uint64(w[6])<<48 | uint64(w[7])<<56
		return x & (math.MaxUint64 >> ((64 - 8*size) & 63))
	}
	for i := at + size - 1; i >= at; i-- {
		x = x<<8 | uint64(e[i])
	}
	return x
}

// At returns the value of a wire and whether it is fixed.
func (e Experiment[V]) At(wire int) (v V, fixed bool) {
	if e.dense() {
		if uint(wire) >= MaxVars || wire*int(e[0])>>3 >= len(e)-1 {
			return 0, false
		}
		if field := e.field(wire); field != 0 {
			return fromRaw[V](field - 1), true
		}
		return 0, false
	}
	if e == "" {
		return 0, false
	}
	wireBytes, valueBytes := e.entryBytes()
	size := wireBytes + valueBytes
	lo, hi := 0, (len(e)-1)/size
	if wireBytes < 8 && wire >= 0 && hi > 0 {
		// No wire is negative, so this leaves little to search if few are free.
		last := int(e.number(len(e)-size, wireBytes))
		lo, hi = max(hi-1-max(last-wire, 0), 0), min(hi-1, wire)+1
	}
	for lo < hi {
		middle := (lo + hi) / 2
		switch found := int(e.number(1+middle*size, wireBytes)); {
		case found < wire:
			lo = middle + 1
		case found > wire:
			hi = middle
		default:
			return fromRaw[V](e.number(1+middle*size+wireBytes, valueBytes)), true
		}
	}
	return 0, false
}

// Len returns the number of fixed wires.
func (e Experiment[V]) Len() (count int) {
	if !e.dense() {
		return e.slots()
	}
	for at := 1; at < len(e); at += 8 {
		count += countFields(e.number(at, min(8, len(e)-at)), uint(e[0]))
	}
	return count
}

// All yields the fixed wires in increasing order, with their values.
func (e Experiment[V]) All() iter.Seq2[int, V] {
	return func(yield func(int, V) bool) {
		dense := e.dense()
		for i := range e.slots() {
			if !dense {
				if !yield(e.wireAt(i), e.valueAt(i)) {
					return
				}
			} else if field := e.field(i); field != 0 && !yield(i, fromRaw[V](field-1)) {
				return
			}
		}
	}
}

// Unpack overwrites row with e, which must fix no wire beyond it.
func (e Experiment[V]) Unpack(row []V) {
	done := 0
	if e.dense() && !Analog[V]() {
		done = min(e.slots(), len(row))
		width := uint(e[0])
		for rest, at := row[:done], 1; len(rest) > 0; at += 8 {
			word, chunk := e.number(at, min(8, len(e)-at)), rest[:min(int(64/width), len(rest))]
			for i := range chunk {
				chunk[i], word = V(word&(1<<(width&63)-1))-1, word>>(width&63)
			}
			rest = rest[len(chunk):]
		}
	}
	for wire := done; wire < len(row); wire++ {
		row[wire] = Free
	}
	if done == 0 {
		for wire, v := range e.All() {
			row[wire] = v
		}
	}
}

// Within reports in constant time whether e fixes only wires from 0 to wires-1.
func (e Experiment[V]) Within(wires int) bool {
	last := e.slots() - 1
	if !e.dense() {
		return last < 0 || e.wireAt(0) >= 0 && e.wireAt(last) < wires
	}
	for e.field(last) == 0 {
		last--
	}
	return last < wires
}

// Misfit returns the first wire that is not below wires, or whose value is not
// between zero and top.
func (e Experiment[V]) Misfit(wires int, top V) (wire int, found bool) {
	if e.dense() && e.Within(wires) && V(int(1)<<e[0]-2) <= top {
		return 0, false // no field is wide enough to be wrong
	}
	for wire, v := range e.All() {
		if wire < 0 || wire >= wires || !(v >= 0 && v <= top) {
			return wire, true
		}
	}
	return 0, false
}

// Valid reports whether arbitrary bytes are the encoding of an experiment that
// has no misfit.
func (e Experiment[V]) Valid(wires int, top V) bool {
	if e.dense() && !slices.Contains([]byte{2, 4, 8, 16}, e[0]) {
		return false
	}
	var fixed []int
	for wire, v := range e.All() {
		if wire < 0 || wire >= wires || !(v >= 0 && v <= top) || len(fixed) > 0 && wire <= fixed[len(fixed)-1] {
			return false
		}
		fixed = append(fixed, wire)
	}
	return e == PackFixed(new(Arena), fixed, func(wire int) V {
		v, _ := e.At(wire)
		return v
	})
}
