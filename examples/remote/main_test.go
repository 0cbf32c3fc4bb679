package main

import (
	"context"
	"errors"
	"path/filepath"
	"testing"

	ql "github.com/querylearn/querylearn"
)

func TestResumesAndLearnsThePolicy(t *testing.T) {
	journal := filepath.Join(t.TempDir(), "journal")
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	if _, err := learn(ctx, journal, 0, func(ql.Stats) { interrupt() }); !errors.Is(err, context.Canceled) {
		t.Fatalf("the interrupted run gave %v", err)
	}
	res, err := learn(t.Context(), journal, 0, nil)
	if err != nil {
		t.Fatal(err)
	}
	// The policy reads only the top byte of the address and two bits of the port.
	for high := range uint64(1 << 10) {
		x := ql.BitsFromUint64(requestBits, high&255<<24|high>>8<<46|high*0x1_0000_2345&0x3fff_00ff_ffff)
		if res.Model.Eval(x) != allowed(x) {
			t.Fatalf("the model is wrong on %v", x)
		}
	}
}
