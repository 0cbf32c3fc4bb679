package semigroup

// A closure is a submonoid that grows one generator at a time.
type closure struct {
	mul      func(a, b int) int
	has      []bool
	elements []int // the identity first
	gens     []int
}

func newClosure(order, identity int, mul func(a, b int) int) *closure {
	c := &closure{mul: mul, has: make([]bool, order), elements: []int{identity}}
	c.has[identity] = true
	return c
}

// add makes g a generator, unless it is a member already.
func (c *closure) add(g int) (grew bool) {
	if c.has[g] {
		return false
	}
	c.gens = append(c.gens, g)
	old := len(c.elements)
	for i := 0; i < len(c.elements); i++ {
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
	return true
}
