package program

import "context"

// rejected is the state from which no input is accepted.
const rejected = -1

// A branching program takes a state through some steps. A state is a class of products
// that no later steps tell apart, which in a wreath product or a monoid of maps is far
// less than the product itself. Every state after the last step accepts.
type branching struct {
	start  int32
	layers [][][2]int32 // the next state, by step, state and bit
}

// A branching program may have so many products at one step, and in all. It takes
// under a second to see that a program has more.
const maxWidth, maxProducts = 1 << 17, 1 << 22

// branching returns the program with the given order of its steps, unless that is too
// large or ctx ends.
func (p *Program) branching(ctx context.Context, steps []Instruction) (b branching, ok bool) {
	layers := make([][][2]int32, len(steps))
	products, total := []int{p.start}, 0
	index := map[int]int32{}
	for step, in := range steps {
		// Past the first steps, the products seldom become fewer.
		total += len(products)
		expected := int64(total) + int64(len(products))*int64(len(steps)-1-step)
		if total > maxProducts/8 && expected > maxProducts || len(products) > maxWidth || ctx.Err() != nil {
			return b, false
		}
		var reached []int
		clear(index)
		layers[step] = make([][2]int32, len(products))
		for i, a := range products {
			layers[step][i][0] = number(index, &reached, p.Monoid.Mul(a, in.Zero))
			layers[step][i][1] = number(index, &reached, p.Monoid.Mul(a, in.One))
		}
		products = reached
	}

	class := make([]int32, len(products))
	for i, a := range products {
		if !p.Accepts(a) {
			class[i] = rejected
		}
	}
	classes := map[[2]int32]int32{}
	for step := len(layers) - 1; step >= 0 && ctx.Err() == nil; step-- {
		clear(classes)
		classes[[2]int32{rejected, rejected}] = rejected
		var merged [][2]int32
		earlier := make([]int32, len(layers[step]))
		for i, to := range layers[step] {
			earlier[i] = number(classes, &merged, [2]int32{class[to[0]], class[to[1]]})
		}
		layers[step], class = merged, earlier
	}
	return branching{class[0], layers}, ctx.Err() == nil
}

// number returns the place of an item in a list, and appends it if it is new.
func number[T comparable](places map[T]int32, list *[]T, item T) int32 {
	place, known := places[item]
	if !known {
		place = int32(len(*list))
		places[item], *list = place, append(*list, item)
	}
	return place
}
