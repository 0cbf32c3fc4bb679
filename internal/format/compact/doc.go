// Package compact turns decision diagrams, which know nothing of the structure of
// the circuit that they came from, into one small network of gates.
//
//  1. Build the outputs one at a time, the smallest first (compact.go). Each takes
//     the cheapest of a multiplexer for each node, a factored cover, and
//     bi-decomposition.
//  2. Bi-decomposition (decompose.go; Mishchenko, Steinbach and Perkowski) writes a
//     partly specified function as an OR, AND or XOR of two that each lack some
//     variables. It reuses any signal that already fits (library.go).
//  3. Resubstitute (improve.go, propose.go). Each gate is rebuilt as the cheapest
//     conjunction of earlier signals, its divisors, that makes no difference to the
//     outputs. Simulation proposes the changes (patterns.go), a SAT solver proves
//     each (window.go), and its counterexamples become patterns. That is
//     simulation-guided resubstitution (Lee and others).
//
// Size is counted in two-input ANDs, of which an XOR takes three. Every step has a
// budget of work (tuning.go), past which it keeps what it has.
package compact
