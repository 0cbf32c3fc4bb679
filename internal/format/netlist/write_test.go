package netlist

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/querylearn/querylearn/internal/base/fault"
	"github.com/querylearn/querylearn/internal/model/circuit"
	"github.com/querylearn/querylearn/internal/model/logic"
	"github.com/querylearn/querylearn/internal/testing/testenv"
)

var readable = []Format{"blif", "bench", "bnet", "aig", "aag", "pla", "sbml"}

func randomCone(rng *rand.Rand, inputs, outputs int) *logic.Cone {
	g := logic.New(context.Background(), inputs)
	lits := append(g.InputLits(), logic.True)
	pick := func() logic.Lit { return lits[rng.IntN(len(lits))].NotIf(rng.IntN(2) == 0) }
	for range 6 * inputs {
		lits = append(lits, []func(a, b logic.Lit) logic.Lit{g.And, g.Xor}[rng.IntN(2)](pick(), pick()))
	}
	results := make([]logic.Lit, outputs)
	for i := range results {
		results[i] = pick()
	}
	return g.Cone(results...)
}

func numbered(prefix string, count int) (names []string) {
	for i := range count {
		names = append(names, fmt.Sprint(prefix, i))
	}
	return names
}

func written(t testing.TB, f Format, c *logic.Cone, inputs, outputs []string) string {
	t.Helper()
	var text strings.Builder
	if err := WriteCone(&text, f, c, inputs, outputs); err != nil {
		t.Fatal(err)
	}
	return text.String()
}

// simulate returns the outputs of a cone on 64 assignments, given each input's.
func simulate(c *logic.Cone, input func(i int) uint64) (outputs []uint64) {
	values := make([]uint64, c.Nodes())
	for k, i := range c.Inputs {
		values[1+k] = input(i)
	}
	c.Simulate(values)
	for _, l := range c.Outputs {
		outputs = append(outputs, l.Of(values))
	}
	return outputs
}

func mustFind(t testing.TB, n *Netlist, name string) int {
	t.Helper()
	w, err := n.Find(name)
	if err != nil {
		t.Fatal(err)
	}
	return w
}

func randomWords(rng *rand.Rand, count int) []uint64 {
	words := make([]uint64, count)
	for i := range words {
		words[i] = rng.Uint64()
	}
	return words
}

func TestConesRoundTrip(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	for range testenv.Trials(40, 2000) {
		inputs, outputs := numbered("n", rng.IntN(13)), numbered("y", 1+rng.IntN(4))
		c, x := randomCone(rng, len(inputs), len(outputs)), randomWords(rng, len(inputs))
		want := simulate(c, func(i int) uint64 { return x[i] })
		for _, f := range readable {
			text := written(t, f, c, inputs, outputs)
			n := mustRead(t, f, text)
			for i, name := range outputs {
				back, err := n.Function(mustFind(t, n, name))
				if err != nil || len(n.Inputs) != len(x) || simulate(back, func(i int) uint64 { return x[i] })[0] != want[i] {
					t.Fatalf("%s changed, or gave %v, in\n%s", name, err, text)
				}
			}
		}
	}
}

// One step of the written network must be one application of the functions.
func TestNextStatesAreTheRulesOfTheirGenes(t *testing.T) {
	rng := rand.New(rand.NewPCG(2, 2))
	for range testenv.Trials(20, 1000) {
		genes := numbered("g", 2+rng.IntN(10))
		c, x := randomCone(rng, len(genes), len(genes)-1), randomWords(rng, len(genes))
		want := simulate(c, func(i int) uint64 { return x[i] })
		for _, f := range []Format{"bnet", "sbml"} {
			text := written(t, f, c, genes, genes[1:])
			n := mustRead(t, f, text)
			for i, gene := range genes[1:] {
				reads, rule, err := n.Rule(mustFind(t, n, gene))
				got := x[i+1]
				if rule != nil {
					got = simulate(rule, func(i int) uint64 { return x[slices.Index(genes, n.Name(reads[i]))] })[0]
				}
				if err != nil || got != want[i] || n.Wires() != len(genes) {
					t.Fatalf("%s changed, or gave %v, in\n%s", gene, err, text)
				}
			}
		}
	}
}

func TestOutputsNamedAfterInputs(t *testing.T) {
	g := logic.New(context.Background(), 2)
	c, names := g.Cone(g.Input(0), g.Xor(g.Input(0), g.Input(1))), []string{"a", "b[0]"}
	for f, want := range map[Format]string{
		"blif": "a b[0] a=0101 b_out[0]=0110",
		"aig":  "a b[0] a=0101 b_out[0]=0110",
		"pla":  "a b[0] a_out=0101 b_out[0]=0110",
	} {
		if got := summary(t, mustRead(t, f, written(t, f, c, names, names))); got != want {
			t.Errorf("%s gave %s, want %s", f, got, want)
		}
	}
	for _, f := range readable {
		if err := WriteCone(io.Discard, f, c, names, []string{"a", "a"}); !errors.Is(err, fault.ErrInvalid) {
			t.Errorf("%s: a repeated output gave %v", f, err)
		}
	}
}

func TestWhatHasNoSmallCoverIsRefusedUnwritten(t *testing.T) {
	g := logic.New(context.Background(), 30)
	c, genes := g.Cone(g.XorAll(g.InputLits()...)), numbered("g", 30)
	for _, f := range []Format{"pla", "bnet", "sbml"} {
		var text strings.Builder
		if err := WriteCone(&text, f, c, genes, genes[:1]); !errors.Is(err, fault.ErrLimit) || text.Len() > 0 {
			t.Errorf("%s wrote %d bytes and gave %v", f, text.Len(), err)
		}
	}
}

func TestVerilogHasBuses(t *testing.T) {
	g := logic.New(context.Background(), 5)
	c := g.Cone(g.Xor(g.Input(0), g.Input(1)), g.And(g.Input(2), g.Input(4).Not()))
	got := written(t, "v", c, []string{"a[0]", "a[1]", "gap[0]", "gap[2]", "reg"}, []string{"y[3]", "y[2]"})
	want := `// _reg stands for "reg"
module network(a, \gap[0] , \gap[2] , _reg, y);
  input [1:0] a;
  input \gap[0] ;
  input \gap[2] ;
  input _reg;
  output [3:2] y;
  wire n1;
  wire n2;
  assign n1 = a[1] ^ a[0];
  assign n2 = \gap[0]  & ~_reg;
  assign y[3] = n1;
  assign y[2] = n2;
endmodule
`
	if got != want {
		t.Errorf("got\n%s", got)
	}
}

// In mixedModel, a has four levels and y three.
var mixedModel = sbmlModel("a:3 b:1 y",
	transition("a", 0, term(1, apply("eq", "a", 1)), term(2, apply("eq", "a", 2)), term(3, apply("gt", "a", 2))),
	transition("b", 0, term(1, apply("lt", "y", "a"))),
	transition("y", 1, term(2, apply("and", apply("leq", 1, "a", 2), "b")), term(0, apply("eq", "a", "y"))))

func TestSpeciesKeepTheirLevels(t *testing.T) {
	n, err := mustRead(t, "sbml", mixedModel).Unroll(2)
	if err != nil {
		t.Fatal(err)
	}
	y := mustFind(t, n, "y_2")
	if _, err := n.Function(y); !errors.Is(err, fault.ErrInvalid) {
		t.Errorf("a function of three levels gave %v", err)
	}
	net, names, err := n.Circuit(y)
	if err != nil {
		t.Fatal(err)
	}
	next := func(a, b, y int) (int, int) {
		nextB, nextY := 0, 1
		if y < a {
			nextB = 1
		}
		if 1 <= a && a <= 2 && b == 1 {
			nextY = 2
		} else if a == y {
			nextY = 0
		}
		return nextB, nextY
	}
	levels := circuit.Levels{4, 2, 3}
	for in, more := make([]int, 3), true; more; more = levels.Next(in) {
		row := slices.Repeat([]int{-1}, net.Wires())
		for i, name := range []string{"a_0", "b_0", "y_0"} {
			row[slices.Index(names, name)] = in[i]
			if got := net.Level(slices.Index(names, name)); got != levels[i] {
				t.Fatalf("%s has %d levels", name, got)
			}
		}
		net.Fill(row)
		b, y := next(in[0], in[1], in[2])
		if _, want := next(in[0], b, y); row[net.Output()] != want {
			t.Errorf("from %v, y reaches %d, want %d", in, row[net.Output()], want)
		}
	}
}

func TestTablesOfSeveralLevelsRoundTrip(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 3))
	for range testenv.Trials(50, 2000) {
		levels := circuit.Levels{2 + rng.IntN(3), 2 + rng.IntN(3), 3, 2 + rng.IntN(3)}
		table := &circuit.Table{In: []int{0, 1, 2}, Levels: levels[:3]}
		for level, change := 0, rng.Float64(); len(table.Outputs) < levels[0]*levels[1]*levels[2]; {
			if rng.Float64() < change {
				level = rng.IntN(levels[3])
			}
			table.Outputs = append(table.Outputs, level)
		}
		net, err := circuit.NewMixed(levels, 3, []circuit.Gate[int]{circuit.Constant(0), circuit.Constant(0), circuit.Unknown{}, table})
		var text strings.Builder
		if err = errors.Join(err, WriteCircuit(&text, "sbml", net, numbered("w", 4))); err != nil {
			t.Fatal(err)
		}
		n := mustRead(t, "sbml", text.String())
		for in, more := make([]int, 3), true; more; more = table.Levels.Next(in) {
			var reads []int
			for _, w := range n.readsOf(3) {
				reads = append(reads, in[w])
			}
			if n.ruleOf(3).eval(reads) != table.Eval(in) || n.Levels(3) != levels[3] || len(n.Inputs) != 3 {
				t.Fatalf("row %v of %v changed in\n%s", in, table, &text)
			}
		}
	}
}
