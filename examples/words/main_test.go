package main

import (
	"strings"
	"testing"
)

func TestRun(t *testing.T) {
	var out strings.Builder
	if err := run(t.Context(), &out); err != nil {
		t.Fatal(err)
	}
	const digits = "queries\n7992739871 takes the check digit 3\n411111111111111 takes the check digit 1\n"
	if !strings.Contains(out.String(), "19 states") || !strings.HasSuffix(out.String(), digits) {
		t.Error(out.String())
	}
}
