// Package arithmetic finds formulas for the outputs of a device.
//
// One bit of a product has no small description, but the whole value has: it is a
// polynomial of low degree over an Abelian group. So each output port is a target
// of its own, read as an integer.
//
//  1. Probe. A few cubes of inputs give finite differences (probe.go). If those
//     above some order vanish under exclusive or, the target is a polynomial of
//     that degree over F2. Otherwise their greatest common divisor is its modulus.
//     All ports share these queries, and most that have no algebra stop here.
//  2. Degree one. Flipping each input bit gives its coefficient (linear.go), and
//     bits whose coefficients double make up a field (sum.go). A port that is no
//     sum may be two sums side by side.
//  3. Polynomials in whole fields, or in their ANDs, come from a linear system
//     (polynomial.go) that is solved through its Howell form (solve.go). The ANDs span
//     the linear mixed Boolean-arithmetic expressions of Zhou, Main, Gu and Johnson,
//     which mixed.go shortens.
//  4. The high bits of a polynomial are within one of a polynomial with fractional
//     coefficients, which are read a few binary places at a time (slice.go).
//  5. Other small expressions are enumerated from the leaves up, keeping one for
//     each list of values on some samples (enumerate.go). This asks nothing.
//  6. A table indexed by parities has hidden periods, as in Simon's problem. A
//     baby-step giant-step search finds one for the square root of the cost of the
//     table, which is filled in only then (table.go).
//  7. Every candidate is checked on all cached answers and on tests (fit.go). The
//     shortest that is always right wins. If none is, one that is wrong only on rare
//     inputs gets special cases (exception.go).
//
// Output pins are one target together. Their order follows from the carries between
// them, and the words among input pins from the coefficients (pins.go).
// integers.go has helpers for big integers, and tuning.go the tuned numbers.
//
// # Terms
//
// A pin is a port of one bit. A cube is an input with every combination of a few sets of
// its bits flipped. A field is a list of input bits read as an integer. It is live if
// the target depends on it. A ring is the integers modulo a power of two.
package arithmetic
