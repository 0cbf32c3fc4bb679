package abelian

import "math/rand/v2"

// A pool is a set of variables to draw from.
type pool struct {
	list  []int
	index []int32 // of each variable in list, or -1
}

func newPool(vars int) pool {
	p := pool{make([]int, vars), make([]int32, vars)}
	for v := range vars {
		p.list[v], p.index[v] = v, int32(v)
	}
	return p
}

func (p *pool) has(v int) bool { return p.index[v] >= 0 }

func (p *pool) swap(i, j int) {
	p.list[i], p.list[j] = p.list[j], p.list[i]
	p.index[p.list[i]], p.index[p.list[j]] = int32(i), int32(j)
}

func (p *pool) remove(v int) {
	if last := len(p.list) - 1; p.has(v) {
		p.swap(int(p.index[v]), last)
		p.list, p.index[v] = p.list[:last], -1
	}
}

// draw returns count random variables, valid until the pool is next used.
func (p *pool) draw(rng *rand.Rand, count int) []int {
	for i := range count {
		p.swap(i, i+rng.IntN(len(p.list)-i))
	}
	return p.list[:count]
}
