package main

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"strconv"
	"time"

	ql "github.com/querylearn/querylearn"
)

// A client is the oracle. An error from it ends the run, so it retries first.
type client struct {
	http       *http.Client
	url        string
	firstPause time.Duration // doubles after each failure
}

var _ ql.BatchOracle[ql.Bits, bool] = client{}

const (
	maxAttempts = 15
	maxPause    = 30 * time.Second
	callTimeout = 10 * time.Second

	// If the service asks for a longer wait, the run ends. The journal lets it go on later.
	maxRetryAfter = 10 * time.Minute
)

func (c client) Query(ctx context.Context, x ql.Bits) (bool, error) {
	var answer [1]bool
	_, err := c.QueryBatch(ctx, []ql.Bits{x}, answer[:])
	return answer[0], err
}

func (c client) QueryBatch(ctx context.Context, xs []ql.Bits, answers []bool) (int, error) {
	request, err := json.Marshal(xs)
	if err != nil {
		return 0, err
	}
	for attempt, pause := 1, c.firstPause; ; attempt, pause = attempt+1, min(2*pause, maxPause) {
		body, again, err := c.post(ctx, request)
		if err == nil {
			return decode(body, answers[:len(xs)])
		}
		if !again.allowed || again.after > maxRetryAfter || attempt == maxAttempts {
			return 0, err
		}
		// Jitter keeps the workers that failed together from coming back together.
		select {
		case <-ctx.Done():
			return 0, ctx.Err()
		case <-time.After(again.after + pause/2 + rand.N(pause+1)):
		}
	}
}

// A retry says whether a failure may pass, and how long the service asks us to wait.
type retry struct {
	allowed bool
	after   time.Duration
}

// post makes one attempt.
func (c client) post(ctx context.Context, body []byte) ([]byte, retry, error) {
	ctx, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, c.url, bytes.NewReader(body))
	if err != nil {
		return nil, retry{}, err
	}
	request.Header.Set("Content-Type", "application/json")
	response, err := c.http.Do(request)
	if err != nil {
		return nil, retry{allowed: true}, err
	}
	defer response.Body.Close()
	body, err = io.ReadAll(io.LimitReader(response.Body, 1<<24))
	if response.StatusCode != http.StatusOK {
		again := retry{isTransient(response.StatusCode), retryAfter(response.Header.Get("Retry-After"))}
		return nil, again, fmt.Errorf("the service said %s", response.Status)
	}
	return body, retry{allowed: true}, err
}

func isTransient(status int) bool {
	switch status {
	case http.StatusRequestTimeout, http.StatusTooManyRequests:
		return true
	case http.StatusNotImplemented, http.StatusHTTPVersionNotSupported:
		return false
	}
	return status >= 500
}

// retryAfter reads a Retry-After header, which is a number of seconds or a date.
func retryAfter(header string) time.Duration {
	if seconds, err := strconv.ParseUint(header, 10, 32); err == nil {
		return time.Duration(seconds) * time.Second
	}
	if date, err := http.ParseTime(header); err == nil {
		return max(time.Until(date), 0)
	}
	return 0
}

// decode stores a list of verdicts. It reads them through pointers, since JSON's null
// would otherwise pass for false and be learned.
func decode(body []byte, answers []bool) (int, error) {
	var verdicts []*bool
	if err := json.Unmarshal(body, &verdicts); err != nil {
		return 0, fmt.Errorf("the service's answer: %w", err)
	}
	if len(verdicts) != len(answers) {
		return 0, fmt.Errorf("%d verdicts for %d requests", len(verdicts), len(answers))
	}
	for i, verdict := range verdicts {
		if verdict == nil {
			return i, fmt.Errorf("verdict %d is null", i)
		}
		answers[i] = *verdict
	}
	return len(answers), nil
}
