package abelian

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/querylearn/querylearn/internal/base/fault"
	"github.com/querylearn/querylearn/internal/base/packed"
)

// twins are subsets of the head of the core that get the same answers however
// the other variables are set. They probably have equal sums. A few such
// relations fix the first coefficients, which is where a blind search is slow.
type twins struct {
	*core
	relations *lattice

	head     int // the variables of the core that rows may hold
	rows     []subset
	seeds    []uint64 // of the settings, kept so that their answers are reused
	patience int      // settings in a row that must part no twins
	steady   int      // passes in a row that changed nothing
	asked    int
}

const firstPatience = 16

func newTwins(c *core) *twins {
	t := &twins{core: c, head: min(len(c.variables), c.group.bits()), patience: firstPatience}
	// By the birthday paradox, this many rows hold a few more pairs of twins than
	// there are coefficients.
	t.rows = t.moreRows(t.head, int(math.Sqrt(float64(2*c.group.order*(t.head+4)))))
	t.relate()
	return t
}

// spentAll bounds the queries, which are wasted on a target outside the class.
func (t *twins) spentAll() bool { return t.asked > min(1024*t.group.order, 1<<21) }

// grow looks for more twins.
func (t *twins) grow() {
	t.head = min(len(t.variables), t.head+1)
	t.rows = t.moreRows(t.head, len(t.rows)*3/2)
	t.relate()
}

// doubt reacts to relations that no solution obeys. Either one of them is false,
// or the target needs a larger group. It reports whether it could test them more.
func (t *twins) doubt() bool {
	if t.spentAll() || t.patience > 32*t.group.order {
		return false
	}
	before := t.relations.index()
	t.patience *= 3
	if t.relate(); t.relations.index() != before {
		t.steady = 0
	} else if t.steady++; t.steady == 2 {
		head := max(t.head, min(len(t.variables), t.group.bits()+3))
		t.classes(head, t.moreRows(head, 6*t.group.order), firstPatience)
	}
	return true
}

// moreRows returns the rows and random others, up to a total.
func (t *twins) moreRows(head, total int) []subset {
	rows, known := slices.Clone(t.rows), map[subset]bool{}
	for _, u := range rows {
		known[u] = true
	}
	for len(rows) < min(total, 1<<min(head, 30)) {
		if u := randomSubset(t.Rand(), head, 1); !known[u] {
			rows, known[u] = append(rows, u), true
		}
	}
	return rows
}

func (t *twins) relate() {
	classes := t.classes(t.head, t.rows, t.patience)
	if t.relations != nil && t.spentAll() {
		return // the pass was cut short
	}
	t.relations = t.group.newLattice()
	t.relations.widen(t.head)
	for _, class := range classes {
		for _, u := range class[1:] {
			t.Poll()
			t.relations.equate(u, class[0])
		}
	}
}

// classes sorts rows by their answers and returns the classes of two or more. It
// ends the run if it tells apart more rows than the group has elements.
func (t *twins) classes(head int, rows []subset, patience int) [][]subset {
	classes, singles := [][]subset{rows}, 0
	for i, quiet := 0, 0; quiet < patience && len(classes) > 0 && !t.spentAll(); i++ {
		rest, rows, before := t.setting(i, head), slices.Concat(classes...), t.Asked()
		answers := t.askEach(len(rows), func(j int) packed.Bits { return t.query(rows[j], rest...) })
		t.asked += t.Asked() - before
		var next [][]subset
		quiet++
		for _, class := range classes {
			var parts [accepted + 1][]subset
			for j, u := range class {
				parts[labelOf(answers[j])] = append(parts[labelOf(answers[j])], u)
			}
			answers = answers[len(class):]
			if parts[rejected] != nil && parts[accepted] != nil {
				quiet = 0
			}
			for _, part := range parts {
				if len(part) == 1 {
					singles++
				} else if part != nil {
					next = append(next, part)
				}
			}
		}
		if classes = next; singles+len(classes) > t.group.order {
			t.Fail(fault.Promise("the answers tell apart more settings of variables %v than %v has elements; %s",
				t.variables[:head], t.group.monoid, advice))
		}
	}
	return classes
}

// setting returns the variables outside a head that the i-th setting flips.
func (t *twins) setting(i, head int) []int {
	if i == len(t.seeds) {
		t.seeds = append(t.seeds, t.Rand().Uint64())
	}
	x := packed.NewVector(t.vars)
	x.Randomize(t.vars, rand.New(rand.NewPCG(t.seeds[i], 0)))
	for _, v := range t.variables[:head] {
		x.Set(v, false)
	}
	return slices.Collect(x.Ones())
}
