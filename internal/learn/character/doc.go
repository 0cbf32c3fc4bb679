// Package character learns a Boolean function that is a short sum of characters
// over a finite field, from queries alone (Gavaldà and Thérien, theorem 9). A
// character is a product with one root of unity for each true variable.
//
//  1. Find the variables that matter, by bisection. The restricted target is the
//     target with all the others false.
//  2. Interpolate the restricted target. If the roots are ±1, this is a sparse
//     Walsh-Hadamard transform: hash the characters into buckets, and peel off those
//     that are alone (Scheibler, Haghighatshoar and Vetterli). With other roots it is
//     Prony's method in the form of a matrix pencil (Hua and Sarkar).
//  3. Test the sum. A sum of few characters that is not zero is not zero on many
//     inputs, which earns the promise. Take a counterexample back to step 1.
//  4. If interpolation fails or takes too many queries, build an automaton from the
//     Hankel matrix of the answers, one layer at a time.
//
// class.go has the bounds that follow from the promise, and learn.go runs the steps.
// relevant.go is step 1. walsh.go and peel.go find the characters on a subspace, and
// extend.go and lookup.go extend them to all variables. pencil.go is the matrix
// pencil and layers.go step 4. sum.go and model.go turn terms into a hypothesis, and
// tuning.go holds the tuned numbers.
package character
