// Package bounded learns a discrete circuit of bounded fan-in from experiments alone,
// and proves it right if the bound is. It is the engine of NewInjectionLearner with a
// FanIn, and replaces the procedures of AACR theorems 2 and 3.
//
// It settles wires from the output back, all those of one depth side by side:
//
//  1. Search the hypothesis for a sensitized path. The wires below are settled, so
//     the hypothesis predicts the answer for each value of the wire, and one
//     experiment gives a fact.
//  2. While some facts conflict, bisect between them to prove another input.
//  3. Read the table on those inputs, row by row.
//  4. Certify it: show that no further wires within the fan-in matter, by a covering
//     array and then by greedy rows for the gaps that the paths' sides left in it.
//  5. When every wire that the output reads is settled, the hypothesis answers every
//     experiment as the target does (see package equiv). Audit the promise.
//
// Under a cap, steps 2 to 4 run on each block of a covering design.
//
// # Terms
//
// A set of wires is live while some table on it fits every fact, as the true inputs
// always do. The live sets are never listed: they are the supersets of a few cores,
// usually just the inputs proved so far. A cell is a row of a table on some wires.
// Values of a wire are in one class if no path tells them apart, and the rivals of a
// value are those outside its class. A wire is settled when, in every cell of every
// live set within the fan-in, the facts exclude each rival of the gate's value.
//
// # Files
//
//	learner.go  the order of the wires, and the hypothesis
//	tasks.go    coroutines, through which the wires of one depth share batches
//	solver.go   the loop that settles one wire, and step 3
//	search.go   step 1
//	probes.go   the choice among paths, and the experiments made from them
//	facts.go    conflicts and cores
//	inputs.go   step 2
//	certify.go  step 4
//	gaps.go     its greedy rows
//	blocks.go   the cap
//	audit.go    step 5
//	plan.go     what can be said before a run
//	tuning.go   the tuned numbers
package bounded
