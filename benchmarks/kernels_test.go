package benchmarks

import (
	"fmt"
	"math"
	"math/rand/v2"
	"os/exec"
	"path/filepath"
	"strconv"
	"testing"
	"time"

	"github.com/querylearn/querylearn/internal/algebra/gf"
	"github.com/querylearn/querylearn/internal/testing/testenv"
)

// kernelNames are the operations on an n by n matrix, in the order in which
// testdata/kernels.c prints them.
var kernelNames = [...]string{"echelon form", "vector × matrix", "matrix × vector", "rank-one update"}

// kernelTime matches TIME in testdata/kernels.c.
func kernelTime(count int, call func()) time.Duration {
	best := time.Duration(math.MaxInt64)
	for end := time.Now().Add(50 * time.Millisecond); time.Now().Before(end); {
		start := time.Now()
		for range count {
			call()
		}
		best = min(best, time.Since(start)/time.Duration(count))
	}
	return best
}

func randomMatrix(f *gf.Field, rows, columns int) gf.Matrix {
	m, rng := f.NewMatrix(rows, columns), rand.New(rand.NewPCG(1, 2))
	for _, row := range m {
		if f == gf.Two {
			row.Bits().Randomize(columns, rng)
			continue
		}
		for j := range columns {
			row.Set(j, rng.IntN(f.Order()))
		}
	}
	return m
}

func rankOf(f *gf.Field, m gf.Matrix) int {
	basis := f.NewBasis()
	for _, row := range m {
		basis.Insert(row)
	}
	return basis.Rank()
}

func kernelTimes(b *testing.B, prime, n int) [len(kernelNames)]time.Duration {
	f := gf.Prime(prime)
	rows := randomMatrix(f, n+2, n)
	m, x, y, count := rows[:n], rows[n], rows[n+1], 1+1<<18/n/n
	return [...]time.Duration{
		kernelTime(1, func() {
			if rank := rankOf(f, m); rank < n-8 {
				b.Fatalf("a random matrix of size %d has rank %d", n, rank)
			}
		}),
		kernelTime(count, func() { y.SetProduct(x, m) }),
		kernelTime(count, func() { y.SetDots(m, x) }),
		kernelTime(count, func() { m.AddOuter(y, x) }),
	}
}

// BenchmarkKernels races the linear algebra, which has no public API, against
// M4RI modulo 2 and FLINT modulo other primes.
func BenchmarkKernels(b *testing.B) {
	peer := filepath.Join(b.TempDir(), "kernels")
	compile := exec.Command(testenv.Tool(b, "cc"), "-O3", "-march=native", "testdata/kernels.c", "-o", peer, "-lm4ri", "-lflint", "-lgmp", "-lm")
	if output, err := compile.CombinedOutput(); err != nil {
		b.Skipf("needs libm4ri-dev and libflint-dev: %v\n%s", err, output)
	}
	sizes := []int{128, 512, 4096}
	columns := []string{"Operation", "Modulus"}
	for _, n := range sizes {
		columns = append(columns, "n = "+format(n), "peer", "speed-up")
	}
	t := newTable(b, "kernels", columns...)
	for _, prime := range []int{2, 3, 65521, gf.MaxPrime} {
		var cells [len(kernelNames)][]any
		for _, n := range sizes {
			output, err := exec.Command(peer, strconv.Itoa(prime), strconv.Itoa(n)).Output()
			var theirs [len(kernelNames)]float64
			if err == nil {
				_, err = fmt.Sscan(string(output), &theirs[0], &theirs[1], &theirs[2], &theirs[3])
			}
			if err != nil {
				b.Fatal(err)
			}
			for i, ours := range kernelTimes(b, prime, n) {
				cells[i] = append(cells[i], ours, time.Duration(theirs[i]*1e9), fmt.Sprintf("%.1f×", theirs[i]/ours.Seconds()))
			}
		}
		for i, name := range kernelNames {
			t.row(append([]any{name, prime}, cells[i]...)...)
		}
	}
}
