// Package polynomial learns a Boolean function that is a multilinear polynomial
// over a prime field, from queries alone (Gavaldà and Thérien, section 3.3).
//
// A query is a set of true variables. The residual of a set is the target's value
// there less the hypothesis's, and a least set with a residual is a missing term.
// That is the idea of Schapire and Sellie's learner for sparse polynomials.
//
//  1. Draw random sets, of a size that holds about half a missing term.
//  2. Bisect each set that has a residual down to a term, and add that term. A prior
//     fitted to the terms so far places each cut.
//  3. If the terms keep reusing their variables, ask all small sets of those
//     variables instead, and read the terms off by Möbius inversion.
//  4. When large sets show no residual, test the hypothesis. Two polynomials of
//     degree d differ on a fraction 2^-d of all inputs, which earns the promise.
//     Take a counterexample to step 2.
//
// learn.go runs these steps, and search.go is the bisection of step 2. prior.go
// guesses what the missing terms are like. polynomial.go holds the hypothesis, and
// tuning.go the tuned numbers.
package polynomial
