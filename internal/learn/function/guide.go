package function

import (
	"github.com/querylearn/querylearn/internal/algebra/gf"
	"github.com/querylearn/querylearn/internal/base/packed"
	"github.com/querylearn/querylearn/internal/model/automaton"
	"github.com/querylearn/querylearn/internal/model/bdd"
)

// A Guide is what a caller that learns many functions at once lends to the learner
// of one. Any field may be nil.
type Guide struct {
	// Base is the base point. The learner then does not search for one.
	Base packed.Vector

	// Start is the first hypothesis. It should be nearly right on the subcube in
	// which the variables of its order are free and the others are as in Base.
	Start *bdd.Diagram

	// Refute replaces the equivalence query. It may call search, which looks for
	// errors until so many random tests have passed, and includes the systematic
	// tests if it is thorough. It returns counterexamples, or none to end the run.
	Refute func(h *automaton.Automaton, search func(patience int, thorough bool) []packed.Bits) []packed.Bits

	// Peek returns counterexamples that cost no queries. It is asked before each
	// search of the whole cube that does not go through Refute.
	Peek func(h *bdd.Diagram) []packed.Bits
}

// Learn learns a function of vars variables as an automaton over a prime field.
func Learn(run *Run, vars int, field *gf.Field) { LearnGuided(run, vars, field, Guide{}) }
