package gf

import (
	"errors"
	"fmt"
	"math/big"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/querylearn/querylearn/internal/base/fault"
)

var testOrders = []int{2, 3, 4, 9, 251, 256, 257, 65521, 1 << 16, 59049, 65537, MaxPrime}

func mustField(t *testing.T, order int, modulus ...int) *Field {
	t.Helper()
	f, err := New(order, modulus...)
	if err != nil {
		t.Fatal(err)
	}
	return f
}

func eachField(t *testing.T, test func(*testing.T, *Field, *rand.Rand)) {
	for _, order := range testOrders {
		t.Run(fmt.Sprint(order), func(t *testing.T) {
			test(t, mustField(t, order), rand.New(rand.NewPCG(1, uint64(order))))
		})
	}
}

func TestIsPrimeAgreesWithMathBig(t *testing.T) {
	for _, start := range []int{-3, 65000, MaxPrime - 999} {
		for i := range 1000 {
			if n := start + i; IsPrime(n) != big.NewInt(int64(n)).ProbablyPrime(0) {
				t.Errorf("IsPrime(%d) = %t", n, IsPrime(n))
			}
		}
	}
}

func TestFieldAxioms(t *testing.T) {
	eachField(t, func(t *testing.T, f *Field, rng *rand.Rand) {
		for range 2000 {
			a, b, c := rng.IntN(f.order), rng.IntN(f.order), rng.IntN(f.order)
			want := int(int64(a) * int64(b) % int64(f.order))
			if f.ext != nil {
				want = mulPolynomials(a, b, f.char, f.ext.modulus)
			}
			digitwise := 0
			for place := int64(1); place < int64(f.order); place *= int64(f.char) {
				digitwise += int((int64(a)/place + int64(b)/place) % int64(f.char) * place)
			}
			if f.Mul(a, b) != want || f.Add(a, b) != digitwise || f.Add(f.Sub(a, b), b) != a ||
				f.Mul(a, f.Add(b, c)) != f.Add(f.Mul(a, b), f.Mul(a, c)) ||
				a != 0 && f.Mul(a, f.Inv(a)) != 1 || f.Pow(a, f.order) != a {
				t.Fatalf("arithmetic is wrong on %d, %d and %d", a, b, c)
			}
		}
	})
}

// The products are the worked examples of FIPS 197, whose modulus is the least.
func TestFieldOfAES(t *testing.T) {
	f := mustField(t, 256)
	if !slices.Equal(f.Modulus(), []int{1, 1, 0, 1, 1, 0, 0, 0, 1}) || f.Mul(0x57, 0x83) != 0xc1 || f.Mul(0x57, 0x13) != 0xfe {
		t.Errorf("modulus %v gives 57×83 = %x", f.Modulus(), f.Mul(0x57, 0x83))
	}
}

// Gauss's formula gives the number of monic irreducible polynomials.
func TestCountOfModuli(t *testing.T) {
	for _, c := range []struct{ p, degree, want int }{{2, 4, 3}, {2, 8, 30}, {3, 3, 8}, {3, 4, 18}, {5, 2, 10}} {
		order, count := Power{c.p, c.degree}.Value(), 0
		for number := range order {
			if _, err := New(order, monic(number, c.p, c.degree)...); err == nil {
				count++
			} else if !errors.Is(err, fault.ErrInvalid) {
				t.Fatal(err)
			}
		}
		if count != c.want {
			t.Errorf("%d moduli for order %d, want %d", count, order, c.want)
		}
	}
}

// randomVector favours the largest element, which is the first to overflow.
func randomVector(f *Field, n int, rng *rand.Rand) Vector {
	v, style := f.NewVector(n), rng.IntN(4)
	for i := range n {
		if style == 0 {
			v.Set(i, f.order-1)
		} else if style > 1 || rng.IntN(8) == 0 {
			v.Set(i, rng.IntN(f.order))
		}
	}
	return v
}

// combine is AddProduct by scalar arithmetic.
func combine(v, x Vector, m Matrix) []int {
	sum := v.Ints()
	for i := range min(x.n, len(m)) {
		for j := range m[i].n {
			sum[j] = v.f.Add(sum[j], v.f.Mul(x.At(i), m[i].At(j)))
		}
	}
	return sum
}

func testProducts(t *testing.T, f *Field, rng *rand.Rand) {
	for trial := range 40 {
		rows, columns := rng.IntN(90), rng.IntN(80)
		if f == Two {
			columns = trial*trial*3 + rng.IntN(64)
		}
		m := make(Matrix, rows)
		for i := range m {
			m[i] = randomVector(f, columns-rng.IntN(columns+1)*(trial%2), rng)
		}
		v, x := randomVector(f, columns, rng), randomVector(f, rng.IntN(rows+9), rng)
		want := combine(v, x, m)
		if v.AddProduct(x, m); !slices.Equal(v.Ints(), want) {
			t.Fatalf("wrong product with a matrix of %d by %d", rows, columns)
		}
		dot := 0
		for i := range min(v.n, x.n) {
			dot = f.Add(dot, f.Mul(v.At(i), x.At(i)))
		}
		if v.Dot(x) != dot {
			t.Fatalf("%v · %v = %d, want %d", v.Ints(), x.Ints(), v.Dot(x), dot)
		}
		x = x.Resize(rows)
		dots := randomVector(f, rows+3, rng)
		wantDots, wantRows := dots.Ints(), make([][]int, rows)
		for i, row := range m {
			m[i], wantDots[i] = row.Clone().Resize(columns), 0
			wantRows[i] = combine(m[i], f.VectorOf(x.At(i)), Matrix{v})
			for j, a := range wantRows[i] {
				wantDots[i] = f.Add(wantDots[i], f.Mul(a, v.At(j)))
			}
		}
		m.AddOuter(x, v)
		dots.SetDots(m, v)
		if !slices.EqualFunc(m, wantRows, func(row Vector, want []int) bool { return slices.Equal(row.Ints(), want) }) || !slices.Equal(dots.Ints(), wantDots) {
			t.Fatalf("wrong update or dot products of a matrix of %d by %d", rows, columns)
		}
	}
}

func TestProducts(t *testing.T) { eachField(t, testProducts) }

func TestLongSumDoesNotOverflow(t *testing.T) {
	const rows = 140_000
	for _, m := range []int{255, 65535, MaxPrime} {
		f := Residues(m)
		v, x := f.NewVector(1), f.VectorOf(slices.Repeat([]int{m - 1}, rows)...)
		if v.AddProduct(x, slices.Repeat(Matrix{f.VectorOf(m - 1)}, rows)); v.At(0) != rows%m {
			t.Errorf("modulo %d the sum is %d, want %d", m, v.At(0), rows%m)
		}
		if x.Dot(x) != rows%m {
			t.Errorf("modulo %d the dot product is %d, want %d", m, x.Dot(x), rows%m)
		}
	}
}

// testBasis plants the rank: a new vector is either a combination of earlier
// ones, or the only one so far to be nonzero in some column.
func testBasis(t *testing.T, f *Field, rng *rand.Rand) {
	n := 50
	if f == Two {
		n = 400
	}
	b, order := f.NewBasis(), rng.Perm(n)
	var accepted Matrix
	for rank, column := range order {
		v := f.NewVector(1 + slices.Max(order[:rank+1]))
		for _, used := range order[:rank] {
			v.Set(used, rng.IntN(f.order))
		}
		v.Set(column, 1+rng.IntN(f.order-1))
		if _, ok := b.Express(v); ok || !b.Insert(v) {
			t.Fatalf("vector %d counts as dependent", rank)
		}
		if accepted = append(accepted, v); rng.IntN(3) > 0 {
			continue
		}
		x := randomVector(f, len(accepted), rng)
		w := f.VectorOf(combine(f.NewVector(n), x, accepted)...).Resize(v.n)
		if got, ok := b.Express(w); !ok || !slices.Equal(got.Ints(), x.Ints()) || b.Insert(w) {
			t.Fatalf("at rank %d a combination is not recovered", b.Rank())
		}
	}
}

func TestCopyAtAndAddAt(t *testing.T) {
	eachField(t, func(t *testing.T, f *Field, rng *rand.Rand) {
		for range 100 {
			whole := randomVector(f, 1+rng.IntN(200), rng)
			from, want := rng.IntN(whole.n), whole.Ints()
			part := randomVector(f, 1+rng.IntN(whole.n-from), rng)
			if part.CopyAt(whole, from); !part.Equal(f.VectorOf(want[from:][:part.n]...)) {
				t.Fatalf("%d entries from %d of %d are not copied", part.n, from, whole.n)
			}
			for i := from; i < from+part.n; i++ {
				want[i] = f.Add(want[i], want[i])
			}
			if whole.AddAt(from, part); !whole.Equal(f.VectorOf(want...)) {
				t.Fatalf("%d entries from %d of %d are not added", part.n, from, whole.n)
			}
		}
	})
}

func TestBasis(t *testing.T) { eachField(t, testBasis) }

func TestEchelonSnapshotAndSolve(t *testing.T) {
	eachField(t, func(t *testing.T, f *Field, rng *rand.Rand) {
		const n = 70
		var e, snapshot Echelon
		factors := f.NewVector(n)
		for e.Rank() < n {
			v := randomVector(f, n, rng)
			if e.Reduce(v, factors); !v.IsZero() {
				snapshot = e
				e.Extend(v)
			}
		}
		last := e.rows[n-1].Clone()
		if snapshot.Reduce(last, factors); last.IsZero() {
			t.Error("a snapshot sees a later row")
		}
		x, want, got := randomVector(f, n, rng), randomVector(f, n-1, rng), f.NewVector(n-1)
		snapshot.Solve(x, want)
		if got.SetDots(snapshot.rows, x); !got.Equal(want) {
			t.Errorf("products are %v, want %v", got.Ints(), want.Ints())
		}
	})
}

func TestCompactKeepsTheSpan(t *testing.T) {
	const n = 64*minCompactWords + 5
	rng := rand.New(rand.NewPCG(1, 2))
	factors := Two.NewVector(n)
	var plain, compact Echelon
	for plain.Rank() < 3*compactEvery+70 {
		v := randomVector(Two, n, rng)
		v.Set(300, v.At(7)) // a column that never becomes a pivot
		w := v.Clone()
		plain.Reduce(v, factors)
		if compact.Reduce(w, factors); !v.Equal(w) {
			t.Fatalf("at rank %d the remainders differ", plain.Rank())
		}
		if !v.IsZero() {
			plain.Extend(v)
			compact.Extend(w)
			compact.Compact()
		}
	}
	if r := compact.reduced; len(r.rows) != 3*compactEvery || len(r.stored) > len(r.pivots)/2 {
		t.Errorf("%d rows are compact, in %d words each", len(r.rows), len(r.stored))
	}
	x := randomVector(Two, n, rng)
	y := x.Clone()
	plain.Solve(x, Vector{})
	if compact.Solve(y, Vector{}); !x.Equal(y) {
		t.Error("the solutions differ")
	}
}
