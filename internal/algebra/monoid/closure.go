package monoid

import "context"

// A closure is a submonoid that grows one generator at a time, until ctx ends.
type closure struct {
	ctx      context.Context
	mul      func(a, b int) int
	has      []bool
	elements []int // the identity first
	gens     []int
	group    bool // the elements come from a group
}

func newClosure(ctx context.Context, order, identity int, mul func(a, b int) int) *closure {
	c := &closure{ctx: ctx, mul: mul, has: make([]bool, order), elements: []int{identity}}
	c.has[identity] = true
	return c
}

func newGroupClosure(ctx context.Context, order, identity int, mul func(a, b int) int) *closure {
	c := newClosure(ctx, order, identity, mul)
	c.group = true
	return c
}

// add makes g a generator, unless it is a member already.
func (c *closure) add(g int) {
	if c.has[g] || c.ctx.Err() != nil {
		return
	}
	c.gens = append(c.gens, g)
	if c.group {
		c.addCosets()
	} else {
		c.addProducts()
	}
}

// addCosets is Dimino's method. The new group is a union of cosets of the old one,
// so only the first element of each need be multiplied by the generators. That
// halves the time to classify a large group.
func (c *closure) addCosets() {
	old := c.elements
	for first := 0; first < len(c.elements); first += len(old) {
		for _, g := range c.gens {
			a := c.mul(c.elements[first], g)
			if c.has[a] {
				continue
			}
			for _, h := range old {
				if len(c.elements)%1024 == 1023 && c.ctx.Err() != nil {
					return
				}
				b := c.mul(h, a)
				c.has[b], c.elements = true, append(c.elements, b)
			}
		}
	}
}

// addProducts multiplies the old elements by the last generator, and the new ones
// by all.
func (c *closure) addProducts() {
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
