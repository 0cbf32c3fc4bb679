package circuittest

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/querylearn/querylearn"
	"github.com/querylearn/querylearn/internal/testing/testenv"
)

func readNetlist(t testing.TB, path string) *querylearn.Netlist {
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
	n := readNetlist(t, testenv.Corpus(t, "iscas85", name+".bench"))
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

// A GeneNetwork is a file of the corpus, with the cone of each gene that has a rule.
type GeneNetwork struct {
	Name  string
	Steps int // that it was unrolled for; zero if it is acyclic
	Cones []querylearn.Circuit[int]
}

// GeneNetworks returns the gene networks of the corpus. Those with feedback are
// unrolled: three steps if they have at most 60 genes, and otherwise two.
func GeneNetworks(t testing.TB) (networks []GeneNetwork) {
	t.Helper()
	paths, _ := filepath.Glob(testenv.Corpus(t, "bnet", "*.bnet"))
	if len(paths) == 0 {
		t.Fatal("the corpus has no gene networks")
	}
	for _, path := range paths {
		n := readNetlist(t, path)
		genes, base := n.Wires(), filepath.Base(path)
		g := GeneNetwork{Name: base[:len(base)-len(".bnet")]}
		var err error
		if g.Cones, err = cones(n, genes); err != nil {
			if g.Steps = 3; len(genes) > 60 {
				g.Steps = 2
			}
			for i, gene := range genes {
				genes[i] = fmt.Sprint(gene, "_", g.Steps)
			}
			if g.Cones, err = cones(must(n.Unroll(g.Steps)), genes); err != nil {
				t.Fatal(err)
			}
		}
		networks = append(networks, g)
	}
	return networks
}

func cones(n *querylearn.Netlist, wires []string) (cones []querylearn.Circuit[int], err error) {
	for _, wire := range wires {
		c, _, err := n.Circuit(wire)
		if err != nil {
			return nil, err
		}
		if c.Vars() > 1 {
			cones = append(cones, c)
		}
	}
	return cones, nil
}
