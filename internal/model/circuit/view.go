package circuit

import (
	"slices"

	"gonum.org/v1/gonum/graph"
	"gonum.org/v1/gonum/graph/iterator"
)

// View returns the read-only graph that has an edge to each wire from each of
// its inputs, which are listed in increasing order.
func View(inputs [][]int) graph.Directed {
	v := &view{inputs: inputs, readers: make([][]int, len(inputs))}
	for wire, in := range inputs {
		for _, input := range in {
			v.readers[input] = append(v.readers[input], wire)
		}
	}
	return v
}

type view struct{ inputs, readers [][]int }

type node int64

func (n node) ID() int64 { return int64(n) }

type edge struct{ from, to node }

func (e edge) From() graph.Node         { return e.from }
func (e edge) To() graph.Node           { return e.to }
func (e edge) ReversedEdge() graph.Edge { return edge{e.to, e.from} }

func (v *view) has(id int64) bool { return id >= 0 && id < int64(len(v.inputs)) }

func (v *view) Node(id int64) graph.Node {
	if !v.has(id) {
		return nil
	}
	return node(id)
}

func (v *view) Nodes() graph.Nodes {
	return iterator.NewImplicitNodes(0, len(v.inputs), func(id int) graph.Node { return node(id) })
}

func (v *view) From(id int64) graph.Nodes { return v.neighbours(v.readers, id) }
func (v *view) To(id int64) graph.Nodes   { return v.neighbours(v.inputs, id) }

func (v *view) neighbours(lists [][]int, id int64) graph.Nodes {
	if !v.has(id) || len(lists[id]) == 0 {
		return graph.Empty
	}
	nodes := make([]graph.Node, len(lists[id]))
	for i, wire := range lists[id] {
		nodes[i] = node(wire)
	}
	return iterator.NewOrderedNodes(nodes)
}

func (v *view) HasEdgeFromTo(from, to int64) bool {
	if !v.has(from) || !v.has(to) {
		return false
	}
	_, found := slices.BinarySearch(v.inputs[to], int(from))
	return found
}

func (v *view) HasEdgeBetween(x, y int64) bool { return v.HasEdgeFromTo(x, y) || v.HasEdgeFromTo(y, x) }

func (v *view) Edge(from, to int64) graph.Edge {
	if !v.HasEdgeFromTo(from, to) {
		return nil
	}
	return edge{node(from), node(to)}
}
