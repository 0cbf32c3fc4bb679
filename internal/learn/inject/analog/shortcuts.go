package analog

import (
	"math"
	"slices"

	"github.com/querylearn/querylearn/internal/base/packed"
	"github.com/querylearn/querylearn/internal/learn/inject"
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
		if found, ok := l.sweepSides(w, below, c); ok {
			return found, true
		}
	}
	// Shaking all the sides at once clears most gates in a few experiments.
	groups, size := 8, 8
	if len(w.inputs) == 0 {
		groups, size = 2, 32
	}
	if clues != nil {
		groups *= 2
	}
	for group := range groups {
		_, x := l.surroundings(w, clues, group)
		var shaken []clue
		for i := range size {
			p := l.shakeGently(w, w.paths[(group*size+i)%len(w.paths)], x)
			row := inject.Set(p.Apply(l.randomValues(l.Wires)), w.inputs, x)
			l.shedOthers(row, w, p)
			shaken = append(shaken, clue{p, row})
		}
		var rivals []clue
		for _, i := range conflict(l.observe(w, shaken), w.band()+w.tolerance/2) {
			if found, ok := l.sweepSides(w, below, shaken[i]); ok {
				return found, true
			}
			rivals = append(rivals, shaken[i])
		}
		// One path may bound the value only from above, and another from below.
		for i := 0; i < len(rivals) && len(rivals) > 1; i++ {
			if found, ok := l.sweepSides(w, below, slices.Concat(rivals[i:], rivals[:i])...); ok {
				return found, true
			}
		}
	}
	return witness{}, false
}

// shakeGently shakes p, and tries again a few times while that hides w. It does not
// insist on a good view, since a shortcut may act only where the view is poor.
func (l *learner) shakeGently(w *wire, p *path, x []float64) (best *path) {
	bestSpan := -1.0
	for try := 0; try < 6 && bestSpan < 2*l.Tolerance; try++ {
		shaken := l.shake(p, 0.8-0.1*float64(try)).With(w.inputs, x)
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
		seen[i] = observation{l.newCurve(w, clues[i].path, true), answer}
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

// sweepSides moves each side wire of some clues on its own. Every other wire that
// could affect w has the same value throughout, that of the first clue to fix it.
func (l *learner) sweepSides(w *wire, below []bool, clues ...clue) (witness, bool) {
	var held, sides []int
	values := slices.Clone(clues[0].row)
	for _, c := range clues {
		for _, id := range c.path.Sides {
			if !below[id] && !slices.Contains(w.inputs, id) && !slices.Contains(sides, id) {
				sides = append(sides, id)
				if !slices.Contains(clues[0].path.Sides, id) {
					values[id] = c.row[id]
				}
			}
		}
	}
	direct := l.MaxFixed == l.Wires
	for id, v := range values {
		if id != w.id && !below[id] && (direct || v != packed.Free) {
			held = append(held, id)
			if v == packed.Free {
				values[id] = l.randomValue()
			}
		}
	}
	var moved []clue
	for _, id := range sides {
		levels := []float64{values[id], 0, 1, 0.25, 0.5, 0.75}
		for _, level := range levels {
			values[id] = level
			for _, c := range clues {
				row := alone(c.path, l.NewRow())
				inject.Move(row, values, held)
				if packed.CountFixed(row) > l.MaxFixed {
					return witness{}, false
				}
				moved = append(moved, clue{l.under(c.path, row), row})
			}
		}
		values[id] = levels[0]
	}
	all := l.observe(w, moved)
	for i, id := range sides {
		each := len(moved) / len(sides)
		var suspects []observation
		for _, place := range conflict(all[i*each:][:each], w.band()+w.tolerance/3) {
			suspects = append(suspects, all[i*each+place])
		}
		if len(suspects) > 1 && l.confirm(w, suspects) {
			return witness{clue: moved[i*each], wire: id, direct: direct, side: true}, true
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
		anchorings = anchorGrid(anchorings, o.curve)
	}
	for step := 0; step < 8 && len(anchorings) > 0; step++ {
		l.anchor(w, anchorings, nil)
		values, needed := bestExplanation(seen, band)
		if needed == band {
			return false
		}
		anchorings = pinpoint(nil, seen, values, band)
		// If one value does explain them all, it explains each on its own.
		for i := range seen {
			values, _ := bestExplanation(seen[i:i+1], w.band())
			anchorings = pinpoint(anchorings, seen, values, band)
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

// pinpoint appends anchorings at the very values that may explain some
// answers. A reading trusts a curve between anchors that agree, but an edge
// must not rest on that: a narrow dip there would pass for a shortcut.
func pinpoint(anchorings []anchoring, seen []observation, values valueSet, band float64) []anchoring {
	for _, in := range values[:min(len(values), maxBranches)] {
		for _, o := range seen {
			y := in.middle()
			near := func(a anchor) bool {
				return math.Abs(a.y-y) < anchorSpacing/32 && o.curve.corrected.span(interval{min(a.y, y), max(a.y, y)}) < band/2
			}
			if !slices.ContainsFunc(o.curve.anchors, near) {
				anchorings = append(anchorings, anchoring{o.curve, y})
			}
		}
	}
	return anchorings
}
