// Package explain writes a Boolean function of integer ports as a short Go
// expression. It makes several candidates and keeps the shortest.
//
// An atom is a test that needs no && or ||: a pin, a bound, a masked equality, a
// remainder, or a comparison of two ports. A box is a conjunction of atoms. A rule
// is a box less its exceptions, which are again rules.
//
// The main candidate is a list of rules, found as Espresso finds a multiple-valued
// cover, with every set held as a decision diagram:
//
//  1. Draw a point that is true and in no rule yet.
//  2. Expand it to a box. One port at a time, compute the values that the port can
//     take without reaching a false point, and keep the best atoms inside them.
//  3. Widen the box to what the lines through the point suggest, and cover the
//     false points that it then holds. Keep that rule with exceptions if it is
//     shorter than the boxes that it saves, as in ripple-down rules.
//  4. Drop the rules that the others make needless, and factor the rest.
//
// That is tried on the function and its negation, with and without comparisons of
// ports. The other candidates treat every bit as a pin: a factored cover from
// package minimize, and the gates of package compact, with names for shared ones.
//
// explain.go chooses among the candidates, field.go finds the ports' bits, atom.go
// makes atoms, line.go fits them to a set of values, rules.go does steps 1 to 4,
// and layout.go prints. The bounds on the work are in tuning.go.
package explain
