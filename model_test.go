package querylearn_test

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"go/format"
	"html"
	"io"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	ql "github.com/querylearn/querylearn"
	"github.com/querylearn/querylearn/internal/testing/testenv"
)

// savedModel is what all the kinds of Hypothesis share.
type savedModel interface {
	Vars() int
	String() string
	MarshalJSON() ([]byte, error)
	WriteDOT(w io.Writer, names ...string) error
}

func loadAs[Q, A comparable](data []byte) (savedModel, error) {
	var h ql.Hypothesis[Q, A]
	err := ql.Unmarshal(data, &h)
	return h, err
}

func loadAnyModel(data []byte) (model savedModel, err error) {
	for _, load := range []func([]byte) (savedModel, error){
		loadAs[ql.Bits, bool], loadAs[ql.Bits, ql.Bits], loadAs[string, int], loadAs[ql.Experiment[int], int], loadAs[ql.Experiment[float64], float64],
		loadAs[ql.Experiment[int], ql.Readout],
	} {
		if model, err = load(data); err == nil || !strings.Contains(err.Error(), "does not fit") {
			break
		}
	}
	return model, err
}

// evalSomewhere returns the answers of a model to a fixed series of queries.
func evalSomewhere(model savedModel) string {
	rng := rand.New(rand.NewPCG(1, 1))
	var answers []string
	for range 24 {
		var ones []int
		discrete, analog := map[int]int{}, map[int]float64{}
		for i := range model.Vars() {
			if rng.IntN(2) == 0 {
				ones, discrete[i], analog[i] = append(ones, i), rng.IntN(2), rng.Float64()
			}
		}
		switch m := model.(type) {
		case ql.Function:
			answers = append(answers, fmt.Sprintf("%.1s", fmt.Sprint(m.Eval(ql.NewBits(m.Vars(), ones...)))))
		case ql.Device:
			answers = append(answers, m.Eval(ql.NewBits(m.Vars(), ones...)).String())
		case ql.Automaton[string, int]:
			var word []rune
			for edge := range m.Transitions() {
				if len(word) < 4 && rng.IntN(3) == 0 {
					word = append(word, edge.Symbol)
				}
			}
			answers = append(answers, fmt.Sprint(m.Eval(string(word))))
		case ql.Network:
			answers = append(answers, m.Eval(ql.NewExperiment(discrete)).String())
		case ql.Circuit[int]:
			answers = append(answers, fmt.Sprint(m.Eval(ql.NewExperiment(discrete))))
		case ql.Circuit[float64]:
			answers = append(answers, fmt.Sprintf("%.4f", m.Eval(ql.NewExperiment(analog))))
		}
	}
	return strings.Join(answers, " ")
}

func goldenModels(t testing.TB) []string {
	paths, _ := filepath.Glob("testdata/models/v*/*.json")
	if len(paths) == 0 {
		t.Fatal("no golden models")
	}
	return paths
}

func loadGolden(t *testing.T, path string) (savedModel, []byte) {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	model, err := loadAnyModel(data)
	if err != nil {
		t.Fatalf("%s: %v", path, err)
	}
	return model, data
}

// The files of a released version, and their answers, never change.
func TestGoldenModelsOpenWhole(t *testing.T) {
	answers, err := os.ReadFile("testdata/models/answers.txt")
	if err != nil {
		t.Fatal(err)
	}
	for _, path := range goldenModels(t) {
		model, data := loadGolden(t, path)
		line := strings.TrimPrefix(filepath.ToSlash(path), "testdata/models/") + ": " + evalSomewhere(model)
		if !bytes.Contains(answers, []byte(line)) {
			t.Errorf("answers.txt lacks\n%s", line)
		}
		saved, err := model.MarshalJSON()
		var want, got any
		if err = errors.Join(err, json.Unmarshal(data, &want), json.Unmarshal(saved, &got)); err != nil {
			t.Fatal(err)
		}
		if diff := cmp.Diff(want, got); diff != "" {
			t.Errorf("%s is saved differently:\n%s", path, diff)
		}
	}
}

func TestUnmarshalNamesTheCause(t *testing.T) {
	const body = `"model":{"vars":1,"inputs":[0],"output":2}}`
	for data, want := range map[string]string{
		``:                 "unexpected end",
		`{"name":"other"}`: "not a saved model",
		`{"format":"querylearn","version":2,"kind":"gates",` + body:               "version 2",
		`{"format":"querylearn","version":1,"kind":"poem",` + body:                "unknown kind",
		`{"format":"querylearn","version":1,"kind":"gates"}`:                      `no "model"`,
		`{"format":"querylearn","version":1,"kind":"gates","model":{"outptu":1}}`: "outptu",
		`{"format":"querylearn","version":1,"kind":"gates","model":{"output":4}}`: "not a node",
		"\ufeff" + `{"format":"querylearn","version":1,"kind":"gates",` + body:    "does not fit",
	} {
		var p ql.Program
		if err := ql.Unmarshal([]byte(data), &p); !errors.Is(err, ql.ErrInvalid) || !strings.Contains(err.Error(), want) || p != nil {
			t.Errorf("%s: got %v, want ErrInvalid with %q", data, err, want)
		}
	}
}

func TestGraphvizShowsNamesAsText(t *testing.T) {
	dot := testenv.Tool(t, "dot")
	const awkward = `"];<b>&amp;\N\`
	for _, path := range goldenModels(t) {
		model, _ := loadGolden(t, path)
		names := make([]string, model.Vars())
		for i := range names {
			names[i] = fmt.Sprint(awkward, i)
		}
		var source bytes.Buffer
		if err := model.WriteDOT(&source, names...); err != nil {
			t.Fatal(err)
		}
		cmd := exec.Command(dot, "-Tsvg")
		cmd.Stdin = &source
		svg, err := cmd.CombinedOutput()
		if err != nil || !bytes.HasPrefix(svg, []byte("<?xml")) || len(names) > 0 && !strings.Contains(html.UnescapeString(string(svg)), awkward) {
			t.Errorf("%s: %v\n%.1000s", path, err, svg)
		}
	}
}

// randomGates returns a function of the given number of variables in which every
// gate counts.
func randomGates(t *testing.T, rng *rand.Rand, vars, gates int) ql.Function {
	var text strings.Builder
	for i := range vars {
		fmt.Fprintf(&text, "INPUT(g%d)\n", i)
	}
	for i := vars; i < vars+gates; i++ {
		fmt.Fprintf(&text, "g%d = %s(g%d, g%d)\n", i, []string{"NAND", "NOR", "XOR"}[rng.IntN(3)], i-1, rng.IntN(i))
	}
	output := fmt.Sprint("g", vars+gates-1)
	return mustWire(t, mustNetlist(t, ql.Bench, text.String()+"OUTPUT("+output+")"), output)
}

// smallGoldenFunctions has a function of each kind that is small enough to tabulate.
func smallGoldenFunctions(t *testing.T) (fs []ql.Function) {
	for _, path := range goldenModels(t) {
		model, _ := loadGolden(t, path)
		if f, ok := model.(ql.Function); ok && f.Vars() <= 12 {
			fs = append(fs, f)
		}
	}
	return fs
}

func TestWrittenGoCompilesAndAgrees(t *testing.T) {
	goTool := testenv.Tool(t, "go")
	rng := rand.New(rand.NewPCG(2, 2))
	fs := append(smallGoldenFunctions(t), randomGates(t, rng, 8, 5000), mustWire(t, mustNetlist(t, ql.BNet, "y, 1"), "y"))
	source := bytes.NewBufferString("package main\n\n")
	var calls, want strings.Builder
	for i, f := range fs {
		if err := ql.WriteGo(source, fmt.Sprint("f", i), f); err != nil {
			t.Fatal(err)
		}
		source.WriteString("\n")
		fmt.Fprintf(&calls, "show(f%d, %d)\n", i, f.Vars())
		fmt.Fprintln(&want, truthTable(f))
	}
	if tidy, err := format.Source(source.Bytes()); err != nil || !bytes.Equal(bytes.TrimSpace(tidy), bytes.TrimSpace(source.Bytes())) {
		t.Errorf("the source is not as gofmt would write it: %v", err)
	}
	fmt.Fprintf(source, `func main() { %s }
		func show(f func([]bool) bool, n int) {
			for v := range 1 << n {
				x := make([]bool, n)
				for i := range x { x[i] = v>>i&1 == 1 }
				if f(x) { print(1) } else { print(0) }
			}
			println()
		}`, &calls)
	path := filepath.Join(t.TempDir(), "main.go")
	if err := os.WriteFile(path, source.Bytes(), 0o666); err != nil {
		t.Fatal(err)
	}
	if got, err := exec.Command(goTool, "run", path).CombinedOutput(); err != nil || string(got) != want.String() {
		t.Errorf("%v: got\n%s\nwant\n%s", err, got, &want)
	}
	for _, name := range []string{"", "func", "f() {}\nfunc g", "init", "true"} {
		if err := ql.WriteGo(io.Discard, name, fs[0]); !errors.Is(err, ql.ErrInvalid) {
			t.Errorf("name %q: got %v", name, err)
		}
	}
}

func TestEveryKindOfFunctionExports(t *testing.T) {
	for _, f := range smallGoldenFunctions(t) {
		for _, format := range netlistFormats {
			var text strings.Builder
			if err := ql.WriteFunction(&text, format, f, "y"); err != nil {
				t.Fatal(err)
			}
			if truthTable(mustWire(t, mustNetlist(t, format, text.String()), "y")) != truthTable(f) {
				t.Errorf("%s changed %v", format, f)
			}
		}
	}
}

func TestCompareAndSupportMatchBruteForce(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 3))
	for range testenv.Trials(300, 10_000) {
		vars := 1 + rng.IntN(4)
		f, g := randomGates(t, rng, vars, 1+rng.IntN(8)), randomGates(t, rng, vars, 1+rng.IntN(8))
		table := truthTable(f)
		v, err := ql.Compare(t.Context(), f, g)
		if err != nil || v.Proved != (table == truthTable(g)) || v.Proved == v.Found || v.Found && (f.Eval(v.Query) == v.Answer || g.Eval(v.Query) != v.Answer) {
			t.Fatalf("tables %s and %s gave %+v, %v", table, truthTable(g), v, err)
		}
		var want []int
		for i := range vars {
			for x := range table {
				if table[x] != table[x^1<<i] {
					want = append(want, i)
					break
				}
			}
		}
		if got, err := ql.Support(t.Context(), f); err != nil || !slices.Equal(got, want) {
			t.Fatalf("table %s has support %v, got %v, %v", table, want, got, err)
		}
	}
}

type negatedModel struct{ ql.Function }

func (m negatedModel) Eval(x ql.Bits) bool { return !m.Function.Eval(x) }

type modelFunc func(ql.Bits) bool

func (f modelFunc) Eval(x ql.Bits) bool { return f(x) }

func TestCompareClaimsOnlyWhatItKnows(t *testing.T) {
	var all strings.Builder
	for i := range 64 {
		fmt.Fprintf(&all, "x%d & ", i)
	}
	n := mustNetlist(t, ql.BNet, "needle, "+all.String()+"1\nnever, 0")
	needle, never := mustWire(t, n, "needle"), mustWire(t, n, "never")
	if v, err := ql.Compare(t.Context(), never, needle); err != nil || v.Query != ql.BitsFromUint64(64, 1<<64-1) || !v.Answer {
		t.Errorf("the solver gave %+v, %v", v, err)
	}
	if v, err := ql.Compare(t.Context(), modelFunc(never.Eval), needle); err != nil || v.Proved {
		t.Errorf("sampling gave %+v, %v", v, err)
	}
	if v, err := ql.Compare(t.Context(), negatedModel{needle}, needle); err != nil || !v.Found {
		t.Errorf("a wrapper with its own Eval gave %+v, %v", v, err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if v, err := ql.Compare(ctx, never, needle); !errors.Is(err, context.Canceled) || v.Proved {
		t.Errorf("a cancelled comparison gave %+v, %v", v, err)
	}
}

func TestCompareProvesAWideParityInAnotherOrder(t *testing.T) {
	var text strings.Builder
	inputs := make([]string, 60)
	for i := range inputs {
		inputs[i] = fmt.Sprint("x", i)
		fmt.Fprintf(&text, "INPUT(x%d)\n", i)
	}
	fmt.Fprintf(&text, "OUTPUT(a)\na = XOR(%s)\n", strings.Join(inputs, ","))
	rand.New(rand.NewPCG(1, 1)).Shuffle(len(inputs), func(i, j int) { inputs[i], inputs[j] = inputs[j], inputs[i] })
	n := mustNetlist(t, ql.Bench, text.String()+"b = XOR("+strings.Join(inputs, ",")+")")
	if v, err := ql.Compare(t.Context(), mustWire(t, n, "a"), mustWire(t, n, "b")); err != nil || !v.Proved {
		t.Errorf("got %+v, %v", v, err)
	}
}

func TestCompareReadsBothAlphabets(t *testing.T) {
	a, b := ql.Transition{Symbol: 'a', Weight: 1}, ql.Transition{Symbol: 'b', Weight: 1}
	narrow, err1 := ql.NewWordAutomaton("a", ql.Field{}, []int{1}, a)
	wide, err2 := ql.NewWordAutomaton("ab", ql.Field{}, []int{1}, a, b)
	one, err3 := ql.Compare(t.Context(), wide, narrow)
	other, err4 := ql.Compare(t.Context(), narrow, wide)
	if err := errors.Join(err1, err2, err3, err4); err != nil || one.Query != "b" || other.Query != "b" {
		t.Errorf("got %+v, %+v, %v", one, other, err)
	}
}

func TestBuiltInTeachersUseTheRunsTolerance(t *testing.T) {
	target, err := ql.NewAnalogCircuit(1, ql.NewConstantGate(0.3), ql.NewHillGate(ql.Regulator{Wire: 0, Half: 0.5, Exponent: 2}))
	if err != nil {
		t.Fatal(err)
	}
	e := ql.NewExperiment(map[int]float64{0: 0.123})
	examples := ql.Examples(map[ql.Experiment[float64]]float64{e: target.Eval(e)})
	for _, oracle := range []ql.Oracle[ql.Experiment[float64], float64]{ql.Simulate(target), ql.WithTeacher(ql.Func(target.Eval), examples)} {
		res, err := ql.NewAnalogLearner(ql.Topology{Wires: 2, Output: 1}, ql.Analog{Tolerance: 0.05}).Learn(t.Context(), oracle)
		if err != nil || res.Guarantee != ql.Unrefuted {
			t.Errorf("got %q, %v", res.Guarantee, err)
		}
	}
}

// Random points show none of these inputs, and one of them matters in no way.
func TestSupportOfAWideConjunction(t *testing.T) {
	rule, want := "y, (unused & x0 | !unused & x0)", []int{}
	for i := range 500 {
		rule += fmt.Sprintf(" & %sx%d", "!"[:i%2], i)
		want = append(want, 1+i)
	}
	got, err := ql.Support(t.Context(), mustWire(t, mustNetlist(t, ql.BNet, rule), "y"))
	if diff := cmp.Diff(want, got); diff != "" || err != nil {
		t.Error(err, diff)
	}
}
