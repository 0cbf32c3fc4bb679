package packed

import (
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

func checkExperiment[V Value](t *testing.T, row []V, top V) {
	t.Helper()
	var arena Arena
	fixed := map[int]V{}
	for wire, v := range row {
		if v != Free {
			fixed[wire] = v
		}
	}
	wires := slices.Sorted(maps.Keys(fixed))
	e := PackRow(&arena, row)
	if other := PackFixed(&arena, wires, func(wire int) V { return row[wire] }); e != other {
		t.Fatalf("row %v has two encodings, %q and %q", row, e, other)
	}
	if got := maps.Collect(e.All()); !maps.Equal(got, fixed) || e.Len() != len(fixed) {
		t.Fatalf("row %v reads back as %v, of length %d", row, got, e.Len())
	}
	for wire := -1; wire < len(row)+9; wire++ {
		want, wantFixed := fixed[wire]
		if v, ok := e.At(wire); v != want || ok != wantFixed {
			t.Fatalf("row %v: At(%d) = %v, %v", row, wire, v, ok)
		}
	}
	back := make([]V, len(row))
	if e.Unpack(back); !slices.Equal(back, row) {
		t.Fatalf("row %v unpacks to %v", row, back)
	}
	if _, misfit := e.Misfit(len(row), top); misfit || !e.Valid(len(row), top) || !e.Within(len(row)) {
		t.Fatalf("row %v is refused", row)
	}
	if len(wires) > 0 {
		last := wires[len(wires)-1]
		if wire, misfit := e.Misfit(last, top); !misfit || wire != last || e.Valid(last, top) || e.Within(last) {
			t.Fatalf("row %v is accepted for %d wires", row, last)
		}
	}
}

func TestExperimentRoundTrip(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	for range 2000 {
		wires, density := rng.IntN(1<<rng.IntN(10)), rng.Float64()
		values := []int{2, 3, 4, 15, 16, 255, 256, 65535, 65536, 1 << 20}[rng.IntN(10)]
		ints, floats := NewRow[int](wires), NewRow[float64](wires)
		for wire := range wires {
			if rng.Float64() < density*density {
				ints[wire] = values - 1 - rng.IntN(values)*rng.IntN(2)
				floats[wire] = rng.Float64() * float64(values%2)
			}
		}
		checkExperiment(t, ints, values-1)
		checkExperiment(t, floats, 1)
	}
}

// Journals hold these bytes, so they must never change.
func TestExperimentBytes(t *testing.T) {
	var arena Arena
	far := NewRow[int](301)
	far[300] = 2
	for _, c := range [][2]string{
		{string(PackRow(&arena, []int{Free, Free})), ""},
		{string(PackRow(&arena, []int{0, Free, 1, 2, 0})), "\x02\xe1\x01"},
		{string(PackRow(&arena, []int{3, Free, 14})), "\x04\x04\x0f"},
		{string(PackRow(&arena, far)), "\x88\x2c\x01\x02"},
		{string(PackRow(&arena, []float64{Free, 1})), "\x87\x01\x00\x00\x00\x00\x00\x00\xf0\x3f"},
		{string(PackRow(&arena, []float64{math.Copysign(0, -1)})), "\x02\x01"},
	} {
		if c[0] != c[1] {
			t.Errorf("got %q, want %q", c[0], c[1])
		}
	}
}

func TestOnlyCanonicalExperimentsAreValid(t *testing.T) {
	rng := rand.New(rand.NewPCG(2, 2))
	valid := 0
	for range 20000 {
		b := []byte{[]byte{0, 2, 3, 4, 8, 16, 0x80, 0x88, 0xbf, 0xc0}[rng.IntN(10)]}
		for range rng.IntN(18) {
			b = append(b, byte(rng.IntN(1<<rng.IntN(9))))
		}
		if e := Experiment[int](b); e.Valid(100, 20) {
			valid++
			row := make([]int, 100)
			if e.Unpack(row); PackRow(new(Arena), row) != e {
				t.Fatalf("%q is accepted but not canonical", e)
			}
		}
	}
	if valid == 0 {
		t.Error("no string was valid")
	}
}
