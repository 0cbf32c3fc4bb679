package character

import "testing"

// termsOfAnd finds the fewest characters that sum to the AND of some variables, by
// a breadth-first search of all functions.
func termsOfAnd(u *rootField, vars int) int {
	type function [8]byte
	var terms []function
	for coeff := 1; coeff < u.Order(); coeff++ {
		terms = append(terms, function{byte(coeff)})
	}
	for i := range vars {
		var longer []function
		for _, f := range terms {
			for _, root := range u.root {
				for x := range 1 << i {
					f[1<<i+x] = byte(u.Mul(int(f[x]), root))
				}
				longer = append(longer, f)
			}
		}
		terms = longer
	}

	// Meet in the middle: the AND is within count terms of zero when the two balls touch.
	var and function
	and[1<<vars-1] = 1
	balls := [2]map[function]bool{{{}: true}, {and: true}}
	for count := 1; ; count++ {
		grown := map[function]bool{}
		for f := range balls[count%2] {
			grown[f] = true
			for _, t := range terms {
				for x := range t {
					t[x] = byte(u.Add(int(t[x]), int(f[x])))
				}
				if grown[t] = true; balls[1-count%2][t] {
					return count
				}
			}
		}
		balls[count%2] = grown
	}
}

func TestWeightMatchesExhaustiveSearch(t *testing.T) {
	for _, c := range []Class{{Prime: 3, Roots: 2}, {Prime: 2, Roots: 3}, {Prime: 5, Roots: 4}} {
		c.Relevant = 10
		for vars := 1; vars <= 3; vars++ {
			terms := float64(termsOfAnd(newRootField(c.Prime, c.Roots), vars))
			if c.weight(terms) != vars || c.weight(terms-1) != vars-1 {
				t.Errorf("%+v: an AND of %d takes %v terms, but the weights are %d and %d", c, vars, terms, c.weight(terms-1), c.weight(terms))
			}
		}
	}
}
