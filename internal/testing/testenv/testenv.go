// Package testenv finds what some tests and benchmarks need beyond Go itself, and
// holds the helpers that they all share.
package testenv

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

// Corpus returns the path of a file or folder in the corpus of circuits and
// tables, which is not part of the repository. QUERYLEARN_CORPUS names its
// folder. Without it the test is skipped.
func Corpus(t testing.TB, elem ...string) string {
	t.Helper()
	root := os.Getenv("QUERYLEARN_CORPUS")
	if root == "" {
		t.Skip("needs the corpus: set QUERYLEARN_CORPUS")
	}
	return filepath.Join(append([]string{root}, elem...)...)
}

// Tool returns the path of the first of the named programs that is installed.
// If none is, the test is skipped, or fails if QUERYLEARN_TOOLS is set.
func Tool(t testing.TB, names ...string) string {
	t.Helper()
	for _, name := range names {
		if path, err := exec.LookPath(name); err == nil {
			return path
		}
	}
	if os.Getenv("QUERYLEARN_TOOLS") != "" {
		t.Fatalf("%s is not installed", names[0])
	}
	t.Skipf("needs %s", names[0])
	return ""
}

// ABC returns the path of that program, as [Tool] does.
func ABC(t testing.TB) string {
	t.Helper()
	return Tool(t, "berkeley-abc", "abc", "yosys-abc")
}

// ProveEquivalent checks that ABC finds two netlist files equivalent, matching
// their wires by name.
func ProveEquivalent(t testing.TB, a, b string) {
	t.Helper()
	out, err := exec.Command(ABC(t), "-c", `cec "`+a+`" "`+b+`"`).CombinedOutput()
	if err != nil || !bytes.Contains(out, []byte("Networks are equivalent")) {
		t.Errorf("cec %s %s: %v\n%s", a, b, err, out)
	}
}

// Trials returns how many seeded cases a property test runs: quick of them, or
// full if QUERYLEARN_FULL is set.
func Trials(quick, full int) int {
	if os.Getenv("QUERYLEARN_FULL") != "" {
		return full
	}
	return quick
}

// Must unwraps a result that cannot fail.
func Must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}
