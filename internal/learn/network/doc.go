// Package network learns a Boolean gene network, which may have feedback, from a table of
// steady states, and plans the experiments to add to it.
//
// In a steady state every free gene obeys its rule. So each row is an example of every
// rule at once, feedback or not, and the genes can be fitted one by one.
//
//  1. Each gene gets the formula of least description length: a price for each literal
//     plus a weight for each row that it does not explain (cases.go). The search is an
//     iterated local search (search.go) over single edits (edit.go).
//  2. The share of wrong readings is estimated from the misfits (noise.go). If there are
//     any, belief propagation corrects the regulators' readings (denoise.go), and step 1
//     is repeated, as in expectation maximization.
//  3. Replay simulates the table on the whole network, and chooses among rules that fit
//     about equally, self-loops included (replay.go). fit.go runs these three steps.
//  4. An edge of a rule is forced if the table has a witness for it (forced.go). That
//     rests on the rows, and not on the search having found the best rule.
//  5. A plate gets the witnesses that are lacking (witness.go). The rest of it is a greedy
//     cover (plan.go) of the rivals that no row has refuted (coverage.go), each well being
//     evolved by mutation and selection on simulations of the network.
//
// learn.go repeats this against an oracle. lab.go samples the allowed experiments,
// table.go holds the rows, formula.go the rules, and tuning.go the tuned numbers.
//
// # Terms
//
// A row is a finished experiment, a well is one being designed, and a plate is the wells
// that are made together. A literal says that a gene has a level. A block has a word for
// each literal, and an experiment in each lane, or bit position. A sheet is the blocks of
// 64 rows. A misfit is a reading that contradicts its gene's rule, and a blank is a free
// gene with no reading. A rival is another rule for the same gene. A witness for an edge
// is two rows that differ in its two ends and in no other candidate regulator.
package network
