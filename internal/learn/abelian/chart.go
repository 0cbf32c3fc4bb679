package abelian

import "slices"

// A chart is what follows from one choice of the core's coefficients: the sums
// that the core reaches, how to reach each, and the answer there.
type chart struct {
	group        *Group
	coefficients []element

	reach    *set
	contexts []subset // for each sum reached, a sampled subset with that sum
	labels   []label
	rare     label // the label of the fewest sums, if there are two
	rareSums *set

	// Adding a variable outside the core must not lead to a sum that the core
	// does not reach, so its coefficient is one of the shifts that preserve
	// reach. Those that differ by an element of the kernel look alike.
	kernel  *set
	shifts  []element // one of each kind, zero first
	shiftOf []element // the one that looks like each element, or none
}

// newChart samples each sum that has no sample yet.
func newChart(c *core, coefficients []element) *chart {
	g, sums := c.group, c.group.newSubsetSums(coefficients...)
	ch := &chart{
		group: g, coefficients: coefficients,
		reach: sums.set, contexts: make([]subset, g.order), labels: make([]label, g.order),
	}
	read := func(samples []sample) {
		for _, s := range samples {
			c.Poll()
			if sum := g.sum(coefficients, s.set); ch.labels[sum] == unlabeled {
				ch.contexts[sum], ch.labels[sum] = s.set, s.label
			}
		}
	}
	read(c.samples)
	var missing []subset
	for _, sum := range sums.list {
		if ch.labels[sum] == unlabeled {
			var u subset
			for k := range sums.way(sum) {
				u = u.toggle(k)
			}
			missing = append(missing, u)
		}
	}
	c.sample(missing)
	read(c.samples[len(c.samples)-len(missing):])
	ch.findRare()
	ch.findShifts()
	return ch
}

func (ch *chart) findRare() {
	var byLabel [accepted + 1][]element
	for _, sum := range ch.reach.list {
		byLabel[ch.labels[sum]] = append(byLabel[ch.labels[sum]], sum)
	}
	ch.rare = ch.labels[0]
	if others := len(byLabel[ch.rare.opposite()]); others > 0 && others < len(byLabel[ch.rare]) {
		ch.rare = ch.rare.opposite()
	}
	ch.rareSums = ch.group.newSet(byLabel[ch.rare]...)
}

func (ch *chart) findShifts() {
	g, edge := ch.group, ch.reach
	if 2*len(edge.list) > g.order { // the complement has the same stabilizer
		edge = g.newSet()
		for a := range element(g.order) {
			if !ch.reach.has[a] {
				edge.insert(a)
			}
		}
	}
	allowed := g.stabilizer(edge, ch.reach.list).list
	ch.kernel = g.stabilizer(ch.rareSums, allowed)
	ch.shiftOf = slices.Repeat([]element{none}, g.order)
	for _, shift := range allowed {
		if ch.shiftOf[shift] == none {
			ch.shifts = append(ch.shifts, shift)
			for _, a := range ch.kernel.list {
				ch.shiftOf[g.add(shift, a)] = shift
			}
		}
	}
}

// complete reports whether the core reaches every sum and tells them all apart.
func (ch *chart) complete() bool { return len(ch.shifts) == ch.group.order }

// rareKinds returns the most shifts that can get the rare answer in one context.
func (ch *chart) rareKinds() int { return len(ch.rareSums.list) / len(ch.kernel.list) }

// sum returns the sum of a subset of the core.
func (ch *chart) sum(u subset) element { return ch.group.sum(ch.coefficients, u) }

// consistent returns the shifts that explain the answers which a variable got
// in some contexts.
func (ch *chart) consistent(records []sample) []element {
	if len(records) == 0 {
		return ch.shifts
	}
	g := ch.group
	var shifts []element
	i := slices.IndexFunc(records, func(s sample) bool { return s.label == ch.rare })
	if i >= 0 && len(ch.rareSums.list) < len(ch.shifts) {
		context := ch.sum(records[i].set)
		for _, sum := range ch.rareSums.list {
			if shift := g.subtract(sum, context); ch.shiftOf[shift] == shift {
				shifts = append(shifts, shift)
			}
		}
	} else {
		shifts = slices.Clone(ch.shifts)
	}
	for _, r := range records {
		context := ch.sum(r.set)
		shifts = slices.DeleteFunc(shifts, func(a element) bool { return ch.labels[g.add(context, a)] != r.label })
	}
	return shifts
}

// divide sorts shifts by the answer that they give in a context.
func (ch *chart) divide(shifts []element, context element) (parts [accepted + 1][]element) {
	for _, a := range shifts {
		label := ch.labels[ch.group.add(context, a)]
		parts[label] = append(parts[label], a)
	}
	return parts
}

// splitter returns one of the contexts that divides the shifts about as evenly
// as any, or none if none divides them.
func (ch *chart) splitter(shifts, contexts []element) element {
	const enough = 256 // contexts to compare
	best, most, ideal := none, 0, min(len(shifts)/2, ch.rareKinds())
	for i, context := range contexts {
		rare := 0
		for _, a := range shifts {
			if ch.labels[ch.group.add(context, a)] == ch.rare {
				rare++
			}
		}
		if fewer := min(rare, len(shifts)-rare); fewer > most {
			best, most = context, fewer
		}
		if most >= ideal-ideal/128 || most > 0 && i >= enough {
			break
		}
	}
	return best
}
