package circuittest

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/querylearn/querylearn"
	"github.com/querylearn/querylearn/internal/testing/testenv"
)

// ReadNetlist reads a file of the corpus.
func ReadNetlist(t testing.TB, path string) *querylearn.Netlist {
	t.Helper()
	file, err := os.Open(path)
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	n, err := querylearn.ReadNetlist(file, querylearn.Format(filepath.Ext(path)))
	if err != nil {
		t.Fatal(err)
	}
	return n
}

// LargestCone returns the output with the most wires of an ISCAS-85 circuit in
// the corpus, such as "c432".
func LargestCone(t testing.TB, name string) (largest querylearn.Circuit[int]) {
	t.Helper()
	n := ReadNetlist(t, testenv.Corpus(t, "iscas85", name+".bench"))
	for _, output := range n.Outputs() {
		c, _, err := n.Circuit(output)
		if err != nil {
			t.Fatal(err)
		}
		if largest == nil || c.Vars() > largest.Vars() {
			largest = c
		}
	}
	return largest
}
