package minimize

import (
	"slices"

	"github.com/querylearn/querylearn/internal/base/intern"
	"github.com/querylearn/querylearn/internal/model/logic"
)

// Factor adds a cover to g in factored form, with inputs[i] in place of input i.
// No cube may contain another.
func Factor(g *logic.Graph, c logic.Cover, inputs []logic.Lit) logic.Lit {
	var terms []logic.Lit
	for {
		l, repeated := commonest(c)
		if !repeated {
			return g.OrAll(append(terms, g.Sum(c, inputs))...)
		}
		// Dividing by a kernel and then by the quotient gives a product of two
		// sums. Failing that, a cube comes out.
		quotient, _ := divide(c, kernel(c))
		divisor := cubeFree(quotient)
		if len(divisor) == 1 {
			quotient, _ = divide(c, logic.Cover{{l}})
			divisor = logic.Cover{slices.Sorted(slices.Values(append(commonCube(quotient), l)))}
		}
		quotient, c = divide(c, divisor)
		terms = append(terms, g.And(Factor(g, divisor, inputs), Factor(g, quotient, inputs)))
	}
}

// commonest returns the literal that is in most cubes, and whether it is in two.
func commonest(c logic.Cover) (best logic.Lit, repeated bool) {
	counts, most := map[logic.Lit]int{}, 0
	for _, cube := range c {
		for _, l := range cube {
			counts[l]++
			if counts[l] > most {
				best, most = l, counts[l]
			}
		}
	}
	return best, most > 1
}

// kernel returns a quotient of c by a cube in which no literal is repeated.
func kernel(c logic.Cover) logic.Cover {
	for {
		l, repeated := commonest(c)
		if !repeated {
			return c
		}
		c, _ = divide(c, logic.Cover{{l}})
		c = cubeFree(c)
	}
}

// commonCube returns the literals that are in every cube.
func commonCube(c logic.Cover) logic.Cube {
	common := slices.Clone(c[0])
	for _, cube := range c[1:] {
		common = slices.DeleteFunc(common, func(l logic.Lit) bool { return !cube.Has(l) })
	}
	return common
}

func cubeFree(c logic.Cover) logic.Cover {
	quotient, _ := divide(c, logic.Cover{commonCube(c)})
	return quotient
}

// divide is algebraic division: it returns the largest quotient for which c,
// multiplied out, is quotient·divisor + remainder.
func divide(c, divisor logic.Cover) (quotient, remainder logic.Cover) {
	multiples := map[string][]int{} // the cubes of c that give each cube of the quotient
	used := make([]bool, len(c))
	var key []byte
	for _, d := range divisor {
		for i, cube := range c {
			if slices.ContainsFunc(d, func(l logic.Lit) bool { return !cube.Has(l) }) {
				continue
			}
			rest := slices.DeleteFunc(slices.Clone(cube), d.Has)
			key = intern.AppendKey(key[:0], rest...)
			cubes := append(multiples[string(key)], i)
			multiples[string(key)] = cubes
			if len(cubes) == len(divisor) {
				quotient = append(quotient, rest)
				for _, i := range cubes {
					used[i] = true
				}
			}
		}
	}
	for i, cube := range c {
		if !used[i] {
			remainder = append(remainder, cube)
		}
	}
	return quotient, remainder
}
