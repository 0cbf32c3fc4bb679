package circuit

import "slices"

// A Partition groups the values of a wire by giving each the number of its class.
// It is nil if every value is a class of its own.
type Partition []int

// Class returns the number of a value's class, which is at most the value.
func (p Partition) Class(v int) int {
	if p == nil {
		return v
	}
	return p[v]
}

// Same reports whether two values are in one class.
func (p Partition) Same(a, b int) bool { return p.Class(a) == p.Class(b) }

// Refines reports whether values that are together in p are together in q.
func (p Partition) Refines(q Partition) bool {
	for v, first := range p {
		if !q.Same(v, first) {
			return false
		}
	}
	return true
}

// Split separates the values of a wire that t tells apart, for some values of its
// other inputs, when its own outputs are grouped as given. It overwrites p.
func (p Partition) Split(t *Table, wire int, outputs Partition) Partition {
	stride, firsts := 1, map[[2]int]int{}
	for i, input := range slices.Backward(t.In) {
		for row := 0; input == wire && p != nil && row < len(t.Outputs); row++ {
			if row/stride%t.Levels[i] != 0 {
				continue
			}
			clear(firsts)
			for v := range p {
				key := [2]int{p[v], outputs.Class(t.Outputs[row+v*stride])}
				if _, ok := firsts[key]; !ok {
					firsts[key] = v
				}
				p[v] = firsts[key]
			}
			if len(firsts) == len(p) {
				p = nil
			}
		}
		stride *= t.Levels[i]
	}
	return p
}
