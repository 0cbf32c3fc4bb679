package querylearn_test

import (
	"context"
	"crypto/sha256"
	"encoding/binary"
	"encoding/json"
	"errors"
	"hash/crc32"
	"math"
	"math/bits"
	"math/rand/v2"
	"net/netip"
	"slices"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	ql "github.com/querylearn/querylearn"
	"github.com/querylearn/querylearn/internal/testing/testenv"
)

// multTable is a function of a few bits, and its own exact teacher.
type multTable struct {
	vars   int
	values []bool
	rng    *rand.Rand
}

func (m multTable) Eval(x ql.Bits) bool { return m.values[x.Uint64(0)] }

func (m multTable) Counterexample(_ context.Context, h ql.Model[ql.Bits, bool]) (ql.Verdict[ql.Bits, bool], error) {
	start := m.rng.IntN(len(m.values))
	for i := range m.values {
		if x := ql.BitsFromUint64(m.vars, uint64(start+i)); h.Eval(x) != m.Eval(x) {
			return ql.Verdict[ql.Bits, bool]{Found: true, Query: x, Answer: m.Eval(x)}, nil
		}
	}
	return ql.Verdict[ql.Bits, bool]{Proved: true}, nil
}

// multRandomTable draws constants, needles, noise, and sums and unions of terms.
func multRandomTable(rng *rand.Rand) multTable {
	m := multTable{vars: rng.IntN(11), rng: rng}
	m.values = slices.Repeat([]bool{rng.IntN(2) == 0}, 1<<m.vars)
	switch kind := rng.IntN(4); kind {
	case 0:
		for range rng.IntN(4) {
			i := rng.IntN(len(m.values))
			m.values[i] = !m.values[i]
		}
	case 1:
		density := rng.Float64()
		for i := range m.values {
			m.values[i] = rng.Float64() < density
		}
	default:
		for range 1 + rng.IntN(12) {
			mask, want := rng.IntN(len(m.values)), rng.IntN(len(m.values))
			for i := range m.values {
				if i&mask == want&mask {
					m.values[i] = kind == 2 || !m.values[i]
				}
			}
		}
	}
	return m
}

func TestMultiplicityLearnsSmallFunctions(t *testing.T) {
	for seed := range uint64(testenv.Trials(200, 10_000)) {
		m := multRandomTable(rand.New(rand.NewPCG(seed, 1)))
		for _, taught := range []bool{false, true} {
			l, o := ql.NewMultiplicityLearner(m.vars, []int{2, 3, 5}[seed%3]), ql.Func(m.Eval)
			if l.Seed = seed; taught {
				l, o = ql.WithoutEnumeration(l), ql.WithTeacher(o, m)
			}
			result, err := l.Learn(t.Context(), o)
			if err != nil || result.Guarantee != ql.Proved {
				t.Fatalf("seed %d, teacher %v: %v, %v", seed, taught, result.Guarantee, err)
			}
			if v, _ := m.Counterexample(t.Context(), result.Model); v.Found {
				t.Fatalf("seed %d, teacher %v: wrong on %v", seed, taught, v.Query)
			}
		}
	}
}

// multRandomAutomaton returns a dense automaton with rank states in each cut.
func multRandomAutomaton(t testing.TB, rng *rand.Rand, vars, rank, prime int) ql.Automaton[ql.Bits, bool] {
	rows := func(states int) (rows [][]int) {
		for range states {
			var row []int
			for to := range rank {
				row = append(row, to, rng.IntN(prime))
			}
			rows = append(rows, row)
		}
		return rows
	}
	var layers []any
	for k, states := 0, 1; k < vars; k, states = k+1, rank {
		layers = append(layers, map[string]any{"var": k, "zero": rows(states), "one": rows(states)})
	}
	return multUnmarshal(t, map[string]any{"vars": vars, "prime": prime, "layers": layers, "final": slices.Repeat([]int{1}, rank)})
}

func TestMultiplicityKeepsThePolynomialBound(t *testing.T) {
	const vars = 40
	for _, c := range []struct {
		prime int
		ranks []int
	}{{2, []int{4, 8, 16, 32, 64}}, {3, []int{2, 4, 6}}, {5, []int{2, 3}}} {
		for _, rank := range c.ranks[:testenv.Trials(2, len(c.ranks))] {
			target := multRandomAutomaton(t, rand.New(rand.NewPCG(uint64(rank), 2)), vars, rank, c.prime)
			result, err := ql.NewMultiplicityLearner(vars, c.prime).Learn(t.Context(), ql.Simulate(target))
			if err != nil || result.Guarantee != ql.Proved {
				t.Fatalf("rank %d modulo %d: %v, %v", rank, c.prime, result.Guarantee, err)
			}
			// The automaton whose value is 0 or 1 is the target's power p−1. Its
			// states are the monomials of that degree in the target's.
			width := 1
			for i := 1; i < c.prime; i++ {
				width = width * (rank + i - 1) / i
			}
			t.Logf("rank %d modulo %d: width %d, %d queries, %d rounds", rank, c.prime, width, result.Stats.Queries, result.Stats.Rounds)
			// A table has up to 2·width² entries a layer. It waits for some queries, and
			// is then sure of one in 17.
			if bound := int64(20_000 + 4*vars*vars + 17*2*vars*width*width); result.Stats.Queries > bound {
				t.Errorf("rank %d modulo %d: %d queries, want at most %d", rank, c.prime, result.Stats.Queries, bound)
			}
		}
	}
}

func multBytes(v uint64) (b [4]byte) {
	binary.LittleEndian.PutUint32(b[:], uint32(v))
	return b
}

// multWordFunctions are functions from the standard library, on one word.
var multWordFunctions = []struct {
	name string
	vars int
	f    func(uint64) bool
}{
	{"unicode.IsLetter", 21, func(v uint64) bool { return unicode.IsLetter(rune(v)) }},
	{"utf8.Valid", 32, func(v uint64) bool { b := multBytes(v); return utf8.Valid(b[:]) }},
	{"netip.Addr.IsPrivate", 32, func(v uint64) bool { return netip.AddrFrom4(multBytes(v)).IsPrivate() }},
	{"crc32", 32, func(v uint64) bool { b := multBytes(v); return crc32.ChecksumIEEE(b[:])>>7&1 != 0 }},
}

func multLearnWord(t *testing.T, vars int, f func(uint64) bool, hints ...ql.Bits) ql.Result[ql.Function] {
	t.Helper()
	result, err := ql.LearnFunc(t.Context(), vars, func(x ql.Bits) bool { return f(x.Uint64(0)) }, hints...)
	if err != nil {
		t.Fatal(err)
	}
	want := ql.Probable
	if vars <= 24 {
		want = ql.Proved
	}
	if result.Guarantee != want {
		t.Fatalf("the guarantee is %v, want %v", result.Guarantee, want)
	}
	return result
}

// The full run checks every input, which takes some minutes.
func TestLearnFuncLearnsTheStandardLibrary(t *testing.T) {
	for _, c := range multWordFunctions[:testenv.Trials(2, len(multWordFunctions))] {
		t.Run(c.name, func(t *testing.T) {
			model := multLearnWord(t, c.vars, c.f).Model
			for v, step := uint64(0), uint64(testenv.Trials(1<<(c.vars-19)+1, 1)); v < 1<<c.vars; v += step {
				if model.Eval(ql.BitsFromUint64(c.vars, v)) != c.f(v) {
					t.Fatalf("wrong on %#x", v)
				}
			}
		})
	}
}

// multDiagram returns the function of a deterministic automaton, given the order,
// the state that follows a state on a variable's bit, and the last states that
// accept. It is an independent statement of a target that is too wide to check
// on every input.
func multDiagram[S comparable](t *testing.T, order []int, next func(s S, variable, bit int) S, accepts func(S) bool) ql.Function {
	var layers []any
	states := make([]S, 1)
	for _, variable := range order {
		var following []S
		var rows [2][][]int
		for _, s := range states {
			for bit := range rows {
				to := next(s, variable, bit)
				if !slices.Contains(following, to) {
					following = append(following, to)
				}
				rows[bit] = append(rows[bit], []int{slices.Index(following, to), 1})
			}
		}
		layers, states = append(layers, map[string]any{"var": variable, "zero": rows[0], "one": rows[1]}), following
	}
	final := make([]int, len(states))
	for i, s := range states {
		if accepts(s) {
			final[i] = 1
		}
	}
	return multUnmarshal(t, map[string]any{"vars": len(order), "prime": 2, "layers": layers, "final": final})
}

func multUnmarshal(t testing.TB, model map[string]any) (a ql.Automaton[ql.Bits, bool]) {
	data, err := json.Marshal(map[string]any{"format": "querylearn", "version": 1, "kind": "automaton", "model": model})
	if err == nil {
		err = ql.Unmarshal(data, &a)
	}
	if err != nil {
		t.Fatal(err)
	}
	return a
}

func multWantEqual(t *testing.T, got, want ql.Function) {
	t.Helper()
	if v, err := ql.Compare(t.Context(), got, want); err != nil || !v.Proved {
		t.Errorf("wrong on %#x: %v", v.Query.Uint64(0), err)
	}
}

// multLearnExactly learns f from queries alone, and compares it with the exact
// model. The full run uses LearnFunc, and also tries many seeds.
func multLearnExactly(t *testing.T, f func(uint64) bool, exact ql.Function, seeds int, hints ...ql.Bits) {
	if testenv.Trials(0, 1) == 1 {
		multWantEqual(t, multLearnWord(t, exact.Vars(), f, hints...).Model, exact)
	}
	for seed := range uint64(testenv.Trials(1, seeds)) {
		l := ql.NewFunctionLearner(exact.Vars())
		l.Seed, l.Hints = seed, hints
		result, err := l.Learn(t.Context(), ql.Func(func(x ql.Bits) bool { return f(x.Uint64(0)) }))
		if err != nil || result.Guarantee != ql.Unrefuted {
			t.Fatalf("seed %d: %v, %v", seed, result.Guarantee, err)
		}
		t.Logf("seed %d: %d queries, %d of them tests", seed, result.Stats.Queries, result.Stats.Tests)
		multWantEqual(t, result.Model, exact)
	}
}

func multDescending(vars int) []int {
	order := make([]int, vars)
	for i := range order {
		order[i] = vars - 1 - i
	}
	return order
}

func TestFunctionLearnerFindsTheRareCasesOfFloats(t *testing.T) {
	type operand struct{ negative, finite, exponent, fraction bool }
	type state struct {
		of    [2]operand
		order int // of the magnitudes
		first int // the bit of the first operand that awaits its partner
	}
	var order []int
	for _, i := range multDescending(32) {
		order = append(order, i, 32+i)
	}
	exact := multDiagram(t, order, func(s state, variable, bit int) state {
		o, place := &s.of[variable/32], variable%32
		switch {
		case place == 31:
			o.negative = bit == 1
			return s
		case place >= 23:
			o.finite, o.exponent = o.finite || bit == 0, o.exponent || bit == 1
		default:
			o.fraction = o.fraction || bit == 1
		}
		if variable < 32 {
			s.first = bit
			return s
		}
		if s.order == 0 {
			s.order = s.first - bit
		}
		s.first = 0
		return s
	}, func(s state) bool {
		a, b := s.of[0], s.of[1]
		switch {
		case !a.finite && a.fraction, !b.finite && b.fraction:
			return false
		case a.negative != b.negative:
			return a.negative && (a.exponent || a.fraction || b.exponent || b.fraction)
		case a.negative:
			return s.order > 0
		}
		return s.order < 0
	})
	multLearnExactly(t, func(v uint64) bool { return math.Float32frombits(uint32(v)) < math.Float32frombits(uint32(v>>32)) }, exact, 10)
}

func TestFunctionLearnerLearnsDivisibility(t *testing.T) {
	divisor := testenv.Trials(13, 97)
	exact := multDiagram(t, multDescending(48), func(rest, _, bit int) int { return (2*rest + bit) % divisor }, func(rest int) bool { return rest == 0 })
	multLearnExactly(t, func(v uint64) bool { return v%uint64(divisor) == 0 }, exact, 3)
}

// The exception is one input in 2^48, at which both numbers are on their bounds.
func TestFunctionLearnerFindsAnExceptionInACorner(t *testing.T) {
	const least, most = 0x5a6d93, 0xb2c9a5
	f := func(x ql.Bits) bool {
		a, b := x.Uint64(0)&0xffffff, x.Uint64(0)>>24
		return a >= least && b <= most && (a != least || b != most)
	}
	for seed := range uint64(testenv.Trials(2, 50)) {
		l := ql.NewFunctionLearner(48)
		l.Seed = seed
		result, err := l.Learn(t.Context(), ql.Func(f))
		if err != nil || result.Model.Eval(ql.BitsFromUint64(48, most<<24|least)) || !result.Model.Eval(ql.BitsFromUint64(48, most<<24|least+1)) {
			t.Errorf("seed %d: wrong at the corner, or %v", seed, err)
		}
	}
}

func TestFunctionLearnerFindsTheDivisionThatOverflows(t *testing.T) {
	divides := func(x ql.Bits) bool {
		a, b := int32(x.Uint64(0)), int32(x.Uint64(0)>>32)
		return b != 0 && (a != math.MinInt32 || b != -1)
	}
	result, err := ql.NewFunctionLearner(64).Learn(t.Context(), ql.Func(divides))
	if err != nil || result.Model.Eval(ql.BitsFromUint64(64, 0xffffffff_80000000)) {
		t.Errorf("learned %v, %v", result.Model, err)
	}
}

func TestAHintRescuesANeedle(t *testing.T) {
	const magic uint64 = 0x9e3779b97f4a7c15
	for _, mask := range []uint64{math.MaxUint64, 0xffff0ff0f0ffff3f} {
		f := func(v uint64) bool { return v&mask == magic&mask }
		result, err := ql.NewFunctionLearner(64).Learn(t.Context(), ql.Func(func(x ql.Bits) bool { return f(x.Uint64(0)) }))
		if !errors.Is(err, ql.ErrConstant) || result.Guarantee != ql.Partial {
			t.Errorf("without a hint: %v, %v; want ErrConstant", result.Guarantee, err)
		}
		exact := multDiagram(t, multDescending(64), func(missed bool, i, bit int) bool {
			return missed || mask>>i&1 == 1 && int(magic>>i&1) != bit
		}, func(missed bool) bool { return !missed })
		multLearnExactly(t, f, exact, 10, ql.BitsFromUint64(64, magic))
	}
}

func TestFunctionLearnerIgnoresIrrelevantVariables(t *testing.T) {
	const vars, gap = 10_000, 613
	result, err := ql.NewFunctionLearner(vars).Learn(t.Context(), ql.Func(func(x ql.Bits) bool {
		var v uint
		for i := range 16 {
			if x.At(gap * i) {
				v |= 1 << i
			}
		}
		return v&0xff < v>>8
	}))
	if err != nil {
		t.Fatal(err)
	}
	for v := range uint(1 << 16) {
		var ones []int
		for rest := v; rest != 0; rest &= rest - 1 {
			ones = append(ones, gap*bits.TrailingZeros(rest))
		}
		if result.Model.Eval(ql.NewBits(vars, ones...)) != (v&0xff < v>>8) {
			t.Fatalf("wrong on %#x", v)
		}
	}
	if support, err := ql.Support(t.Context(), result.Model); err != nil || len(support) != 16 {
		t.Errorf("the support is %v, %v", support, err)
	}
}

func multHashBit(x ql.Bits) bool { return sha256.Sum256(x.AppendBytes(nil))[0]&1 == 1 }

func TestFunctionLearnerStopsWithItsLatestModel(t *testing.T) {
	broken := errors.New("broken")
	for name, want := range map[string]error{"budget": ql.ErrLimit, "cancel": context.Canceled, "oracle": broken} {
		ctx, cancel := context.WithCancel(t.Context())
		defer cancel()
		l, calls := ql.NewFunctionLearner(32), 0
		if name == "budget" {
			l.MaxQueries = 1000
		}
		result, err := l.Learn(ctx, ql.FuncContext(func(_ context.Context, x ql.Bits) (bool, error) {
			if calls++; calls > 1000 && name == "oracle" {
				return false, broken
			} else if calls > 1000 {
				cancel()
			}
			return x.At(3) != x.At(20), nil
		}))
		if !errors.Is(err, want) || result.Guarantee != ql.Partial {
			t.Errorf("%s: %v, %v", name, result.Guarantee, err)
		}
		if support, _ := ql.Support(t.Context(), result.Model); !slices.Equal(support, []int{3, 20}) {
			t.Errorf("%s: the model is %v", name, result.Model)
		}
	}
}

func TestFunctionLearnerGivesUpOnAHash(t *testing.T) {
	middleBit := func(x ql.Bits) bool { return (x.Uint64(0)&math.MaxUint32)*(x.Uint64(0)>>32)>>31&1 == 1 }
	for name, f := range map[string]func(ql.Bits) bool{"hash": multHashBit, "multiplier": middleBit} {
		t.Run(name, func(t *testing.T) {
			l := ql.NewFunctionLearner(64)
			l.MaxQueries = int64(testenv.Trials(60_000, 0))
			result, err := l.Learn(t.Context(), ql.Func(f))
			if t.Log(result.Stats, err); !errors.Is(err, ql.ErrLimit) || result.Guarantee != ql.Partial {
				t.Errorf("got %v, %v; want ErrLimit", result.Guarantee, err)
			}
		})
	}
}

func TestLearnFuncProvesAnySmallFunction(t *testing.T) {
	vars := testenv.Trials(14, 24)
	result, err := ql.LearnFunc(t.Context(), vars, multHashBit)
	if err != nil || result.Guarantee != ql.Proved {
		t.Fatal(result.Guarantee, err)
	}
	for v := range uint64(1 << 14) {
		if x := ql.BitsFromUint64(vars, v*0x9e3779b1); result.Model.Eval(x) != multHashBit(x) {
			t.Fatalf("wrong on %v", x)
		}
	}
}

func TestMultiplicityRejectsBadArguments(t *testing.T) {
	o := ql.Func(func(ql.Bits) bool { panic("asked") })
	for _, c := range [][2]int{{-1, 2}, {4, 0}, {4, 1}, {4, 9}, {4, -3}} {
		if _, err := ql.NewMultiplicityLearner(c[0], c[1]).Learn(t.Context(), o); !errors.Is(err, ql.ErrInvalid) {
			t.Errorf("%d variables modulo %d: %v", c[0], c[1], err)
		}
	}
	if _, err := ql.LearnFunc(t.Context(), 4, nil); !errors.Is(err, ql.ErrInvalid) {
		t.Errorf("a nil function: %v", err)
	}
}

// A table reads every variable, and may finish before the trees do.
func TestLearnedModelSkipsIdleVariables(t *testing.T) {
	res, err := ql.LearnFunc(t.Context(), 32, func(x ql.Bits) bool {
		return netip.AddrFrom4([4]byte(x.AppendBytes(nil))).IsPrivate()
	})
	if err != nil || !strings.Contains(res.Model.String(), "on 16 of 32 variables") {
		t.Errorf("got %v, %v", res.Model, err)
	}
}

func TestLearnFuncNamesARemedyThatItsCallerHas(t *testing.T) {
	if testenv.Trials(0, 1) == 0 {
		t.Skip("reaching a default limit takes some seconds")
	}
	_, err := ql.LearnFunc(t.Context(), 64, multHashBit)
	if !errors.Is(err, ql.ErrLimit) || !strings.Contains(err.Error(), "NewFunctionLearner") {
		t.Errorf("got %v", err)
	}
}
