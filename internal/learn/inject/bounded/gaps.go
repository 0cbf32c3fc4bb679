package bounded

import (
	"encoding/binary"
	"math/bits"
	"slices"

	"github.com/querylearn/querylearn/internal/base/packed"
)

// gaps finds what the facts of one cell leave unsettled, and packs it into few
// experiments. A gap is an assignment to a few further wires under which no fact
// excludes some rival of the gate's value.
//
// A literal is a wire with a value, numbered by the place of the wire times the
// size of the alphabet, plus the value. Which facts have which literals is stored
// both ways. By literal, checking one assignment is an AND of a few words. By fact,
// an OR of a few vectors checks all the assignments that differ in the last wire.
type gaps struct {
	*solver
	pins   []pin
	value  int
	rivals []int
	wires  []int

	strength int  // the most wires in a gap
	doubtful int  // every gap has one of this many first wires
	auditing bool // any few gaps will do, and a row may be trimmed to the cap

	queued []*fact // facts that have no bits yet
	count  int     // those that have
	latest *fact   // of those
	*gapSpace

	size     int              // of the gaps now sought
	resume   int              // the place of the first wire that may still start one
	found    []int            // their literals, end to end
	hopeless map[string][]int // by gapKey: rivals that no context separates
	involved packed.Vector    // the literals of those
	skip     packed.Vector    // the literals that no gap has
	scratch  []int
	quota    int // assignments that may still be looked at in an audit
}

// A gapSpace is the bulk of the memory of a search for gaps, which is used again.
type gapSpace struct {
	words  []factWord
	listed []int // found is a part of it
}

// A factWord holds the bits of 64 facts.
type factWord struct {
	literal  []uint64
	byFact   []uint64 // a vector of literals for each, end to end
	excludes []uint64 // by rival
	decisive uint64   // excludes every rival
}

func (s *solver) newGaps(pins []pin, facts []*fact, wires []int) *gaps {
	value := valueAt(s.gate, pins)
	g := &gaps{solver: s, pins: pins, value: value, rivals: s.rivals(value), wires: wires, queued: slices.Clip(facts)}
	if last := len(s.spare) - 1; last >= 0 {
		g.gapSpace, s.spare = s.spare[last], s.spare[:last]
	} else {
		g.gapSpace = new(gapSpace)
	}
	return g
}

// release gives up the space of g.
func (g *gaps) release() {
	g.words = g.words[:0]
	g.spare, g.gapSpace = append(g.spare, g.gapSpace), nil
}

// next returns a probe that closes some gaps if its answer is the one it carries,
// or nil when none is left.
func (g *gaps) next() *fact {
	for g.size == 0 {
		rivals := allowed(g.rivals, g.queued...)
		if len(rivals) > 0 {
			if f := g.attempt(nil, rivals); f != nil {
				return f
			}
			g.rivals = without(g.rivals, rivals...)
		}
		g.size++ // if a rival is left, some fact excludes it
	}
	for len(g.rivals) > 0 && g.size <= g.strength {
		g.index()
		if len(g.found) == 0 {
			if !g.list() {
				g.size, g.resume = g.size+1, 0
			}
			continue
		}
		gap := g.found[:g.size]
		if gap[0] != closed && len(g.open(gap)) > 0 {
			rivals := slices.Clone(g.open(gap))
			if f := g.attempt(gap, rivals); f != nil {
				return f
			}
			if g.hopeless == nil {
				g.hopeless, g.involved = map[string][]int{}, packed.NewVector(g.width())
			}
			for _, literal := range gap {
				g.involved.Set(literal, true)
			}
			g.hopeless[string(gapKey(nil, gap, -1))] = rivals
		}
		g.found = g.found[g.size:]
	}
	return nil
}

// width returns the number of literals.
func (g *gaps) width() int { return len(g.wires) * g.Values }

// stride returns the number of words in a vector of literals.
func (g *gaps) stride() int { return (g.width() + 63) / 64 }

func (g *gaps) pin(literal int) pin { return pin{g.wires[literal/g.Values], literal % g.Values} }

// attempt returns a probe for a gap, or nil if no context tells its rivals from the
// gate's value. The rest of the row goes to the first other gaps that fit.
func (g *gaps) attempt(gap, rivals []int) *fact {
	pins := slices.Clone(g.pins)
	for _, literal := range gap {
		pins = append(pins, g.pin(literal))
	}
	row := g.randomRow(pins)
	// An audit stops long before the gaps are closed. Rows that served only the first
	// few would be so alike that random ones show more.
	if cutShort := g.resume < g.doubtful; len(gap) == 1 || len(gap) > 1 && !(g.auditing && cutShort) {
		g.fill(row)
	}
	c := g.isolator(pins, g.value, rivals, row)
	if c == nil || g.auditing && !g.trim(row, pins, c) {
		return nil
	}
	f := g.probe(row, c)
	f.answer = c.response[g.value]
	predicted := *f
	g.queued = append(g.queued, &predicted)
	return f
}

// closed replaces the first literal of a listed gap that is no longer open.
const closed = -1

// fill writes the first gap into a row, and then each other one that fits.
func (g *gaps) fill(row []int) {
	if g.size == 1 { // the list may be cut short, and this closes many that it lacks
		for _, w := range g.wires {
			if row[w] == g.latest.at(w) {
				row[w] = (row[w] + 1) % g.Values
			}
		}
	}
	taken, room := g.unpacked[:len(g.wires)], len(g.wires) // the literal of each wire
	for i := range taken {
		taken[i] = -1
	}
	values, at := uint32(g.Values), 0
gaps:
	for ; at < len(g.found) && room > 0; at += g.size {
		gap := g.found[at : at+g.size]
		if gap[0] == closed {
			continue
		}
		news := false
		for _, literal := range gap {
			if other := taken[uint32(literal)/values]; other < 0 {
				news = true
			} else if other != literal {
				continue gaps
			}
		}
		if news && (g.decided(gap) || len(g.open(gap)) == 0) {
			gap[0] = closed
			continue
		}
		for _, literal := range gap {
			if place := literal / g.Values; taken[place] < 0 {
				taken[place], row[g.wires[place]] = literal, literal%g.Values
				room--
			}
		}
	}
	g.spend(4 * at)
}

// trim frees random wires until a row in a context is within the cap, if it can be.
func (g *gaps) trim(row []int, pins []pin, c *context) bool {
	if !g.capped() {
		return true
	}
	keep := packed.NewVector(g.Wires)
	for _, p := range slices.Concat(pins, c.side) {
		keep.Set(p.wire, true)
	}
	room := g.MaxFixed - keep.Weight()
	for _, i := range g.Rand().Perm(len(g.wires)) {
		if w := g.wires[i]; !keep.At(w) {
			if room--; room < 0 {
				row[w] = packed.Free
			}
		}
	}
	return keep.Weight() <= g.MaxFixed
}

// index gives the queued facts their bits.
func (g *gaps) index() {
	for _, f := range g.queued {
		if g.count%64 == 0 {
			g.Hold(g.held + 16*int64(len(g.words)+1)*int64(g.width()))
			g.words = slices.Grow(g.words, 1)[:len(g.words)+1]
			old := &g.words[len(g.words)-1]
			*old = factWord{zeros(old.literal, g.width()), old.byFact[:0], zeros(old.excludes, len(g.rivals)), 0}
		}
		word, bit := &g.words[g.count/64], uint64(1)<<(g.count%64)
		word.byFact = append(word.byFact, make([]uint64, g.stride())...)
		literals := word.byFact[len(word.byFact)-g.stride():]
		g.count, g.latest = g.count+1, f
		g.spend(5 * (len(g.wires) + len(g.rivals)))
		f.e.Unpack(g.unpacked)
		for place, w := range g.wires {
			if v := g.unpacked[w]; v != packed.Free {
				literal := place*g.Values + v
				word.literal[literal] |= bit
				literals[literal>>6] |= 1 << (literal & 63)
			}
		}
		for i, rival := range g.rivals {
			if !f.allows(rival) {
				word.excludes[i] |= bit
			}
		}
		if !slices.ContainsFunc(g.rivals, f.allows) {
			word.decisive |= bit
		}
	}
	g.queued = nil
}

// matching returns the facts of a word that agree with an assignment.
func (w *factWord) matching(literals []int) uint64 {
	facts := ^uint64(0)
	for _, literal := range literals {
		facts &= w.literal[literal]
	}
	return facts
}

// decided reports whether a single fact closes a gap.
func (g *gaps) decided(gap []int) bool {
	g.spend(10 + len(g.words))
	for i := range g.words {
		if g.words[i].matching(gap)&g.words[i].decisive != 0 {
			return true
		}
	}
	return false
}

// open returns the rivals that an assignment leaves to be excluded. They last until
// the next call.
func (g *gaps) open(gap []int) []int {
	g.spend(50 + 8*len(g.rivals) + 3*len(g.words))
	if slices.ContainsFunc(gap, func(literal int) bool { return g.below.At(g.pin(literal).wire) }) {
		return nil
	}
	rivals := append(g.scratch[:0], g.rivals...)
	g.scratch = rivals
	for i := range g.words {
		if facts := g.words[i].matching(gap); facts != 0 {
			for j, excluding := range g.words[i].excludes {
				if facts&excluding != 0 {
					rivals[j] = -1
				}
			}
		}
	}
	return g.waive(gap, slices.DeleteFunc(rivals, func(v int) bool { return v < 0 }))
}

// waive deletes the rivals that are hopeless under part of an assignment. What no
// context separates under some pins, none does under more.
func (g *gaps) waive(gap, rivals []int) []int {
	var key [32]byte
	involved := 0
	for i, literal := range gap {
		if g.hopeless != nil && g.involved.At(literal) {
			involved |= 1 << i
		}
	}
	for subset := involved; subset > 0 && len(rivals) > 0; subset = (subset - 1) & involved {
		g.spend(60)
		if waived, ok := g.hopeless[string(gapKey(key[:0], gap, subset))]; ok {
			rivals = slices.DeleteFunc(rivals, func(v int) bool { return slices.Contains(waived, v) })
		}
	}
	return rivals
}

// gapKey appends the literals of a gap that a mask selects.
func gapKey(key []byte, gap []int, mask int) []byte {
	for i, literal := range gap {
		if mask>>i&1 != 0 {
			key = binary.AppendUvarint(key, uint64(literal))
		}
	}
	return key
}

// list finds some gaps of the current size, and reports whether there are any.
func (g *gaps) list() bool {
	if g.resume == 0 {
		g.skip = packed.NewVector(g.width())
		for literal := 0; g.size > 1 && literal < g.width(); literal++ {
			g.skip.Set(literal, g.below.At(g.pin(literal).wire) || g.moot([]int{literal}))
		}
	}
	prefix := make([]int, 0, g.size)
	g.found = g.listed[:0]
	for g.resume < g.doubtful && g.walk(prefix, g.resume*g.Values, (g.resume+1)*g.Values) {
		g.resume++
	}
	g.listed = g.found
	return len(g.found) > 0
}

// moot reports whether every rival is hopeless under an assignment.
func (g *gaps) moot(literals []int) bool {
	if g.hopeless == nil {
		return false
	}
	g.scratch = append(g.scratch[:0], g.rivals...)
	return len(g.waive(literals, g.scratch)) == 0
}

// The most gaps that are listed at a time.
const (
	maxFound   = 1 << 16
	maxAudited = 1 << 8
)

// walk lists the gaps that continue a prefix with a literal in the given range. It
// reports false if it stops early.
func (g *gaps) walk(prefix []int, from, to int) bool {
	g.spend(40 + (to-from)/8)
	if g.quota -= to - from; g.auditing && g.quota < 0 {
		return false
	}
	if len(prefix) < g.size-1 {
		for literal := from; literal < to; literal++ {
			longer := append(prefix, literal)
			if !g.skip.At(literal) && (len(prefix) == 0 || !g.moot(longer)) && !g.walk(longer, (literal/g.Values+1)*g.Values, g.width()) {
				return false
			}
		}
		return true
	}
	first := from / 64
	for i, covered := range g.covered(prefix, first, (to+63)/64) {
		for left := ^(covered | g.skip[first+i]); left != 0; left &= left - 1 {
			literal := 64*(first+i) + bits.TrailingZeros64(left)
			gap := append(prefix, literal)
			if literal < from || literal >= to || g.below.At(g.pin(literal).wire) || g.hopeless != nil && len(g.open(gap)) == 0 {
				continue
			}
			g.spend(10)
			g.found = append(g.found, gap...)
			if len(g.found) >= g.size*maxFound || g.auditing && len(g.found) >= g.size*maxAudited {
				return false
			}
		}
	}
	return true
}

// covered returns some words of the set of literals that, added to a prefix, leave
// no rival to exclude. They last until the next call.
func (g *gaps) covered(prefix []int, from, to int) []uint64 {
	size, stride := to-from, g.stride()
	g.sums = zeros(g.sums, 3*size)
	decided, excluded, covered := g.sums[:size], g.sums[size:2*size], g.sums[2*size:]
	gather := func(sum []uint64, which func(*factWord) uint64) {
		for i := range g.words {
			facts := g.words[i].matching(prefix) & which(&g.words[i])
			for g.spend(5 + bits.OnesCount64(facts)*(2+size/2)); facts != 0; facts &= facts - 1 {
				for j, word := range g.words[i].byFact[stride*bits.TrailingZeros64(facts)+from:][:len(sum)] {
					sum[j] |= word
				}
			}
		}
	}
	gather(decided, func(w *factWord) uint64 { return w.decisive })
	if len(g.rivals) == 1 || !slices.ContainsFunc(decided, func(word uint64) bool { return ^word != 0 }) {
		return decided
	}
	for j := range covered {
		covered[j] = ^uint64(0)
	}
	for rival := range g.rivals {
		copy(excluded, decided)
		gather(excluded, func(w *factWord) uint64 { return w.excludes[rival] &^ w.decisive })
		for j, word := range excluded {
			covered[j] &= word
		}
	}
	return covered
}

// zeros returns the given number of them, in the space of some old words.
func zeros(old []uint64, count int) []uint64 { return append(old[:0], make([]uint64, count)...) }
