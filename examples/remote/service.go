package main

import (
	"encoding/json"
	"math/rand/v2"
	"net/http"
	"time"

	ql "github.com/querylearn/querylearn"
)

// A request to the firewall is an IPv4 address below a 16-bit port.
const requestBits = 48

// allowed is the firewall's hidden policy.
func allowed(x ql.Bits) bool {
	address, port := uint32(x.Uint64(0)), x.Uint64(0)>>32
	return address>>24 == 10 || address>>28 != 14 && port >= 49152
}

// A firewall is the black box: a slow service that is often busy. It takes a JSON
// list of requests and returns a list of verdicts.
type firewall struct{ latency time.Duration }

func (f firewall) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	time.Sleep(f.latency)
	if rand.IntN(20) == 0 {
		http.Error(w, "busy", http.StatusServiceUnavailable)
		return
	}
	var requests []ql.Bits
	if err := json.NewDecoder(http.MaxBytesReader(w, r.Body, 1<<20)).Decode(&requests); err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	verdicts := make([]bool, len(requests))
	for i, x := range requests {
		verdicts[i] = allowed(x)
	}
	json.NewEncoder(w).Encode(verdicts)
}
