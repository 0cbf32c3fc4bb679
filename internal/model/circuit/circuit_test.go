package circuit

import (
	"errors"
	"testing"

	"github.com/querylearn/querylearn/internal/base/fault"
	"github.com/querylearn/querylearn/internal/model/logic"
)

func mustMixed(t *testing.T, levels Levels, gates ...Gate[int]) *Network[int] {
	t.Helper()
	n, err := NewMixed(levels, len(gates)-1, gates)
	if err != nil {
		t.Fatal(err)
	}
	return n
}

func TestLevelsNumberTheRowsInOrder(t *testing.T) {
	levels, count := Levels{2, 4, 3}, 0
	for in, more := make([]int, 3), true; more; more = levels.Next(in) {
		if levels.Row(in) != count {
			t.Fatalf("%v is row %d, not %d", in, levels.Row(in), count)
		}
		count++
	}
	if rows, ok := levels.Rows(); !ok || rows != 24 || count != 24 {
		t.Errorf("%d rows, and %d listed", rows, count)
	}
	if _, ok := Uniform(2, 64).Rows(); ok {
		t.Error("2^64 rows fit")
	}
}

func TestRulesAndSigns(t *testing.T) {
	in, both := []int{0, 1}, Raises|Lowers
	table := func(levels Levels, outputs ...int) Gate[int] { return &Table{in, levels[:2], outputs} }
	two, mixed := Uniform(2, 3), Levels{4, 2, 3}
	for want, c := range map[string]struct {
		levels Levels
		gate   Gate[int]
		signs  [2]Sign
	}{
		"a | b":  {two, &Wide{And, in, []bool{true, true}, true}, [2]Sign{Raises, Raises}},
		"a & !b": {two, table(two, 0, 0, 1, 0), [2]Sign{Raises, Lowers}},
		"a ^ b":  {two, &Wide{Op: Xor, In: in}, [2]Sign{both, both}},
		"!a":     {two, &Cover{in, ParseCubes("10", "11"), true}, [2]Sign{Lowers, 0}},
		"?":      {two, Unknown{}, [2]Sign{}},

		"2 if a >= 2 & !b; 1 if a == 1; else 0": {mixed, table(mixed, 0, 0, 1, 1, 2, 0, 2, 0), [2]Sign{both, Lowers}},
		"1 if 1 <= a <= 2 & b; else 0":          {mixed, table(mixed, 0, 0, 0, 1, 0, 1, 0, 0), [2]Sign{both, Raises}},
		"1 if a <= 1; else 0":                   {mixed, table(mixed, 1, 1, 1, 1, 0, 0, 0, 0), [2]Sign{Lowers, 0}},
	} {
		n := mustMixed(t, c.levels, Constant(0), Constant(0), c.gate)
		got, signs := n.Rule(2, []string{"a", "b"}[:len(n.Inputs(2))]), n.Signs(2)
		if got != want || [2]Sign{signs[0], signs[1]} != c.signs {
			t.Errorf("got %q with signs %v, want %q with %v", got, signs, want, c.signs)
		}
	}
}

// Every kind of gate must mean the same when it is evaluated, lowered and saved.
func TestFormsOfAGateAgree(t *testing.T) {
	in := []int{2, 0, 1}
	g := logic.New(t.Context(), 3)
	for _, gate := range []Gate[int]{
		&Wide{And, in, []bool{true, false, false}, false},
		&Wide{Or, in, nil, true},
		&Wide{Xor, in, []bool{false, true, false}, false},
		&Cover{in, ParseCubes("1-0", "-11"), true},
		&Formula{in, g.Cone(g.Mux(g.Input(2), g.Input(0), g.Input(0).Not()))},
		&Table{in, Uniform(2, 3), []int{0, 1, 1, 1, 0, 0, 1, 0}},
	} {
		n := mustMixed(t, Uniform(2, 4), Unknown{}, Constant(1), Constant(0), gate)
		saved, _ := Save(n)
		loaded, err := Load(saved)
		if err != nil || loaded.Gate(0) != (Unknown{}) {
			t.Fatalf("%v: %v", gate, err)
		}
		lowered := &Formula{in, coneOf(n, 3)}
		for x, more := make([]int, 3), true; more; more = Uniform(2, 3).Next(x) {
			if want := gate.Eval(x); lowered.Eval(x) != want || loaded.Gate(3).Eval(x) != want {
				t.Errorf("%v on %v", gate, x)
			}
		}
	}
}

func TestLoadVetsLevels(t *testing.T) {
	table := func(outputs []int, inputs ...int) savedGate {
		return savedGate{Kind: "table", Inputs: inputs, Table: outputs}
	}
	for name, saved := range map[string]Saved{
		"too few":       {3, Levels{3}, 0, []savedGate{table([]int{0}), table([]int{0})}},
		"not the most":  {4, Levels{3, 2}, 0, []savedGate{table([]int{0}), table([]int{0})}},
		"value outside": {3, Levels{3, 2}, 0, []savedGate{table([]int{0}), table([]int{2})}},
		"wrong rows":    {3, Levels{3, 2}, 0, []savedGate{table([]int{0, 1, 2}, 1), table([]int{0})}},
		"no such input": {3, Levels{3, 2}, 0, []savedGate{table([]int{0, 1}, 7), table([]int{0})}},
	} {
		if _, err := Load(saved); !errors.Is(err, fault.ErrInvalid) {
			t.Errorf("%s: %v", name, err)
		}
	}
}
