package querylearn_test

import (
	"bytes"
	"errors"
	"fmt"
	"math/rand/v2"
	"os/exec"
	"slices"
	"strings"
	"testing"

	ql "github.com/querylearn/querylearn"
	"github.com/querylearn/querylearn/internal/testing/testenv"
)

// automatonByDefinition evaluates an automaton from what its methods show.
func automatonByDefinition(a ql.Automaton[ql.Bits, bool], x ql.Bits) bool {
	field, final := a.Field(), a.Final()
	weights := make([]int, len(final))
	weights[0] = 1
	for _, variable := range a.VarOrder() {
		next := make([]int, len(final))
		for t := range a.Transitions() {
			if (t.Symbol == '1') == x.At(variable) {
				next[t.To] = field.Add(next[t.To], field.Mul(weights[t.From], t.Weight))
			}
		}
		weights = next
	}
	value := 0
	for state, weight := range weights {
		value = field.Add(value, field.Mul(weight, final[state]))
	}
	return value != 0
}

func TestAutomatonShowsAndSavesItsFunction(t *testing.T) {
	for seed := range uint64(40) {
		rng := rand.New(rand.NewPCG(seed, 3))
		m, prime := multRandomTable(rng), []int{2, 3, 7}[seed%3]
		learned, err := ql.NewMultiplicityLearner(m.vars, prime).Learn(t.Context(), ql.Func(m.Eval))
		if err != nil {
			t.Fatal(err)
		}
		for _, a := range []ql.Automaton[ql.Bits, bool]{learned.Model, multRandomAutomaton(t, rng, m.vars+1, 3, prime)} {
			if order := slices.Sorted(slices.Values(a.VarOrder())); len(slices.Compact(order)) != a.Vars() {
				t.Fatalf("seed %d: the order %v is no permutation", seed, a.VarOrder())
			}
			var loaded ql.Automaton[ql.Bits, bool]
			data, err := a.MarshalJSON()
			if err := errors.Join(err, ql.Unmarshal(data, &loaded)); err != nil {
				t.Fatal(err)
			}
			for range 32 {
				x := ql.BitsFromUint64(a.Vars(), rng.Uint64())
				if want := a.Eval(x); automatonByDefinition(a, x) != want || loaded.Eval(x) != want {
					t.Fatalf("seed %d: the forms of %v disagree on %v", seed, a, x)
				}
			}
		}
	}
}

func TestAutomatonRejectsBadData(t *testing.T) {
	const layer = `{"var":0,"zero":[[]],"one":[[0,1]]}`
	for cause, model := range map[string]string{
		"not a prime":       `"prime":4,"layers":[],"final":[1]`,
		"start states":      `"prime":2,"layers":[],"final":[1,1]`,
		"already read":      `"prime":2,"layers":[` + layer + `,` + layer + `],"final":[1]`,
		"out of range":      `"prime":2,"layers":[{"var":2,"zero":[[]],"one":[[]]}],"final":[1]`,
		"rows for zero":     `"prime":2,"layers":[{"var":0,"zero":[[]],"one":[]}],"final":[1]`,
		"bad target":        `"prime":2,"layers":[{"var":0,"zero":[[1,1]],"one":[[]]}],"final":[1]`,
		"or weight":         `"prime":2,"layers":[{"var":0,"zero":[[0]],"one":[[0,2]]}],"final":[1]`,
		"outside the field": `"prime":3,"layers":[` + layer + `],"final":[3]`,
	} {
		var a ql.Automaton[ql.Bits, bool]
		err := ql.Unmarshal([]byte(`{"format":"querylearn","version":1,"kind":"automaton","model":{"vars":2,`+model+`}}`), &a)
		if !errors.Is(err, ql.ErrInvalid) || !strings.Contains(err.Error(), cause) {
			t.Errorf("got %v, want ErrInvalid with %q", err, cause)
		}
	}
}

func TestAutomatonShowsAFormula(t *testing.T) {
	for want, f := range map[string]func(x func(int) bool) bool{
		"false":                  func(func(int) bool) bool { return false },
		"x0 && (!x1 || x3)":      func(x func(int) bool) bool { return x(0) && (!x(1) || x(3)) },
		"x0 != x1 != x2":         func(x func(int) bool) bool { return x(0) != x(1) != x(2) },
		"x0 && x1 || !x0 && !x2": func(x func(int) bool) bool { return x(0) && x(1) || !x(0) && !x(2) },
		"x0 && x1 || x2 && x3":   func(x func(int) bool) bool { return x(0) && x(1) || x(2) && x(3) },
	} {
		a := multDiagram(t, []int{0, 1, 2, 3}, func(seen, variable, bit int) int { return seen | bit<<variable },
			func(seen int) bool { return f(func(i int) bool { return seen>>i&1 == 1 }) })
		if _, got, _ := strings.Cut(a.String(), "\n"); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestAutomatonDrawsEachTransition(t *testing.T) {
	a := multRandomAutomaton(t, rand.New(rand.NewPCG(1, 4)), 3, 2, 5)
	var drawing bytes.Buffer
	if err := a.WriteDOT(&drawing, `"quoted"`, "<b>", `back\slash`); err != nil {
		t.Fatal(err)
	}
	for transition := range a.Transitions() {
		if edge := fmt.Sprintf(" %d -> %d ", transition.From, transition.To); !strings.Contains(drawing.String(), edge) {
			t.Errorf("the drawing lacks%s", edge)
		}
	}
	dot := exec.Command(testenv.Tool(t, "dot"), "-Tsvg")
	dot.Stdin = &drawing
	if svg, err := dot.Output(); err != nil || !bytes.Contains(svg, []byte("&lt;b&gt;")) {
		t.Errorf("dot: %v\n%s", err, svg)
	}
}
