package analog

import (
	"math"
	"slices"

	"github.com/querylearn/querylearn/internal/base/packed"
	"github.com/querylearn/querylearn/internal/learn/inject"
	"github.com/querylearn/querylearn/internal/model/analoggate"
)

type path = inject.Path[float64]

// newPath returns the path of w through the free wires that the output
// reads. The other wires that it reads are fixed to value.
func (l *learner) newPath(w *wire, free func(id int) bool, value func(id int) float64) *path {
	p := &path{Wires: []int{w.id}}
	var visit func(id int)
	visit = func(id int) {
		switch {
		case slices.Contains(p.Wires, id) || slices.Contains(p.Sides, id):
		case free(id):
			for _, input := range l.wires[id].inputs {
				visit(input)
			}
			p.Wires = append(p.Wires, id)
		default:
			p.Sides, p.Values = append(p.Sides, id), append(p.Values, value(id))
		}
	}
	visit(l.Output)
	return p
}

// under returns p with every wire that a row fixes as a side. Its anchors then differ
// from the row only in the wire itself, even if a gate on the path lacks an input. If the
// cap leaves no room for an anchor, it keeps its own sides.
func (l *learner) under(p *path, row []float64) *path {
	wider, room := &path{Wires: p.Wires}, packed.CountFixed(row) < l.MaxFixed
	for id, v := range row {
		if v != packed.Free && (room || slices.Contains(p.Sides, id)) {
			wider.Sides, wider.Values = append(wider.Sides, id), append(wider.Values, v)
		}
	}
	return wider
}

// alone makes row the experiment that fixes only the sides of p.
func alone(p *path, row []float64) []float64 {
	for i := range row {
		row[i] = packed.Free
	}
	return p.Apply(row)
}

// predict returns the response to p that the gates on it give.
func (l *learner) predict(w *wire, p *path, steps int, tolerance float64) polyline {
	l.spend(len(p.Wires) * steps)
	values := inject.Set(l.values, p.Sides, p.Values)
	in := make([]float64, analoggate.MaxInputs)
	return trace(func(y float64) float64 {
		values[w.id] = y
		for _, id := range p.Wires[1:] {
			x := &l.wires[id]
			for i, input := range x.inputs {
				in[i] = values[input]
			}
			values[id] = x.gate.Eval(in[:len(x.inputs)])
		}
		return values[l.Output]
	}, steps, tolerance)
}

func (l *learner) newCurve(w *wire, p *path, lone bool) *curve {
	line := l.predict(w, p, w.traceSteps, w.tolerance/8)
	return &curve{path: p, predicted: line, corrected: line, lone: lone}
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
func (l *learner) shake(p *path, chance float64) *path {
	shaken := &path{Wires: p.Wires, Sides: p.Sides, Values: slices.Clone(p.Values)}
	for i := range shaken.Values {
		if l.Rand().Float64() < chance {
			shaken.Values[i] = l.randomValue()
		}
	}
	return shaken
}

// choosePaths adds paths to w until no other that it can think of tells two
// values apart much better, and reports whether it added any. It asks nothing.
func (l *learner) choosePaths(w *wire) bool {
	before := len(w.paths)
	if w.id == l.Output {
		w.paths = []*path{{Wires: []int{w.id}}}
		return before == 0
	}
	l.cover(w, l.extensions(w))
	if len(w.paths) == 0 {
		l.Fail(l.tooFewFixed(w))
	}
	l.cover(w, l.variations(w))
	return len(w.paths) > before
}

// extensions lengthens the paths of w's readers by one gate.
func (l *learner) extensions(w *wire) (candidates []*path) {
	for _, id := range l.net.Cone() {
		reader := &l.wires[id]
		if !slices.Contains(reader.inputs, w.id) {
			continue
		}
		others := inject.Without(reader.inputs, w.id)
		for _, p := range reader.paths {
			longer := l.newPath(w,
				func(id int) bool { return slices.Contains(p.Wires, id) },
				func(id int) float64 { return max(p.Side(id), 0) })
			for _, x := range l.settings(len(others), 9) {
				candidates = append(candidates, longer.With(others, x))
			}
		}
	}
	l.Rand().Shuffle(len(candidates), func(i, j int) { candidates[i], candidates[j] = candidates[j], candidates[i] })
	return candidates[:min(len(candidates), maxCandidates)]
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

// variations shakes w's paths and joins them, along which effects add up.
func (l *learner) variations(w *wire) (candidates []*path) {
	below := l.descendants(w)
	for i := range pathVariations {
		p, q := l.randomPath(w), l.randomPath(w)
		if i%3 != 0 {
			p = l.newPath(w,
				func(id int) bool {
					return slices.Contains(p.Wires, id) || slices.Contains(q.Wires, id) || i%3 == 2 && below[id]
				},
				func(id int) float64 {
					if v := max(p.Side(id), q.Side(id)); v != packed.Free {
						return v
					}
					return l.randomValue()
				})
		}
		candidates = append(candidates, l.shake(p, float64(i%4)/6))
	}
	return candidates
}

func (l *learner) randomPath(w *wire) *path { return w.paths[l.Rand().IntN(len(w.paths))] }

// A confusion is a set of values that the chosen paths cannot tell from y, under
// one setting of the inputs that are also side wires.
type confusion struct {
	setting int
	y       float64
	values  valueSet
}

// cover greedily moves candidates to w's paths while one varies over a confusion
// by clearly more than the chosen paths do.
func (l *learner) cover(w *wire, candidates []*path) {
	candidates = slices.DeleteFunc(candidates, func(p *path) bool { return max(p.Fixed(w.inputs), len(p.Sides)+1) > l.MaxFixed })
	all := slices.Concat(w.paths, candidates)
	shared := slices.DeleteFunc(slices.Clone(w.inputs), func(id int) bool {
		return !slices.ContainsFunc(all, func(p *path) bool { return slices.Contains(p.Sides, id) })
	})
	settings := l.settings(len(shared), 7)
	lines := make([][]polyline, len(all)) // by path and setting
	for i, p := range all {
		for s, x := range settings {
			if s == 0 || p.Touches(shared) {
				lines[i] = append(lines[i], l.predict(w, p.With(shared, x), 8, w.tolerance/4))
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
	for i := range w.paths {
		narrow(i)
	}
	for len(w.paths) < maxPaths && len(candidates) > 0 {
		l.spend(len(open) * len(all))
		gains := make([]float64, len(all))
		open = slices.DeleteFunc(open, func(c confusion) (settled bool) {
			settled = true
			for i := range all {
				if ratio := lines[i][c.setting].span(c.values...) / (2 * band); ratio > pathAdvantage {
					gains[i], settled = gains[i]+math.Sqrt(ratio), false
				}
			}
			return settled
		})
		best := slices.Index(gains, slices.Max(gains))
		if gains[best] == 0 && len(w.paths) > 0 {
			return
		}
		w.paths = append(w.paths, all[best])
		narrow(best)
	}
}
