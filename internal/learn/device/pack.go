package device

import (
	"github.com/querylearn/querylearn/internal/base/packed"
)

// A cube fixes some inputs: input vars[k] has the value of bit k.
type cube struct {
	vars   []int
	values packed.Bits
}

// project returns the cube that fixes some inputs as x has them.
func project(x packed.Bits, vars []int) cube {
	values := packed.NewVector(len(vars))
	for k, i := range vars {
		values.Set(k, x.At(i))
	}
	return cube{vars, packed.Pack(values)}
}

// A request asks for the answer at any point of a cube. The background gives the
// other inputs, so far as no other request in the same query needs them.
type request struct {
	cube
	background packed.Bits
}

// A packer merges compatible requests into queries, by first fit.
type packer struct {
	words   int      // in a query
	queries int      // so far
	space   []uint64 // for each query, its inputs and then which of them are fixed
	arena   packed.Arena
}

func (p *packer) query(i int) (x, fixed packed.Vector) {
	both := p.space[2*p.words*i : 2*p.words*(i+1)]
	return both[:p.words], both[p.words:]
}

// add finds room for the requests of one output, and appends the number of the query
// that holds each to places.
func (p *packer) add(places []int, requests []request) []int {
	// The requests of one output differ, so each starts its search after the last.
	others, next := p.queries, 0
	for _, r := range requests {
		place := p.queries
		for range min(others, maxFitTries) {
			i := next % others
			next++
			if p.fits(i, r.cube) {
				place = i
				break
			}
		}
		if place == p.queries {
			p.start(r.background)
		}
		x, fixed := p.query(place)
		for k, i := range r.vars {
			x.Set(i, r.values.At(k))
			fixed.Set(i, true)
		}
		places = append(places, place)
	}
	return places
}

func (p *packer) fits(query int, c cube) bool {
	x, fixed := p.query(query)
	for k, i := range c.vars {
		if fixed.At(i) && x.At(i) != c.values.At(k) {
			return false
		}
	}
	return true
}

func (p *packer) start(background packed.Bits) {
	p.space = append(p.space, make([]uint64, 2*p.words)...)
	x, _ := p.query(p.queries)
	background.Unpack(x)
	p.queries++
}

// take returns the queries and empties the packer.
func (p *packer) take() []packed.Bits {
	queries := make([]packed.Bits, p.queries)
	for i := range queries {
		x, _ := p.query(i)
		queries[i] = p.arena.Pack(x)
	}
	p.space, p.queries = p.space[:0], 0
	return queries
}
