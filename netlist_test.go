package querylearn_test

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"math/bits"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	ql "github.com/querylearn/querylearn"
	"github.com/querylearn/querylearn/internal/testing/testenv"
)

var netlistFormats = []ql.Format{ql.BLIF, ql.Bench, ql.BNet, ql.SBML}

func mustNetlist(t testing.TB, format ql.Format, text string) *ql.Netlist {
	t.Helper()
	n, err := ql.ReadNetlist(strings.NewReader(text), format)
	if err != nil {
		t.Fatalf("%v in\n%.2000s", err, text)
	}
	return n
}

func mustWire(t testing.TB, n *ql.Netlist, wire string) ql.Function {
	t.Helper()
	f, err := n.Function(wire)
	if err != nil {
		t.Fatal(err)
	}
	return f
}

// truthTable lists the values of f, for input 0, 1, 2 and so on.
func truthTable(f ql.Function) string {
	table := bytes.Repeat([]byte("0"), 1<<f.Vars())
	for x := range table {
		if f.Eval(ql.BitsFromUint64(f.Vars(), uint64(x))) {
			table[x] = '1'
		}
	}
	return string(table)
}

func TestFormatMayBeAFileExtension(t *testing.T) {
	f := mustWire(t, mustNetlist(t, ".BNet", "y, a & !b"), "y")
	var text strings.Builder
	if err := ql.WriteFunction(&text, ".blif", f, "y"); err != nil {
		t.Fatal(err)
	}
	if got := truthTable(mustWire(t, mustNetlist(t, ql.BLIF, text.String()), "y")); got != "0100" {
		t.Errorf("truth table is %s", got)
	}
}

func TestNetlistLimits(t *testing.T) {
	if _, err := ql.ReadNetlist(strings.NewReader("y, "+strings.Repeat("(", 1<<20)), ql.BNet); !errors.Is(err, ql.ErrLimit) {
		t.Errorf("deep nesting: got %v", err)
	}
	if _, err := new(ql.Netlist).Function("y"); !errors.Is(err, ql.ErrInvalid) {
		t.Errorf("the zero Netlist: got %v", err)
	}
	if _, err := mustNetlist(t, ql.BNet, "a, !a").Unroll(1 << 30); !errors.Is(err, ql.ErrLimit) {
		t.Errorf("long unrolling: got %v", err)
	}
}

func TestDeepChainLoads(t *testing.T) {
	const depth = 100_000
	var text strings.Builder
	text.WriteString("INPUT(a)\nINPUT(g0)\nOUTPUT(g100000)\n")
	for i := depth; i > 0; i-- {
		fmt.Fprintf(&text, "g%d = NAND(a, g%d)\n", i, i-1)
	}
	n := mustNetlist(t, ql.Bench, text.String())
	if got := truthTable(mustWire(t, n, "g100000")); got != "1011" {
		t.Errorf("truth table is %s", got)
	}
	c, _, err := n.Circuit("g100000")
	if err != nil || c.Depth() != depth {
		t.Errorf("Circuit gave %v", err)
	}
}

func TestUnrollRunsTheNetwork(t *testing.T) {
	n := mustNetlist(t, ql.BNet, "lo, lo & !tick | !lo & tick\nhi, hi & !(lo & tick) | !hi & lo & tick\n")
	if _, _, err := n.Circuit("hi"); err == nil || !strings.Contains(err.Error(), "→") || !strings.Contains(err.Error(), "Unroll") {
		t.Errorf("a cycle gave %v", err)
	}
	u, err := n.Unroll(3)
	if err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff([]string{"lo_0", "tick_0", "hi_0", "lo_3", "hi_3"}, append(u.Inputs(), u.Outputs()...)); diff != "" {
		t.Fatal(diff)
	}
	for x := range uint64(8) {
		in := ql.BitsFromUint64(3, x)
		want := (x&1 + x>>2*2 + 3*(x>>1&1)) % 4
		if mustWire(t, u, "lo_3").Eval(in) != (want&1 == 1) || mustWire(t, u, "hi_3").Eval(in) != (want >= 2) {
			t.Errorf("from %v the counter does not reach %d", in, want)
		}
	}
}

var awkwardNames = []string{"a b", "a_b", "x#y", `end\`, "\n.names q", "f(x),=", "!a&b|c", "true", "0", "INPUT", `"><b>&amp;`, "β-catenin", "n1", "targets"}

// randomNetlistCircuit has awkward gates: wide parities, constants and tables.
func randomNetlistCircuit(t *testing.T, rng *rand.Rand, wires int) ql.Circuit[int] {
	t.Helper()
	gates := make([]ql.Gate[int], wires)
	for w := range gates {
		table, parity := rng.Uint64(), rng.IntN(4) == 0
		inputs := rng.Perm(w)[:rng.IntN(min(w, 6)+1)]
		gates[w] = ql.NewGate(func(in []int) int {
			row := uint(0)
			for _, v := range in {
				row = 2*row + uint(v)
			}
			if parity {
				return bits.OnesCount(row) & 1
			}
			return int(table >> row & 1)
		}, inputs...)
	}
	c, err := ql.NewCircuit(2, wires-1, gates...)
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func TestWriteCircuitRoundTrips(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	for range testenv.Trials(100, 2000) {
		c := randomNetlistCircuit(t, rng, 1+rng.IntN(9))
		for _, format := range netlistFormats {
			var text strings.Builder
			if err := ql.WriteCircuit(&text, format, c); err != nil {
				t.Fatal(err)
			}
			back, names, err := mustNetlist(t, format, text.String()).Circuit(fmt.Sprint("w", c.Output()))
			if err != nil {
				t.Fatal(err)
			}
			for range 50 {
				fixed, renamed := map[int]int{}, map[int]int{}
				for w := range c.Vars() {
					if v := rng.IntN(4); v < 2 {
						fixed[w] = v
						if i := slices.Index(names, fmt.Sprint("w", w)); i >= 0 {
							renamed[i] = v
						}
					}
				}
				if c.Eval(ql.NewExperiment(fixed)) != back.Eval(ql.NewExperiment(renamed)) {
					t.Fatalf("experiment %v tells\n%v\nfrom\n%s", fixed, c, &text)
				}
			}
		}
	}
}

func TestWriteCircuitKeepsAKnockOut(t *testing.T) {
	c, names, err := mustNetlist(t, ql.BNet, "A, A\nKO, 0\nOut, A | KO").Circuit("Out")
	if err != nil {
		t.Fatal(err)
	}
	saved, err := c.MarshalJSON()
	if err = errors.Join(err, ql.Unmarshal(saved, &c)); err != nil {
		t.Fatal(err)
	}
	for _, format := range netlistFormats {
		var text strings.Builder
		if err := ql.WriteCircuit(&text, format, c, names...); err != nil {
			t.Fatal(err)
		}
		if got := truthTable(mustWire(t, mustNetlist(t, format, text.String()), "Out")); got != "01" {
			t.Errorf("truth table is %s:\n%s", got, &text)
		}
	}
}

func TestWrittenNamesStayText(t *testing.T) {
	var rule strings.Builder
	for i := range awkwardNames {
		fmt.Fprintf(&rule, "x%d, x%[1]d\n", i)
	}
	f := mustWire(t, mustNetlist(t, ql.BNet, rule.String()+"y, maj(x0, x1, !x2, x3, x4, x5, x6, x7, x8, !x9, x10, x11, x12, x13)"), "y")
	for _, format := range netlistFormats {
		var text strings.Builder
		if err := ql.WriteFunction(&text, format, f, "out put", awkwardNames...); err != nil {
			t.Fatal(err)
		}
		n := mustNetlist(t, format, text.String())
		if len(n.Outputs()) != 1 || truthTable(mustWire(t, n, n.Outputs()[0])) != truthTable(f) {
			t.Errorf("%s changed the function:\n%s", format, &text)
		}
	}
}

func TestWriteFunctionRefusesClashingNames(t *testing.T) {
	f := mustWire(t, mustNetlist(t, ql.BNet, "y, a & b"), "y")
	for _, names := range [][]string{{"y", "a", "a"}, {"y", "a"}} {
		if err := ql.WriteFunction(io.Discard, ql.BLIF, f, names[0], names[1:]...); !errors.Is(err, ql.ErrInvalid) {
			t.Errorf("names %q: got %v", names, err)
		}
	}
}

func TestNextStateFunctionsTakeTheirGenesNames(t *testing.T) {
	step, err := mustNetlist(t, ql.BNet, "p53, damage & !mdm2\nmdm2, p53").Unroll(1)
	if err != nil {
		t.Fatal(err)
	}
	genes := []string{"p53", "damage", "mdm2"}
	var text strings.Builder
	fs := []ql.Function{mustWire(t, step, "p53_1"), mustWire(t, step, "damage_1"), mustWire(t, step, "mdm2_1")}
	err = ql.WriteFunctions(&text, ql.BNet, fs, genes, genes...)
	if want := "targets, factors\ndamage, damage\np53, damage & !mdm2\nmdm2, p53\n"; err != nil || text.String() != want {
		t.Errorf("got %v and\n%s", err, &text)
	}
}
