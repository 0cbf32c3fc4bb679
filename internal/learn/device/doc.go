// Package device learns a function with many output bits, all of which every query
// shows. Learning each bit alone would pay again for every test, and would not use one
// output's answers to find the rare terms of another.
//
//  1. Package arithmetic fits formulas to as many outputs as it can. The residue of an
//     output is its value XOR that of its formula, if it has one. The other steps learn
//     residues, so they also learn a formula's exceptions.
//  2. A survey flips inputs at a few points, and finds most of each support. With many
//     inputs it flips them in groups, as in nonadaptive group testing.
//  3. Each output then learns on its support: a truth table if that is small, and
//     otherwise an automaton, by package function. A request fixes only the support, so
//     requests that agree where they overlap are packed into one query, by first fit.
//     An output that has always equalled or opposed another waits for that one.
//  4. Every answer is evidence for every output. A mistake is either a counterexample for
//     the output's learner, or shows two points that agree on the support and differ in
//     value. Bisection between them finds a further input (Blum, Hellerstein and
//     Littlestone's relevant variables), and the learner starts again from its hypothesis.
//  5. An output that agrees with the evidence settles. When all have, shared tests lay
//     sensitized paths of their diagrams over each other, and then each automaton gets
//     its learner's closing tests. A mistake leads back to step 4.
//  6. The session asks the teacher or spends the Effort, once for the whole device.
//
// A domain that is small beside the Effort or the cost so far is tried whole instead.
//
// Outputs advance in rounds, and none may spend much more than the thriftiest. So those
// that are easy finish before a hard one meets a limit. Nothing depends on the order in
// which answers arrive.
//
// The files are learn.go for the rounds, formulas.go for step 1, survey.go for step 2,
// output.go, table.go, automaton.go, twin.go and pack.go for step 3, evidence.go and
// support.go for step 4, and tests.go and paths.go for step 5. run.go adapts the session,
// and tuning.go holds the tuned numbers.
//
// # Terms
//
// The support of an output is the inputs known to affect it. The evidence is every query
// so far with its residues, and an entry is one of them. A request asks for an output's
// value anywhere in a cube, and its background fills in the other inputs. A path is
// sensitized if flipping one input on it changes the output.
package device
