package device

import "testing"

func TestLargeTablesAtMostDoubleTheWork(t *testing.T) {
	for held, want := range map[int64]int64{0: 1000, halfSpeedBytes / 2: 1500, 100 * halfSpeedBytes: 2000} {
		if got := withCacheMisses(1000, held); got != want {
			t.Errorf("with %d bytes the work is %d, want %d", held, got, want)
		}
	}
}
