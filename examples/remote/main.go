// Remote learns the policy of a slow, flaky HTTP service, which it starts on
// loopback. It asks in parallel batches, retries, and keeps a journal: stop it
// with Ctrl-C and run it again, and it goes on from where it was.
//
// Usage:
//
//	remote [-journal FILE] [-latency D]
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"net/http/httptest"
	"os"
	"os/signal"
	"strings"
	"time"

	ql "github.com/querylearn/querylearn"
)

const budget = 100_000

func learn(ctx context.Context, journal string, latency time.Duration, progress func(ql.Stats)) (ql.Result[ql.Function], error) {
	server := httptest.NewServer(firewall{latency})
	defer server.Close()
	oracle := client{http: server.Client(), url: server.URL, firstPause: time.Millisecond}

	learner := ql.NewFunctionLearner(requestBits)
	learner.Workers, learner.BatchSize, learner.MaxQueries = 4, 100, budget
	learner.Effort = 20_000 // the service is slow, so spend less than usual on the last tests
	learner.Journal, learner.Target = journal, "firewall policy 1"
	learner.Progress = progress
	return learner.Learn(ctx, oracle)
}

// showProgress draws the share of the budget that is spent. Nobody knows in
// advance how much of it a run will need.
func showProgress(s ql.Stats) {
	const width = 30
	bar := strings.Repeat("#", int(width*s.Queries/budget))
	fmt.Fprintf(os.Stderr, "\r[%-*s] %d of %d calls, %d hypotheses ", width, bar, s.Queries, budget, s.Rounds)
}

func main() {
	journal := flag.String("journal", "remote.journal", "keep the answers in this `file`, and resume from it")
	latency := flag.Duration("latency", 10*time.Millisecond, "the service's delay")
	flag.Parse()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()

	res, err := learn(ctx, *journal, *latency, showProgress)
	fmt.Fprintln(os.Stderr)
	if errors.Is(err, context.Canceled) {
		err = fmt.Errorf("stopped; the answers are in %s, so run again to continue", *journal)
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "remote:", err)
		os.Exit(1)
	}
	fmt.Printf("%s after %d new calls, and wrong on at most %.2g%% of requests:\n%v\n", res.Guarantee, res.Stats.Queries, 100*res.ErrorBound, res.Model)
}
