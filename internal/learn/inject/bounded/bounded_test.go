package bounded

import (
	"errors"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/stat/combin"

	"github.com/querylearn/querylearn/internal/base/fault"
	"github.com/querylearn/querylearn/internal/learn/inject"
	"github.com/querylearn/querylearn/internal/learn/search"
	"github.com/querylearn/querylearn/internal/model/circuit"
	"github.com/querylearn/querylearn/internal/session"
	"github.com/querylearn/querylearn/internal/testing/testenv"
)

// withLearner gives a test the learner whose hypothesis is random tables, with the views
// of its wires up to date.
func withLearner(t *testing.T, rng *rand.Rand, levels circuit.Levels, test func(*learner)) {
	n := len(levels)
	cfg := session.Config[int]{Domain: session.Domain[int]{Size: math.Inf(1)}, MaxWork: 1, MaxMemory: 1 << 30, Votes: 1}
	_, _, err := session.Learn(t.Context(), cfg, nil, circuit.Blank(levels, 0), func(r *session.Run[experiment, int, *circuit.Network[int]]) {
		l := newLearner(&inject.Target[int]{Run: r, Config: inject.Config{Wires: n, FanIn: 3, MaxFixed: n, Levels: levels, Values: slices.Max(levels)}})
		for w := range n - 1 {
			gate := &table{In: []int{w + 1}}
			if w+2 < n {
				gate.In = append(gate.In, w+2+rng.IntN(n-w-2))
			}
			gate.Levels = levels.Of(gate.In)
			for range l.cells(gate.In) {
				gate.Outputs = append(gate.Outputs, rng.IntN(levels[w])*rng.IntN(2))
			}
			l.setGate(w, gate)
		}
		l.assemble()
		for wave := l.wave(); len(wave) > 0; wave = l.wave() {
			for _, w := range wave {
				l.wires[w].settled = true
			}
		}
		test(l)
	})
	if !errors.Is(err, fault.ErrConstant) { // nothing was asked
		t.Fatal(err)
	}
}

// The proof rests on the search finding a path whenever some experiment tells two values apart.
func TestPathSearchIsComplete(t *testing.T) {
	levels, found := circuit.Levels{2, 3, 2, 2, 3, 2}, map[bool]int{}
	for seed := range uint64(testenv.Trials(60, 3000)) {
		withLearner(t, rand.New(rand.NewPCG(seed, 1)), levels, func(l *learner) {
			w := 2 + int(seed%4)
			answer := func(row []int, v int) int { row[w] = v; return l.model.Eval(l.Pack(row)) }
			exists, choices, row := false, circuit.Levels{1, 4, 3, 3, 4, 3}, l.NewRow()
			for digits, more := make([]int, l.Wires), true; more && !exists; more = choices.Next(digits) {
				for i, digit := range digits {
					row[i] = digit - 1
				}
				exists = answer(row, 0) != answer(row, 1)
			}
			p := l.search.find(request{wire: w, values: []int{0, 1}})
			found[exists]++
			if (p != nil) != exists {
				t.Fatalf("seed %d: found %v, but brute force says %v", seed, p, exists)
			}
			for v := 0; exists && v < levels[w]; v++ {
				if answer(p.Apply(l.NewRow()), v) != p.responses[v] || p.responses[0] == p.responses[1] {
					t.Fatalf("seed %d: %+v is mispredicted", seed, p)
				}
			}
		})
	}
	if found[true] == 0 || found[false] == 0 {
		t.Errorf("outcomes: %v", found)
	}
}

func TestGapsCoverEveryPairOfLiterals(t *testing.T) {
	levels := circuit.Levels{2, 3, 2, 4, 2, 3, 2, 2}
	withLearner(t, rand.New(rand.NewPCG(1, 1)), levels, func(l *learner) {
		s, others := l.newSolver(0, nil), search.Range(len(levels))[1:]
		s.gate = circuit.Constant(0)
		s.enter(others)
		g := s.newGaps(nil, nil, others)
		g.strength, g.doubtful = 2, len(others)
		seen, rows, want := map[[4]int]bool{}, 0, 0
		for f := g.next(); f != nil; f = g.next() {
			rows++
			for _, pair := range combin.Combinations(len(others), 2) {
				a, b := others[pair[0]], others[pair[1]]
				seen[[4]int{a, f.At(a), b, f.At(b)}] = true
			}
		}
		for _, pair := range combin.Combinations(len(others), 2) {
			want += levels[others[pair[0]]] * levels[others[pair[1]]]
		}
		if len(seen) != want || rows > 24 {
			t.Errorf("%d rows show %d pairs, of %d", rows, len(seen), want)
		}
	})
}
