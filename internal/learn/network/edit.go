package network

import "math/bits"

// A style says which edits to consider and how to score them.
type style struct {
	mend, spoil int  // multiply the weights of the cases now wrong, and now right
	shrink      bool // parts may be replaced, and not just joined to a literal
}

var plain = style{mend: 1, spoil: 1, shrink: true}

// An editor finds the best single edit of a rule.
type editor struct {
	*searcher
	style
	wrong column // the cases that the rule gets wrong

	// The best edit so far replaces part:
	gain              int
	part, replacement *formula
}

// edit returns f after its best single edit, or f if none gains.
func (s *searcher) edit(f *formula, how style) *formula {
	e := editor{searcher: s, style: how}
	e.wrong, _ = s.errors(f)
	all := s.column()
	for i := range all {
		all[i] = s.words[i].lanes
	}
	price := s.add(f)
	e.visit(f, s.value(f), all, leaf, price < s.budget)
	s.remove(f)
	s.work += int64(visitWork * (1 + len(f.literals)) * (4 + len(s.words)))
	s.spend(s.work)
	s.patience -= s.work
	s.work = 0
	if e.part == nil {
		return f
	}
	return f.rewrite(func(part *formula) *formula {
		if part == e.part {
			return e.replacement
		}
		return nil
	})
}

// visit tries the edits of a part and of all within it. The rule follows the part's
// value in the cases of care.
func (e *editor) visit(part *formula, value, care column, parent kind, grow bool) {
	changed := e.column()
	for _, k := range [...]kind{and, or} {
		// These are the cases that an operand joined by k would decide.
		mended, spoiled := 0, 0
		for i := range changed {
			changed[i] = care[i] & (value[i] ^ -uint64(k))
			mended += e.words[i].weight * bits.OnesCount64(changed[i]&e.wrong[i])
			spoiled += e.words[i].weight * bits.OnesCount64(changed[i]&^e.wrong[i])
		}
		if e.shrink {
			gain := mended - spoiled + e.remove(part)
			if gain > e.gain {
				e.gain, e.part, e.replacement = gain, part, constant(int(k))
			}
			e.add(part)
		}
		if grow && k != parent && mended > 0 {
			e.offer(part, changed, 0, func(l *formula) *formula { return join(k, part, l) })
		}
	}
	if e.shrink {
		e.offer(part, care, e.remove(part), func(l *formula) *formula { return l })
		e.add(part)
	}

	// An operand matters where no other decides the part.
	values, once, twice := make([]column, len(part.operands)), e.column(), e.column()
	clear(once)
	clear(twice)
	flip := uint64(part.kind) - 1 // gives the cases in which an operand decides
	for j, x := range part.operands {
		values[j] = e.value(x)
		for i, v := range values[j] {
			once[i], twice[i] = once[i]|(v^flip), twice[i]|once[i]&(v^flip)
		}
	}
	for j, x := range part.operands {
		for i, v := range values[j] {
			changed[i] = care[i] &^ twice[i] &^ (once[i] &^ (v ^ flip))
		}
		e.visit(x, values[j], changed, part.kind, grow)
	}
}

// A test is some cases of a word, and what each costs a literal that gets it wrong.
type test struct {
	wrong  []uint64
	lanes  uint64
	weight int
}

// A bid is a literal and its cost so far.
type bid struct {
	literal literal
	cost    int32
}

// offer tries each literal in an edit of a part that lets the literal decide the given
// cases, and that saves some price besides.
func (e *editor) offer(part *formula, cases column, saved int, edit func(leaf *formula) *formula) {
	// The cases now wrong come first, since few literals mend them.
	e.tests = e.tests[:0]
	for i, lanes := range cases {
		lanes &= e.wrong[i]
		if lanes != 0 {
			weight := e.mend * e.words[i].weight
			e.tests = append(e.tests, test{e.words[i].wrong, lanes, weight})
			saved += weight * bits.OnesCount64(lanes)
		}
	}
	bound := saved - e.gain
	if bound <= repeatPrice {
		return
	}
	for i, lanes := range cases {
		lanes &^= e.wrong[i]
		if lanes != 0 {
			e.tests = append(e.tests, test{e.words[i].wrong, lanes, e.spoil * e.words[i].weight})
		}
	}
	live := e.candidates
	for _, t := range e.tests {
		e.work += int64(len(live))
		live = t.sift(e.live, live, bound-repeatPrice)
		if len(live) == 0 {
			return
		}
	}
	for _, o := range live {
		if cost := int(o.cost) + e.priceOf(o.literal); cost < bound && !e.banned[o.literal.Gene()] {
			bound = cost
			e.gain, e.part, e.replacement = saved-cost, part, edit(newLeaf(o.literal))
		}
	}
}

// sift charges the bids for a test, and stores in kept those that stay below a bound.
func (t test) sift(kept, bids []bid, bound int) []bid {
	count := 0
	for _, o := range bids {
		o.cost += int32(t.weight * bits.OnesCount64(t.wrong[o.literal]&t.lanes))
		kept[count] = o
		count += int(uint32(o.cost-int32(bound)) >> 31) // a branch would be mispredicted
	}
	return kept[:count]
}
