package monoid

// A partition numbers its classes from 0.
type partition struct {
	of    []int32
	count int
}

// members lists each class in increasing order.
func (p partition) members() [][]int {
	sizes := make([]int, p.count)
	for _, c := range p.of {
		sizes[c]++
	}
	lists, space := make([][]int, p.count), make([]int, len(p.of))
	for c, size := range sizes {
		lists[c], space = space[:0:size], space[size:]
	}
	for a, c := range p.of {
		lists[c] = append(lists[c], a)
	}
	return lists
}

// A forest is a union-find structure.
type forest []int32

func newForest(n int) forest {
	f := make(forest, n)
	for i := range f {
		f[i] = int32(i)
	}
	return f
}

func (f forest) find(a int32) int32 {
	for f[a] != a {
		f[a] = f[f[a]]
		a = f[a]
	}
	return a
}

func (f forest) union(a, b int32) (merged bool) {
	a, b = f.find(a), f.find(b)
	f[max(a, b)] = min(a, b)
	return a != b
}
