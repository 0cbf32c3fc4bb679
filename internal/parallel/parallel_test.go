package parallel

import (
	"runtime"
	"testing"
)

func TestForCallsEachOnce(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(4))
	for _, n := range []int{0, 1, 3, 1000} {
		calls := make([]int, n)
		For(n, func(i int) { calls[i]++ })
		for i, count := range calls {
			if count != 1 {
				t.Fatalf("n = %d: piece %d ran %d times", n, i, count)
			}
		}
	}
}

func TestForPassesOnAPanic(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(4))
	defer func() {
		if p := recover(); p != "piece 70" {
			t.Errorf("recovered %v", p)
		}
	}()
	For(100, func(i int) {
		if i == 70 {
			panic("piece 70")
		}
	})
}
