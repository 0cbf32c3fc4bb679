package querylearn_test

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	ql "github.com/querylearn/querylearn"
	"github.com/querylearn/querylearn/internal/testing/testenv"
)

func netlistFile(path string) (*ql.Netlist, error) {
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	return ql.ReadNetlist(bytes.NewReader(text), ql.Format(filepath.Ext(path)[1:]))
}

// The corpus's index was computed by another program.
func TestReadNetlistMatchesCorpusIndex(t *testing.T) {
	index, err := os.ReadFile(testenv.Corpus(t, "index.tsv"))
	if err != nil {
		t.Fatal(err)
	}
	for _, row := range strings.Split(strings.TrimSpace(string(index)), "\n")[1:] {
		fields := strings.Split(row, "\t")
		file, acyclic := fields[0], fields[6]
		n, err := netlistFile(testenv.Corpus(t, file))
		if acyclic == "sequential" {
			if err != nil || len(n.Latches()) == 0 {
				t.Errorf("%s: got %v, want latches", file, err)
			}
			continue
		}
		if err != nil {
			t.Errorf("%s: %v", file, err)
			continue
		}
		inputs := len(n.Inputs())
		got := []string{strconv.Itoa(inputs), strconv.Itoa(len(n.Outputs())), strconv.Itoa(len(n.Wires()) - inputs)}
		if fmt.Sprint(got) != fmt.Sprint(fields[1:4]) {
			t.Errorf("%s: inputs, outputs and gates are %v, want %v", file, got, fields[1:4])
		}
		if !strings.HasSuffix(file, ".bnet") {
			continue
		}
		var cycle error
		for _, wire := range n.Wires() {
			if _, err := n.Function(wire); err != nil {
				cycle = err
			}
		}
		if (cycle == nil) != (acyclic == "yes") {
			t.Errorf("%s: acyclic is %q, but got %v", file, acyclic, cycle)
		}
	}
}

func netlistFunctions(t *testing.T, n *ql.Netlist) []ql.Function {
	t.Helper()
	var fs []ql.Function
	for _, output := range n.Outputs() {
		f, err := n.Function(output)
		if err != nil {
			t.Fatal(err)
		}
		fs = append(fs, f)
	}
	return fs
}

func TestABCProvesRewrittenCorpus(t *testing.T) {
	files := []string{"iscas85/c17.bench", "iscas85/c499.bench", "iscas85/c2670.bench", "quirks/c17_lut.bench",
		"mcnc/i1.blif", "mcnc/o64.blif", "mcnc/apex4.blif", "mcnc/cordic.blif", "epfl/router.blif", "epfl/ctrl.blif"}
	for _, file := range files {
		path := testenv.Corpus(t, file)
		n, err := netlistFile(path)
		if err != nil {
			t.Fatal(err)
		}
		for _, format := range []ql.Format{ql.BLIF, ql.Bench} {
			var text bytes.Buffer
			if err := ql.WriteFunctions(&text, format, netlistFunctions(t, n), n.Outputs(), n.Inputs()...); err != nil {
				t.Fatal(err)
			}
			if bytes.HasPrefix(text.Bytes(), []byte("#")) {
				continue // respelled names cannot be matched
			}
			written := filepath.Join(t.TempDir(), "out."+string(format))
			if err := os.WriteFile(written, text.Bytes(), 0o666); err != nil {
				t.Fatal(err)
			}
			testenv.ProveEquivalent(t, path, written)
		}
	}
}

func TestTwoStepsOfMultiValuedModelsAreRecovered(t *testing.T) {
	for file, gene := range map[string]string{
		"bbm158_lambda_phage_multivalued.sbml": "Cro_2",
		"bbm184_p53_mdm2_multivalued.sbml":     "p53_2",
		"bbm189_trp_multivalued.sbml":          "Trp_2",
	} {
		n, err := netlistFile(testenv.Corpus(t, "sbml", file))
		if err == nil {
			n, err = n.Unroll(2)
		}
		if err != nil {
			t.Fatal(err)
		}
		target, names, err := n.Circuit(gene)
		if err != nil {
			t.Fatal(err)
		}
		levels := target.Levels().Counts()
		learner := ql.NewInjectionLearner(ql.Topology{Wires: target.Vars(), Output: target.Output(), Levels: target.Levels()}, target.Values())
		res, err := learner.Learn(t.Context(), ql.Func(func(e ql.Experiment[int]) int {
			for wire, count := range levels {
				if level, fixed := e.At(wire); fixed && level >= count {
					t.Errorf("%s was set to %d", names[wire], level)
				}
			}
			return target.Eval(e)
		}))
		if err != nil || !slices.Contains(levels, 2) {
			t.Fatalf("%s has the levels %v, and gave %v", gene, levels, err)
		}
		if verdict, err := ql.Compare(t.Context(), res.Model, target); err != nil || !verdict.Proved {
			t.Errorf("%s: got %+v and %v", gene, verdict, err)
		}
	}
}
