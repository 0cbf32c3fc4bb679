package abelian

import (
	"cmp"
	"slices"
)

// A guesser predicts a coefficient from those before it. The rules that people
// design are regular: each bit of a digit counts double, and each bit, digit or
// byte of a message is a fixed linear map of the one before. A good guess saves
// half as many queries as the group has elements, and a bad one costs nothing,
// since the shifts must be tried in some order.
type guesser struct {
	*learner
	rules []*recurrence // the most successful first
	zeros int           // the score of guessing zero
	doubt int           // rises while guesses fail
}

// A recurrence takes a coefficient to the one a fixed distance on.
type recurrence struct {
	*homomorphism
	stride  int
	score   int // recent right guesses
	balance int // right minus wrong ones since the map was started
}

const (
	maxRepeat = 32 // how far back a coefficient may be repeated from
	maxDoubt  = 64
)

func newGuesser(l *learner) *guesser {
	g := &guesser{learner: l}
	for _, stride := range []int{1, 4, 8} {
		g.rules = append(g.rules, &recurrence{stride: stride, homomorphism: newHomomorphism(l.group)})
	}
	for v := range min(l.vars, 256) {
		l.Poll()
		g.learn(v)
	}
	return g
}

// width returns how many variables to hunt for at once. A guess needs the last
// variable's result, so that is one until guesses prove useless.
func (g *guesser) width() int { return 1 + max(0, g.doubt-maxDoubt/2) }

// weight returns a coefficient as seen from the input of all zeros, or none.
func (g *guesser) weight(v int) element {
	if v < 0 {
		return none
	}
	return g.signed(v, g.coefficients[v])
}

func (g *guesser) predict(r *recurrence, v int) element {
	if a := g.weight(v - r.stride); a != none && r.domain.has[a] {
		return r.image[a]
	}
	return none
}

// guesses returns likely coefficients of v, the likeliest first.
func (g *guesser) guesses(v int) []element {
	var list []element
	for _, r := range g.rules {
		if r.score <= g.zeros {
			list = append(list, 0)
		}
		list = append(list, g.predict(r, v))
	}
	list = append(list, 0)
	for back := 1; back <= maxRepeat; back++ {
		list = append(list, g.weight(v-back))
	}
	list = slices.DeleteFunc(list, func(a element) bool { return a == none })
	for i, a := range list {
		list[i] = g.signed(v, a)
	}
	return list
}

// observe learns from a variable that took the given number of queries.
func (g *guesser) observe(v, queries int) {
	if 16*(queries-1) < len(g.chart.shifts)/2 {
		g.doubt = max(g.doubt-2, 0)
	} else {
		g.doubt = min(g.doubt+1, maxDoubt)
	}
	g.learn(v)
}

func (g *guesser) learn(v int) {
	actual := g.weight(v)
	if actual == none {
		return
	}
	g.zeros = rescore(g.zeros, actual == 0)
	for _, r := range g.rules {
		predicted := g.predict(r, v)
		r.score = rescore(r.score, predicted == actual)
		switch from := g.weight(v - r.stride); {
		case predicted == actual:
			r.balance = min(r.balance+1, 8)
		case from == none:
		case predicted != none && r.balance > 0:
			r.balance--
		default:
			if !r.extend(g.group, from, actual) && r.balance == 0 {
				r.restart()
				r.extend(g.group, from, actual)
			}
		}
	}
	slices.SortStableFunc(g.rules, func(a, b *recurrence) int { return cmp.Compare(b.score, a.score) })
}

// rescore keeps a moving average of successes.
func rescore(score int, right bool) int {
	if score -= score / 8; right {
		score += 64
	}
	return score
}
