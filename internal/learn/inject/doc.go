// Package inject holds what the three value-injection engines share.
//
// The target is an acyclic circuit with one visible output. An experiment fixes any
// wires to values, leaves the rest free and reads the output. The task is to find a
// circuit that answers every experiment alike (Angluin, Aspnes, Chen and Reyzin,
// "Learning Large-Alphabet and Analog Circuits with Value Injection Queries", cited
// as AACR). Every engine works from the output back:
//
//  1. It finds a sensitized path, along which the value of a wire reaches the output.
//  2. It fixes the other wires and reads the wire through that path, which gives a
//     fact about its gate.
//  3. If two facts agree on the known inputs and allow no common value, it bisects
//     between their experiments to find another input.
//  4. It fits a gate to the facts, and tests it.
//
// They differ in how they decide that a gate is right:
//
//   - bounded proves it, given a bound on the fan-in (AACR theorems 2 and 3);
//   - diagnose tests it, and repairs it from counterexamples (theorem 5);
//   - analog approximates it to a tolerance (theorem 4).
//
// Each searches for paths in its own way, since the first needs a complete search,
// the second a quick one on wide gates, and the third the most sensitive paths.
//
// # Terms
//
// A row is an experiment written as a slice with an element for each wire, which is
// packed.Free if the wire is free. A side wire is read by a path and is not on it.
// A shortcut is an edge whose ends a longer path also joins, so that an input of a
// gate can be a side wire of that gate's paths. The cap is Config.MaxFixed.
//
// # Files
//
//	config.go  what the caller knows of the target, and what a cap allows
//	target.go  the session as an engine uses it: rows, memory, work and models
//	path.go    sensitized paths
//	fact.go    facts about a discrete gate, and proved descendants
//	bisect.go  the search for an input between two rows, and its prior
//	sparse.go  the closing tests that fix one or two wires
//	tuning.go  the tuned numbers
package inject
