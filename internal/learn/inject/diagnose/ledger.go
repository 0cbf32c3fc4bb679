package diagnose

import (
	"slices"

	"github.com/querylearn/querylearn/internal/base/packed"
	"github.com/querylearn/querylearn/internal/model/circuit"
)

// A ledger records what the tests have shown about each gate. A test counts for
// every gate on its path, since an error in any of them would change the answer.
type ledger struct {
	*learner
	claims []claims // by wire
	bytes  int64

	// Scratch space of credit.
	key      []byte
	pattern  []int
	toned    packed.Vector
	place    []int // of a wire in the cone
	lastRead []int // by place: the last place that reads it
	outputs  []int // by place and value: the output if that wire had that value
	altered  []int
}

// The claims of a gate are listed by row if its table is small, and else by key.
type claims struct {
	byRow []claim
	byKey map[string]*claim
}

const maxListedClaims = 64

// A claim is that a gate has a value on a pattern, whatever the other wires carry.
type claim struct {
	value  int
	rivals []evidence // by value
}

// Evidence sums up the tests that would have failed if the gate had a rival value.
type evidence struct {
	tests  int
	random int // the tests whose other wires were random
	direct int // those of them that aimed at the gate

	// toned[a] holds the wires that carried a in a test of tone a, which is one
	// that gives a to all the wires it can.
	toned []packed.Vector
}

// noTone marks a test whose other wires are random.
const noTone = -1

func newLedger(l *learner) *ledger {
	return &ledger{learner: l, claims: make([]claims, l.Wires), place: make([]int, l.Wires), toned: packed.NewVector(l.Wires)}
}

func (d *ledger) clear() {
	clear(d.claims)
	d.hold(-d.bytes)
	d.bytes = 0
}

func (d *ledger) grow(bytes int) {
	d.bytes += int64(bytes)
	d.hold(int64(bytes))
}

// claim returns the entry for a pattern of w on which its gate has a value.
func (d *ledger) claim(w int, pattern []int, value int) *claim {
	c := d.slot(&d.claims[w], pattern)
	if c.rivals == nil || c.value != value {
		*c = claim{value, make([]evidence, d.Values)}
		d.grow(96 + 48*d.Values)
	}
	return c
}

func (d *ledger) slot(all *claims, pattern []int) *claim {
	if all.byRow == nil && all.byKey == nil {
		if rows, ok := circuit.Uniform(d.Values, len(pattern)).Rows(); ok && rows <= maxListedClaims {
			all.byRow = make([]claim, rows)
		} else {
			all.byKey = map[string]*claim{}
		}
	}
	if all.byRow != nil {
		return &all.byRow[circuit.Uniform(d.Values, len(pattern)).Row(pattern)]
	}
	d.key = appendKey(d.key[:0], pattern)
	c := all.byKey[string(d.key)]
	if c == nil {
		c = new(claim)
		all.byKey[string(d.key)] = c
	}
	return c
}

// tonedBy returns the wires that have carried a tone, or nil if it is untried.
func (e *evidence) tonedBy(tone int) packed.Vector {
	if e.toned == nil {
		return nil
	}
	return e.toned[tone]
}

// credit enters a test and returns the answer that the hypothesis predicts.
func (d *ledger) credit(row []int, test test) int {
	predicted := d.predict(row)
	d.findOutputs()
	if tone := test.tone; tone != noTone {
		for i := range d.toned {
			word := uint64(0)
			for j, v := range row[64*i : min(64*i+64, len(row))] {
				word |= uint64(v^tone-1) >> 63 &^ (uint64(v) >> 63) << (j & 63)
			}
			d.toned[i] = word
		}
		for _, w := range d.cone {
			d.toned.Set(w, d.value[w] == tone)
		}
	}
	for i, w := range d.cone {
		d.pattern = d.pattern[:0]
		for _, v := range d.inputs[w] {
			d.pattern = append(d.pattern, d.value[v])
		}
		c := d.claim(w, d.pattern, d.value[w])
		for rival, output := range d.outputs[i*d.Values:][:d.Values] {
			if output != predicted {
				d.enter(&c.rivals[rival], test.tone, w == test.wire)
			}
		}
	}
	return predicted
}

func (d *ledger) enter(e *evidence, tone int, direct bool) {
	e.tests++
	if tone == noTone {
		if e.random++; direct {
			e.direct++
		}
		return
	}
	if e.toned == nil {
		e.toned = make([]packed.Vector, d.Values)
		d.grow(24 * d.Values)
	}
	seen := e.toned[tone]
	if seen == nil {
		e.toned[tone] = slices.Clone(d.toned)
		d.grow(8 * len(d.toned))
		return
	}
	for i, word := range d.toned[:len(seen)] {
		seen[i] |= word
	}
}

// findOutputs sets outputs for the cone of the last prediction. It works back
// from the output, and follows a change only until a single wire carries it.
func (d *ledger) findOutputs() {
	cone, s := d.cone, d.Values
	d.lastRead = slices.Grow(d.lastRead[:0], len(cone))[:len(cone)]
	d.outputs = slices.Grow(d.outputs[:0], len(cone)*s)[:len(cone)*s]
	for i, w := range cone {
		d.place[w], d.lastRead[i] = i, i
		for _, v := range d.inputs[w] {
			if j := d.place[v]; j < i && cone[j] == v {
				d.lastRead[j] = i
			}
		}
	}
	predicted := d.value[d.Output]
	for i, w := range slices.Backward(cone) {
		for value := range s {
			output := predicted
			if w == d.Output {
				output = value
			} else if value != d.value[w] {
				output = d.outputIf(i, value)
			}
			d.outputs[i*s+value] = output
		}
	}
}

// outputIf returns the output if the wire at a place of the cone had a value.
func (d *ledger) outputIf(place, value int) int {
	d.altered = d.altered[:0]
	i, reach := place, 0
	for {
		w := d.cone[i]
		d.altered = append(d.altered, d.value[w])
		if value != d.value[w] {
			reach = max(reach, d.lastRead[i])
		}
		d.value[w] = value
		i++
		if value = d.apply(d.cone[i], d.value); reach <= i {
			break
		}
	}
	for k, old := range d.altered {
		d.value[d.cone[place+k]] = old
	}
	return d.outputs[i*d.Values+value]
}
