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
	p := &predictor{l: l}
	for _, stride := range strides {
		p.rules = append(p.rules, &recurrence{stride: stride, next: newHomomorphism(l.group)})
	}
	for v := range min(l.vars, 256) {
		l.run.Poll()
		p.learn(v)
	}
	return p
}

// width returns how many variables to scan for at once. A guess needs the last
// variable's result, so that is one until guesses prove useless.
func (p *predictor) width() int { return 1 + max(0, p.doubt-maxDoubt/2) }

// weight returns a coefficient as seen from the input of all zeros, or none.
func (p *predictor) weight(v int) element {
	if v < 0 {
		return none
	}
	return p.l.core.signed(v, p.l.coefficients[v])
}

func (p *predictor) predict(r *recurrence, v int) element {
	if a := p.weight(v - r.stride); a != none && r.next.domain.has[a] {
		return r.next.image[a]
	}
	return none
}

// guesses returns likely coefficients of v, the likeliest first.
func (p *predictor) guesses(v int) (list []element) {
	for _, r := range p.rules {
		if a := p.predict(r, v); a != none {
			list = append(list, p.l.core.signed(v, a))
		}
	}
	return append(list, 0)
}

// observe learns from a variable that took the given number of queries.
func (p *predictor) observe(v, queries int) {
	if 16*(queries-1) < len(p.l.fit.shifts)/2 {
		p.doubt = max(p.doubt-2, 0)
	} else {
		p.doubt = min(p.doubt+1, maxDoubt)
	}
	p.learn(v)
}

func (p *predictor) learn(v int) {
	actual := p.weight(v)
	if actual == none {
		return
	}
	for _, r := range p.rules {
		predicted := p.predict(r, v)
		r.score -= r.score / 8 // a moving average
		switch from := p.weight(v - r.stride); {
		case predicted == actual:
			r.score += 64
			r.balance = min(r.balance+1, 8)
		case from == none:
		case predicted != none && r.balance > 0:
			r.balance--
		default:
			extended := r.next.extend(p.l.group, from, actual)
			if !extended && r.balance == 0 {
				r.next.restart()
				r.next.extend(p.l.group, from, actual)
			}
		}
	}
	slices.SortStableFunc(p.rules, func(a, b *recurrence) int { return cmp.Compare(b.score, a.score) })
}
