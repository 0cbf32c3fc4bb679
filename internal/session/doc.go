// Package session is the one layer through which every query passes. From the
// engine down to the oracle it applies the cache, votes, the journal, limits,
// and batches and workers. It also tests hypotheses and works out what a run
// may claim.
//
// An engine never sees an error. When a run must stop, the method that notices
// unwinds the engine with a private panic, which [Learn] turns back into an
// error, as regexp/syntax does in its parser. So an engine reads like its
// algorithm and cannot overlook a limit. In return it uses its session from one
// goroutine, and calls [Session.Poll] in every long computation.
//
// # Terms
//
// A ballot is one answer from the oracle, and the votes settle a query from its ballots.
// An audit asks cached queries again, and a spot check those of a journal. An engine's
// short rule is the tests that it gives every hypothesis, before any Effort is spent.
//
// # Files
//
// A [Run] judges hypotheses. It embeds a [Session], which is the cache, and that embeds
// a line, which is everything from the votes down to the oracle.
//
//	config.go   what the root package passes in and gets back
//	run.go      [Learn], and the latest hypothesis; check.go tests an oracle instead
//	refute.go   the equivalence query, which draws on teacher.go, enumerate.go,
//	            effort.go and sample.go
//	session.go  the cache, with tests.go to try a hypothesis and audit.go for audits
//	line.go     polling, progress and the panic that ends a run
//	votes.go    majorities, and the estimate of the noise
//	replay.go   the journal, with answer.go for its answers and spotcheck.go
//	send.go     batches and workers
//	limits.go   the budgets; forecast.go bounds a run's cost for Plan
package session
