// Package word learns a function from strings to a finite field, as an automaton.
//
// Two learners share the answers:
//
//  1. The Hankel-table learner (Beimel, Bergadano, Bshouty, Kushilevitz and Varricchio;
//     theorem 16 of Gavaldà and Thérien) finds the least multiplicity automaton. With n
//     states and s symbols it asks about s·n² queries (hankel.go, repair.go).
//  2. The Kearns–Vazirani learner, with the counterexample search of Rivest and Schapire,
//     finds the least deterministic automaton. That may have exponentially more states,
//     but each transition costs only the depth of a discrimination tree (tree.go).
//
// The first leads. Once its table is large, the second gets a share of the queries, a
// larger one if the table's rows repeat as a deterministic target's do. Its hypothesis
// is offered only when it agrees with every answer so far, and if accepted is reduced to
// the least multiplicity automaton (learn.go). hypothesis.go evaluates both kinds.
//
// Without a teacher, a hypothesis must pass random words made from the learner's own
// prefixes and suffixes (tests.go). The Effort then goes on a conformance suite, the
// W-method of Vasilevskii and Chow (suite.go). The tuned numbers are in tuning.go.
//
// Terms: the Hankel matrix of a function has its value on uv in row u and column v. The
// prefix of a state is a word that leads to it. The suffixes tell the states apart. A
// class is a set of symbols that have the same transitions in a hypothesis.
package word
