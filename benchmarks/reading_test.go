package benchmarks

import (
	"fmt"
	"io"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	ql "github.com/querylearn/querylearn"
	"github.com/querylearn/querylearn/internal/base/packed"
	"github.com/querylearn/querylearn/internal/model/device"
	"github.com/querylearn/querylearn/internal/testing/targets/formulatest"
)

// A predicate is a Boolean function of ports of up to 64 bits.
type predicate struct {
	ports []ql.Port
	f     func(v []uint64) bool
}

func (p predicate) pack(v ...uint64) ql.Bits {
	var ones []int
	at := 0
	for i, port := range p.ports {
		for k := range port.Bits {
			if v[i]>>k&1 != 0 {
				ones = append(ones, at+k)
			}
		}
		at += port.Bits
	}
	return ql.NewBits(at, ones...)
}

func (p predicate) eval(x ql.Bits) bool {
	v, at := make([]uint64, len(p.ports)), 0
	for i, port := range p.ports {
		v[i] = (x.Uint64(at/64)>>(at%64) | x.Uint64(at/64+1)<<(64-at%64)) & (1<<port.Bits - 1)
		at += port.Bits
	}
	return p.f(v)
}

// readBack learns p with default settings and explains it. The text must compile, and
// agree with the model on the points. It also counts the points where the model is wrong.
func (p predicate) readBack(b *testing.B, hints, points []ql.Bits) (text string, took time.Duration, wrong int) {
	l := ql.NewFunctionLearner(points[0].Len())
	l.Hints = hints
	result, err := l.Learn(b.Context(), ql.Func(p.eval))
	if err != nil {
		b.Fatal(err)
	}
	start := time.Now()
	text, err = ql.Explain(b.Context(), result.Model, p.ports...)
	if err != nil {
		b.Fatal(err)
	}
	took = time.Since(start)
	c := formulatest.Case{Output: device.Port{Bits: 1}, Text: text}
	for _, port := range p.ports {
		c.Inputs = append(c.Inputs, device.Port(port))
	}
	for _, x := range points {
		want := uint64(0)
		if result.Model.Eval(x) {
			want = 1
		}
		if result.Model.Eval(x) != p.eval(x) {
			wrong++
		}
		c.Points, c.Want = append(c.Points, packed.Pack(packed.Vector{x.Uint64(0), x.Uint64(1)})), append(c.Want, want)
	}
	if formulatest.Wrong(b, []formulatest.Case{c}) != nil {
		b.Errorf("this is not the model's function:\n%s", text)
	}
	return text, took, wrong
}

func BenchmarkExplain(b *testing.B) {
	t := newTable(b, "explain", "Source", "Bits", "Reads back as", "Length over the source's", "Time")
	unsigned := func(name string, bits int) ql.Port { return ql.Port{Name: name, Bits: bits} }
	signed := func(name string, bits int) ql.Port { return ql.Port{Name: name, Bits: bits, Signed: true} }
	for _, c := range []struct {
		source string
		ports  []ql.Port
		f      func(v []uint64) bool
	}{
		{"a < b", []ql.Port{unsigned("a", 32), unsigned("b", 32)}, func(v []uint64) bool { return v[0] < v[1] }},
		{"a <= b", []ql.Port{signed("a", 64), signed("b", 64)}, func(v []uint64) bool { return int64(v[0]) <= int64(v[1]) }},
		{"lo <= x && x < hi", []ql.Port{unsigned("lo", 16), unsigned("x", 16), unsigned("hi", 16)},
			func(v []uint64) bool { return v[0] <= v[1] && v[1] < v[2] }},
		{"1000 <= v && v <= 50000", []ql.Port{unsigned("v", 32)}, func(v []uint64) bool { return 1000 <= v[0] && v[0] <= 50000 }},
		{"x % 97 == 0", []ql.Port{unsigned("x", 32)}, func(v []uint64) bool { return v[0]%97 == 0 }},
		{"y%4 == 0 && (y%100 != 0 || y%400 == 0)", []ql.Port{signed("y", 32)}, func(v []uint64) bool {
			y := int32(v[0])
			return y%4 == 0 && (y%100 != 0 || y%400 == 0)
		}},
		{"!io && addr >= 0x2000 && addr < 0xa000 && (rd || wr) || io && addr&0xf8 == 0x38",
			append([]ql.Port{unsigned("addr", 16)}, ql.Pins("io", "rd", "wr")...), func(v []uint64) bool {
				return v[1] == 0 && v[0] >= 0x2000 && v[0] < 0xa000 && v[2]|v[3] == 1 || v[1] == 1 && v[0]&0xf8 == 0x38
			}},
	} {
		p, rng := predicate{c.ports, c.f}, rand.New(rand.NewPCG(1, 1))
		points := make([]ql.Bits, 20_000)
		for i := range points {
			v := make([]uint64, len(c.ports))
			for k := range v {
				v[k] = rng.Uint64()>>rng.IntN(64) ^ v[0]*uint64(i%2) // of any size, or near the first
			}
			points[i] = p.pack(v...)
		}
		text, took, wrong := p.readBack(b, nil, points)
		if wrong > 0 {
			b.Errorf("the model of %s is wrong on %d points", c.source, wrong)
		}
		code := func(s string) string { return "`" + strings.ReplaceAll(s, "|", "\\|") + "`" }
		t.row(code(c.source), points[0].Len(), code(text), float64(len(text))/float64(len(c.source)), took)
	}
}

var header = []ql.Port{{Name: "src", Bits: 32}, {Name: "dst", Bits: 32}, {Name: "sport", Bits: 16}, {Name: "dport", Bits: 16}, {Name: "proto", Bits: 8}}

// A filter matches the headers whose fields all lie between low and high.
type filter struct {
	low, high [5]uint64
	allow     bool
}

func (f filter) matches(v []uint64) bool {
	for i, value := range v {
		if value < f.low[i] || value > f.high[i] {
			return false
		}
	}
	return true
}

// randomFilter draws its prefixes around two sites, so that filters overlap.
func randomFilter(sites [2]uint64, rng *rand.Rand) filter {
	f := filter{high: [5]uint64{0, 0, 65535, 65535, 255}}
	open := rng.IntN(4) // the address that is left open, if it is 0 or 1
	for i := range 2 {
		host := uint64(1)<<(8+4*rng.IntN(5)) - 1
		if i == open {
			host = 1<<32 - 1
		}
		f.low[i] = (sites[rng.IntN(2)] ^ rng.Uint64N(1<<20)) &^ host
		f.high[i] = f.low[i] | host
	}
	if rng.IntN(4) == 0 {
		f.low[2] = 1024
	}
	switch port := 1 + rng.Uint64N(9000); rng.IntN(4) {
	case 0, 1:
		f.low[3], f.high[3] = port, port
	case 2:
		f.low[3], f.high[3] = port, port+rng.Uint64N(5000)
	}
	if rng.IntN(4) > 0 {
		f.low[4] = []uint64{6, 17}[rng.IntN(2)]
		f.high[4] = f.low[4]
	}
	return f
}

func BenchmarkFirewall(b *testing.B) {
	t := newTable(b, "firewall", "Firewall of 20 rules", "Lines", "Bytes", "Time", "Points where the model is wrong")
	for seed := range uint64(12) {
		rng := rand.New(rand.NewPCG(seed, 1))
		sites, denials := [2]uint64{rng.Uint64N(1 << 32), rng.Uint64N(1 << 32)}, 7*int(seed%2)
		filters := make([]filter, 20)
		for i, rank := range rng.Perm(len(filters)) {
			filters[i] = randomFilter(sites, rng)
			filters[i].allow = rank >= denials
		}
		p := predicate{header, func(v []uint64) bool {
			first := slices.IndexFunc(filters, func(f filter) bool { return f.matches(v) })
			return first >= 0 && filters[first].allow
		}}
		var hints, points []ql.Bits
		for _, f := range filters {
			inside := func(i int) uint64 { return f.low[i] + rng.Uint64N(f.high[i]-f.low[i]+1) }
			hints = append(hints, p.pack(inside(0), inside(1), inside(2), inside(3), inside(4)))
			for range 1000 { // inside this filter, on its edges, and where others cut it
				var v [5]uint64
				other := filters[rng.IntN(len(filters))]
				for i := range v {
					v[i] = []uint64{inside(i), inside(i), f.low[i], f.high[i], f.low[i] - 1, f.high[i] + 1, other.low[i], other.high[i]}[rng.IntN(8)]
				}
				points = append(points, p.pack(v[:]...))
			}
		}
		text, took, wrong := p.readBack(b, hints, points)
		t.row(fmt.Sprintf("seed %d, %d that deny", seed, denials), 1+strings.Count(text, "\n"), len(text), took, wrong)
	}
}

// BenchmarkBounds shows what a model with no short form costs.
func BenchmarkBounds(b *testing.B) {
	t := newTable(b, "reading-bounds", "Random table", "Explain", "Bytes", "Count", "WriteFunction")
	for _, bits := range []int{12, 16, 22} {
		rng, table := rand.New(rand.NewPCG(1, 1)), packed.NewVector(1<<bits)
		table.Randomize(1<<bits, rng)
		result, err := ql.LearnFunc(b.Context(), bits, func(x ql.Bits) bool { return table.At(int(x.Uint64(0))) })
		if err != nil {
			b.Fatal(err)
		}
		var text string
		var times []any
		for _, job := range []func(){
			func() { text, err = ql.Explain(b.Context(), result.Model, ql.Port{Name: "x", Bits: bits}) },
			func() { _, err = ql.Count(b.Context(), result.Model) },
			func() { err = ql.WriteFunction(io.Discard, ql.AIGER, result.Model, "f") },
		} {
			start := time.Now()
			job()
			if err != nil {
				b.Fatal(err)
			}
			times = append(times, time.Since(start))
		}
		t.row(fmt.Sprint(bits, " bits"), times[0], len(text), times[1], times[2])
	}
}
