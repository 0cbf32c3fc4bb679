package benchmarks

import (
	"fmt"
	"math"
	"math/rand/v2"
	"path/filepath"
	"testing"

	ql "github.com/querylearn/querylearn"
	"github.com/querylearn/querylearn/internal/learn/inject/covering"
	"github.com/querylearn/querylearn/internal/model/circuit"
	"github.com/querylearn/querylearn/internal/testing/targets/circuittest"
	"github.com/querylearn/querylearn/internal/testing/testenv"
)

// A geneNetwork is a file of the corpus, with the cone of each gene that has a rule.
type geneNetwork struct {
	Name  string
	Steps int // that it was unrolled for; zero if it is acyclic
	Cones []ql.Circuit[int]
}

// geneNetworks returns the gene networks of the corpus. Those with feedback are
// unrolled: three steps if they have at most 60 genes, and otherwise two.
func geneNetworks(t testing.TB) (networks []geneNetwork) {
	t.Helper()
	paths, _ := filepath.Glob(testenv.Corpus(t, "bnet", "*.bnet"))
	if len(paths) == 0 {
		t.Fatal("the corpus has no gene networks")
	}
	for _, path := range paths {
		n := circuittest.ReadNetlist(t, path)
		genes, base := n.Wires(), filepath.Base(path)
		g := geneNetwork{Name: base[:len(base)-len(".bnet")]}
		var err error
		if g.Cones, err = geneCones(n, genes); err != nil {
			if g.Steps = 3; len(genes) > 60 {
				g.Steps = 2
			}
			for i, gene := range genes {
				genes[i] = fmt.Sprint(gene, "_", g.Steps)
			}
			if g.Cones, err = geneCones(testenv.Must(n.Unroll(g.Steps)), genes); err != nil {
				t.Fatal(err)
			}
		}
		networks = append(networks, g)
	}
	return networks
}

func geneCones(n *ql.Netlist, wires []string) (cones []ql.Circuit[int], err error) {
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

// renumbered returns c with its wires renumbered at random.
func renumbered(rng *rand.Rand, c ql.Circuit[int]) ql.Circuit[int] {
	renamed := rng.Perm(c.Vars())
	gates := make([]ql.Gate[int], c.Vars())
	for wire := range gates {
		inputs := c.Gate(wire).Inputs()
		for i, input := range inputs {
			inputs[i] = renamed[input]
		}
		gates[renamed[wire]] = rewiredGate(c.Gate(wire), inputs)
	}
	return testenv.Must(ql.NewCircuit(c.Values(), renamed[c.Output()], gates...))
}

// rewiredGate keeps the kind of a gate, so that a wide one can still be compared exactly.
func rewiredGate(gate ql.Gate[int], inputs []int) ql.Gate[int] {
	switch g := gate.(type) {
	case *circuit.Wide:
		return &circuit.Wide{Op: g.Op, In: inputs, Negated: g.Negated, Invert: g.Invert}
	case *circuit.Cover:
		return &circuit.Cover{In: inputs, Cubes: g.Cubes, Invert: g.Invert}
	case *circuit.Formula:
		return &circuit.Formula{In: inputs, Cone: g.Cone}
	}
	return ql.NewGate(gate.Eval, inputs...)
}

// wiringBits returns the number of bits that it takes to name the inputs of each
// gate of c, given how many there are. An experiment on two values gives one bit.
func wiringBits(c ql.Circuit[int]) (bits float64) {
	graph := c.Graph()
	for wire := range c.Vars() {
		bits += math.Log2(covering.Binomial(c.Vars()-1, graph.To(int64(wire)).Len()))
	}
	return bits
}
