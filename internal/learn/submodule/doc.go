// Package submodule learns a decision list of polynomials modulo m from
// counterexamples (Gavaldà and Thérien, theorem 12). It is Helmbold, Sloan and
// Warmuth's algorithm for nested differences of intersection-closed classes, with
// submodules as that class.
//
// An input stands for the vector of the values of its monomials. The hypothesis is
// a [list.Chain]: submodules called levels, each inside the one before. The depth of
// an input is the number of levels that hold it, and odd depth means true.
//
//  1. Add each counterexample to the first level that does not hold it. So a level
//     is spanned by examples of one value, and never outgrows its match in the target.
//  2. When a level appears, try the old answers again, as free counterexamples.
//  3. If a level grows to equal the one before, no list of this degree fits. Start
//     again with the next degree, unless the caller named one.
//  4. When no counterexample is left, read the levels back as short rules. If a level
//     only memorizes its examples, keep fewer of its equations and test that guess.
//
// learn.go runs steps 1 to 3 and finish.go step 4. tests.go finds counterexamples
// when there is no teacher, and tuning.go holds the tuned numbers.
package submodule
