package analog

import (
	"math"
	"slices"

	"github.com/querylearn/querylearn/internal/base/packed"
	"github.com/querylearn/querylearn/internal/model/analoggate"
)

// A probe carries a wire's value to the output. It is the analog form of a
// distinguishing path: some descendants of the wire are free, and all their other
// inputs, the side wires, are fixed.
type probe struct {
	path   []int // each after its inputs; empty if the wire is the output
	sides  []int
	values []float64 // of the sides
}

// newProbe returns the probe of w whose path is the free wires that the output
// reads. The other wires that it reads are fixed to value.
func (l *learner) newProbe(w *wire, free func(id int) bool, value func(id int) float64) *probe {
	p := new(probe)
	var visit func(id int)
	visit = func(id int) {
		switch {
		case id == w.id || slices.Contains(p.path, id) || slices.Contains(p.sides, id):
		case free(id):
			for _, input := range l.wires[id].inputs {
				visit(input)
			}
			p.path = append(p.path, id)
		default:
			p.sides, p.values = append(p.sides, id), append(p.values, value(id))
		}
	}
	visit(l.Output)
	return p
}

// with returns p with those of the wires that are its sides set to x. A side
// wire is also an input of the probed wire if it starts a shortcut.
func (p *probe) with(wires []int, x []float64) *probe {
	changed := p
	for i, id := range wires {
		if side := slices.Index(p.sides, id); side >= 0 {
			if changed == p {
				changed = &probe{p.path, p.sides, slices.Clone(p.values)}
			}
			changed.values[side] = x[i]
		}
	}
	return changed
}

func (p *probe) equal(q *probe) bool {
	return slices.Equal(p.path, q.path) && slices.Equal(p.values, q.values)
}

// under returns p with its sides as in row.
func (p *probe) under(row []float64) *probe {
	values := make([]float64, len(p.sides))
	for i, id := range p.sides {
		values[i] = row[id]
	}
	return &probe{p.path, p.sides, values}
}

// touches reports whether any of the wires is a side of p.
func (p *probe) touches(wires []int) bool {
	return slices.ContainsFunc(wires, func(id int) bool { return slices.Contains(p.sides, id) })
}

// fixed returns how many wires p fixes together with the given ones.
func (p *probe) fixed(wires []int) int {
	count := len(p.sides)
	for _, id := range wires {
		if !slices.Contains(p.sides, id) {
			count++
		}
	}
	return count
}

// set fixes the wires of a row to x.
func set(row []float64, wires []int, x []float64) []float64 {
	for i, id := range wires {
		row[id] = x[i]
	}
	return row
}

// fill makes row the experiment that fixes only the sides of p.
func (p *probe) fill(row []float64) []float64 {
	for i := range row {
		row[i] = packed.Free
	}
	return set(row, p.sides, p.values)
}

// predict returns the response to p that the tables of its path give.
func (l *learner) predict(w *wire, p *probe, steps int, tolerance float64) polyline {
	l.work(len(p.path) * steps)
	values := set(l.values, p.sides, p.values)
	var in [analoggate.MaxInputs]float64
	return trace(func(y float64) float64 {
		values[w.id] = y
		for _, id := range p.path {
			table := l.wires[id].table
			for i, input := range table.In {
				in[i] = values[input]
			}
			values[id] = table.Eval(in[:len(table.In)])
		}
		return values[l.Output]
	}, steps, tolerance)
}

func (l *learner) newCurve(w *wire, p *probe, lone bool) *curve {
	line := l.predict(w, p, 24, w.tolerance/8)
	return &curve{probe: p, predicted: line, corrected: line, lone: lone}
}

// randomValue favours the ends, where gates such as min and max pass their other
// inputs on.
func (l *learner) randomValue() float64 { return analoggate.Clamp(l.Rand().Float64()*5/3 - 1.0/3) }

func (l *learner) randomValues(count int) []float64 {
	x := make([]float64, count)
	for i := range x {
		x[i] = l.randomValue()
	}
	return x
}

// shake returns p with each side redrawn with the given chance.
func (l *learner) shake(p *probe, chance float64) *probe {
	shaken := &probe{p.path, p.sides, slices.Clone(p.values)}
	for i := range shaken.values {
		if l.Rand().Float64() < chance {
			shaken.values[i] = l.randomValue()
		}
	}
	return shaken
}

// chooseProbes adds probes to w until no other that it can think of tells two
// values apart much better, and reports whether it added any. It asks nothing.
func (l *learner) chooseProbes(w *wire) bool {
	before := len(w.probes)
	if w.id == l.Output {
		w.probes = []*probe{{}}
		return before == 0
	}
	l.cover(w, l.extensions(w))
	if len(w.probes) == 0 {
		l.Fail(l.tooFewFixed(w))
	}
	l.cover(w, l.variations(w))
	return len(w.probes) > before
}

const (
	maxCandidates = 400
	maxProbes     = 32
)

// extensions lengthens the probes of w's readers by one gate.
func (l *learner) extensions(w *wire) (candidates []*probe) {
	for _, id := range l.net.Cone() {
		reader := &l.wires[id]
		if !slices.Contains(reader.inputs, w.id) {
			continue
		}
		others := slices.DeleteFunc(slices.Clone(reader.inputs), func(id int) bool { return id == w.id })
		for _, p := range reader.probes {
			longer := l.newProbe(w,
				func(id int) bool { return id == reader.id || slices.Contains(p.path, id) },
				func(id int) float64 { return p.valueOr(id, 0) })
			for _, x := range l.settings(len(others), 9) {
				candidates = append(candidates, longer.with(others, x))
			}
		}
	}
	l.Rand().Shuffle(len(candidates), func(i, j int) { candidates[i], candidates[j] = candidates[j], candidates[i] })
	return candidates[:min(len(candidates), maxCandidates)]
}

func (p *probe) valueOr(id int, otherwise float64) float64 {
	if side := slices.Index(p.sides, id); side >= 0 {
		return p.values[side]
	}
	return otherwise
}

// settings spreads values over some wires: the given number of points for one
// wire, and about three times as many for more.
func (l *learner) settings(wires, points int) [][]float64 {
	if wires > 1 {
		points = (points + 1) / 2
	}
	if wires <= 2 {
		return lattice(wires, points)
	}
	all := make([][]float64, points*points)
	for i := range all {
		all[i] = l.randomValues(wires)
	}
	return all
}

// lattice returns a grid on the unit cube with the given points along each axis.
func lattice(axes, points int) [][]float64 {
	grid := [][]float64{nil}
	for range axes {
		var wider [][]float64
		for _, x := range grid {
			for i := range points {
				wider = append(wider, append(slices.Clip(x), float64(i)/float64(points-1)))
			}
		}
		grid = wider
	}
	return grid
}

// variations shakes w's probes and joins their paths, along which effects add up.
func (l *learner) variations(w *wire) (candidates []*probe) {
	below := l.descendants(w)
	for i := range 96 {
		p, q := l.randomProbe(w), l.randomProbe(w)
		if i%3 != 0 {
			p = l.newProbe(w,
				func(id int) bool {
					return slices.Contains(p.path, id) || slices.Contains(q.path, id) || i%3 == 2 && below[id]
				},
				func(id int) float64 { return p.valueOr(id, q.valueOr(id, l.randomValue())) })
		}
		candidates = append(candidates, l.shake(p, float64(i%4)/6))
	}
	return candidates
}

func (l *learner) randomProbe(w *wire) *probe { return w.probes[l.Rand().IntN(len(w.probes))] }

// A confusion is a set of values that the chosen probes cannot tell from y, under
// one setting of the inputs that are also side wires.
type confusion struct {
	setting int
	y       float64
	values  valueSet
}

// cover greedily moves candidates to w's probes while one varies over a confusion
// by clearly more than the chosen probes do.
func (l *learner) cover(w *wire, candidates []*probe) {
	candidates = slices.DeleteFunc(candidates, func(p *probe) bool { return max(p.fixed(w.inputs), len(p.sides)+1) > l.MaxFixed })
	all := slices.Concat(w.probes, candidates)
	shared := slices.DeleteFunc(slices.Clone(w.inputs), func(id int) bool {
		return !slices.ContainsFunc(all, func(p *probe) bool { return slices.Contains(p.sides, id) })
	})
	settings := l.settings(len(shared), 7)
	lines := make([][]polyline, len(all)) // by probe and setting
	for i, p := range all {
		for s, x := range settings {
			if s == 0 || p.touches(shared) {
				lines[i] = append(lines[i], l.predict(w, p.with(shared, x), 8, w.tolerance/4))
			} else {
				lines[i] = append(lines[i], lines[i][0])
			}
		}
	}
	var open []confusion
	for s := range settings {
		points := max(16, 64/len(settings))
		for i := range points {
			open = append(open, confusion{s, (float64(i) + l.Rand().Float64()) / float64(points), anyValue})
		}
	}
	band := w.tolerance / 2
	narrow := func(chosen int) {
		for i, c := range open {
			line := &lines[chosen][c.setting]
			open[i].values = line.cut(c.values, line.at(c.y), band)
		}
	}
	for i := range w.probes {
		narrow(i)
	}
	for len(w.probes) < maxProbes && len(candidates) > 0 {
		l.work(len(open) * len(all))
		gains := make([]float64, len(all))
		open = slices.DeleteFunc(open, func(c confusion) (settled bool) {
			settled = true
			for i := range all {
				if ratio := lines[i][c.setting].span(c.values...) / (2 * band); ratio > probeAdvantage {
					gains[i], settled = gains[i]+math.Sqrt(ratio), false
				}
			}
			return settled
		})
		best := slices.Index(gains, slices.Max(gains))
		if gains[best] == 0 && len(w.probes) > 0 {
			return
		}
		w.probes = append(w.probes, all[best])
		narrow(best)
	}
}

// probeAdvantage is how much sharper a probe must be to be worth adding.
const probeAdvantage = 1.4
