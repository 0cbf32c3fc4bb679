package benchmarks

import (
	"runtime"
	"runtime/metrics"
	"testing"
	"time"
)

// A usage is what a piece of work took.
type usage struct {
	time            time.Duration
	allocated, peak megabytes // the peak is of the heap, above its level at the start
}

type megabytes float64

func (m megabytes) String() string { return format(float64(m)) + " MB" }

func readMetric(name string) megabytes {
	sample := []metrics.Sample{{Name: name}}
	metrics.Read(sample)
	return megabytes(sample[0].Value.Uint64()) / 1e6
}

func measureUsage(b *testing.B, work func() error) (u usage) {
	const heap, allocated = "/memory/classes/heap/objects:bytes", "/gc/heap/allocs:bytes"
	runtime.GC()
	base, before := readMetric(heap), readMetric(allocated)
	done, peaks := make(chan struct{}), make(chan megabytes)
	go func() {
		peak := base
		for tick := time.Tick(2 * time.Millisecond); ; {
			select {
			case <-tick:
				peak = max(peak, readMetric(heap))
			case <-done:
				peaks <- max(peak, readMetric(heap))
				return
			}
		}
	}()
	start := time.Now()
	err := work()
	u.time = time.Since(start)
	close(done)
	u.peak, u.allocated = <-peaks-base, readMetric(allocated)-before
	if err != nil {
		b.Fatal(err)
	}
	return u
}
