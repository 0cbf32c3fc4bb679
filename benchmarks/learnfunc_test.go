package benchmarks

import (
	"crypto/sha256"
	"errors"
	"hash/crc32"
	"math"
	"math/bits"
	"net/netip"
	"testing"
	"time"
	"unicode"
	"unicode/utf8"

	ql "github.com/querylearn/querylearn"
	ct "github.com/querylearn/querylearn/internal/testing/targets/charactertest"
)

// plainLoop returns the time that f takes on some number of random inputs, from a
// sample of them.
func plainLoop(vars int, f func(ql.Bits) bool, calls int64) time.Duration {
	inputs, rng := make([]ql.Bits, 256), ct.Rand(vars)
	for i := range inputs {
		inputs[i] = ct.Random(rng, vars)
	}
	rounds, start := 1+min(calls/16, 1<<18)/int64(len(inputs)), time.Now()
	for range rounds {
		for _, x := range inputs {
			f(x)
		}
	}
	return time.Duration(float64(time.Since(start)) * float64(calls) / float64(rounds*int64(len(inputs))))
}

// BenchmarkLearnFunc times LearnFunc on Go functions. The last two have no small
// model and too many inputs to try.
func BenchmarkLearnFunc(b *testing.B) {
	word := func(f func(uint64) bool) func(ql.Bits) bool { return func(x ql.Bits) bool { return f(x.Uint64(0)) } }
	var buffer []byte
	bytes := func(f func([]byte) bool) func(ql.Bits) bool {
		return func(x ql.Bits) bool {
			buffer = x.AppendBytes(buffer[:0])
			return f(buffer)
		}
	}
	hash := bytes(func(p []byte) bool { return sha256.Sum256(p)[0]&1 == 1 })
	t := newTable(b, "learnfunc", "Function", "Bits", "Ends", "Calls", "States", "Time", "Function alone", "Peak memory")
	for _, c := range []struct {
		name string
		vars int
		f    func(ql.Bits) bool
	}{
		{"`unicode.IsLetter`", 21, word(func(v uint64) bool { return unicode.IsLetter(rune(v)) })},
		{"`utf8.Valid`", 32, bytes(utf8.Valid)},
		{"`netip.Addr.IsPrivate`", 32, bytes(func(p []byte) bool { return netip.AddrFrom4([4]byte(p)).IsPrivate() })},
		{"a bit of CRC-32", 32, bytes(func(p []byte) bool { return crc32.ChecksumIEEE(p)&1 == 1 })},
		{"a bit of CRC-32", 320, bytes(func(p []byte) bool { return crc32.ChecksumIEEE(p)&1 == 1 })},
		{"a bit of CRC-32", 3200, bytes(func(p []byte) bool { return crc32.ChecksumIEEE(p)&1 == 1 })},
		{"`float32` less than", 64, word(func(v uint64) bool { return math.Float32frombits(uint32(v)) < math.Float32frombits(uint32(v>>32)) })},
		{"divisible by 97", 48, word(func(v uint64) bool { return v%97 == 0 })},
		{"carry of a sum", 128, func(x ql.Bits) bool { _, carry := bits.Add64(x.Uint64(0), x.Uint64(1), 0); return carry == 1 }},
		{"a bit of SHA-256", 24, hash},
		{"a bit of SHA-256", 64, hash},
		{"middle bit of a product", 64, word(func(v uint64) bool { return (v&math.MaxUint32)*(v>>32)>>31&1 == 1 })},
	} {
		b.Run(c.name, func(b *testing.B) {
			var result ql.Result[ql.Function]
			var ends any
			used := measureUsage(b, func() (err error) {
				result, err = ql.LearnFunc(b.Context(), c.vars, c.f)
				if ends = result.Guarantee; errors.Is(err, ql.ErrLimit) {
					ends, err = "`ErrLimit`", nil
				}
				return err
			})
			t.row(c.name, c.vars, ends, result.Stats.Queries, len(result.Model.(ql.Automaton[ql.Bits, bool]).Final()), used.time,
				plainLoop(c.vars, c.f, result.Stats.Queries), used.peak)
		})
	}
}
