package program

import "context"

// rejected is the state from which no input is accepted.
const rejected = -1

// A branching program takes a state through some steps.
type branching struct {
	start   int
	next    func(step, state, bit int) int
	accepts func(state int) bool
	merged  bool // otherwise each state is a product
}

// The states of a program are merged only if its steps have this many in all.
const maxMerged = 1 << 22

// branching returns the program with the given order of its steps. A state is a
// class of products that no later steps tell apart, which in a wreath product or
// a monoid of maps is far less than the product itself.
func (p *Program) branching(ctx context.Context, steps []Instruction) branching {
	plain := branching{p.start, func(step, a, bit int) int {
		return p.Monoid.Mul(a, [2]int{steps[step].Zero, steps[step].One}[bit])
	}, p.Accepts, false}

	layers := make([][][2]int32, len(steps))
	products, total := []int{p.start}, 0
	index := map[int]int32{}
	for step := range layers {
		// Past the first steps, the products seldom become fewer.
		total += len(products)
		expected := int64(total) + int64(len(products))*int64(len(layers)-1-step)
		if total > maxMerged/16 && expected > maxMerged || len(products) > maxMerged/64 || ctx.Err() != nil {
			return plain
		}
		var reached []int
		clear(index)
		layers[step] = make([][2]int32, len(products))
		for i, a := range products {
			for bit := range 2 {
				b := plain.next(step, a, bit)
				k, known := index[b]
				if !known {
					k = int32(len(reached))
					index[b], reached = k, append(reached, b)
				}
				layers[step][i][bit] = k
			}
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
	for step := len(layers) - 1; step >= 0; step-- {
		if ctx.Err() != nil {
			return plain
		}
		clear(classes)
		classes[[2]int32{rejected, rejected}] = rejected
		var merged [][2]int32
		earlier := make([]int32, len(layers[step]))
		for i, to := range layers[step] {
			to = [2]int32{class[to[0]], class[to[1]]}
			k, known := classes[to]
			if !known {
				k = int32(len(merged))
				classes[to], merged = k, append(merged, to)
			}
			earlier[i] = k
		}
		layers[step], class = merged, earlier
	}
	return branching{
		start:   int(class[0]),
		next:    func(step, state, bit int) int { return int(layers[step][state][bit]) },
		accepts: func(state int) bool { return state != rejected },
		merged:  true,
	}
}
