package querylearn_test

import (
	"bytes"
	"encoding/json"
	"errors"
	"math/rand/v2"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"testing"

	"gonum.org/v1/gonum/graph"
	"gonum.org/v1/gonum/graph/topo"

	ql "github.com/querylearn/querylearn"
	"github.com/querylearn/querylearn/internal/model/circuit"
	"github.com/querylearn/querylearn/internal/testing/targets/circuittest"
	"github.com/querylearn/querylearn/internal/testing/testenv"
)

// circuitValue follows the definition in AACR section 2.2.
func circuitValue(c ql.Circuit[int], e ql.Experiment[int], wire int) int {
	if v, fixed := e.At(wire); fixed {
		return v
	}
	var in []int
	for _, input := range c.Gate(wire).Inputs() {
		in = append(in, circuitValue(c, e, input))
	}
	return c.Gate(wire).Eval(in)
}

func TestCircuitEvalAndJSON(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 3))
	for i := range 30 {
		c, _ := circuittest.Tiny(rng, false)
		if i%3 == 0 {
			c = circuittest.Tangled(rng, 6, 4).Circuit(rng, 2, circuittest.AndOr)
		}
		data, err := json.Marshal(c)
		var back ql.Circuit[int]
		if err := errors.Join(err, ql.Unmarshal(data, &back)); err != nil {
			t.Fatal(err)
		}
		for _, e := range allExperiments(c) {
			if want := circuitValue(c, e, c.Output()); c.Eval(e) != want || back.Eval(e) != want {
				t.Fatalf("%v gives %d, and %d once saved, not %d\n%v", e, c.Eval(e), back.Eval(e), want, c)
			}
		}
	}
}

func TestLargeCircuitEval(t *testing.T) {
	const wires = 600
	rng := rand.New(rand.NewPCG(4, 4))
	text := "w0, 1\nw1, 0\n"
	for wire := 2; wire < wires; wire++ {
		rule := []string{"A & !B", "!(A | B | !C)", "(A & !B) | (!A & B)", "(A & B) | (!A & !C)", "!A", "A", "!A & !A"}[rng.IntN(7)]
		name := func(wire int) string { return "w" + strconv.Itoa(wire) }
		text += name(wire) + ", " + strings.NewReplacer("A", name(wire-1), "B", name(rng.IntN(wire)), "C", name(rng.IntN(wire))).Replace(rule) + "\n"
	}
	n, err := ql.ReadNetlist(strings.NewReader(text), ql.BNet)
	if err != nil {
		t.Fatal(err)
	}
	for output := wires - 40; output < wires; output++ {
		c, _, err := n.Circuit("w" + strconv.Itoa(output))
		if err != nil {
			t.Fatal(err)
		}
		for trial := range 10 {
			fixed, values := map[int]int{}, make([]int, c.Vars())
			for range 5 * trial { // far enough from the output that it reads many free wires
				fixed[rng.IntN(c.Vars()/2)] = rng.IntN(2)
			}
			for wire := range values { // a netlist's wires follow their inputs
				in := c.Gate(wire).Inputs()
				for i, input := range in {
					in[i] = values[input]
				}
				values[wire] = c.Gate(wire).Eval(in)
				if v, ok := fixed[wire]; ok {
					values[wire] = v
				}
			}
			if e := ql.NewExperiment(fixed); c.Eval(e) != values[c.Output()] {
				t.Fatalf("w%d is %d under %v", output, c.Eval(e), e)
			}
		}
		if got := c.Eval(ql.NewExperiment(map[int]int{c.Vars() / 4: 2})); got != -1 {
			t.Fatalf("a value outside the alphabet gives %d", got)
		}
	}
}

func TestCircuitShapeFollowsTheDefinitions(t *testing.T) {
	rng := rand.New(rand.NewPCG(4, 4))
	for trial := range 40 {
		n := 2 + rng.IntN(20)
		if trial%20 == 0 {
			n = 150 // more than one word of wires that fork
		}
		c := circuittest.Tangled(rng, n, 3).Circuit(rng, 2, circuittest.AndOr)
		g, reduction := c.Graph(), c.TransitiveReduction()
		order, err := topo.Sort(g)
		if err != nil || len(order) != n {
			t.Fatalf("%d of %d wires sorted: %v", len(order), n, err)
		}
		longest := make([][]int, n) // longest[v][u]: edges on a longest path from u to v, or 0
		for _, node := range order {
			v := int(node.ID())
			longest[v] = make([]int, n)
			for _, input := range c.Gate(v).Inputs() {
				longest[v][input] = max(longest[v][input], 1)
				for u, length := range longest[input] {
					if length > 0 {
						longest[v][u] = max(longest[v][u], length+1)
					}
				}
			}
		}
		width := 0
		for w := range n {
			shared := map[int]bool{}
			for d := range n {
				from, to := int64(w), int64(d)
				edge := slices.Contains(c.Gate(d).Inputs(), w)
				listed := slices.ContainsFunc(graph.NodesOf(g.To(to)), func(u graph.Node) bool { return u.ID() == from })
				if listed != edge || (g.Edge(from, to) != nil) != edge || reduction.HasEdgeFromTo(from, to) != (longest[d][w] == 1) {
					t.Fatalf("edge %d → %d is wrong\n%v", w, d, c)
				}
				for _, input := range c.Gate(d).Inputs() {
					if longest[d][w] > 0 && longest[w][input] > 0 && (d == c.Output() || longest[c.Output()][d] > 0) {
						shared[input] = true
					}
				}
			}
			width = max(width, len(shared))
		}
		if depth := slices.Max(longest[c.Output()]); c.Depth() != depth || c.ShortcutWidth() != width {
			t.Fatalf("depth %d and width %d, want %d and %d\n%v", c.Depth(), c.ShortcutWidth(), depth, width, c)
		}
	}
}

func TestCircuitMayBeVeryDeep(t *testing.T) {
	const depth = 100_000
	gates := []ql.Gate[int]{circuit.Constant(1)}
	for wire := range depth {
		gates = append(gates, ql.NewGate(func(in []int) int { return 1 - in[0] }, wire))
	}
	c := circuitOf(t, 2, depth, gates...)
	if c.Eval(ql.Experiment[int]{}) != 1 || c.Eval(ql.NewExperiment(map[int]int{1: 1})) != 0 || c.Depth() != depth || c.ShortcutWidth() != 0 {
		t.Error("a chain of inverters is wrong")
	}
	gates[0] = circuit.Constant(0)
	if !circuitsDiffer(t, circuitOf(t, 2, depth, gates...), c) {
		t.Error("a change at the far end was missed")
	}
}

type circuitAnd []int

func (g circuitAnd) Inputs() []int     { return g }
func (g circuitAnd) Eval(in []int) int { return slices.Min(append(in, 1)) }

func TestCircuitKeepsACallersGate(t *testing.T) {
	c := circuitOf(t, 2, 2, circuitAnd{}, circuitAnd{}, circuitAnd{0, 1})
	if g, ok := c.Gate(2).(circuitAnd); !ok || !slices.Equal(g, circuitAnd{0, 1}) || c.Gate(3) != nil {
		t.Errorf("got %#v", c.Gate(2))
	}
	wide := circuitOf(t, 2, 1, circuitAnd{}, make(circuitAnd, 40))
	if _, err := json.Marshal(wide); !errors.Is(err, ql.ErrLimit) {
		t.Errorf("saving a caller's gate of 40 inputs: %v", err)
	}
}

func TestNewCircuitRefuses(t *testing.T) {
	three := ql.NewGate(func([]int) int { return 3 })
	for want, c := range map[string]struct {
		values, output int
		gates          []ql.Gate[int]
	}{
		"at least one wire":         {2, 0, nil},
		"at least 2 values":         {1, 0, []ql.Gate[int]{circuitAnd{}}},
		"output is wire 1":          {2, 1, []ql.Gate[int]{circuitAnd{}}},
		"wire 0 is nil":             {2, 0, []ql.Gate[int]{ql.NewGate[int](nil)}},
		"wire 0 reads wire 5":       {2, 0, []ql.Gate[int]{circuitAnd{5}}},
		"wire 1 reads 2 reads 1":    {2, 0, []ql.Gate[int]{circuitAnd{}, circuitAnd{2}, circuitAnd{0, 1}}},
		"values are 0 to 2 (wire 1": {3, 0, []ql.Gate[int]{circuitAnd{}, three}},
	} {
		if _, err := ql.NewCircuit(c.values, c.output, c.gates...); !errors.Is(err, ql.ErrInvalid) || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestSavedCircuitIsValidated(t *testing.T) {
	load := func(values, gate string) (c ql.Circuit[int], err error) {
		err = ql.Unmarshal([]byte(`{"format":"querylearn","version":1,"kind":"circuit","model":{"values":`+values+
			`,"output":1,"gates":[{"kind":"table","table":[1]},`+gate+`]}}`), &c)
		return c, err
	}
	for _, inverter := range []string{
		`{"kind":"table","inputs":[0],"table":[1,0]}`,
		`{"kind":"or","inputs":[0],"negated":[true]}`,
		`{"kind":"xor","inputs":[0],"invert":true}`,
		`{"kind":"cover","inputs":[0,0],"cubes":["-1"],"invert":true}`,
		`{"kind":"formula","inputs":[0,0],"nodes":[[2,4]],"result":7}`,
	} {
		c, err := load("2", inverter)
		if err != nil || c.Eval(ql.Experiment[int]{}) != 0 || c.Eval(ql.NewExperiment(map[int]int{0: 0})) != 1 {
			t.Errorf("%s: %v", inverter, err)
		}
	}
	for _, bad := range [][2]string{
		{"2", `{"kind":"nand"}`},
		{"2", `{"kind":"table"}`},
		{"2", `{"kind":"table","inputs":[0],"table":[0,2]}`},
		{"2", `{"kind":"table","inputs":[1],"table":[0,1]}`},
		{"2", `{"kind":"table","table":[0],"invert":true}`},
		{"3", `{"kind":"and","inputs":[0]}`},
		{"2", `{"kind":"and","inputs":[0],"negated":[true,true]}`},
		{"2", `{"kind":"cover","inputs":[0,0,0],"cubes":["1x1"]}`},
		{"2", `{"kind":"cover","inputs":[0],"cubes":["11"]}`},
		{"2", `{"kind":"formula","inputs":[0],"nodes":[[2,4]]}`},
		{"2", `{"kind":"formula","inputs":[0],"result":4}`},
		{"0", `{"kind":"table","table":[0]}`},
	} {
		if _, err := load(bad[0], bad[1]); !errors.Is(err, ql.ErrInvalid) {
			t.Errorf("%s: %v", bad[1], err)
		}
	}
}

func TestCircuitDrawing(t *testing.T) {
	c := circuitOf(t, 2, 1, circuitAnd{}, circuitAnd{0}, circuitAnd{})
	var source bytes.Buffer
	if err := c.WriteDOT(&source, "a"); !errors.Is(err, ql.ErrInvalid) {
		t.Errorf("too few names: %v", err)
	}
	if err := c.WriteDOT(&source, `"];x`, "<reporter>", ""); err != nil {
		t.Fatal(err)
	}
	cmd := exec.Command(testenv.Tool(t, "dot"), "-Tplain")
	cmd.Stdin = &source
	out, err := cmd.CombinedOutput()
	if text := string(out); err != nil || strings.Count(text, "\nnode ") != 3 || strings.Count(text, "\nedge 0 1 ") != 1 || !strings.Contains(text, "<reporter>") {
		t.Errorf("%v\n%s", err, out)
	}
}
