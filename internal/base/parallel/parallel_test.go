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

func countTo(n int, ended *bool) func(next func() *int) {
	return func(next func() *int) {
		defer func() { *ended = true }()
		for i := range n {
			item := next()
			if item == nil {
				return
			}
			*item = i
		}
		panic("ran out")
	}
}

func TestAheadYieldsInOrderAndStopsWithTheLoop(t *testing.T) {
	want, ended := 0, false
	for got := range Ahead(3, countTo(1000, &ended)) {
		if *got != want {
			t.Fatalf("item %d is %d", want, *got)
		}
		if want++; want == 500 {
			break
		}
	}
	if want != 500 || !ended {
		t.Errorf("%d items; the producer ended: %v", want, ended)
	}
}

func TestAheadYieldsTheLastItem(t *testing.T) {
	sum := 0
	for item := range Ahead(2, func(next func() *int) { *next() = 1; *next() = 2; *next() = 4 }) {
		sum += *item
	}
	if sum != 7 {
		t.Errorf("the items sum to %d, want 7", sum)
	}
}

func TestAheadPassesOnAPanic(t *testing.T) {
	defer func() {
		if p := recover(); p != "ran out" {
			t.Errorf("recovered %v", p)
		}
	}()
	for range Ahead(3, countTo(10, new(bool))) {
	}
}
