package explain

import (
	"cmp"
	"context"
	"math/rand/v2"
	"slices"

	"github.com/querylearn/querylearn/internal/base/packed"
	"github.com/querylearn/querylearn/internal/model/bdd"
)

// A box is a conjunction of atoms.
type box []atom

// length estimates the length of the text.
func (c box) length() int {
	length := 0
	for _, a := range c {
		length += len(a.text(false)) + len(" && ")
	}
	return length
}

// A rule holds in its box, except where one of its exceptions does.
type rule struct {
	box    box
	except []rule
	set    bdd.Ref
}

func length(rules ...rule) int {
	total := 0
	for _, r := range rules {
		total += r.box.length() + length(r.except...)
	}
	return total
}

// A search looks for the rules of one function. Its builder's variables are the
// levels, so a point has a bit for each level.
type search struct {
	ctx       context.Context
	b         *bdd.Builder
	rng       *rand.Rand
	fields    []*field
	variables []int // by level
	relations []atom
	nodes     int // the scale of its limits
	function  bdd.Ref
	work      int64 // what the builder does not count, in its steps
}

func newSearch(ctx context.Context, d *bdd.Diagram, fields []*field, nodes int) *search {
	s := &search{nodes: nodes, ctx: ctx, rng: rand.New(rand.NewPCG(1, 2)), fields: fields, variables: place(fields, d.Order)}
	levels := make([]int, len(s.variables))
	for i := range levels {
		levels[i] = i
	}
	s.b = bdd.NewBuilder(levels, d.Size()+2*nodes)
	s.function = s.b.Copy(&bdd.Diagram{Order: levels[:len(d.Order)], Nodes: d.Nodes, Root: d.Root})
	return s
}

func (s *search) stopped() bool {
	return s.b.Full() || s.b.Steps()+s.work > bdd.StepsPerNode*int64(s.nodes) || s.ctx.Err() != nil
}

// relate lets boxes compare the pairs of fields that the function may compare, and
// reports whether there are any.
func (s *search) relate() bool {
	wide := slices.DeleteFunc(slices.Clone(s.fields), func(f *field) bool { return f.bits() == 1 })
	wide = wide[:min(len(wide), maxRelated)]
	size := relationGrowth * len(s.b.Reach(s.function))
	for i, f := range wide {
		for _, g := range wide[i+1:] {
			trial := bdd.NewBuilder(s.b.Order(), min(size*(f.bits()+g.bits()), maxRelationNodes))
			if set := less(trial, f, g); len(trial.Reach(set)) <= size && !trial.Full() {
				s.relations = append(s.relations, s.comparisons(f, g)...)
			}
		}
	}
	return s.relations != nil
}

func (s *search) point(set bdd.Ref) packed.Vector { return s.b.Sample(set, len(s.variables), s.rng) }

// all returns the set where all the atoms hold.
func (s *search) all(atoms box) bdd.Ref {
	set := bdd.True
	for _, a := range atoms {
		set = s.b.And(set, a.set)
	}
	return set
}

func (s *search) union(rules []rule) bdd.Ref {
	set := bdd.False
	for _, r := range rules {
		set = s.b.Or(set, r.set)
	}
	return set
}

// A budget bounds a list of rules.
type budget struct{ rules, length, depth int }

// cover returns rules that hold on all of on and none of off. If they would pass
// the budget it returns those found so far, and false.
func (s *search) cover(on, off bdd.Ref, limit budget) (rules []rule, ok bool) {
	for left := on; left != bdd.False; {
		// The slack is for rules that turn out to be needless.
		if len(rules) >= limit.rules || length(rules...)*2/3 > limit.length || s.stopped() {
			return rules, false
		}
		x := s.point(left)
		r := s.expand(x, left, off)
		if limit.depth > 0 && s.b.Diff(left, r.set) != bdd.False {
			r = s.widen(r, x, on, off, left, limit.depth)
		}
		rules, left = append(rules, r), s.b.Diff(left, r.set)
	}
	// Late rules are the small ones, so they are the first to be dropped.
	uncovered := []bdd.Ref{on}
	for i, r := range rules {
		uncovered = append(uncovered, s.b.Diff(uncovered[i], r.set))
	}
	later := bdd.False
	for i := len(rules) - 1; i >= 0; i-- {
		needed := s.b.Diff(uncovered[i], later)
		if needed == bdd.False {
			rules = slices.Delete(rules, i, i+1)
			continue
		}
		if rules[i].except != nil {
			// Exceptions may now take in what other rules hold.
			if r, ok := s.except(rules[i].box, needed, off, limit.depth); ok && length(r) < length(rules[i]) {
				rules[i] = r
			}
		}
		later = s.b.Or(later, rules[i].set)
	}
	return rules, length(rules...) <= limit.length && !s.stopped()
}

// corners returns, for each i, the set where the fields from the ith on are as at x.
func (s *search) corners(x packed.Vector) []bdd.Ref {
	sets := slices.Repeat([]bdd.Ref{bdd.True}, len(s.fields)+1)
	for i, f := range slices.Backward(s.fields) {
		sets[i] = s.b.And(sets[i+1], s.masked(f, ones(f.bits()), f.value(x)).set)
	}
	return sets
}

// line projects on and off, within a set, onto a field.
func (s *search) line(f *field, x packed.Vector, within, on, off bdd.Ref) line {
	s.work += int64(lineSteps*f.bits() + modulusSamples*len(s.variables))
	others := bdd.True
	for level, v := range slices.Backward(s.variables) {
		if v < f.first || v >= f.first+f.bits() {
			others = s.b.Node(int32(level), bdd.False, others)
		}
	}
	return line{s, f, f.value(x), s.b.Exists(s.b.And(on, within), others), s.b.Exists(s.b.And(off, within), others)}
}

// expand returns a large box around x that does not meet off.
func (s *search) expand(x packed.Vector, on, off bdd.Ref) rule {
	var atoms box
	for _, a := range s.relations {
		if s.b.Holds(a.set, func(level int32) bool { return x.At(int(level)) }) {
			atoms = append(atoms, a)
		}
	}
	done, corners := s.all(atoms), s.corners(x)
	for i, f := range s.fields {
		within := s.b.And(done, corners[i+1])
		if !s.b.Meets(off, within) {
			continue
		}
		found := box{s.masked(f, ones(f.bits()), f.value(x))}
		if f.bits() > 1 {
			found = s.line(f, x, within, on, off).fit()
		}
		atoms, done = append(atoms, found...), s.b.And(done, s.all(found))
	}
	atoms = s.prune(atoms, off)
	return rule{box: atoms, set: s.all(atoms)}
}

// prune drops or weakens the atoms that a box can avoid off without, longest first.
func (s *search) prune(atoms box, off bdd.Ref) box {
	atoms = slices.Clone(atoms)
	slices.SortStableFunc(atoms, func(a, b atom) int { return cmp.Compare(len(b.text(false)), len(a.text(false))) })
	var kept box
	for i, a := range atoms {
		if s.stopped() {
			return atoms
		}
		rest := s.b.And(s.all(kept), s.all(atoms[i+1:]))
		if !s.b.Meets(rest, off) {
			continue
		}
		if k := slices.IndexFunc(a.weaker, func(w atom) bool { return !s.b.Meets(s.b.And(rest, w.set), off) }); k >= 0 {
			a = a.weaker[k]
		}
		kept = append(kept, a)
	}
	return kept
}

// widen returns a rule with exceptions that holds r, if that is shorter than plain
// boxes for the points of left that it holds. Otherwise it returns r.
func (s *search) widen(r rule, x packed.Vector, on, off, left bdd.Ref, depth int) rule {
	fitted, hulls := slices.Clone(r.box), slices.Clone(r.box)
	corner := s.corners(x)[0]
	for _, f := range s.fields {
		reads := func(a atom) bool { return a.field == f && !slices.ContainsFunc(s.relations, a.sameSides) }
		if f.bits() == 1 || !slices.ContainsFunc(r.box, reads) {
			continue
		}
		l := s.line(f, x, s.b.Exists(corner, s.masked(f, ones(f.bits()), ones(f.bits())).set), on, off)
		replace := func(atoms, wider box) box {
			if s.b.Diff(s.b.And(r.set, on), s.all(wider)) != bdd.False {
				return atoms
			}
			return append(slices.DeleteFunc(atoms, reads), wider...)
		}
		fitted, hulls = replace(fitted, l.fit()), replace(hulls, l.hull(l.wanted))
	}
	best, tried := r, r.set
	for _, atoms := range []box{fitted, hulls} {
		set := s.all(atoms)
		gained := s.b.And(set, left)
		if set == tried || s.b.Diff(gained, best.set) == bdd.False {
			continue
		}
		tried = set
		wide, ok := s.except(atoms, gained, off, depth)
		if !ok {
			continue
		}
		plain := budget{maxRules, length(wide) * 5 / 4, 0} // plain rules are easier to read
		if best.set != r.set {
			gained, plain.length = s.b.Diff(gained, best.set), length(wide)-length(best)
		}
		if _, shorter := s.cover(gained, off, plain); !shorter {
			best = wide
		}
	}
	return best
}

// except returns the rule that takes off out of a box and leaves on in it. It reports
// false if that needs many exceptions.
func (s *search) except(atoms box, on, off bdd.Ref, depth int) (rule, bool) {
	set := s.all(atoms)
	except, ok := s.cover(s.b.And(set, off), s.b.And(set, on), budget{maxExceptions, Full.text, depth - 1})
	if !ok {
		return rule{}, false
	}
	excluded := s.union(except)
	atoms = s.prune(atoms, s.b.Diff(off, excluded))
	return rule{atoms, except, s.b.Diff(s.all(atoms), excluded)}, true
}

func (a atom) sameSides(b atom) bool { return a.left == b.left && a.right == b.right }
