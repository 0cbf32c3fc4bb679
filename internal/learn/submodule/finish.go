package submodule

// This file turns an accepted hypothesis into the result.

import (
	"slices"

	"github.com/querylearn/querylearn/internal/base/packed"
	"github.com/querylearn/querylearn/internal/model/list"
	"github.com/querylearn/querylearn/internal/session"
)

// finish leaves a short list as the result. It may come upon a counterexample to
// the hypothesis instead.
func (l *learner) finish() (x packed.Bits, value, found bool) {
	groups := l.h.Groups(maxGroupTerms, l.run.Poll)
	anyThin := false
	for depth, g := range groups {
		anyThin = anyThin || l.thin(depth, g)
	}
	if anyThin && !l.run.Proved() && l.mayGuess() {
		x, value, found, accepted := l.generalize(groups)
		if found || accepted {
			return x, value, found
		}
		l.guesses = maxGuesses
		x, value, found = l.run.Refute(l.h, session.Tests[packed.Bits]{})
		if found {
			return x, value, true
		}
	}
	if !slices.ContainsFunc(groups, func(g list.Group) bool { return g.Cut }) {
		l.run.Restate(l.h.Readable(groups, l.run.Poll))
	}
	return "", false, false
}

// thin reports whether a level merely memorizes its examples, because there were
// too few of them: its equations are longer than their number.
//
// Guided tests leave no such level. A teacher never shows the inputs that miss
// the first level, so nothing says which of its equations matter.
func (l *learner) thin(depth int, g list.Group) bool {
	sampled := l.run.Epsilon() > 0
	if l.run.HasTeacher() {
		sampled = depth > 0
	}
	return sampled && len(g.Tests) > readableTests && g.Terms > len(l.examples[depth])
}

// mayGuess reports whether two more equivalence queries, a guess and a return to
// the hypothesis, are well within the bound for learning.
func (l *learner) mayGuess() bool {
	full := int64(l.h.Levels()[0].MaxLength())
	bound := min(int64(len(l.h.Levels()))*full, full*(full+1)/2)
	return int64(l.guesses+2) <= min((bound-int64(l.h.Length()))/2, maxGuesses)
}

// generalize keeps only as many tests of each thin level as the answers call for.
// That is another function, so it must be accepted in its turn. If it is not, the
// counterexample is returned only when the hypothesis too is wrong on it.
func (l *learner) generalize(groups []list.Group) (x packed.Bits, value, found, accepted bool) {
	guess := slices.Clone(groups)
	for depth, g := range groups {
		if l.thin(depth, g) {
			guess[depth] = list.Group{}
		} else if g.Cut {
			return "", false, false, false
		}
	}
	for covered := 0; l.mayGuess(); {
		byDepth := make([][]packed.Bits, len(groups)+1)
		for ; covered < l.run.Asked(); covered++ {
			l.run.Poll()
			x, value := l.run.Answer(covered)
			depth := l.h.Depth(x)
			if list.ValueAt(depth) != value {
				return x, value, true, false
			}
			byDepth[depth] = append(byDepth[depth], x)
		}
		for depth, g := range groups {
			if l.thin(depth, g) && !l.cover(&guess[depth], g.Tests, byDepth[depth]) {
				return "", false, false, false
			}
		}
		l.guesses++
		x, value, found = l.run.Refute(l.h.Shortened(guess, l.run.Poll), session.Tests[packed.Bits]{})
		if !found || l.h.Eval(x) != value {
			return x, value, found, !found
		}
	}
	return "", false, false, false
}

// cover adds candidates to g, greedily, until one fires on each of the inputs.
func (l *learner) cover(g *list.Group, candidates []list.Polynomial, inputs []packed.Bits) bool {
	remove := func(t list.Polynomial) {
		value := t.Evaluator(l.class.Modulus)
		inputs = slices.DeleteFunc(inputs, func(x packed.Bits) bool {
			l.run.Poll()
			return value(x) != 0
		})
	}
	for _, t := range g.Tests {
		remove(t)
	}
	for len(inputs) > 0 {
		var sample []packed.Bits
		for i := 0; i < len(inputs); i += 1 + len(inputs)/coverSamples {
			sample = append(sample, inputs[i])
		}
		best, most := list.Polynomial{}, 0
		for _, t := range candidates {
			l.run.Poll()
			if count := countFiring(t, l.class.Modulus, sample); count > most {
				best, most = t, count
			}
		}
		if most == 0 {
			return false
		}
		g.Tests = append(g.Tests, best)
		remove(best)
	}
	return true
}

// countFiring counts the inputs at which a test is not zero.
func countFiring(test list.Polynomial, m int, inputs []packed.Bits) (count int) {
	value := test.Evaluator(m)
	for _, x := range inputs {
		if value(x) != 0 {
			count++
		}
	}
	return count
}
