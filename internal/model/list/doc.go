// Package list holds sparse polynomials in Boolean variables modulo any number,
// and decision lists whose rules test them.
//
// A list has two forms. A [List] has explicit rules (list.go, polynomial.go). A
// [Chain] is the submodule learner's hypothesis, and has a submodule in place of each
// run of rules (chain.go, monomials.go). readout.go turns a chain into rules, which
// shorten.go and fit.go make fewer. differ.go compares two lists.
package list
