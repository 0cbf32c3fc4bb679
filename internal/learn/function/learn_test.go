package function

import (
	"context"
	"math"
	"math/bits"
	"math/rand/v2"
	"testing"

	"github.com/querylearn/querylearn/internal/algebra/gf"
	"github.com/querylearn/querylearn/internal/base/packed"
	"github.com/querylearn/querylearn/internal/learn/search"
	"github.com/querylearn/querylearn/internal/model/automaton"
	"github.com/querylearn/querylearn/internal/model/bdd"
	"github.com/querylearn/querylearn/internal/session"
)

// learnWord runs the engine on a function of one word, with no teacher and no Effort. It
// returns the latest model if the calls run out.
func learnWord(vars int, calls int64, seed uint64, f func(uint64) bool) (*automaton.Automaton, error) {
	cfg := session.Config[bool]{
		Domain: session.Domain[bool]{
			Size:   math.Ldexp(1, vars),
			Sample: func(rng *rand.Rand) string { return string(packed.PackWord(rng.Uint64() >> (64 - vars))) },
		},
		Query:      func(_ context.Context, q string) (bool, error) { return f(packed.Bits(q).Word(0)), nil },
		MaxQueries: calls, MaxMemory: 1 << 30, MaxWork: 1, MaxRounds: math.MaxInt,
		Workers: 1, BatchSize: 256, Votes: 1, Seed: seed, NoEnumeration: true,
	}
	field := gf.Prime(2)
	h, _, err := session.Learn(context.Background(), cfg, nil, automaton.FromDiagram(field, bdd.Constant(false)),
		func(r *Run) { Learn(r, vars, field) })
	return h, err
}

func TestSmallFunctionsAreLearnedExactly(t *testing.T) {
	const vars = 10
	for seed := range uint64(20) {
		rng := rand.New(rand.NewPCG(seed, 1))
		table := make([]bool, 1<<vars)
		for range 1 + rng.IntN(8) {
			mask, want := 1|rng.IntN(1<<vars)&rng.IntN(1<<vars), rng.IntN(1<<vars)
			for x := range table {
				table[x] = table[x] != (x&mask == want&mask)
			}
		}
		h, err := learnWord(vars, 1e6, seed, func(x uint64) bool { return table[x] })
		for x, want := range table {
			if err != nil || h.Eval(packed.PackWord(uint64(x))) != want {
				t.Fatalf("seed %d: wrong on %#x, or %v", seed, x, err)
			}
		}
	}
}

func TestWeightedSumsNeedFewCalls(t *testing.T) {
	for name, f := range map[string]func(uint64) bool{
		"divisible":  func(x uint64) bool { return x%89 == 0 },
		"even range": func(x uint64) bool { return x%60 < 7 },
		"big-endian": func(x uint64) bool { return bits.ReverseBytes32(uint32(x))%37 == 5 },
		"bytes":      func(x uint64) bool { return (x&255+3*(x>>8&255)+7*(x>>24&255)+x>>32)%53 == 7 },
	} {
		h, _ := learnWord(40, 8000, 0, f)
		for x := range search.Uniform(40, 5000, rand.New(rand.NewPCG(1, 1))) {
			if h.Eval(x) != f(x.Word(0)) {
				t.Fatalf("%s: wrong on %#x", name, x.Word(0))
			}
		}
	}
}

// The sum fits the first answers, and the trees must then add the exception to it.
func TestASumWithAnException(t *testing.T) {
	f := func(x uint64) bool { return x%11 == 3 && x>>10 != 0xb5 }
	h, err := learnWord(18, 1e6, 0, f)
	for x := range uint64(1 << 18) {
		if err != nil || h.Eval(packed.PackWord(x)) != f(x) {
			t.Fatalf("wrong on %#x, or %v", x, err)
		}
	}
}

func TestOperandsAreInterleaved(t *testing.T) {
	h, err := learnWord(48, 1e6, 0, func(x uint64) bool { return x&0xffffff < x>>24 })
	if _, width := h.Size(); err != nil || width > 4 || len(h.Order()) != 48 {
		t.Errorf("the order %v has width %d, or %v", h.Order(), width, err)
	}
	if p := patternOf([]int{15, 7, 6, 14, 13, 5, 4, 12, 3}); p != (pattern{8, -1}) {
		t.Errorf("the pattern is %v", p)
	}
	if p := patternOf(search.Range(20)); p != (pattern{}) {
		t.Errorf("the given order has the pattern %v", p)
	}
}

// The trees that are derived from a diagram must sort every state into itself.
func TestPlantedTreesTellTheStatesApart(t *testing.T) {
	const vars = 8
	rng, table := rand.New(rand.NewPCG(1, 1)), make([]bool, 1<<vars)
	for x := range table {
		table[x] = rng.IntN(4) == 0
	}
	g := newGraph(vars, packed.Vector{0b0110_1010}, bdd.FromTable(rng.Perm(vars), table, len(table), func() {}).Layered())
	for level, cut := range g.cuts[:vars] {
		for _, r := range cut.states {
			at := cut.tree
			for !at.isState() {
				f := g.forks[at]
				at = f.side[bdd.Leaf(table[g.after(packed.Vector{0}, r, f.suffix)[0]])]
			}
			if at.state() != r {
				t.Errorf("level %d: state %d is sorted into %d", level, r, at.state())
			}
		}
	}
}
