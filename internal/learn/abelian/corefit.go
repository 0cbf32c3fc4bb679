package abelian

import "slices"

// A coreFit is what follows from one choice of the core's coefficients: the sums
// that the core reaches, how to reach each, and the answer there.
type coreFit struct {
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

// newCoreFit samples each sum that has no sample yet.
func newCoreFit(c *core, coefficients []element) *coreFit {
	g, sums := c.group, c.group.newSubsetSums(coefficients...)
	fit := &coreFit{
		group: g, coefficients: coefficients,
		reach: sums.reach, contexts: make([]subset, g.order), labels: make([]label, g.order),
	}
	read := func(samples []sample) {
		for _, s := range samples {
			c.run.Poll()
			if sum := g.sum(coefficients, s.set); fit.labels[sum] == unlabeled {
				fit.contexts[sum], fit.labels[sum] = s.set, s.label
			}
		}
	}
	read(c.samples)
	var missing []subset
	for _, sum := range sums.reach.list {
		if fit.labels[sum] == unlabeled {
			var u subset
			for k := range sums.way(sum) {
				u = u.toggle(k)
			}
			missing = append(missing, u)
		}
	}
	c.sample(missing)
	read(c.samples[len(c.samples)-len(missing):])
	fit.findRare()
	fit.findShifts()
	return fit
}

func (fit *coreFit) findRare() {
	var byLabel [accepted + 1][]element
	for _, sum := range fit.reach.list {
		byLabel[fit.labels[sum]] = append(byLabel[fit.labels[sum]], sum)
	}
	fit.rare = fit.labels[0]
	if others := len(byLabel[fit.rare.opposite()]); others > 0 && others < len(byLabel[fit.rare]) {
		fit.rare = fit.rare.opposite()
	}
	fit.rareSums = fit.group.newSet(byLabel[fit.rare]...)
}

func (fit *coreFit) findShifts() {
	g, edge := fit.group, fit.reach
	if 2*len(edge.list) > g.order { // the complement has the same stabilizer
		edge = g.newSet()
		for a := range element(g.order) {
			if !fit.reach.has[a] {
				edge.insert(a)
			}
		}
	}
	allowed := g.stabilizer(edge, fit.reach.list).list
	fit.kernel = g.stabilizer(fit.rareSums, allowed)
	fit.shiftOf = slices.Repeat([]element{none}, g.order)
	for _, shift := range allowed {
		if fit.shiftOf[shift] == none {
			fit.shifts = append(fit.shifts, shift)
			for _, a := range fit.kernel.list {
				fit.shiftOf[g.add(shift, a)] = shift
			}
		}
	}
}

// complete reports whether the core reaches every sum and tells them all apart.
func (fit *coreFit) complete() bool { return len(fit.shifts) == fit.group.order }

// rareKinds returns the most shifts that can get the rare answer in one context.
func (fit *coreFit) rareKinds() int { return len(fit.rareSums.list) / len(fit.kernel.list) }

// sum returns the sum of a subset of the core.
func (fit *coreFit) sum(u subset) element { return fit.group.sum(fit.coefficients, u) }

// consistent returns the shifts that explain the answers which a variable got
// in some contexts.
func (fit *coreFit) consistent(records []sample) (shifts []element) {
	// A rare answer leaves few shifts, which spares a long CRC a pass over the whole
	// group for each variable.
	if i := slices.IndexFunc(records, func(s sample) bool { return s.label == fit.rare }); i >= 0 {
		context := fit.sum(records[i].set)
		for _, sum := range fit.rareSums.list {
			if shift := fit.group.subtract(sum, context); fit.shiftOf[shift] == shift {
				shifts = append(shifts, shift)
			}
		}
	} else {
		shifts = slices.Clone(fit.shifts)
	}
	for _, r := range records {
		context := fit.sum(r.set)
		shifts = slices.DeleteFunc(shifts, func(a element) bool { return fit.labels[fit.group.add(context, a)] != r.label })
	}
	return shifts
}

// divide sorts shifts by the answer that they give in a context.
func (fit *coreFit) divide(shifts []element, context element) (parts [accepted + 1][]element) {
	for _, a := range shifts {
		label := fit.labels[fit.group.add(context, a)]
		parts[label] = append(parts[label], a)
	}
	return parts
}

// splitter returns one of the contexts that divides the shifts about as evenly
// as any, or none if none divides them.
func (fit *coreFit) splitter(shifts, contexts []element) element {
	best, most, ideal := none, 0, min(len(shifts)/2, fit.rareKinds())
	for i, context := range contexts {
		rare := 0
		for _, a := range shifts {
			if fit.labels[fit.group.add(context, a)] == fit.rare {
				rare++
			}
		}
		if fewer := min(rare, len(shifts)-rare); fewer > most {
			best, most = context, fewer
		}
		if most >= ideal-ideal/128 || most > 0 && i >= splittersCompared {
			break
		}
	}
	return best
}
