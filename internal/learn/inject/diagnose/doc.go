// Package diagnose learns a discrete circuit of unknown fan-in from counterexamples
// (AACR section 5), and finds most of them itself. It is the engine of
// NewDiagnosisLearner, and of NewInjectionLearner without a FanIn.
//
//  1. Test a gate of the hypothesis: fix its inputs, free a sensitized path from it to
//     the output, and fill in the other wires. Or ask a teacher.
//  2. Blame a counterexample on one gate, and measure a fact about that gate. Facts
//     are about the target alone, so none is ever withdrawn.
//  3. If facts that agree on the gate's inputs clash, move them toward each other until
//     they differ on one wire or a few. That clause holds a true input.
//  4. Choose inputs that hit every clause, among the wires that have had fewer
//     conflicts (Algorithm 2), and fit a gate on them.
//  5. Stop when every gate has passed its quota of tests.
//
// # Terms
//
// A pattern is an assignment to the inputs of a gate, and a rival is a value other than
// the one that the gate gives on it. A test's filling is what it gives the wires that it
// does not need: all one background value, or random ones. A gate is plain if it is a
// constant, a parity, or an AND or OR with no negated input. A wire has a conflict each
// time that no gate on its candidate inputs fits its facts.
//
// # Files
//
//	learner.go     the main loop
//	hypothesis.go  the circuit so far, and its predictions
//	tester.go      step 1: the order of the tests, and how one is made and sent
//	checks.go      the kinds of test, with sides.go for those that vary the side wires
//	patterns.go    the patterns on which a gate is tested
//	search.go      the search for a sensitized path
//	blame.go       step 2
//	facts.go       step 3
//	conflicts.go   step 4
//	fit.go         the built-in gate learner, with cover.go for sums of products
//	custom.go      a caller's gate learner
//	coverage.go    what the tests so far have shown
//	effort.go      step 5
//	cap.go         tests under MaxFixed
//	tuning.go      the tuned numbers
package diagnose
