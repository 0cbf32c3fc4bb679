// Package analog learns an analog circuit to a tolerance (AACR theorem 4), from
// experiments on the circuit itself and not on a discretization of it. It is the engine
// of NewAnalogLearner.
//
// Errors are measured at the output. Fixing the free wires of an experiment to their
// predicted values, inputs first, turns the true answer into the predicted one, so the
// error is at most the sum of the steps. A gate therefore needs only values that the
// output cannot tell from the true ones. Wires are learned from the output back:
//
//  1. Choose sensitized paths on the hypothesis, by greedy set cover, until no other
//     tells two values of the wire apart much better.
//  2. Find the inputs by group testing. A side wire is an input too if no one value of
//     the wire explains the answers as it moves.
//  3. Read the gate at sample points, by inverting the response curve of each path.
//  4. Fit each cell of a k-d tree with a plane, a cubic, or the least or greatest of a
//     few planes (Magnani and Boyd), or the whole cube with a Hill function. A fit
//     stands once it predicts fresh points. Otherwise halve the cell.
//  5. Test the whole by random experiments and hill climbing, and with a Lipschitz bound
//     on a grid. Trace each error to a wire, and learn that wire more closely.
//
// # Terms
//
// A curve gives the answer under one path as a function of the wire's value. An anchor
// is a measured point that corrects it. A reading is a set of values, since folds and
// plateaus hide some, and each interval of that set is a branch. A patch is the function
// of one cell. A clue is an experiment around which a gate may show a missing input.
//
// # Files
//
//	learn.go      the main loop, and the order of the wires
//	answers.go    how experiments are asked, and the noise
//	paths.go      step 1
//	inputs.go     step 2, with shortcuts.go for side wires
//	read.go       step 3, with curve.go for the curves
//	table.go      step 4, with cell.go for the tree and points.go for where to sample
//	fit.go        the fit of one cell, with hill.go for Hill functions
//	tests.go      step 5, with lipschitz.go for the grid
//	repair.go     the blame for an error
//	tuning.go     the tuned numbers
package analog
