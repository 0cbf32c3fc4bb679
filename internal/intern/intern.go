package session

import (
	"hash/maphash"

	"github.com/querylearn/querylearn/internal/packed"
)

// A table maps queries to values and numbers them in order of arrival. Unlike a
// Go map it iterates deterministically, finds or adds with one probe, and knows
// its size in bytes.
type table[V any] struct {
	seed     maphash.Seed
	slots    []uint64 // a query's 32-bit hash above its number plus one
	chunks   [][]entry[V]
	count    int
	keys     packed.Arena
	keyBytes int64
	touched  uint64 // keeps the loads of prefetch alive
}

type entry[V any] struct {
	query string
	value V
}

// Entries come in chunks so that growth never copies them.
const chunkSize = 512

func newTable[V any]() *table[V] {
	return &table[V]{seed: maphash.MakeSeed(), slots: make([]uint64, 64)}
}

func (t *table[V]) at(i int) *entry[V] { return &t.chunks[uint(i)/chunkSize][uint(i)%chunkSize] }

func (t *table[V]) bytes() int64 { return t.keyBytes + 24*int64(t.count) + 8*int64(len(t.slots)) }

func (t *table[V]) hash(query string) uint32 { return uint32(maphash.String(t.seed, query)) }

// prefetch loads the slots of some hashes. In a large table each is a cache miss,
// and the processor overlaps misses only if no branch waits on them.
func (t *table[V]) prefetch(hashes []uint32) {
	mask, sum := uint32(len(t.slots)-1), uint64(0)
	for _, hash := range hashes {
		sum += t.slots[hash&mask]
	}
	t.touched = sum
}

// probe returns the number of the query, or -1 and the slot where it belongs.
func (t *table[V]) probe(query string, hash uint32) (index int, slot uint32) {
	mask := uint32(len(t.slots) - 1)
	for slot = hash & mask; t.slots[slot] != 0; slot = (slot + 1) & mask {
		if s := t.slots[slot]; uint32(s>>32) == hash && t.at(int(uint32(s))-1).query == query {
			return int(uint32(s)) - 1, slot
		}
	}
	return -1, slot
}

// find returns the number of the query, or -1.
func (t *table[V]) find(query string) int {
	index, _ := t.probe(query, t.hash(query))
	return index
}

// intern returns the number of the query, adding it with a zero value if new.
func (t *table[V]) intern(query string) (index int, added bool) {
	return t.internHashed(query, t.hash(query))
}

func (t *table[V]) internHashed(query string, hash uint32) (index int, added bool) {
	index, slot := t.probe(query, hash)
	if index >= 0 {
		return index, false
	}
	if t.count%chunkSize == 0 {
		t.chunks = append(t.chunks, make([]entry[V], chunkSize))
	}
	t.at(t.count).query = t.keys.Clone(query)
	t.keyBytes += int64(len(query))
	t.count++
	t.slots[slot] = uint64(hash)<<32 | uint64(t.count)
	if t.count > len(t.slots)/8*5 {
		t.grow()
	}
	return t.count - 1, true
}

func (t *table[V]) grow() {
	old := t.slots
	t.slots = make([]uint64, 2*len(old))
	mask := uint32(len(t.slots) - 1)
	for _, s := range old {
		if s == 0 {
			continue
		}
		slot := uint32(s>>32) & mask
		for t.slots[slot] != 0 {
			slot = (slot + 1) & mask
		}
		t.slots[slot] = s
	}
}
