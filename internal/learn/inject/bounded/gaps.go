package bounded

import (
	"encoding/binary"
	"math/bits"
	"slices"

	"github.com/querylearn/querylearn/internal/base/packed"
	"github.com/querylearn/querylearn/internal/learn/inject"
)

// gaps finds what the facts of one cell leave unsettled, and packs it into few
// experiments. A gap is an assignment to a few further wires under which no fact
// excludes some rival of the gate's value.
//
// A literal is a wire with a value, numbered by the place of the wire times the
// largest alphabet, plus the value. Which facts have which literals is stored
// both ways. By literal, checking one assignment is an AND of a few words. By fact,
// an OR of a few vectors checks all the assignments that differ in the last wire.
type gaps struct {
	s      *solver
	values int // the size of the largest alphabet
	pins   []pin
	value  int
	rivals []int
	wires  []int

	strength int  // the most wires in a gap
	doubtful int  // every gap has one of this many first wires
	auditing bool // any few gaps will do, and a row may be trimmed to the cap

	queued []*fact // facts that have no bits yet
	count  int     // those that have
	words  []factWord

	size     int              // of the gaps now sought
	resume   int              // the place of the first wire that may still start one
	found    []int            // their literals, end to end
	hopeless map[string][]int // by gapKey: rivals that no path separates
	involved packed.Vector    // the literals of those
	skip     packed.Vector    // the literals that no gap has
	scratch  []int
	quota    int // assignments that may still be looked at in an audit
}

// A factWord holds the bits of 64 facts.
type factWord struct {
	literal  []uint64
	byFact   []uint64 // a vector of literals for each, end to end
	excludes []uint64 // by rival
}

func (s *solver) newGaps(pins []pin, facts []*fact, wires []int) *gaps {
	value := s.predicted(pins)
	return &gaps{s: s, values: s.Values, pins: pins, value: value, rivals: s.rivals(value), wires: wires, queued: slices.Clip(facts)}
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
			g.rivals = inject.Without(g.rivals, rivals...)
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
func (g *gaps) width() int { return len(g.wires) * g.values }

// stride returns the number of words in a vector of literals.
func (g *gaps) stride() int { return (g.width() + 63) / 64 }

func (g *gaps) pin(literal int) pin { return pin{g.wires[literal/g.values], literal % g.values} }

// attempt returns a probe for a gap, or nil if no path tells its rivals from the
// gate's value. The rest of the row goes to the first other gaps that fit.
func (g *gaps) attempt(gap, rivals []int) *fact {
	pins := slices.Clone(g.pins)
	for _, literal := range gap {
		pins = append(pins, g.pin(literal))
	}
	row := g.s.randomRow(pins)
	// An audit stops long before the gaps are closed. Rows that served only the first
	// few would be so alike that random ones show more.
	if cutShort := g.resume < g.doubtful; len(gap) == 1 || len(gap) > 1 && !(g.auditing && cutShort) {
		g.fill(row)
	}
	p := g.s.isolator(pins, g.value, rivals, row)
	needed := func(w int) bool {
		return slices.Contains(p.Sides, w) || slices.ContainsFunc(pins, func(q pin) bool { return q.wire == w })
	}
	if p == nil || g.auditing && !g.s.Shed(p.Apply(row), g.s.MaxFixed, needed) {
		return nil
	}
	f := g.s.probe(row, p)
	f.Answer = p.responses[g.value]
	predicted := *f
	g.queued = append(g.queued, &predicted)
	return f
}

// closed replaces the first literal of a listed gap that is no longer open.
const closed = -1

// fill writes the first gap into a row, and then each other one that fits.
func (g *gaps) fill(row []int) {
	taken, room := g.s.unpacked[:len(g.wires)], len(g.wires) // the literal of each wire
	for i := range taken {
		taken[i] = -1
	}
	values, at := uint32(g.values), 0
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
		if news && len(g.open(gap)) == 0 {
			gap[0] = closed
			continue
		}
		for _, literal := range gap {
			if place := literal / g.values; taken[place] < 0 {
				taken[place], row[g.wires[place]] = literal, literal%g.values
				room--
			}
		}
	}
	g.s.spend(4 * at)
}

// index gives the queued facts their bits.
func (g *gaps) index() {
	for _, f := range g.queued {
		if g.count%64 == 0 {
			g.s.Hold(g.s.Reserved + 16*int64(len(g.words)+1)*int64(g.width()))
			g.words = append(g.words, factWord{literal: make([]uint64, g.width()), excludes: make([]uint64, len(g.rivals))})
		}
		word, bit := &g.words[g.count/64], uint64(1)<<(g.count%64)
		word.byFact = append(word.byFact, make([]uint64, g.stride())...)
		literals := word.byFact[len(word.byFact)-g.stride():]
		g.count++
		g.s.spend(5 * (len(g.wires) + len(g.rivals)))
		f.Experiment.Unpack(g.s.unpacked)
		for place, w := range g.wires {
			if v := g.s.unpacked[w]; v != packed.Free {
				literal := place*g.values + v
				word.literal[literal] |= bit
				literals[literal>>6] |= 1 << (literal & 63)
			}
		}
		for i, rival := range g.rivals {
			if !f.Allows(rival) {
				word.excludes[i] |= bit
			}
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

// open returns the rivals that an assignment leaves to be excluded. They last until
// the next call.
func (g *gaps) open(gap []int) []int {
	g.s.spend(50 + 8*len(g.rivals) + 3*len(g.words))
	if slices.ContainsFunc(gap, func(literal int) bool { return g.s.below.At(g.pin(literal).wire) }) {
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
// path separates under some pins, none does under more.
func (g *gaps) waive(gap, rivals []int) []int {
	var key [32]byte
	involved := 0
	for i, literal := range gap {
		if g.hopeless != nil && g.involved.At(literal) {
			involved |= 1 << i
		}
	}
	for subset := involved; subset > 0 && len(rivals) > 0; subset = (subset - 1) & involved {
		g.s.spend(60)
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
		for literal := range g.width() {
			p := g.pin(literal)
			g.skip.Set(literal, p.value >= g.s.Levels[p.wire] || g.s.below.At(p.wire) || g.size > 1 && g.isHopeless([]int{literal}))
		}
	}
	prefix := make([]int, 0, g.size)
	for g.resume < g.doubtful && g.walk(prefix, g.resume*g.values, (g.resume+1)*g.values) {
		g.resume++
	}
	return len(g.found) > 0
}

// isHopeless reports whether every rival is hopeless under an assignment.
func (g *gaps) isHopeless(literals []int) bool {
	if g.hopeless == nil {
		return false
	}
	g.scratch = append(g.scratch[:0], g.rivals...)
	return len(g.waive(literals, g.scratch)) == 0
}

// walk lists the gaps that continue a prefix with a literal in the given range. It
// reports false if it stops early.
func (g *gaps) walk(prefix []int, from, to int) bool {
	g.s.spend(40 + (to-from)/8)
	g.quota -= to - from
	if g.auditing && g.quota < 0 {
		return false
	}
	if len(prefix) < g.size-1 {
		for literal := from; literal < to; literal++ {
			longer := append(prefix, literal)
			if !g.skip.At(literal) && (len(prefix) == 0 || !g.isHopeless(longer)) && !g.walk(longer, (literal/g.values+1)*g.values, g.width()) {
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
			if literal < from || literal >= to || g.s.below.At(g.pin(literal).wire) || g.hopeless != nil && len(g.open(gap)) == 0 {
				continue
			}
			g.s.spend(10)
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
	g.s.sums = append(g.s.sums[:0], make([]uint64, 2*size)...)
	excluded, covered := g.s.sums[:size], g.s.sums[size:]
	for rival := range g.rivals {
		clear(excluded)
		for i := range g.words {
			facts := g.words[i].matching(prefix) & g.words[i].excludes[rival]
			g.s.spend(5 + bits.OnesCount64(facts)*(2+size/2))
			for ; facts != 0; facts &= facts - 1 {
				for j, word := range g.words[i].byFact[stride*bits.TrailingZeros64(facts)+from:][:size] {
					excluded[j] |= word
				}
			}
		}
		if rival == 0 {
			copy(covered, excluded)
		}
		for j, word := range excluded {
			covered[j] &= word
		}
	}
	return covered
}
