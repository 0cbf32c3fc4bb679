package analog

import (
	"iter"
	"math"
	"slices"

	"github.com/querylearn/querylearn/internal/base/fault"
	"github.com/querylearn/querylearn/internal/base/packed"
	"github.com/querylearn/querylearn/internal/learn/inject"
	"github.com/querylearn/querylearn/internal/model/analoggate"
)

// A clue is an experiment around which a gate may show a missing input. It fixes
// the sides of its path and the known inputs, and perhaps more.
type clue struct {
	path *path
	row  []float64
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
	w.paths = slices.DeleteFunc(w.paths, func(p *path) bool { return p.Fixed(w.inputs) > l.MaxFixed })
	if len(w.paths) == 0 {
		l.Fail(l.tooFewFixed(w))
	}
}

// stillMatters reports whether a witness's wire acts on w past its other inputs.
func (l *learner) stillMatters(w *wire, old witness) bool {
	if old.side || old.path.Fixed(w.inputs) > l.MaxFixed {
		return true
	}
	var experiments []experiment
	for try := range 12 {
		row := inject.Set(alone(old.path, l.row), w.inputs, l.randomValues(len(w.inputs)))
		room := l.MaxFixed - packed.CountFixed(row)
		for id, v := range old.row {
			if v != packed.Free && try%2 == 0 && (row[id] != packed.Free || room > 0) {
				if row[id] == packed.Free {
					room--
				}
				row[id] = v
			}
		}
		experiments = append(experiments, l.Pack(row))
		row[old.wire] = old.other
		if old.other == packed.Free || try%2 == 1 {
			row[old.wire] = l.randomValue()
		}
		experiments = append(experiments, l.Pack(row))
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
func (l *learner) others(w *wire, p *path, below []bool) (others []int) {
	for id := range l.wires {
		if id != w.id && !below[id] && !slices.Contains(w.inputs, id) && !slices.Contains(p.Sides, id) {
			others = append(others, id)
		}
	}
	l.Rand().Shuffle(len(others), func(i, j int) { others[i], others[j] = others[j], others[i] })
	return others
}

// surroundings returns the i-th path and inputs to search around.
func (l *learner) surroundings(w *wire, clues []clue, i int) (*path, []float64) {
	x := l.randomValues(len(w.inputs))
	if len(clues) == 0 || i%3 == 2 {
		if p := w.paths[i%len(w.paths)]; i < 4 || i%2 == 0 {
			return p.With(w.inputs, x), x
		}
		return l.shakeGently(w, l.randomPath(w), x), x
	}
	c := clues[l.Rand().IntN(len(clues))]
	for axis, id := range w.inputs {
		x[axis] = c.row[id]
	}
	return c.path.With(w.inputs, x), x
}

// A group is some experiments that agree on a path and on the gate's known inputs,
// so their answers differ only if an input is missing.
type group struct {
	path    *path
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
			g.answers, answers = answers[:len(g.rows)], answers[len(g.rows):]
			if g.spread() > widest.spread() {
				widest = g
			}
		}
		batch, rows = batch[:0], rows[:0]
	}
	for g := range groups {
		batch, rows = append(batch, g), append(rows, g.rows...)
		if len(rows) >= 256 {
			flush()
		}
	}
	flush()
	return widest
}

// groups yields random settings of the other wires, as many at once as MaxFixed
// allows, under the surroundings from first to last.
func (l *learner) groups(w *wire, clues []clue, first, last int) iter.Seq[group] {
	return func(yield func(group) bool) {
		below := l.descendants(w)
		for i := first; i <= last; i++ {
			p, x := l.surroundings(w, clues, i)
			room := l.MaxFixed - p.Fixed(w.inputs)
			if room <= 0 {
				continue
			}
			base, others := inject.Set(alone(p, l.NewRow()), w.inputs, x), l.others(w, p, below)
			for part := range slices.Chunk(others, room) {
				g := group{path: p, whole: len(part) == len(others)}
				for range 4 {
					g.rows = append(g.rows, inject.Set(slices.Clone(base), part, l.randomValues(len(part))))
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
	searches := []iter.Seq[group]{l.groups(w, clues, 0, 0), l.groups(w, clues, 1, 3), l.groups(w, clues, 4, l.searches(w))}
	if clues != nil {
		// The last resort is to compare each clue with its bare path.
		var pairs []group
		for _, c := range clues {
			bare := alone(c.path, l.NewRow())
			for _, id := range w.inputs {
				bare[id] = c.row[id]
			}
			pairs = append(pairs, group{path: c.path, rows: [][]float64{slices.Clone(c.row), bare}})
		}
		searches = append(searches, l.groups(w, clues, inputSearches+1, inputSearches+clueSearches), slices.Values(pairs))
	}
	for _, groups := range searches {
		g := l.widest(groups)
		if !w.differ(0, g.spread()) {
			continue
		}
		lo, hi := slices.Min(g.answers), slices.Max(g.answers)
		found, ok := l.bisect(w, g.rows[slices.Index(g.answers, lo)], g.rows[slices.Index(g.answers, hi)], lo, hi)
		if ok && !l.descendants(w)[found.wire] {
			found.path, found.direct = g.path, g.whole
			return found, true
		}
	}
	return witness{}, false
}

// bisect narrows the difference between two experiments to one wire, always keeping the
// half that has most of it.
func (l *learner) bisect(w *wire, a, b []float64, answerA, answerB float64) (witness, bool) {
	var changed []int
	for id := range a {
		if a[id] != b[id] {
			changed = append(changed, id)
		}
	}
	if changed == nil {
		return witness{}, false
	}
	a = slices.Clone(a)
	id := changed[inject.Bisect(a, b, changed, inject.Evenly, func() bool {
		answer := l.askRows(a)[0]
		nearA := math.Abs(answer-answerA) < math.Abs(answer-answerB)
		if nearA {
			answerA = answer
		} else {
			answerB = answer
		}
		return nearA
	})]
	return witness{clue: clue{row: a}, wire: id, other: b[id]}, w.differ(answerA, answerB) && l.actsThrough(w, a, id, b[id])
}

// actsThrough reports whether changing a wire of a row stops mattering once w is fixed.
// If not, it is a missing input of some gate on the path instead.
func (l *learner) actsThrough(w *wire, row []float64, id int, other float64) bool {
	changed := slices.Clone(row)
	changed[id] = other
	if w.id == l.Output || max(packed.CountFixed(row), packed.CountFixed(changed)) >= l.MaxFixed {
		return true
	}
	with := func(row []float64, y float64) []float64 {
		return inject.Set(slices.Clone(row), []int{w.id}, []float64{y})
	}
	answers := l.askRows(with(row, 0.2), with(changed, 0.2), with(row, 0.8), with(changed, 0.8))
	return !w.differ(answers[0], answers[1]) && !w.differ(answers[2], answers[3])
}

// missing returns how many unknown inputs of w a search should set at once, and how many
// wires it needs room to fix for that.
func (l *learner) missing(w *wire) (group, room int) {
	if l.FanIn > 0 {
		group = max(l.FanIn-len(w.inputs), 0)
		return min(group, inject.Together(l.FanIn)), max(group, l.Share(min(group, inject.Together(l.FanIn))))
	}
	widest := len(slices.MaxFunc(l.wires, func(a, b wire) int { return len(a.inputs) - len(b.inputs) }).inputs)
	return inject.Together(widest), l.Room(widest)
}

// neededFixed returns the cap under which no input of w is out of reach.
func (l *learner) neededFixed(w *wire) int {
	if !l.Capped() || len(w.paths) == 0 {
		return 0
	}
	p := slices.MinFunc(w.paths, func(p, q *path) int { return p.Fixed(w.inputs) - q.Fixed(w.inputs) })
	_, room := l.missing(w)
	return p.Fixed(w.inputs) + min(room, len(l.others(w, p, l.descendants(w))))
}

// searches returns the number of the last surroundings to search for an input. Each
// fixes every other wire once, but under a cap only a few together.
func (l *learner) searches(w *wire) int {
	if !l.Capped() {
		return inputSearches
	}
	group, room := l.missing(w)
	fixed := w.paths[0].Fixed(w.inputs)
	return max(inputSearches, int(cappedChances*inject.Dilution(l.Wires-fixed, max(l.MaxFixed-fixed, room, 1), group-1)))
}
