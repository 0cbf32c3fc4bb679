// Package monoid builds finite monoids and decides which varieties they belong to.
//
// A monoid is a law, such as "cyclic" or "wreath product", that knows its generators
// (monoid.go). The laws are in groups.go, named.go, products.go and triangular.go.
// table.go checks a caller's table by Light's test, transformations.go enumerates maps
// by the method of Froidure and Pin, and syntactic.go minimizes an automaton for it.
// spec.go is the saved form.
//
// To classify a monoid (variety.go):
//
//  1. Build its Cayley graphs. Their strong components, by Tarjan's method, are Green's
//     relations (green.go, partition.go).
//  2. Take one maximal subgroup of each regular J-class, and find its derived and
//     central series (subgroups.go). Subgroups grow by Dimino's method (closure.go).
//  3. Decide DA ⋆ G and DA ⋆ Gp from the idempotents (kernel.go), and LGp ⓜ Com from the
//     least commutative quotient.
//
// sylow.go bounds the degree of programs over a group by Jennings's theorem, perfect.go
// serves Barrington's construction, divides.go decides division, and eggbox.go draws.
package monoid
