package netlist

// These tests hand our files to the programs that they are for, and theirs to us.

import (
	"bytes"
	"context"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"

	"strings"
	"testing"

	"github.com/querylearn/querylearn/internal/model/logic"
	"github.com/querylearn/querylearn/internal/testing/testenv"
)

var awkwardNames = []string{
	"a b", "a_b", "x#y", `end\`, "\n.names q", "f(x),=", "!a&b|c", "true", "0", "INPUT", `"><b>&amp;]]>`, "β-catenin", "n1", "targets",
	"5HT", "maj", "SumIs", "a.b", "wire", "`define x", "/* synopsys translate_off */", "// abc", "; endmodule", "\uffff\x00", "1GAT(0)", "$x",
	"v[1]", "v[2]", "p.X[0]", "p.X[1]", "input[0]", "one[0]", "u", "u[0]", "n2[0]", "m[1][0]", "m[1][1]",
}

// awkwardCone has every input in its first output, and constants in the last two.
func awkwardCone() (c *logic.Cone, outputs []string) {
	g := logic.New(context.Background(), len(awkwardNames))
	rng, chain := rand.New(rand.NewPCG(4, 4)), logic.True
	for _, l := range g.InputLits() {
		chain = g.And(chain, l).NotIf(rng.IntN(4) == 0)
	}
	return g.Cone(chain, g.Xor(g.Input(27), g.Input(28)).Not(), g.Input(33), logic.False, logic.True), []string{"out put", "u[0]", "y[0]", "y[1]", "else"}
}

// run runs a program in a folder and returns what it prints.
func run(t *testing.T, folder, program string, args ...string) string {
	t.Helper()
	command := exec.Command(program, args...)
	command.Dir = folder
	out, err := command.CombinedOutput()
	if err != nil {
		t.Fatalf("%s %q: %v\n%.3000s", program, args, err, out)
	}
	return string(out)
}

func save(t *testing.T, folder, name, text string) {
	t.Helper()
	if err := os.WriteFile(filepath.Join(folder, name), []byte(text), 0o666); err != nil {
		t.Fatal(err)
	}
}

func load(t *testing.T, path ...string) *Netlist {
	t.Helper()
	text, err := os.ReadFile(filepath.Join(path...))
	if err != nil {
		t.Fatal(err)
	}
	n, err := Read(bytes.NewReader(text), Format(filepath.Ext(path[len(path)-1])[1:]))
	if err != nil {
		t.Fatal(path, err)
	}
	return n
}

// rewritten returns all the outputs of a netlist in another format.
func rewritten(t *testing.T, n *Netlist, f Format) string {
	t.Helper()
	c, err := n.Function(n.Outputs...)
	if err != nil {
		t.Fatal(err)
	}
	names := func(wires []int) (names []string) {
		for _, w := range wires {
			names = append(names, n.Name(w))
		}
		return names
	}
	return written(t, f, c, names(n.Inputs), names(n.Outputs))
}

// prove has ABC run some commands and then a number of proofs.
func prove(t *testing.T, folder, script string) {
	t.Helper()
	out := run(t, folder, testenv.ABC(t), "-q", script)
	if strings.Count(out, "Networks are equivalent") != strings.Count(script, "cec ") {
		t.Errorf("%s:\n%.2000s", script, out)
	}
}

func TestABCAndYosysReadAwkwardNames(t *testing.T) {
	c, outputs := awkwardCone()
	folder, script := t.TempDir(), ""
	save(t, folder, "plain.blif", written(t, "blif", c, numbered("x", len(awkwardNames)), numbered("y", len(outputs))))
	for _, f := range []Format{"blif", "bench", "aig", "pla", "v"} {
		save(t, folder, "ours."+string(f), written(t, f, c, awkwardNames, outputs))
		script += "cec -n plain.blif ours." + string(f) + ";"
	}
	run(t, folder, testenv.Tool(t, "yosys"), "-q", "-e", ".", "-p", "read_verilog -noautowire ours.v; techmap; check -assert; write_blif yosys.blif")
	prove(t, folder, script+"cec -n plain.blif yosys.blif")
}

func TestWhatYosysAndABCWriteLoads(t *testing.T) {
	folder := t.TempDir()
	save(t, folder, "in.v", `
		module half(input a, b, output s, c); assign {c, s} = a + b; endmodule
		module top(input clk, input [1:0] a, output [1:0] y, output reg q = 1);
			half first(a[0], q, y[0], ), second(a[1], y[0], , y[1]);
			always @(posedge clk) q <= y[1] ^ a[0];
		endmodule`)
	run(t, folder, testenv.Tool(t, "yosys"), "-q", "-p", "read_verilog in.v; hierarchy -top top; proc; techmap; opt_clean; write_blif -conn -cname -attr tree.blif; "+
		"flatten; write_blif flat.blif; aigmap; write_aiger -symbols yosys.aig; write_aiger -ascii -symbols yosys.aag")
	run(t, folder, testenv.ABC(t), "-q", "read flat.blif; strash; write_bench abc.bench; write_aiger -s abc.aig")
	script := ""
	for file, twin := range map[string]string{ // which ABC can read
		"tree.blif": "flat.blif", "flat.blif": "flat.blif", "yosys.aig": "yosys.aig", "yosys.aag": "yosys.aig", "abc.bench": "abc.bench", "abc.aig": "abc.aig",
	} {
		n := load(t, folder, file)
		if len(n.Latches) != 1 || n.Latches[0].Initial != 1 && file != "abc.bench" {
			t.Errorf("%s has the latches %v", file, n.Latches)
		}
		u, err := n.Unroll(3)
		if err != nil {
			t.Fatal(err)
		}
		save(t, folder, file+".blif", rewritten(t, n, "blif"))
		save(t, folder, file+"3.blif", rewritten(t, u, "blif"))
		script += fmt.Sprintf("read %s; strash; comb; cec -n %s.blif; read %[1]s; strash; frames -F 3; comb; cec -n %[2]s3.blif; ", twin, file)
	}
	prove(t, folder, script)
}

func TestBoolNetRunsWhatWeWrite(t *testing.T) {
	r, folder := testenv.Tool(t, "Rscript"), t.TempDir()
	c, outputs := awkwardCone()
	outputs[1] = "no next state" // which would make every output one rule, too wide to tabulate
	save(t, folder, "names.bnet", written(t, "bnet", c, awkwardNames, outputs))
	genes := []string{"5HT", "maj", "Erk1/2", "p53"}
	c = randomCone(rand.New(rand.NewPCG(7, 5)), 4, 4)
	save(t, folder, "next.bnet", written(t, "bnet", c, genes, genes))
	save(t, folder, "next.sbml", written(t, "sbml", c, genes, genes))
	save(t, folder, "step.R", `if (!require(BoolNet, quietly = TRUE)) quit()
		invisible(loadNetwork("names.bnet"))
		genes <- c("_5HT", "_maj", "Erk1_2", "p53")
		for (net in list(loadNetwork("next.bnet"), suppressWarnings(loadSBML("next.sbml")))) for (row in 0:15)
			cat(stateTransition(net, as.integer(intToBits(row))[match(net$genes, genes)])[genes], sep = "")`)
	got := run(t, folder, r, "step.R")
	if got == "" {
		testenv.Tool(t, "the R package BoolNet")
	}
	want := ""
	for row := range 16 {
		for _, value := range simulate(c, func(i int) uint64 { return uint64(row >> i) }) {
			want += fmt.Sprint(value & 1)
		}
	}
	if got != want+want {
		t.Errorf("BoolNet's next states are\n%s, want twice\n%s", got, want)
	}
}

func corpusFiles(t *testing.T, patterns ...string) (paths []string) {
	for _, pattern := range patterns {
		found, _ := filepath.Glob(testenv.Corpus(t, pattern))
		if len(found) == 0 {
			t.Fatalf("the corpus has no %s", pattern)
		}
		paths = append(paths, found...)
	}
	return paths
}

// QUERYLEARN_FULL takes every circuit of the corpus.
func TestABCProvesTheCorpusInEachFormat(t *testing.T) {
	patterns := []string{"iscas89/s298*", "pla/inc.pla", "pla/misex3c.pla", "aiger/ctrl.aig", "quirks/s27.blif"}
	if testenv.Trials(0, 1) == 1 {
		patterns = []string{"*/*.bench", "*/*.blif", "*/*.pla", "*/*.aig"}
	}
	for _, path := range corpusFiles(t, patterns...) {
		n, folder := load(t, path), t.TempDir()
		script := "read " + path + "; strash; comb; write_aiger source.aig;"
		c, err := n.Function(n.Outputs...)
		if err != nil {
			t.Fatal(err)
		}
		for _, f := range []Format{"aig", "pla", "v"} {
			if f == "pla" && len(n.Inputs) > 14 && filepath.Ext(path) != ".pla" {
				continue // its cover may be too large for ABC to prove
			}
			save(t, folder, "ours."+string(f), written(t, f, c, numbered("x", len(n.Inputs)), numbered("y", len(n.Outputs))))
			script += "cec -n source.aig ours." + string(f) + ";"
		}
		prove(t, folder, script)
	}
}

func TestSBMLModelsEqualTheirTwins(t *testing.T) {
	twins := 0
	for _, path := range corpusFiles(t, "sbml/*.sbml") {
		model := load(t, path)
		if strings.Contains(path, "multivalued") {
			continue
		}
		twins++
		twin := load(t, testenv.Corpus(t, "bnet", strings.TrimSuffix(filepath.Base(path), "sbml")+"bnet"))
		// Both are stepped once, on the same names, and compared by ABC.
		folder := t.TempDir()
		for i, n := range []*Netlist{model, twin} {
			u, err := n.Unroll(1)
			if err != nil {
				t.Fatal(err)
			}
			save(t, folder, fmt.Sprint(i, ".blif"), rewritten(t, u, "blif"))
		}
		prove(t, folder, "cec 0.blif 1.blif")
	}
	if twins == 0 {
		t.Error("the corpus has no Boolean model")
	}
}
