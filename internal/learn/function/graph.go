package function

import (
	"slices"

	"github.com/querylearn/querylearn/internal/base/packed"
	"github.com/querylearn/querylearn/internal/model/bdd"
)

// An edge is twice the state that it leaves, plus its bit. The leaves have no
// edges, so their numbers are free to mean none.
type edge int32

const (
	noEdge    edge = 0
	firstEdge edge = 4
)

func edgeOf(r bdd.Ref, bit int) edge { return edge(2*r) + edge(bit) }

func (e edge) source() bdd.Ref { return bdd.Ref(e >> 1) }
func (e edge) bit() int        { return int(e & 1) }

// A graph is a deterministic automaton under repair: a decision diagram whose
// edges skip no level. It describes the subcube in which the variables of its
// order are free and the others are as in the base point.
type graph struct {
	base    packed.Vector
	order   []int
	levelOf []int32 // by variable; -1 if it is not free
	cuts    []cut   // cut k lies above level k, and the last holds the leaves

	root   bdd.Ref
	nodes  []bdd.Node
	states []state // by node
	forks  []fork

	recent []bdd.Ref // the states that are new or have changed, oldest first
	edits  int       // edges linked since the heights were measured
}

type cut struct {
	above  packed.Vector // the variables that have been read
	states []bdd.Ref
	tree   branch // tells the states apart
}

// A state is what the learner keeps about a node besides its edges.
type state struct {
	// access is a prefix that leads the target to the state, and entry is its
	// last edge. The leaves have neither.
	access packed.Vector
	entry  edge

	parents []edge
	guesses [2]guess // about its own edges
	fork    branch   // the one just above the state in its tree, or noFork
	height  int32    // the most states that are not idle on a path down to a leaf
}

func newGraph(vars int, base packed.Vector, d *bdd.Layered) *graph {
	g := &graph{base: base, levelOf: slices.Repeat([]int32{-1}, vars)}
	g.load(d)
	return g
}

// load replaces the automaton by d, whose order has every free variable. It
// takes d's word for everything, so all edges are guesses. Each state's access
// is as near to the base point as can be.
func (g *graph) load(d *bdd.Layered) {
	g.order, g.root, g.recent = d.Order, bdd.Ref(d.Root), nil
	g.nodes, g.states, g.forks = bdd.Leaves(), make([]state, 2), g.forks[:0]
	g.cuts = make([]cut, len(d.Order)+1)
	g.cuts[0].above = make(packed.Vector, len(g.base))
	for level, variable := range g.order {
		g.levelOf[variable] = int32(level)
		g.cuts[level+1].above = slices.Clone(g.cuts[level].above)
		g.cuts[level+1].above.Flip(variable)
		for range d.Levels[level] {
			g.addState(level, noEdge, g.base)
		}
	}
	g.cuts[len(g.order)].states = []bdd.Ref{bdd.False, bdd.True}
	for level, edges := range d.Levels {
		for i, r := range g.cuts[level].states {
			for bit, next := range edges[i] {
				g.link(edgeOf(r, bit), g.cuts[level+1].states[next])
			}
		}
		g.root = g.cuts[0].states[0]
	}
	for r, e := range g.nearestEntries(g.base) { // a state's number is above its parents'
		if e != noEdge && !bdd.Ref(r).IsLeaf() {
			g.states[r].entry, g.states[r].access = e, g.prefix(e)
		}
	}
	g.plantTrees()
}

// snapshot returns the diagram as it is now.
func (g *graph) snapshot() *bdd.Diagram {
	return &bdd.Diagram{Order: g.order, Nodes: slices.Clone(g.nodes), Root: g.root}
}

// edgesDown yields the edges, level by level from the root.
func (g *graph) edgesDown(yield func(edge) bool) {
	for level := range g.order {
		for _, r := range g.cuts[level].states {
			if !yield(edgeOf(r, 0)) || !yield(edgeOf(r, 1)) {
				return
			}
		}
	}
}

// size returns the number of states, the leaves aside.
func (g *graph) size() int { return len(g.nodes) - 2 }

// width returns the most states in a cut.
func (g *graph) width() (width int) {
	for i := range g.cuts {
		width = max(width, len(g.cuts[i].states))
	}
	return width
}

// idleShare returns the share of the states that ignore their variable.
func (g *graph) idleShare() float64 {
	idle := 0
	for r := range g.size() {
		idle += int(bdd.Leaf(g.idle(bdd.Ref(2 + r))))
	}
	return float64(idle) / float64(g.size())
}

// ignoresSome reports whether some variable has no effect.
func (g *graph) ignoresSome() bool {
	reads := func(r bdd.Ref) bool { return !g.idle(r) }
	ignored := func(c cut) bool { return !slices.ContainsFunc(c.states, reads) }
	return len(g.order) < len(g.levelOf) || slices.ContainsFunc(g.cuts[:len(g.order)], ignored)
}

// free returns the set of free variables.
func (g *graph) free() packed.Vector { return g.cuts[len(g.order)].above }

// level returns the level of r, which for a leaf is just past the last.
func (g *graph) level(r bdd.Ref) int { return min(int(g.nodes[r].Level), len(g.order)) }

// variable returns the variable that r reads.
func (g *graph) variable(r bdd.Ref) int { return g.order[g.nodes[r].Level] }

// idle reports whether r ignores its variable.
func (g *graph) idle(r bdd.Ref) bool { return g.nodes[r].Child[0] == g.nodes[r].Child[1] }

func (g *graph) target(e edge) bdd.Ref { return g.nodes[e.source()].Child[e.bit()] }

func (g *graph) guess(e edge) *guess { return &g.states[e.source()].guesses[e.bit()] }

// isEntry reports whether e defines its target, and so is right whatever happens.
func (g *graph) isEntry(e edge) bool { return g.states[g.target(e)].entry == e }

// taken returns the edge by which x leaves r.
func (g *graph) taken(r bdd.Ref, x packed.Vector) edge { return edgeOf(r, x.Bit(g.variable(r))) }

// descend returns the state of a cut that x leads to from r.
func (g *graph) descend(r bdd.Ref, x packed.Vector, cut int) bdd.Ref {
	for _, variable := range g.order[g.level(r):cut] {
		r = g.nodes[r].Child[x.Bit(variable)]
	}
	return r
}

func (g *graph) evalFrom(r bdd.Ref, x packed.Vector) bool {
	return g.descend(r, x, len(g.order)) == bdd.True
}

func (g *graph) eval(x packed.Vector) bool { return g.evalFrom(g.root, x) }

// prefix returns a new point that takes e, and follows the base point from there.
func (g *graph) prefix(e edge) packed.Vector {
	x := slices.Clone(g.states[e.source()].access)
	x.Set(g.variable(e.source()), e.bit() == 1)
	return x
}

// after sets dst to the access of r followed by the rest of suffix.
func (g *graph) after(dst packed.Vector, r bdd.Ref, suffix packed.Vector) packed.Vector {
	return dst.Blend(g.cuts[g.level(r)].above, g.states[r].access, suffix)
}

// through sets dst to the prefix of e followed by the rest of suffix.
func (g *graph) through(dst packed.Vector, e edge, suffix packed.Vector) packed.Vector {
	g.after(dst, e.source(), suffix).Set(g.variable(e.source()), e.bit() == 1)
	return dst
}

// contains reports whether x lies in the subcube.
func (g *graph) contains(x packed.Vector) bool {
	for i, m := range g.free() {
		if (x[i]^g.base[i])&^m != 0 {
			return false
		}
	}
	return true
}

// addState adds a state whose edges the caller must link.
func (g *graph) addState(level int, entry edge, access packed.Vector) bdd.Ref {
	r := bdd.Ref(len(g.nodes))
	g.nodes = append(g.nodes, bdd.Node{Level: int32(level)})
	g.states = append(g.states, state{access: access, entry: entry, fork: noFork})
	g.cuts[level].states = append(g.cuts[level].states, r)
	return r
}

// link makes e, which is no state's parent, lead to r.
func (g *graph) link(e edge, r bdd.Ref) {
	g.nodes[e.source()].Child[e.bit()] = r
	g.states[r].parents = append(g.states[r].parents, e)
	g.edits++
}

// redirect makes e lead to r instead.
func (g *graph) redirect(e edge, r bdd.Ref) {
	if old := g.target(e); old != r {
		parents := &g.states[old].parents
		i := slices.Index(*parents, e)
		*parents = slices.Delete(*parents, i, i+1)
		g.link(e, r)
	}
}

// insert frees a variable, and gives it a level of idle states. Their edges on
// the bit that the base point lacks are guesses.
func (g *graph) insert(variable, level int) {
	g.order = slices.Insert(slices.Clone(g.order), level, variable) // snapshots share the old one
	for r := range g.nodes[2:] {
		if node := &g.nodes[2+r]; int(node.Level) >= level {
			node.Level++
		}
	}
	g.cuts = slices.Insert(g.cuts, level, cut{above: slices.Clone(g.cuts[level].above)})
	for k := level; k < len(g.order); k++ {
		g.levelOf[g.order[k]] = int32(k)
		g.cuts[k+1].above.Flip(variable)
	}

	stay := g.base.Bit(variable)
	g.cuts[level].tree = g.copyTree(g.cuts[level+1].tree, func(r bdd.Ref) (bdd.Ref, bool) {
		old := g.states[r]
		switch {
		case r == g.root:
			old.access = g.base
		case len(old.parents) == 0:
			return r, false // a leaf that nothing reaches
		case r.IsLeaf():
			onBase := func(e edge) bool { return e == g.taken(e.source(), g.base) }
			old.entry = old.parents[max(0, slices.IndexFunc(old.parents, onBase))]
			old.access = g.prefix(old.entry)
		}
		twin := g.addState(level, old.entry, old.access)
		g.states[r].parents = nil
		if !r.IsLeaf() {
			g.states[r].entry = edgeOf(twin, stay)
		}
		for _, e := range old.parents {
			g.link(e, twin)
		}
		g.link(edgeOf(twin, 0), r)
		g.link(edgeOf(twin, 1), r)
		return twin, true
	})
	g.root = g.cuts[0].states[0]
}
