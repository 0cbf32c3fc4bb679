package main

import (
	"io"
	"net/http"
	"net/http/httptest"
	"testing"
	"testing/synctest"
	"time"

	ql "github.com/querylearn/querylearn"
)

// A script answers its first request as told, and every later one with true. It takes
// the place of the network, so that the test's clock can be a fake one.
type script struct {
	status           int
	retryAfter, body string
	times            []time.Time
}

func (s *script) RoundTrip(*http.Request) (*http.Response, error) {
	s.times = append(s.times, time.Now())
	w := httptest.NewRecorder()
	if len(s.times) > 1 {
		io.WriteString(w, "[true]")
	} else {
		w.Header().Set("Retry-After", s.retryAfter)
		w.WriteHeader(s.status)
		io.WriteString(w, s.body)
	}
	return w.Result(), nil
}

func TestClientRetriesWhatMayPass(t *testing.T) {
	for _, c := range []struct {
		script  script
		retried bool
		wait    time.Duration
	}{
		{script{status: 408}, true, 0},
		{script{status: 429, retryAfter: "7"}, true, 7 * time.Second},
		{script{status: 503, retryAfter: "Sat, 01 Jan 2000 00:01:00 GMT"}, true, time.Minute}, // the fake clock starts that day
		{script{status: 429, retryAfter: "86400"}, false, 0},
		{script{status: 501}, false, 0},
		{script{status: 404}, false, 0},
		{script{status: 200, body: "[null]"}, false, 0},
		{script{status: 200, body: "null"}, false, 0},
	} {
		synctest.Test(t, func(t *testing.T) {
			s := &c.script
			oracle := client{http: &http.Client{Transport: s}, url: "http://127.0.0.1/", firstPause: time.Millisecond}
			answer, err := oracle.Query(t.Context(), ql.NewBits(1))
			if answer != c.retried || (err == nil) != c.retried || (len(s.times) == 2) != c.retried {
				t.Fatalf("%+v: got %v, %v", s, answer, err)
			}
			if waited := s.times[len(s.times)-1].Sub(s.times[0]); waited < c.wait || waited > c.wait+time.Second {
				t.Errorf("%+v: waited %v", s, waited)
			}
		})
	}
}
