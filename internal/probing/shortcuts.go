package probing

import (
	"math"
	"slices"

	"github.com/querylearn/querylearn/internal/packed"
)

// findSide looks for an input of w that is also a side wire, which is a shortcut.
// Such a wire moves the output anyway, so the sign is that no one value of w
// explains the answers as it changes.
func (l *learner) findSide(w *wire, clues []clue) (witness, bool) {
	if w.id == l.Output {
		return witness{}, false
	}
	below := l.descendants(w)
	for _, c := range clues {
		if found, ok := l.sweepSides(w, c, below); ok {
			return found, true
		}
	}
	// Shaking all the sides at once clears most gates in a few experiments.
	groups, size := 4, 6
	if len(w.inputs) == 0 {
		groups, size = 1, 20
	}
	if clues != nil {
		groups *= 3
	}
	for group := range groups {
		_, x := l.context(w, clues, group)
		var shaken []clue
		for i := range size {
			p := l.liveliest(w, w.probes[(group*size+i)%len(w.probes)], x)
			shaken = append(shaken, clue{p, set(p.fill(l.newRow()), w.inputs, x)})
		}
		seen := l.observe(w, shaken)
		for _, i := range conflict(seen, w.band()+w.tolerance/2) {
			if found, ok := l.sweepSides(w, shaken[i], below); ok {
				return found, true
			}
		}
	}
	return witness{}, false
}

// liveliest shakes p a few times and returns the result that still shows most of w.
func (l *learner) liveliest(w *wire, p *probe, x []float64) (best *probe) {
	bestSpan := -1.0
	for range 3 {
		shaken := l.shake(p, 0.7).with(w.inputs, x)
		line := l.predict(w, shaken, 4, 1)
		if span := line.span(anyValue...); span > bestSpan {
			best, bestSpan = shaken, span
		}
	}
	return best
}

// observe asks the clues.
func (l *learner) observe(w *wire, clues []clue) []observation {
	rows := make([][]float64, len(clues))
	for i, c := range clues {
		rows[i] = c.row
	}
	seen := make([]observation, len(clues))
	for i, answer := range l.askRows(rows...) {
		seen[i] = observation{l.newCurve(w, clues[i].probe, true), answer}
	}
	return seen
}

// conflict returns the places of a few observations that no value explains to
// within band, or nil if one explains them all.
func conflict(seen []observation, band float64) (places []int) {
	_, needed := bestExplanation(seen, band)
	if needed == band {
		return nil
	}
	band = max(band, 0.6*needed)
	var kept []observation
	for i, o := range seen {
		if len(explain(slices.Concat(kept, seen[i+1:]), anyValue, band)) > 0 {
			kept, places = append(kept, o), append(places, i)
		}
	}
	return places
}

// sweepSides moves each side wire of a clue on its own.
func (l *learner) sweepSides(w *wire, c clue, below []bool) (witness, bool) {
	base := slices.Clone(c.row)
	others := slices.DeleteFunc(l.others(w, c.probe, below), func(id int) bool { return base[id] != packed.Free })
	direct := countFixed(base)+len(others) <= l.MaxFixed
	if direct {
		set(base, others, l.randomValues(len(others)))
	}
	var sides []int
	var moved []clue
	const steps = 6
	for _, id := range c.probe.sides {
		if below[id] || slices.Contains(w.inputs, id) {
			continue
		}
		sides = append(sides, id)
		for _, v := range [steps]float64{base[id], 0, 1, 0.25, 0.5, 0.75} {
			wire, value := []int{id}, []float64{v}
			moved = append(moved, clue{c.probe.with(wire, value), set(slices.Clone(base), wire, value)})
		}
	}
	all := l.observe(w, moved)
	for i, id := range sides {
		var suspects []observation
		for _, place := range conflict(all[i*steps:][:steps], w.band()+w.tolerance/3) {
			suspects = append(suspects, all[i*steps+place])
		}
		if len(suspects) > 1 && l.confirm(w, suspects) {
			return witness{clue: c, wire: id, direct: direct}, true
		}
	}
	return witness{}, false
}

// confirm reports whether observations still conflict once their curves are
// measured. Otherwise an error in a reader's table would pass for an input.
func (l *learner) confirm(w *wire, seen []observation) bool {
	band := w.band() + w.tolerance/3
	var anchorings []anchoring
	for _, o := range seen {
		for y := 0.0; y <= 1; y += anchorSpacing {
			anchorings = append(anchorings, anchoring{o.curve, y})
		}
	}
	for step := 0; step < 8 && len(anchorings) > 0; step++ {
		l.anchor(w, anchorings, nil)
		values, needed := bestExplanation(seen, band)
		if needed == band {
			return false
		}
		// If one value does explain them all, it explains each on its own.
		anchorings = missingAnchors(nil, seen, values, w.finer())
		for i := range seen {
			values, _ := bestExplanation(seen[i:i+1], w.band())
			anchorings = missingAnchors(anchorings, seen, values, w.finer())
		}
		for _, o := range seen {
			for i, b := range o.curve.anchors[1:] {
				if a := o.curve.anchors[i]; math.Abs(a.offset-b.offset) > w.tolerance/3+2*w.noise && b.y-a.y > 1.0/128 {
					anchorings = append(anchorings, anchoring{o.curve, (a.y + b.y) / 2})
				}
			}
		}
	}
	// An answer that no value explains even on its own is the fault of the path.
	return !slices.ContainsFunc(seen, func(o observation) bool { return len(explain([]observation{o}, anyValue, band)) == 0 })
}
