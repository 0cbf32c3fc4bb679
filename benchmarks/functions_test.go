package benchmarks

import (
	"encoding/json"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"
	"testing"

	ql "github.com/querylearn/querylearn"
)

// outputsOf returns the outputs of a circuit in the corpus, by the names that cones have.
func outputsOf(b *testing.B, file string) (names []string, outputs []ql.Function) {
	netlist, err := ql.ReadNetlist(strings.NewReader(readCorpus(b, file)), ql.Format(path.Ext(file)))
	if err != nil {
		b.Fatal(err)
	}
	for i, output := range netlist.Outputs() {
		f, err := netlist.Function(output)
		if err != nil {
			b.Fatal(err)
		}
		names, outputs = append(names, fmt.Sprint(strings.TrimSuffix(path.Base(file), path.Ext(file)), "_o", i)), append(outputs, f)
	}
	return names, outputs
}

func supportSize(b *testing.B, f ql.Function) int {
	support, err := ql.Support(b.Context(), f)
	if err != nil {
		b.Fatal(err)
	}
	return len(support)
}

// BenchmarkUntunedOutputs learns outputs of real circuits that played no part in tuning.
func BenchmarkUntunedOutputs(b *testing.B) {
	const minInputs, perCircuit = 13, 4
	tuned := readPeers(b, "peers-cones.tsv")
	var targets []ql.Function
	for _, file := range []string{
		"mcnc/b9.blif", "mcnc/x1.blif", "mcnc/x4.blif", "mcnc/i1.blif", "mcnc/apex6.blif", "mcnc/apex2.blif",
		"iscas85/c432.bench", "epfl/router.blif", "epfl/priority.blif",
	} {
		var fit []ql.Function
		names, outputs := outputsOf(b, file)
		for i, f := range outputs {
			if supportSize(b, f) >= minInputs && !slices.ContainsFunc(tuned, func(r peerRow) bool { return r["cone"] == names[i] }) {
				fit = append(fit, f)
			}
		}
		for i := 0; i < len(fit); i += (len(fit) + perCircuit - 1) / perCircuit {
			targets = append(targets, fit[i])
		}
	}

	t := newTable(b, "untuned-outputs", "Setting", "Outputs", "Exact", "Wrong", "Stopped or `ErrConstant`", "Median calls", "Most calls")
	row := func(setting string, run func(ql.Function) coneRun) {
		var ends outcomes
		var calls []int64
		for _, f := range targets {
			r := run(f)
			ends.add(r)
			calls = append(calls, r.calls)
		}
		t.row(setting, ends.cones, ends.exact, ends.wrongCones, ends.cones-ends.exact-ends.wrongCones, median(calls), slices.Max(calls))
	}
	row("teacher", func(f ql.Function) coneRun { return taughtRun(f, 0) })
	row("short rule", func(f ql.Function) coneRun { return blindRun(b, f, 0, shortRule) })
	row("default `Effort`", func(f ql.Function) coneRun { return blindRun(b, f, 0, 0) })
}

// BenchmarkRareTerms learns, one at a time, every output of two circuits whose terms hide
// from tests.
func BenchmarkRareTerms(b *testing.B) {
	t := newTable(b, "rare-terms", "Circuit", "Setting", "Outputs", "Constant", "Wrong or missed")
	for _, file := range []string{"mcnc/example2.blif", "mcnc/k2.blif"} {
		_, outputs := outputsOf(b, file)
		for i, setting := range []string{"short rule", "default `Effort`"} {
			constant, wrong := 0, 0
			for _, f := range outputs {
				result, err := learnCone(ql.Func(f.Eval), f.Vars(), 0, []int64{shortRule, 0}[i], *coneTimeout)
				if !sameFunction(b, result.Model, f) {
					wrong++
				} else if errors.Is(err, ql.ErrConstant) {
					constant++
				}
			}
			t.row(path.Base(file), setting, len(outputs), constant, wrong)
		}
	}
}

// machine returns the function of a deterministic automaton that reads the variables in
// an order, starts in state 0 and accepts in one state.
func machine(b *testing.B, order []int, states, accepting int, next func(state, level, bit int) int) (f ql.Function) {
	var layers []any
	for level, variable := range order {
		var rows [2][][]int
		for state := 0; state < states && (level > 0 || state == 0); state++ {
			for bit := range rows {
				rows[bit] = append(rows[bit], []int{next(state, level, bit), 1})
			}
		}
		layers = append(layers, map[string]any{"var": variable, "zero": rows[0], "one": rows[1]})
	}
	final := make([]int, states)
	final[accepting] = 1
	data, err := json.Marshal(map[string]any{"format": "querylearn", "version": 1, "kind": "automaton",
		"model": map[string]any{"vars": len(order), "prime": 2, "layers": layers, "final": final}})
	if err == nil {
		err = ql.Unmarshal(data, &f)
	}
	if err != nil {
		b.Fatal(err)
	}
	return f
}

func divisibility(b *testing.B, bits, divisor int) ql.Function {
	var order []int
	for i := range bits {
		order = append(order, bits-1-i)
	}
	return machine(b, order, divisor, 0, func(rest, _, bit int) int { return (2*rest + bit) % divisor })
}

// comparator says whether the first of two numbers, which lie end to end, is the less.
func comparator(b *testing.B, bits int) ql.Function {
	var order []int
	for i := range bits {
		order = append(order, i, bits+i)
	}
	// A state is the verdict so far, plus twice the bit that awaits its partner.
	return machine(b, order, 4, 1, func(state, level, bit int) int {
		switch {
		case level%2 == 0:
			return state%2 + 2*bit
		case bit == state/2:
			return state % 2
		}
		return bit
	})
}

// BenchmarkIntegerTests learns properties of integers with no teacher.
func BenchmarkIntegerTests(b *testing.B) {
	t := newTable(b, "integer-tests", "Target", "Calls until exact", "Short rule", "Calls", "Default `Effort`", "Calls", "Time")
	for _, c := range []struct {
		name   string
		target ql.Function
	}{
		{"48 bits divisible by 97", divisibility(b, 48, 97)},
		{"64 bits divisible by 251", divisibility(b, 64, 251)},
		{"a < b, 16 bits each", comparator(b, 16)},
		{"a < b, 512 bits each", comparator(b, 512)},
	} {
		short, long := blindRun(b, c.target, 0, shortRule), blindRun(b, c.target, 0, 0)
		var untilExact any = "not measured" // each comparison of so long a target takes seconds
		if c.target.Vars() <= 64 {
			untilExact = callsUntilExact(b, c.target, 0, short.calls)
		}
		t.row(c.name, untilExact, short, short.calls, long, long.calls, long.elapsed)
	}
}
