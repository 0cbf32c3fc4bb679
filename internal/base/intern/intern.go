// Package intern numbers strings in order of arrival. Unlike a Go map, its
// table lists them in that order, knows its size in bytes, and holds almost no
// pointers for the collector to follow.
package intern

import (
	"encoding/binary"
	"hash/maphash"
	"math/bits"
	"slices"
)

// A Table is a growing set of strings. It keeps copies of them.
//
// In a large table each probe waits for main memory, which takes longer than
// everything else together. So a filter that fits the processor's cache answers
// for most new strings, and their slots are written later, many at a time.
type Table struct {
	strings list
	seed    maphash.Seed
	shift   uint     // takes a hash to its home slot
	slots   []uint64 // a string's hash above its number plus one
	filter  []uint64 // two bits for each string, in one word
	pending []uint32 // the hashes of the last strings, which have no slots yet
	hashes  []uint32 // scratch for AddAll
	fetched uint64   // keeps the loads of prefetch alive
}

// MaxLen is the most strings that a caller may put in a table.
const MaxLen = 1 << 30

const (
	firstSlots   = 64
	slotsPerWord = 32 // of the filter
	maxPending   = 64
)

// New returns an empty table.
func New() *Table {
	t := &Table{seed: maphash.MakeSeed()}
	t.resize(firstSlots)
	return t
}

// Len returns the number of strings.
func (t *Table) Len() int { return t.strings.count }

// At returns string i.
func (t *Table) At(i int) string { return t.strings.at(i) }

// Bytes returns about how much memory the table takes.
func (t *Table) Bytes() int64 { return t.strings.bytes + 8*int64(len(t.slots)) }

// Find returns the number of s, or -1. Calls of Find and At may overlap.
func (t *Table) Find(s string) int {
	if hash := t.hash(s); t.mayHave(hash) {
		return t.search(s, hash)
	}
	return -1
}

// Add returns the number of s, and whether s is new.
func (t *Table) Add(s string) (number int, added bool) { return t.add(s, t.hash(s)) }

// AddAll adds the strings and appends their numbers to dst. It is faster than
// Add on each.
func AddAll[S ~string](t *Table, dst []int, strings []S) []int {
	for group := range slices.Chunk(strings, maxPending) {
		t.hashes = t.hashes[:0]
		for _, s := range group {
			t.hashes = append(t.hashes, t.hash(string(s)))
		}
		t.settle()
		t.prefetch(t.hashes)
		for i, s := range group {
			number, _ := t.add(string(s), t.hashes[i])
			dst = append(dst, number)
		}
	}
	return dst
}

func (t *Table) hash(s string) uint32 { return uint32(maphash.String(t.seed, s)) }

func (t *Table) home(hash uint32) int { return int(hash >> (t.shift & 31)) }

// filterBits takes the low bits of a hash, since its home takes the high ones.
func filterBits(hash uint32) uint64 { return 1<<(hash&63) | 1<<(hash>>6&63) }

func (t *Table) mayHave(hash uint32) bool {
	return filterBits(hash)&^t.filter[t.home(hash)/slotsPerWord] == 0
}

func (t *Table) add(s string, hash uint32) (number int, added bool) {
	if t.mayHave(hash) {
		t.fetched = t.slots[t.home(hash)] // one wait serves the pending strings too
		t.settle()
		if number := t.search(s, hash); number >= 0 {
			return number, false
		}
	}
	if len(t.pending) == maxPending || t.Len() >= len(t.slots)/4*3 {
		t.settle()
	}
	t.strings.append(s)
	t.filter[t.home(hash)/slotsPerWord] |= filterBits(hash)
	t.pending = append(t.pending, hash)
	return t.Len() - 1, true
}

func (t *Table) search(s string, hash uint32) int {
	for i := t.home(hash); t.slots[i] != 0; i = (i + 1) & (len(t.slots) - 1) {
		if number := int(uint32(t.slots[i])) - 1; uint32(t.slots[i]>>32) == hash && t.At(number) == s {
			return number
		}
	}
	for k, pending := range t.pending {
		if number := t.Len() - len(t.pending) + k; pending == hash && t.At(number) == s {
			return number
		}
	}
	return -1
}

// prefetch loads the home slots of some hashes. The processor overlaps such
// loads only if no branch waits on them.
func (t *Table) prefetch(hashes []uint32) {
	sum := uint64(0)
	for _, hash := range hashes {
		sum += t.slots[t.home(hash)] ^ t.filter[t.home(hash)/slotsPerWord]
	}
	t.fetched = sum
}

// settle gives the pending strings their slots, and makes room for more.
func (t *Table) settle() {
	t.prefetch(t.pending)
	for k, hash := range t.pending {
		t.place(uint64(hash)<<32 | uint64(t.Len()-len(t.pending)+k+1))
	}
	t.pending = t.pending[:0]
	if t.Len() >= len(t.slots)/4*3 {
		t.resize(2 * len(t.slots))
	}
}

func (t *Table) place(slot uint64) {
	i := t.home(uint32(slot >> 32))
	for t.slots[i] != 0 {
		i = (i + 1) & (len(t.slots) - 1)
	}
	t.slots[i] = slot
}

// resize reads and writes memory in order, because homes are sorted by hash.
func (t *Table) resize(size int) {
	old := t.slots
	t.slots, t.filter = make([]uint64, size), make([]uint64, size/slotsPerWord)
	clear(t.slots) // a fresh page that is read before it is written faults twice
	t.shift = uint(33 - bits.Len(uint(size)))
	for _, slot := range old {
		if hash := uint32(slot >> 32); slot != 0 {
			t.place(slot)
			t.filter[t.home(hash)/slotsPerWord] |= filterBits(hash)
		}
	}
}

// AppendKey appends numbers to a key for a table or a map. Different lists of numbers
// give different bytes.
func AppendKey[N ~int | ~uint32](key []byte, numbers ...N) []byte {
	for _, n := range numbers {
		key = binary.AppendUvarint(key, uint64(n))
	}
	return key
}
