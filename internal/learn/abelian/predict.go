package abelian

import (
	"cmp"
	"slices"
)

// A predictor predicts a coefficient from those before it. The rules that people
// design are regular: each bit of a digit counts double, and each bit, digit or
// byte of a message is a fixed linear map of the one before. A good guess saves
// half as many queries as the group has elements, and a bad one costs nothing,
// since the shifts must be tried in some order.
type predictor struct {
	l     *learner
	rules []*recurrence // the most successful first
	doubt int           // rises while guesses fail
}

// A recurrence takes a coefficient to the one a fixed distance on.
type recurrence struct {
	next    *homomorphism
	stride  int
	score   int // recent right guesses
	balance int // right minus wrong ones since the map was started
}

func newPredictor(l *learner) *predictor {
	g := &predictor{l: l}
	for _, stride := range strides {
		g.rules = append(g.rules, &recurrence{stride: stride, next: newHomomorphism(l.group)})
	}
	for v := range min(l.vars, 256) {
		l.run.Poll()
		g.learn(v)
	}
	return g
}

// width returns how many variables to scan for at once. A guess needs the last
// variable's result, so that is one until guesses prove useless.
func (g *predictor) width() int { return 1 + max(0, g.doubt-maxDoubt/2) }

// weight returns a coefficient as seen from the input of all zeros, or none.
func (g *predictor) weight(v int) element {
	if v < 0 {
		return none
	}
	return g.l.core.signed(v, g.l.coefficients[v])
}

func (g *predictor) predict(r *recurrence, v int) element {
	if a := g.weight(v - r.stride); a != none && r.next.domain.has[a] {
		return r.next.image[a]
	}
	return none
}

// guesses returns likely coefficients of v, the likeliest first.
func (g *predictor) guesses(v int) (list []element) {
	for _, r := range g.rules {
		if a := g.predict(r, v); a != none {
			list = append(list, g.l.core.signed(v, a))
		}
	}
	return append(list, 0)
}

// observe learns from a variable that took the given number of queries.
func (g *predictor) observe(v, queries int) {
	if 16*(queries-1) < len(g.l.fit.shifts)/2 {
		g.doubt = max(g.doubt-2, 0)
	} else {
		g.doubt = min(g.doubt+1, maxDoubt)
	}
	g.learn(v)
}

func (g *predictor) learn(v int) {
	actual := g.weight(v)
	if actual == none {
		return
	}
	for _, r := range g.rules {
		predicted := g.predict(r, v)
		r.score -= r.score / 8 // a moving average
		switch from := g.weight(v - r.stride); {
		case predicted == actual:
			r.score += 64
			r.balance = min(r.balance+1, 8)
		case from == none:
		case predicted != none && r.balance > 0:
			r.balance--
		default:
			extended := r.next.extend(g.l.group, from, actual)
			if !extended && r.balance == 0 {
				r.next.restart()
				r.next.extend(g.l.group, from, actual)
			}
		}
	}
	slices.SortStableFunc(g.rules, func(a, b *recurrence) int { return cmp.Compare(b.score, a.score) })
}
