package analog

import (
	"iter"
	"math"
	"slices"

	"github.com/querylearn/querylearn/internal/base/fault"
	"github.com/querylearn/querylearn/internal/base/packed"
	"github.com/querylearn/querylearn/internal/model/analoggate"
)

// A clue is an experiment around which a gate may show a missing input. It fixes
// the sides of its probe and the known inputs, and perhaps more.
type clue struct {
	probe *probe
	row   []float64
}

// A witness shows that a wire affects a gate: its value in the clue and the other
// value give different answers.
type witness struct {
	clue
	wire  int
	other float64

	// direct says that nothing was left free to carry the effect, so the wire is
	// an input and not just an ancestor.
	direct bool
	side   bool // the wire is a side wire, and other is not set
}

// findInputs adds the inputs of w that experiments can show, and reports whether
// they changed. Without clues it takes the fan-in bound on trust.
func (l *learner) findInputs(w *wire, clues []clue) (changed bool) {
	before := w.inputs
	for range 6 * analoggate.MaxInputs {
		if clues == nil && l.FanIn > 0 && len(w.inputs) >= l.FanIn && w.certain() {
			break
		}
		found, ok := l.findOther(w, clues)
		if !ok && (!l.Reduced || clues != nil) {
			found, ok = l.findSide(w, clues)
		}
		if !ok {
			break
		}
		l.addInput(w, found)
		clues = slices.DeleteFunc(clues, func(c clue) bool { return !l.complete(w, c) })
	}
	if slices.Equal(before, w.inputs) {
		return false
	}
	l.rewire(w)
	return true
}

// complete fixes any new inputs in a clue, and reports whether it may be asked.
func (l *learner) complete(w *wire, c clue) bool {
	for _, id := range w.inputs {
		if c.row[id] == packed.Free {
			c.row[id] = l.randomValue()
		}
	}
	return packed.CountFixed(c.row) <= l.MaxFixed
}

// certain reports whether each of w's inputs is known to be direct.
func (w *wire) certain() bool {
	return !slices.ContainsFunc(w.witnesses, func(found witness) bool { return !found.direct })
}

func (l *learner) addInput(w *wire, found witness) {
	w.witnesses = append(w.witnesses, found)
	for i := len(w.witnesses) - 1; i >= 0; i-- {
		w.inputs = nil
		for _, old := range w.witnesses {
			w.inputs = append(w.inputs, old.wire)
		}
		if old := w.witnesses[i]; old.wire != found.wire && !old.direct && !l.stillMatters(w, old) {
			w.witnesses = slices.Delete(w.witnesses, i, i+1)
			w.inputs = slices.Delete(w.inputs, i, i+1)
		}
	}
	slices.Sort(w.inputs)
	switch {
	case l.FanIn > 0 && len(w.inputs) > l.FanIn && w.certain():
		l.failAt(found.row, fault.Promise("wire %d reads wires %v, but FanIn is %d", w.id, w.inputs, l.FanIn))
	case len(w.inputs) > analoggate.MaxInputs && !w.certain():
		l.Fail(l.tooFewFixed(w))
	case len(w.inputs) > analoggate.MaxInputs:
		l.Fail(fault.Limit("wire %d reads wires %v, and a learned analog gate has at most %d inputs", w.id, w.inputs, analoggate.MaxInputs))
	}
	if w.probes = slices.DeleteFunc(w.probes, func(p *probe) bool { return p.fixed(w.inputs) > l.MaxFixed }); len(w.probes) == 0 {
		l.Fail(l.tooFewFixed(w))
	}
}

// stillMatters reports whether a witness's wire acts on w past its other inputs.
func (l *learner) stillMatters(w *wire, old witness) bool {
	if old.side || old.probe.fixed(w.inputs) > l.MaxFixed {
		return true
	}
	var experiments []experiment
	for try := range 12 {
		row := set(old.probe.fill(l.row), w.inputs, l.randomValues(len(w.inputs)))
		room := l.MaxFixed - packed.CountFixed(row)
		for id, v := range old.row {
			if v != packed.Free && try%2 == 0 && (row[id] != packed.Free || room > 0) {
				if row[id] == packed.Free {
					room--
				}
				row[id] = v
			}
		}
		experiments = append(experiments, l.pack(row))
		if row[old.wire] = old.other; old.other == packed.Free || try%2 == 1 {
			row[old.wire] = l.randomValue()
		}
		experiments = append(experiments, l.pack(row))
	}
	answers := l.ask(experiments)
	for i := 0; i < len(answers); i += 2 {
		if w.differ(answers[i], answers[i+1]) {
			return true
		}
	}
	return false
}

// differ reports whether two answers differ by more than noise and rounding.
func (p precision) differ(a, b float64) bool { return math.Abs(a-b) > p.tolerance/8+2*p.noise }

// others returns, in random order, the wires that may be inputs of w and have no
// part in p.
func (l *learner) others(w *wire, p *probe, below []bool) (others []int) {
	for id := range l.wires {
		if id != w.id && !below[id] && !slices.Contains(w.inputs, id) && !slices.Contains(p.sides, id) {
			others = append(others, id)
		}
	}
	l.Rand().Shuffle(len(others), func(i, j int) { others[i], others[j] = others[j], others[i] })
	return others
}

// context returns the i-th probe and inputs to search around.
func (l *learner) context(w *wire, clues []clue, i int) (*probe, []float64) {
	x := l.randomValues(len(w.inputs))
	if len(clues) == 0 || i%3 == 2 {
		if p := w.probes[i%len(w.probes)]; i < 4 || i%2 == 0 {
			return p.with(w.inputs, x), x
		}
		return l.shakeGently(w, l.randomProbe(w), x), x
	}
	c := clues[l.Rand().IntN(len(clues))]
	for axis, id := range w.inputs {
		x[axis] = c.row[id]
	}
	return c.probe.with(w.inputs, x), x
}

// A group is some experiments that agree on a probe and on the gate's known inputs,
// so their answers differ only if an input is missing.
type group struct {
	probe   *probe
	rows    [][]float64
	answers []float64
	whole   bool // they fix every other wire
}

func (g group) spread() float64 {
	if g.answers == nil {
		return 0
	}
	return slices.Max(g.answers) - slices.Min(g.answers)
}

// widest asks the groups and returns the one whose answers differ most.
func (l *learner) widest(groups iter.Seq[group]) (widest group) {
	var batch []group
	var rows [][]float64
	flush := func() {
		answers := l.askRows(rows...)
		for _, g := range batch {
			if g.answers, answers = answers[:len(g.rows)], answers[len(g.rows):]; g.spread() > widest.spread() {
				widest = g
			}
		}
		batch, rows = batch[:0], rows[:0]
	}
	for g := range groups {
		if batch, rows = append(batch, g), append(rows, g.rows...); len(rows) >= 256 {
			flush()
		}
	}
	flush()
	return widest
}

// groups yields random settings of the other wires, as many at once as MaxFixed
// allows, under the contexts from first to last.
func (l *learner) groups(w *wire, clues []clue, first, last int) iter.Seq[group] {
	return func(yield func(group) bool) {
		below := l.descendants(w)
		for i := first; i <= last; i++ {
			p, x := l.context(w, clues, i)
			room := l.MaxFixed - p.fixed(w.inputs)
			if room <= 0 {
				continue
			}
			base, others := set(p.fill(l.newRow()), w.inputs, x), l.others(w, p, below)
			for part := range slices.Chunk(others, room) {
				g := group{probe: p, whole: len(part) == len(others)}
				for range 4 {
					g.rows = append(g.rows, set(slices.Clone(base), part, l.randomValues(len(part))))
				}
				if !yield(g) {
					return
				}
			}
		}
	}
}

// findOther looks for an input that is not a side wire. It changes many wires at
// once, and bisects between the two experiments whose answers differ most.
func (l *learner) findOther(w *wire, clues []clue) (witness, bool) {
	searches := []iter.Seq[group]{l.groups(w, clues, 0, 0), l.groups(w, clues, 1, 3), l.groups(w, clues, 4, 9)}
	if clues != nil {
		// The last resort is to compare each clue with its bare probe.
		var pairs []group
		for _, c := range clues {
			bare := c.probe.fill(l.newRow())
			for _, id := range w.inputs {
				bare[id] = c.row[id]
			}
			pairs = append(pairs, group{probe: c.probe, rows: [][]float64{slices.Clone(c.row), bare}})
		}
		searches = append(searches, l.groups(w, clues, 10, 21), slices.Values(pairs))
	}
	for _, groups := range searches {
		g := l.widest(groups)
		if !w.differ(0, g.spread()) {
			continue
		}
		lo, hi := slices.Min(g.answers), slices.Max(g.answers)
		found, ok := l.bisect(w, g.rows[slices.Index(g.answers, lo)], g.rows[slices.Index(g.answers, hi)], lo, hi)
		if ok && !l.descendants(w)[found.wire] {
			found.probe, found.direct = g.probe, g.whole
			return found, true
		}
	}
	return witness{}, false
}

// bisect narrows the difference between two experiments to one wire, and checks
// that it acts through w and not on some gate of the probe.
func (l *learner) bisect(w *wire, a, b []float64, answerA, answerB float64) (witness, bool) {
	var changed []int
	for id := range a {
		if a[id] != b[id] {
			changed = append(changed, id)
		}
	}
	for len(changed) > 1 {
		half, between := len(changed)/2, slices.Clone(a)
		for _, id := range changed[:half] {
			between[id] = b[id]
		}
		if answer := l.askRows(between)[0]; math.Abs(answer-answerA) >= math.Abs(answer-answerB) {
			b, answerB, changed = between, answer, changed[:half]
		} else {
			a, answerA, changed = between, answer, changed[half:]
		}
	}
	if len(changed) == 0 || !w.differ(answerA, answerB) {
		return witness{}, false
	}
	found := witness{clue: clue{row: a}, wire: changed[0], other: b[changed[0]]}
	if w.id == l.Output || max(packed.CountFixed(a), packed.CountFixed(b)) >= l.MaxFixed {
		return found, true
	}
	var pinned [][]float64
	for _, y := range []float64{0.2, 0.8} {
		for _, row := range [][]float64{a, b} {
			pinned = append(pinned, set(slices.Clone(row), []int{w.id}, []float64{y}))
		}
	}
	answers := l.askRows(pinned...)
	return found, !w.differ(answers[0], answers[1]) && !w.differ(answers[2], answers[3])
}
