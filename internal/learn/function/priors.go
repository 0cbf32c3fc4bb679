package function

// This file keeps count of how a run's guesses have turned out, so that the learner
// asks only the queries whose answers it cannot foresee.

import "github.com/querylearn/querylearn/internal/model/bdd"

// Odds are the recent outcomes of one kind of question about the target.
type odds struct{ yes, total float64 }

func (o *odds) observe(yes bool) {
	o.yes, o.total = oddsDecay*o.yes+float64(bdd.Leaf(yes)), oddsDecay*o.total+1
}

// foresee returns the likelier outcome, and whether it is so likely that a query would
// cost more than being wrong does. Odds that are relied on fade, so that the question is
// asked again now and then.
func (o *odds) foresee() (yes, sure bool) {
	chance := (o.yes + firstChance*firstWeight) / (o.total + firstWeight)
	sure = min(chance, 1-chance) < maxDoubt
	if sure {
		o.yes, o.total = oddsDecay*o.yes, oddsDecay*o.total
	}
	return chance > 0.5, sure
}

// A guess says why an edge leads where it does. The zero value is for an edge that was
// taken from another diagram or from a neighbour.
type guess struct {
	sorted  bool  // it has been through its whole tree, and is no guess
	trusted bool  // it is from the first hypothesis, and is sorted only if it is blamed
	odds    *odds // if not nil, it rests on the outcome of a question that was not asked
	assumed bool
}

// Priors hold the odds of each question, in each situation that tends to change them.
type priors struct {
	moves   [6]odds  // does a parent of a state that splits go to the new one?
	differs [4]odds  // does the other edge of a new state part from that of the old?
	shifts  [16]odds // does an error recur at the next level?
}

// situation numbers a combination of conditions.
func situation(conditions ...bool) (number int) {
	for _, c := range conditions {
		number = 2*number + int(bdd.Leaf(c))
	}
	return number
}
