// Package narrowing identifies a function among candidates by its values on the
// inputs with few ones. This is the algorithm of Gavaldà and Thérien's theorem 5,
// for a class in which two different functions differ on some such input.
//
//  1. Ask every input with at most the given number of ones.
//  2. Take the candidates in order, until one agrees with all those answers.
//  3. Test that one on both its answers. If it fails, the promise was broken.
//
// It is all in learn.go, and has no tuned numbers.
package narrowing
