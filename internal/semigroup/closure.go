package semigroup

import "context"

// A closure is a submonoid that grows one generator at a time, until ctx ends.
type closure struct {
	ctx      context.Context
	mul      func(a, b int) int
	has      []bool
	elements []int // the identity first
	gens     []int
}

func newClosure(ctx context.Context, order, identity int, mul func(a, b int) int) *closure {
	c := &closure{ctx: ctx, mul: mul, has: make([]bool, order), elements: []int{identity}}
	c.has[identity] = true
	return c
}

// add makes g a generator, unless it is a member already.
func (c *closure) add(g int) {
	if c.has[g] || c.ctx.Err() != nil {
		return
	}
	c.gens = append(c.gens, g)
	old := len(c.elements)
	for i := 0; i < len(c.elements); i++ {
		if i%1024 == 1023 && c.ctx.Err() != nil {
			return
		}
		gens := c.gens
		if i < old {
			gens = gens[len(gens)-1:]
		}
		for _, h := range gens {
			if a := c.mul(c.elements[i], h); !c.has[a] {
				c.has[a] = true
				c.elements = append(c.elements, a)
			}
		}
	}
}
