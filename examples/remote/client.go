package main

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"time"

	ql "github.com/querylearn/querylearn"
)

// A client is the oracle. An error from it ends the run, so it retries first.
type client struct {
	http *http.Client
	url  string
}

var _ ql.BatchOracle[ql.Bits, bool] = client{}

func (c client) Query(ctx context.Context, x ql.Bits) (bool, error) {
	var answer [1]bool
	_, err := c.QueryBatch(ctx, []ql.Bits{x}, answer[:])
	return answer[0], err
}

func (c client) QueryBatch(ctx context.Context, xs []ql.Bits, answers []bool) (int, error) {
	body, err := json.Marshal(xs)
	if err != nil {
		return 0, err
	}
	for pause := time.Millisecond; ; pause *= 2 {
		verdicts, retry, err := c.post(ctx, body)
		switch {
		case err == nil && len(verdicts) != len(xs):
			return 0, fmt.Errorf("%d verdicts for %d requests", len(verdicts), len(xs))
		case err == nil:
			return copy(answers, verdicts), nil
		case !retry || pause > 10*time.Second:
			return 0, err
		}
		select {
		case <-ctx.Done():
			return 0, ctx.Err()
		case <-time.After(pause):
		}
	}
}

// post makes one attempt, and says whether a failure may pass.
func (c client) post(ctx context.Context, body []byte) (verdicts []bool, retry bool, err error) {
	ctx, cancel := context.WithTimeout(ctx, 10*time.Second)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, c.url, bytes.NewReader(body))
	if err != nil {
		return nil, false, err
	}
	response, err := c.http.Do(request)
	if err != nil {
		return nil, true, err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return nil, response.StatusCode >= 500, fmt.Errorf("the service said %s", response.Status)
	}
	err = json.NewDecoder(response.Body).Decode(&verdicts)
	return verdicts, true, err
}
