package arithmetic

import (
	"fmt"
	"math/bits"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/querylearn/querylearn/internal/base/packed"
	"github.com/querylearn/querylearn/internal/learn/search"
	"github.com/querylearn/querylearn/internal/model/device"
	"github.com/querylearn/querylearn/internal/model/formula"
	"github.com/querylearn/querylearn/internal/testing/testenv"
)

// A cache is an Oracle for a function of at most 128 bits.
type cache struct {
	f       func(low, high uint64) uint64
	bits    int
	rng     *rand.Rand
	known   map[packed.Bits]packed.Bits
	queries []packed.Bits
}

func newCache(seed uint64, bits int, f func(low, high uint64) uint64) *cache {
	return &cache{f: f, bits: bits, rng: rand.New(rand.NewPCG(seed, 0)), known: map[packed.Bits]packed.Bits{}}
}

func (c *cache) eval(x packed.Bits) packed.Bits {
	return packed.PackWord(c.f(x.Word(0), x.Word(1)) & (1<<c.bits - 1))
}

func (c *cache) AskAll(qs []packed.Bits) []packed.Bits {
	return each(qs, func(x packed.Bits) packed.Bits {
		if _, ok := c.known[x]; !ok {
			c.known[x], c.queries = c.eval(x), append(c.queries, x)
		}
		return c.known[x]
	})
}

func (c *cache) Asked() int                      { return len(c.queries) }
func (c *cache) Answer(i int) (x, y packed.Bits) { return c.queries[i], c.known[c.queries[i]] }
func (c *cache) Rand() *rand.Rand                { return c.rng }
func (c *cache) Spend(int64, string)             {}
func (c *cache) MaxWork() float64                { return 1 }
func (c *cache) Effort() int64                   { return 0 }

// fit returns the formula for all the outputs, if there is one, and its text. It fails
// the test if that is wrong on inputs of many kinds.
func (c *cache) fit(t *testing.T, inputs, outputs []device.Port) string {
	t.Helper()
	drivers := Fit(c, inputs, outputs, packed.Vector{^uint64(0)})
	if len(drivers) == 0 {
		return ""
	}
	model := device.Device{Inputs: inputs, Outputs: outputs, Drivers: drivers}
	text := drivers[0].Part.(*formula.Formula).Summary(inputs, device.Port{Bits: c.bits, Signed: outputs[0].Signed})
	if slices.ContainsFunc(c.queries, func(x packed.Bits) bool { return model.Eval(x) != c.known[x] }) {
		return "" // it has exceptions, which the caller sees
	}
	tried := 0
	for x := range search.GeneralTests(device.Width(inputs), each(inputs, func(p device.Port) int { return p.Bits }), c.rng) {
		if got, want := model.Eval(packed.Bits(x)), c.eval(packed.Bits(x)); got != want {
			t.Errorf("%s is %#x on %#x, not %#x", text, got.Word(0), packed.Bits(x).Word(0), want.Word(0))
			break
		}
		tried++
		if tried == 2000 {
			break
		}
	}
	return text
}

// portsOf reads a list such as "u32 i8", and names the ports x, y, z and w.
func portsOf(types string) (ports []device.Port) {
	for i, name := range strings.Fields(types) {
		size := 0
		for _, digit := range name[1:] {
			size = 10*size + int(digit-'0')
		}
		ports = append(ports, device.Port{Name: "xyzw"[i : i+1], Bits: size, Signed: name[0] == 'i'})
	}
	return ports
}

// onPorts turns a function of up to four ports into one of their bits.
func onPorts(ports []device.Port, f func(x, y, z, w uint64) uint64) func(low, high uint64) uint64 {
	return func(low, high uint64) uint64 {
		var args [4]uint64
		for i, p := range ports {
			args[i] = formula.Type{Width: p.Bits, Signed: p.Signed}.Wrap(low)
			low, high = low>>p.Bits|high<<(64-p.Bits), high>>p.Bits
		}
		return f(args[0], args[1], args[2], args[3])
	}
}

func ones(v uint64) uint64 { return uint64(bits.OnesCount64(v)) }

func TestEachClassReadsAsWritten(t *testing.T) {
	for _, c := range []struct {
		inputs, output string
		f              func(x, y, z, w uint64) uint64
		want           string
	}{
		{"u32", "u32", func(x, _, _, _ uint64) uint64 { return 10 * x }, "10*x"},
		{"i32 i32", "i32", func(x, y, _, _ uint64) uint64 { return -x*3 - y - 7 }, "-3*x - y - 7"},
		{"u32", "u32", func(x, _, _, _ uint64) uint64 { return x<<3 | x>>29 }, "x<<3 | x>>29"},
		{"u32", "u32", func(x, _, _, _ uint64) uint64 { return x ^ x>>1 ^ 0x55 }, "x ^ x>>1 ^ 0x55"},
		{"u32", "u32", func(x, _, _, _ uint64) uint64 { return uint64(bits.ReverseBytes32(uint32(x))) }, "x<<24 | ((x<<8)&0xff0000) | ((x>>8)&0xff00) | x>>24"},
		{"i32", "u32", func(x, _, _, _ uint64) uint64 { return x<<1 ^ uint64(int64(x)>>31) }, "uint32(x>>31) ^ uint32(x)<<1"},
		{"i32", "i32", func(x, _, _, _ uint64) uint64 { return uint64(int64(x) >> 3) }, "x>>3"},
		{"u32", "u1", func(x, _, _, _ uint64) uint64 { return ones(x & 0x1b5f5754) }, "uint8(bits.OnesCount32(x&0x1b5f5754))&1 != 0"},
		{"u32", "u6", func(x, _, _, _ uint64) uint64 { return ones(x) }, "uint8(bits.OnesCount32(x))"},
		{"u32 u32", "i64", func(x, y, _, _ uint64) uint64 { return ones(x ^ y) }, "int64(bits.OnesCount32(x ^ y))"},
		{"u32 u32", "u32", func(x, y, _, _ uint64) uint64 { return (x ^ 0xdeadbeef) + 3*(y&0xff0f) }, "(x^0xdeadbeef) + 3*(uint32(uint16(y))&0xff0f)"},
		{"u32", "u8", func(x, _, _, _ uint64) uint64 { return x + x>>8 + x>>16 + x>>24 }, "uint8(x) + uint8(x>>8) + uint8(x>>16) + uint8(x>>24)"},
		{"u16 u16 u1", "u17", func(x, y, z, _ uint64) uint64 { return x + y + z }, "(uint32(x) + uint32(y) + z)&0x1ffff"},
		{"u16 u16", "u16", func(x, y, _, _ uint64) uint64 { return (x - y) & 0xfff }, "(x-y)&0xfff"},
		{"i32 i32", "i64", func(x, y, _, _ uint64) uint64 { return uint64(int32(x*y + 1)) }, "int64(x*y + 1)"},
		{"u32", "u7", func(x, _, _, _ uint64) uint64 { return x % 97 }, "uint8(x%97)"},
		{"u32", "u7", func(x, _, _, _ uint64) uint64 { return 98 - 100*x%97 }, "uint8((98 - (3*uint64(x))%97)&0x7f)"},
		{"u32", "u8", func(x, _, _, _ uint64) uint64 { return '0' + x%10 }, "uint8(x%10 + 48)"},
		{"u32", "u32", func(x, _, _, _ uint64) uint64 { return x * 48271 % (1<<31 - 1) }, "uint32((48271*uint64(x))%2147483647)"},
		{"u16 u16", "u10", func(x, y, _, _ uint64) uint64 { return x * y % 1009 }, "uint16((uint32(x)*uint32(y))%1009)"},
		{"i16 i16", "i32", func(x, y, _, _ uint64) uint64 { return x * y }, "int32(x)*int32(y)"},
		{"u32 u32 u32", "u32", func(x, y, z, _ uint64) uint64 { return 5*x*x*y - z + 3 }, "5*x*x*y - z + 3"},
		{"u32", "u32", func(x, _, _, _ uint64) uint64 { return x & 0xffff * (x >> 16) }, "uint32(uint16(x))*(x>>16)"},
		{"u32 u32", "u32", func(x, y, _, _ uint64) uint64 { return (x ^ y) + 2*(x&y) }, "x + y"},
		{"u32 u32 u32", "u32", func(x, y, z, _ uint64) uint64 { return 3*(x|y^z) - 5*(x&^y) }, "3*((x|y)^z) - 5*(x&^y)"},
		{"u32 u32", "u32", func(x, y, _, _ uint64) uint64 { return (x + y) ^ x }, "(x+y) ^ x"},
		{"u32", "u32", func(x, _, _, _ uint64) uint64 { return x & (x - 1) }, "(x-1)&x"},
		{"u32", "u32", func(x, _, _, _ uint64) uint64 { return (x ^ x>>16) * 0x85ebca6b }, "0x85ebca6b*(x^x>>16)"},
		{"i64 i64", "i64", func(x, y, _, _ uint64) uint64 { return uint64(max(int64(x), int64(y))) }, "max(x, y)"},
		{"i32", "i32", func(x, _, _, _ uint64) uint64 { return uint64(max(int64(x), -int64(x))) }, "max(-x, x)"},
		{"u8 u8", "u8", func(x, y, _, _ uint64) uint64 { return min(x+y, 255) }, "min(y, ^x) + x"},
		{"i64", "i64", func(x, _, _, _ uint64) uint64 { return uint64(int64(x) / 10) }, "x/10"},
		{"i64", "i64", func(x, _, _, _ uint64) uint64 { return uint64(int64(x) % 10) }, "x%10"},
		{"u32", "u32", func(x, _, _, _ uint64) uint64 { return x / 7 }, "x/7"},
		{"u32", "u32", func(x, _, _, _ uint64) uint64 { return x / 1e9 }, "x/1000000000"},
		{"u32 u32", "u32", func(x, y, _, _ uint64) uint64 { return (x + y + 1) >> 1 }, "uint32((uint64(x)+uint64(y)+1)>>1)"},
		{"u32 u32", "u32", func(x, y, _, _ uint64) uint64 { return x * y >> 32 }, "uint32((uint64(x)*uint64(y))>>32)"},
		{"u64 u64", "u64", func(x, y, _, _ uint64) uint64 { high, _ := bits.Mul64(x, y); return high }, "(x*y)>>64 /* in 128 bits */"},
		{"i16 i16", "i16", func(x, y, _, _ uint64) uint64 { return uint64(int64(x*y+0x4000) >> 15) }, "int16((int32(x)*int32(y)+16384)>>15)"},
		{"u64", "u16", func(x, _, _, _ uint64) uint64 { return x * 0x9e3779b97f4a7c15 >> 48 }, "uint16((0x9e3779b97f4a7c15*x)>>48)"},
		{"u64", "u32", func(x, _, _, _ uint64) uint64 { return (x*0x5deece66d + 11) >> 17 & (1<<31 - 1) }, "uint32(((0x5deece66d*x+11)>>17)&0x7fffffff)"},
		{"u38", "u3", func(x, _, _, _ uint64) uint64 {
			return (3*(ones(x&0x1b5f575440)&1) + 10*(ones(x&0x2eb5faa880)&1) + 29*(ones(x&0x3cccc93100)&1) + 47*(ones(x&0x31aeeb1200)&1)) * 977 % 1009 % 6
		}, "[...]uint8{/* 16 entries */}["},
	} {
		inputs, outputs := portsOf(c.inputs), portsOf(c.output)
		o := newCache(1, outputs[0].Bits, onPorts(inputs, c.f))
		if got := o.fit(t, inputs, outputs); !strings.HasPrefix(got, c.want) {
			t.Errorf("%s to %s: got %q in %d calls, want %q", c.inputs, c.output, got, o.Asked(), c.want)
		}
	}
}

func TestSolveAgreesWithBruteForce(t *testing.T) {
	rng := rand.New(rand.NewPCG(5, 6))
	for range 500 {
		m := uint64(2 + rng.IntN(15))
		rows := make([][]uint64, 1+rng.IntN(3))
		for i := range rows {
			rows[i] = []uint64{rng.Uint64N(m), rng.Uint64N(m), rng.Uint64N(m)}
		}
		solves := func(a, b uint64) bool {
			return !slices.ContainsFunc(rows, func(row []uint64) bool { return (row[0]*a+row[1]*b)%m != row[2] })
		}
		solvable := false
		for ab := range m * m {
			solvable = solvable || solves(ab/m, ab%m)
		}
		x, ok := residues(m).solve(each(rows, slices.Clone))
		if ok != solvable || ok && !solves(mod(x[0], natural(m)).Uint64(), mod(x[1], natural(m)).Uint64()) {
			t.Fatalf("%v modulo %d: got %v, %v", rows, m, x, ok)
		}
	}
}

// These differ from a simpler formula on too few inputs for random tests to tell.
func TestResiduesAreRightWhereTheyWrap(t *testing.T) {
	inputs := portsOf("u16 u16 u16 u16")
	for _, f := range []func(sum uint64) uint64{
		func(sum uint64) uint64 { return (sum + 77) % 65535 },
		func(sum uint64) uint64 { return (sum+76)%65535 + 1 },
		func(sum uint64) uint64 { return 65535 - (sum+77)%65535 },
	} {
		o := newCache(1, 16, onPorts(inputs, func(x, y, z, w uint64) uint64 { return f(x + y + z + w) }))
		drivers := Fit(o, inputs, portsOf("u16"), packed.Vector{0xffff})
		if len(drivers) != 1 {
			t.Fatal("no formula")
		}
		model := device.Device{Outputs: portsOf("u16"), Drivers: drivers}
		for x := uint64(65535 - 80); x <= 65535; x++ {
			if got := model.Eval(packed.PackWord(x)).Word(0); got != f(x) {
				t.Errorf("got %d on %d, want %d", got, x, f(x))
			}
		}
	}
}

func TestTablesWithNearPeriods(t *testing.T) {
	for seed := range uint64(8) {
		rng := rand.New(rand.NewPCG(seed, 1))
		// Three of the nine parities matter to only one entry in eight.
		masks, entries := make([]uint64, 9), make([]uint64, 1<<9)
		for i := range masks {
			masks[i] = rng.Uint64()
		}
		for i := range entries {
			entries[i] = entries[i%64]
			if i < 64 || i%8 == 5 {
				entries[i] = rng.Uint64N(20)
			}
		}
		o := newCache(seed, 5, func(x, _ uint64) uint64 {
			index := uint64(0)
			for i, mask := range masks {
				index |= ones(x&mask) & 1 << i
			}
			return entries[index]
		})
		if text := o.fit(t, portsOf("u40"), portsOf("u5")); !strings.Contains(text, "512 entries") || o.Asked() > 1500 {
			t.Errorf("seed %d: %.40q in %d calls", seed, text, o.Asked())
		}
	}
}

func TestGivesUpCheaply(t *testing.T) {
	mix := func(x, _ uint64) uint64 { return (x ^ x>>13) * 0x9e3779b97f4a7c15 >> 7 * 0xc2b2ae3d27d4eb4f >> 32 }
	pins := slices.Repeat([]device.Port{{Bits: 1}}, 32)
	for _, c := range []struct {
		outputs []device.Port
		calls   int
	}{{pins, 32}, {portsOf("u32"), 200}, {portsOf("u8 u8 u8 u8"), 1000}} {
		o := newCache(1, 32, mix)
		if text := o.fit(t, portsOf("u16 u16"), c.outputs); text != "" || o.Asked() > c.calls {
			t.Errorf("%d ports: %q in %d calls", len(c.outputs), text, o.Asked())
		}
	}
}

// randomFunction returns an expression in three ports of one type, and its text.
func randomFunction(rng *rand.Rand, typ formula.Type, size int) (func(args [3]uint64) uint64, string) {
	if size == 0 {
		i := rng.IntN(3)
		return func(args [3]uint64) uint64 { return args[i] }, "xyz"[i : i+1]
	}
	ops := []formula.Op{formula.Add, formula.Add, formula.Mul, formula.And, formula.Or, formula.Xor, formula.Not, formula.Neg, formula.Max, formula.Shl, formula.Shr, formula.Div, formula.Rem}
	k, left := rng.IntN(len(ops)), rng.IntN(size)
	f, fText := randomFunction(rng, typ, left)
	g, gText := randomFunction(rng, typ, size-1-left)
	if k >= len(ops)-4 || rng.IntN(4) == 0 {
		c := 1 + rng.Uint64()>>(65-typ.Width)>>1>>rng.IntN(typ.Width)
		if ops[k] == formula.Shl || ops[k] == formula.Shr {
			c %= uint64(typ.Width)
		}
		g, gText = func([3]uint64) uint64 { return c }, fmt.Sprint(c)
	}
	apply := typ.Func(ops[k])
	return func(args [3]uint64) uint64 { return typ.Wrap(apply(f(args), g(args))) }, fmt.Sprintf("(%s %s %s)", fText, ops[k], gText)
}

func TestRandomExpressions(t *testing.T) {
	runs, found := testenv.Trials(12, 400), 0
	for seed := range uint64(runs) {
		rng := rand.New(rand.NewPCG(seed, 4))
		typ := formula.Type{Width: 8 << rng.IntN(3), Signed: rng.IntN(3) == 0}
		f, source := randomFunction(rng, typ, 1+rng.IntN(4))
		ports := portsOf("u1 u1 u1")
		for i := range ports {
			ports[i].Bits, ports[i].Signed = typ.Width, typ.Signed
		}
		t.Run(fmt.Sprint(seed, typ, source), func(t *testing.T) {
			o := newCache(seed, typ.Width, onPorts(ports, func(x, y, z, _ uint64) uint64 { return f([3]uint64{x, y, z}) }))
			if o.fit(t, ports, ports[:1]) != "" {
				found++
			}
		})
	}
	if found < runs/2 {
		t.Errorf("%d of %d expressions got a formula", found, runs)
	}
	t.Logf("%d of %d expressions got a formula", found, runs)
}
