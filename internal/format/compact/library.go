package compact

import (
	"math"
	"math/rand/v2"

	"github.com/querylearn/querylearn/internal/model/bdd"
	"github.com/querylearn/querylearn/internal/model/logic"
)

// A library holds the signals of the network that one output may reuse: those that
// read only its variables.
type library struct {
	g      *logic.Graph
	b      *bdd.Builder
	rng    *rand.Rand
	nodes  []int           // inputs by level, then gates in the order of the graph
	refs   map[int]bdd.Ref // by node, as far as they were needed
	listed map[int]bool
	values *[]uint64 // by node; shared by all outputs
	room   int       // the length that nodes may reach
}

// newLibrary returns a library that fills b, and so gives up, when it has gained more
// than the given number of gates.
func (s *synthesis) newLibrary(b *bdd.Builder, gates int) *library {
	g := s.g
	l := &library{g: g, b: b, rng: rand.New(rand.NewPCG(1, 2)), refs: map[int]bdd.Ref{0: bdd.False}, listed: map[int]bool{0: true}}
	l.room, l.values = math.MaxInt, &s.values
	for level, v := range b.Order() {
		l.note(signal{g.Input(v), b.Literal(int32(level), true)})
	}
	for _, node := range s.used {
		if gate, _ := g.Gate(node); l.listed[gate.A.Node()] && l.listed[gate.B.Node()] {
			l.nodes, l.listed[node] = append(l.nodes, node), true
		}
	}
	l.room = len(l.nodes) + gates
	return l
}

// note adds a signal whose operands are in the library.
func (l *library) note(s signal) signal {
	if node := s.lit.Node(); !l.listed[node] {
		l.nodes, l.listed[node] = append(l.nodes, node), true
		l.refs[node] = l.b.Xor(s.ref, bdd.Leaf(s.lit.Negated()))
	}
	if len(l.nodes) > l.room {
		l.b.Stop()
	}
	return s
}

// signal returns the function of a literal of the library.
func (l *library) signal(lit logic.Lit) signal {
	ref, ok := l.refs[lit.Node()]
	if !ok {
		gate, _ := l.g.Gate(lit.Node())
		if x, y := l.signal(gate.A).ref, l.signal(gate.B).ref; gate.IsXor() {
			ref = l.b.Xor(x, y)
		} else {
			ref = l.b.And(x, y)
		}
		l.refs[lit.Node()] = ref
	}
	return signal{lit, l.b.Xor(ref, bdd.Leaf(lit.Negated()))}
}

// onLanes marks the samples that are true points.
const onLanes = 1<<32 - 1

// simulate evaluates every signal on 32 true and 32 false points of f. Each point
// follows a random path of the diagram, so that rare cases are drawn too.
func (l *library) simulate(f interval) []uint64 {
	*l.values = append(*l.values, make([]uint64, l.g.Nodes()-len(*l.values))...)
	values := *l.values
	l.b.Spend(len(l.nodes)/8 + len(l.b.Order()))
	inputs := l.nodes[:len(l.b.Order())]
	for _, node := range inputs {
		values[node] = l.rng.Uint64()
	}
	for lane := range 64 {
		for r := [2]bdd.Ref{f.on, f.off}[lane/32]; !r.IsLeaf(); {
			node := l.b.At(r)
			value := &values[inputs[node.Level]]
			if node.Child[*value>>lane&1] == bdd.False {
				*value ^= 1 << lane
			}
			r = node.Child[*value>>lane&1]
		}
	}
	for _, node := range l.nodes[len(inputs):] {
		gate, _ := l.g.Gate(node)
		if x, y := gate.A.Of(values), gate.B.Of(values); gate.IsXor() {
			values[node] = x ^ y
		} else {
			values[node] = x & y
		}
	}
	return values
}

// find returns a signal within f, if there is one.
func (l *library) find(f interval) (signal, bool) {
	values := l.simulate(f)
	for _, node := range l.nodes {
		if value := values[node]; value == onLanes || ^value == onLanes {
			s := l.signal((logic.Lit(node) << 1).NotIf(value != onLanes))
			if !l.b.Meets(s.ref, f.off) && l.b.Diff(f.on, s.ref) == bdd.False {
				return s, true
			}
		}
	}
	return signal{}, false
}
