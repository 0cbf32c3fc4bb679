// Package benchmarks measures querylearn through its public API. It has no code
// of its own to import: its benchmarks print the tables under docs/benchmarks,
// and rewrite them when given the -update flag.
package benchmarks
