package benchmarks

import (
	"context"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"testing"
	"time"

	ql "github.com/querylearn/querylearn"
	"github.com/querylearn/querylearn/internal/base/packed"
	"github.com/querylearn/querylearn/internal/session"
)

type lowBit struct{}

func (lowBit) Eval(x packed.Bits) bool { return x.Word(0)&1 != 0 }

// inHundreds makes count random queries, and passes them on a hundred at a time.
func inHundreds(count int, ask func([]packed.Bits)) {
	var arena packed.Arena
	rng, qs := rand.NewPCG(1, 1), make([]packed.Bits, 100)
	for range count / len(qs) {
		for i := range qs {
			qs[i] = arena.PackWord(rng.Uint64())
		}
		ask(qs)
	}
}

// No learner asks without also thinking, so this drives the query layer itself.
func BenchmarkQueryOverhead(b *testing.B) {
	t := newTable(b, "overhead", "64-bit queries", "count", "the library adds", "bytes a query", "written by hand", "that adds")
	oracle := ql.Func(func(x ql.Bits) bool { return x.Uint64(0)&1 != 0 })
	x := [2]ql.Bits{ql.NewBits(64), ql.NewBits(64, 0)}
	query := func(ctx context.Context, q string) (bool, error) {
		return oracle.Query(ctx, x[packed.Bits(q).Word(0)&1])
	}

	type run = session.Run[packed.Bits, bool, lowBit]
	answers := make([]bool, 0, 100)
	grouped := func(r *run, qs []packed.Bits) { r.AskAll(answers, qs) }
	uncached := func(r *run, qs []packed.Bits) { r.AskOnce(answers, qs) }
	singly := func(r *run, qs []packed.Bits) {
		for _, q := range qs {
			r.Ask(q)
		}
	}

	// Each of these returns what a caller would do with one query.
	ctx := b.Context()
	byHand := map[string]func() func(q packed.Bits){
		"nothing": func() func(packed.Bits) {
			return func(q packed.Bits) { query(ctx, string(q)) }
		},
		"a `map[uint64]bool`": func() func(packed.Bits) {
			cache := map[uint64]bool{}
			return func(q packed.Bits) {
				if _, ok := cache[q.Word(0)]; !ok {
					cache[q.Word(0)], _ = query(ctx, string(q))
				}
			}
		},
		"one `Write`": func() func(packed.Bits) {
			file, err := os.Create(filepath.Join(b.TempDir(), "log"))
			if err != nil {
				b.Fatal(err)
			}
			b.Cleanup(func() { file.Close() })
			return func(q packed.Bits) { file.WriteString(string(q)) }
		},
	}

	timeByHand := func(name string, count int) time.Duration {
		ask := byHand[name]()
		return measureUsage(b, func() error {
			inHundreds(count, func(qs []packed.Bits) {
				for _, q := range qs {
					ask(q)
				}
			})
			return nil
		}).time
	}

	folder := b.TempDir()
	for _, c := range []struct {
		name    string
		count   int
		journal bool
		ask     func(*run, []packed.Bits)
		peer    string
	}{
		{"one at a time, cached", 100_000, false, singly, "a `map[uint64]bool`"},
		{"one at a time, cached", 1_000_000, false, singly, "a `map[uint64]bool`"},
		{"one at a time, cached", 10_000_000, false, singly, "a `map[uint64]bool`"},
		{"in groups, cached", 100_000, false, grouped, "a `map[uint64]bool`"},
		{"in groups, cached", 1_000_000, false, grouped, "a `map[uint64]bool`"},
		{"in groups, cached", 10_000_000, false, grouped, "a `map[uint64]bool`"},
		{"random tests, not cached", 10_000_000, false, uncached, "nothing"},
		{"written to a journal", 200_000, true, grouped, "one `Write`"},
		{"replayed from it", 200_000, true, grouped, "one `Write`"},
	} {
		var ours, theirs []time.Duration
		var peaks []float64
		for i := range min(max(5_000_000/c.count, 3), 9) {
			cfg := session.Config[bool]{Query: query, MaxQueries: math.MaxInt64, MaxMemory: 1 << 30, Workers: 1, Votes: 1, Checks: 64}
			if c.journal {
				cfg.Journal = filepath.Join(folder, format(i))
			}
			u := measureUsage(b, func() error {
				_, _, err := session.Learn(ctx, cfg, nil, lowBit{}, func(r *run) {
					inHundreds(c.count, func(qs []packed.Bits) { c.ask(r, qs) })
				})
				return err
			})
			bare := timeByHand("nothing", c.count)
			ours, peaks = append(ours, u.time-bare), append(peaks, float64(u.peak)*1e6)
			if c.peer == "nothing" {
				theirs = append(theirs, 0)
			} else {
				theirs = append(theirs, timeByHand(c.peer, c.count)-bare)
			}
		}
		count := time.Duration(c.count)
		t.row(c.name, c.count, median(ours)/count, math.Round(median(peaks)/float64(count)), c.peer, median(theirs)/count)
	}
}
