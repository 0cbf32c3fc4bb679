package abelian

import (
	"math"
	"slices"

	"github.com/querylearn/querylearn/internal/fault"
	"github.com/querylearn/querylearn/internal/packed"
)

// twins are subsets of the head of the core that get the same answers however
// the other variables are set. They probably have equal sums. A few such
// relations fix the first coefficients, which is where a blind search is slow.
type twins struct {
	*core
	relations *lattice

	head     int // the variables of the core that rows may hold
	rows     []subset
	settings []packed.Vector // random inputs, kept so that their answers are reused
	patience int             // settings in a row that must part no twins
}

// One pass asks at most about this many queries.
const maxTwinQueries = 1 << 19

func newTwins(c *core) *twins {
	t := &twins{core: c, head: min(len(c.variables), c.group.bits()), patience: 16}
	// By the birthday paradox, this many rows hold a few more pairs of twins than
	// there are coefficients.
	t.addRows(int(math.Sqrt(float64(2 * c.group.order * (t.head + 4)))))
	t.compare()
	return t
}

// improve reacts to a search that failed under the relations.
func (t *twins) improve(result outcome) {
	switch {
	case t.patience*len(t.rows) > maxTwinQueries:
		return
	case result == exhausted: // one of them is false
		t.patience *= 3
	default: // they are too few
		t.head = min(len(t.variables), t.head+1)
		t.addRows(len(t.rows) / 2)
	}
	t.compare()
}

func (t *twins) addRows(count int) {
	known := map[subset]bool{}
	for _, u := range t.rows {
		known[u] = true
	}
	total := len(t.rows) + count
	if t.head < 30 {
		total = min(total, 1<<t.head)
	}
	for len(t.rows) < total {
		if u := randomSubset(t.Rand(), t.head, 1); !known[u] {
			t.rows, known[u] = append(t.rows, u), true
		}
	}
}

// compare sorts the rows into classes by their answers, and relates the rows of
// each class.
func (t *twins) compare() {
	classes, singles := [][]subset{t.rows}, 0
	for i, quiet := 0, 0; quiet < t.patience && len(classes) > 0; i++ {
		rest, rows := t.setting(i), slices.Concat(classes...)
		answers := t.askEach(len(rows), func(j int) packed.Bits { return t.query(rows[j], rest...) })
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
				t.variables[:t.head], t.group.monoid, advice))
		}
	}
	t.relations = t.group.newLattice()
	for _, class := range classes {
		for _, u := range class[1:] {
			t.Poll()
			t.relations.equate(u, class[0])
		}
	}
}

// setting returns the variables outside the head that the i-th setting flips.
func (t *twins) setting(i int) []int {
	if i == len(t.settings) {
		v := packed.NewVector(t.vars)
		v.Randomize(t.vars, t.Rand())
		t.settings = append(t.settings, v)
	}
	for _, v := range t.variables[:t.head] {
		t.settings[i].Set(v, false)
	}
	return slices.Collect(t.settings[i].Ones())
}
