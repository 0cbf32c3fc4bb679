package main

import (
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/querylearn/querylearn/internal/testing/testenv"
)

func TestDefaultCircuit(t *testing.T) {
	var report strings.Builder
	out := filepath.Join(t.TempDir(), "out.blif")
	if err := run(t.Context(), &report, io.Discard, options{outPath: out}); err != nil || strings.Count(report.String(), " yes\n") != 4 {
		t.Fatalf("%v\n%s", err, &report)
	}
	before, _ := os.ReadFile(out)
	err := run(t.Context(), io.Discard, io.Discard, options{path: out, outPath: out})
	if after, _ := os.ReadFile(out); err == nil || string(after) != string(before) {
		t.Errorf("writing over the input gave %v", err)
	}
	testenv.ProveEquivalent(t, "comparator.bench", out)
}

func TestABCProvesRealCircuits(t *testing.T) {
	for _, file := range []string{"mcnc/cordic.blif", "mcnc/my_adder.blif", "mcnc/comp.blif", "epfl/priority.blif", "iscas85/c432.bench"} {
		t.Run(file, func(t *testing.T) {
			var report strings.Builder
			path, out := testenv.Corpus(t, file), filepath.Join(t.TempDir(), "out.blif")
			if err := run(t.Context(), &report, io.Discard, options{path: path, outPath: out}); err != nil {
				t.Fatalf("%v\n%s", err, &report)
			}
			testenv.ProveEquivalent(t, path, out)
		})
	}
}
