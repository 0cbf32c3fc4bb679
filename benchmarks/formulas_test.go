package benchmarks

import (
	"encoding/json"
	"errors"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"hash/adler32"
	"math/big"
	"math/bits"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	ql "github.com/querylearn/querylearn"
	"github.com/querylearn/querylearn/internal/base/packed"
	"github.com/querylearn/querylearn/internal/learn/arithmetic"
	"github.com/querylearn/querylearn/internal/learn/search"
	"github.com/querylearn/querylearn/internal/model/device"
	"github.com/querylearn/querylearn/internal/testing/targets/formulatest"
	"github.com/querylearn/querylearn/internal/testing/testenv"
)

// A wordTarget has one output port of up to 64 bits, and input ports that are no wider.
type wordTarget struct {
	inputs []ql.Port
	bits   int
	f      func(args []uint64) uint64
}

func numbered(format string, count, bits int) (ports []ql.Port) {
	for i := range count {
		ports = append(ports, ql.Port{Name: fmt.Sprintf(format, i), Bits: bits})
	}
	return ports
}

func (w wordTarget) value(word func(i int) uint64) uint64 {
	args, at := make([]uint64, len(w.inputs)), 0
	for i, p := range w.inputs {
		args[i] = (word(at/64)>>(at%64) | word(at/64+1)<<(64-at%64)) & (1<<p.Bits - 1)
		at += p.Bits
	}
	return w.f(args) & (1<<w.bits - 1)
}

// A formulaSet collects runs with a negative Effort.
type formulaSet struct {
	runs    int
	calls   []int64
	slowest time.Duration
	cases   []formulatest.Case
}

// learn returns the formula of a target, unless that takes more than so many calls.
func (s *formulaSet) learn(b *testing.B, w wordTarget, maxCalls int64, points int) (text string, ok bool) {
	l := ql.NewDeviceLearner(w.inputs, []ql.Port{{Name: "out", Bits: w.bits}})
	l.Effort, l.MaxQueries, l.Seed = -1, maxCalls, uint64(s.runs)
	s.runs++
	res, err := l.Learn(b.Context(), ql.Func(func(x ql.Bits) ql.Bits { return ql.BitsFromUint64(w.bits, w.value(x.Uint64)) }))
	if err != nil && !errors.Is(err, ql.ErrConstant) {
		b.Log(err)
		return err.Error(), false
	}
	if text, err = res.Model.Formula(b.Context(), "out"); err != nil || strings.HasPrefix(text, "out[0] =") {
		return text, false
	}
	c := formulatest.Case{Output: device.Port{Bits: w.bits}, Text: text}
	var widths []int
	for _, p := range w.inputs {
		c.Inputs, widths = append(c.Inputs, device.Port(p)), append(widths, p.Bits)
	}
	for x := range search.GeneralTests(res.Model.Vars(), widths, rand.New(rand.NewPCG(7, uint64(s.runs)))) {
		c.Points, c.Want = append(c.Points, packed.Bits(x)), append(c.Want, w.value(packed.Bits(x).Word))
		if len(c.Points) == points {
			break
		}
	}
	s.calls, s.slowest, s.cases = append(s.calls, res.Stats.Queries), max(s.slowest, res.Stats.Elapsed), append(s.cases, c)
	return text, true
}

var setColumns = []string{"Targets", "Runs", "Formulas", "Wrong", "Median calls", "Most calls", "Slowest"}

// report compiles the formulas and adds a row.
func (s *formulaSet) report(b *testing.B, t *table, name string, more ...any) {
	if len(s.cases) == 0 {
		b.Fatalf("%s: no formulas", name)
	}
	wrong := formulatest.Wrong(b, s.cases)
	for _, c := range wrong {
		b.Errorf("%s: wrong formula %.300s", name, c.Text)
	}
	t.row(append([]any{name, s.runs, len(s.cases), len(wrong), median(s.calls), slices.Max(s.calls), s.slowest}, more...)...)
}

func corpusLines(b *testing.B, name string) []string {
	data, err := os.ReadFile(testenv.Corpus(b, "arithmetic", name))
	if err != nil {
		b.Fatal(err)
	}
	return strings.Split(strings.TrimSpace(string(data)), "\n")
}

func BenchmarkChecksumFormulas(b *testing.B) {
	t := newTable(b, "checksums", setColumns...)
	for i, inputs := range [][]ql.Port{numbered("m[%d]", 8, 8), {{Name: "m", Bits: 64}}} {
		name := []string{"bytes", "one port"}[i]
		var set formulaSet
		same := 0
		for _, line := range corpusLines(b, "crcs.tsv")[1:] {
			f := strings.Split(line, "\t")
			width, _ := strconv.Atoi(f[1])
			if width > 64 {
				continue
			}
			number := func(i int) uint64 { v, _ := strconv.ParseUint(f[i], 0, 64); return v }
			poly, init, xorOut := number(2), number(3), number(6)
			text, _ := set.learn(b, wordTarget{inputs, width, func(args []uint64) uint64 {
				r := init
				for _, c := range bytesOf(args, inputs[0].Bits) {
					if f[4] == "true" {
						c = bits.Reverse8(c)
					}
					for k := 7; k >= 0; k-- {
						r = (r<<1 ^ (r>>(width-1)^uint64(c>>k))&1*poly) & (1<<width - 1)
					}
				}
				if f[5] == "true" {
					r = bits.Reverse64(r) >> (64 - width)
				}
				return r ^ xorOut
			}}, 400, 300)
			if !strings.Contains(text, "poly="+f[2]+" ") || !strings.Contains(text, "refin="+f[4]+" refout="+f[5]) {
				b.Errorf("%s came back as %s", f[0], text)
			}
			if strings.Contains(text, "init="+f[3]+" ") {
				same++
			}
		}
		set.report(b, t, fmt.Sprintf("CRCs of 8 bytes, as %s (%d with the catalogue's `init`)", name, same))
	}

	fletcher := func(m uint64, shift int) func([]uint64) uint64 {
		return func(args []uint64) uint64 {
			var low, high uint64
			for _, v := range args {
				low = (low + v) % m
				high = (high + low) % m
			}
			return high<<shift | low
		}
	}
	total := func(args []uint64) (sum uint64) {
		for _, v := range args {
			sum += v
		}
		return sum
	}
	internet := func(args []uint64) uint64 {
		sum := total(args)
		for sum>>16 != 0 {
			sum = sum&0xffff + sum>>16
		}
		return ^sum
	}
	adler := func(args []uint64) uint64 { return uint64(adler32.Checksum(bytesOf(args, 8))) }
	for _, c := range []struct {
		name string
		wordTarget
	}{
		{"Adler-32 of 8 bytes, in one port", wordTarget{numbered("m[%d]", 8, 8), 32, adler}},
		{"Adler-32 of 24 bytes, in one port", wordTarget{numbered("m[%d]", 24, 8), 32, adler}},
		{"Adler-32 of 64 bytes, in one port", wordTarget{numbered("m[%d]", 64, 8), 32, adler}},
		{"Fletcher-16 of 8 bytes, in one port", wordTarget{numbered("m[%d]", 8, 8), 16, fletcher(255, 8)}},
		{"Fletcher-32 of 4 words, in one port", wordTarget{numbered("m[%d]", 4, 16), 32, fletcher(65535, 16)}},
		{"Fletcher-64 of 4 words, in one port", wordTarget{numbered("m[%d]", 4, 32), 64, fletcher(1<<32-1, 32)}},
		{"Internet checksum of 10 words", wordTarget{numbered("m[%d]", 10, 16), 16, internet}},
		{"Internet checksum of 20 bytes", wordTarget{numbered("m[%d]", 20, 8), 16, func(m []uint64) uint64 {
			var words []uint64
			for pair := range slices.Chunk(m, 2) {
				words = append(words, pair[0]<<8|pair[1])
			}
			return internet(words)
		}}},
		{"Internet checksum of one 64-bit port", wordTarget{numbered("m%d", 1, 64), 16, func(m []uint64) uint64 {
			return internet([]uint64{m[0] & 0xffff, m[0] >> 16 & 0xffff, m[0] >> 32 & 0xffff, m[0] >> 48})
		}}},
		{"16-bit sum of 32 bytes", wordTarget{numbered("m[%d]", 32, 8), 16, total}},
	} {
		var set formulaSet
		for range 5 {
			text, _ := set.learn(b, c.wordTarget, 1000, 3000)
			if set.runs == 1 {
				b.Logf("%s: %.200s", c.name, text)
			}
		}
		set.report(b, t, c.name)
	}
}

// bytesOf lists the bytes of ports of the given size, lowest first.
func bytesOf(args []uint64, size int) (list []byte) {
	for _, v := range args {
		for k := 0; k < size; k += 8 {
			list = append(list, byte(v>>k))
		}
	}
	return list
}

// expressionTarget reads an expression in which ~ is the complement.
func expressionTarget(b *testing.B, source string, size int) wordTarget {
	root, err := parser.ParseExpr(strings.ReplaceAll(source, "~", " ^"))
	if err != nil {
		b.Fatal(err)
	}
	names := slices.Compact(slices.Sorted(slices.Values(regexp.MustCompile(`[a-z]\w*`).FindAllString(source, -1))))
	var compile func(e ast.Expr) func([]uint64) uint64
	compile = func(e ast.Expr) func([]uint64) uint64 {
		switch e := e.(type) {
		case *ast.ParenExpr:
			return compile(e.X)
		case *ast.Ident:
			i := slices.Index(names, e.Name)
			return func(args []uint64) uint64 { return args[i] }
		case *ast.BasicLit:
			v, _ := strconv.ParseUint(e.Value, 0, 64)
			return func([]uint64) uint64 { return v }
		case *ast.UnaryExpr:
			left := map[token.Token]string{token.SUB: "0", token.XOR: "0xffffffffffffffff"}[e.Op]
			return compile(&ast.BinaryExpr{X: &ast.BasicLit{Value: left}, Op: e.Op, Y: e.X})
		}
		op, x, y := e.(*ast.BinaryExpr).Op, compile(e.(*ast.BinaryExpr).X), compile(e.(*ast.BinaryExpr).Y)
		return map[token.Token]func([]uint64) uint64{
			token.ADD: func(v []uint64) uint64 { return x(v) + y(v) },
			token.SUB: func(v []uint64) uint64 { return x(v) - y(v) },
			token.MUL: func(v []uint64) uint64 { return x(v) * y(v) },
			token.AND: func(v []uint64) uint64 { return x(v) & y(v) },
			token.OR:  func(v []uint64) uint64 { return x(v) | y(v) },
			token.XOR: func(v []uint64) uint64 { return x(v) ^ y(v) },
		}[op]
	}
	w := wordTarget{bits: size, f: compile(root)}
	for _, name := range names {
		w.inputs = append(w.inputs, ql.Port{Name: name, Bits: size})
	}
	return w
}

func BenchmarkExpressions(b *testing.B) {
	t := newTable(b, "expressions", append(setColumns, "No longer than the plain form")...)
	length := func(text string) int { return len(strings.ReplaceAll(text, " ", "")) }
	for _, file := range []struct {
		name       string
		bits, skip int
	}{{"mba-linear.txt", 64, 1}, {"syntia-b1.txt", 32, 0}} {
		var set formulaSet
		short := 0
		for _, line := range corpusLines(b, file.name)[file.skip:] {
			forms := strings.Split(line, ",")
			plain := forms[len(forms)-1]
			text, ok := set.learn(b, expressionTarget(b, forms[0], file.bits), 500, 500)
			if ok && length(text) <= length(plain) {
				short++
			} else {
				b.Logf("%s: %.100s", plain, text)
			}
		}
		set.report(b, t, "`"+file.name+"`", short)
	}
}

func BenchmarkSliceHashes(b *testing.B) {
	var hashes []struct {
		Name   string
		Slices uint
		Bits   int `json:"address_bits"`
		Masks  []string
		Table  []uint64 `json:"base_table"`
	}
	if err := json.Unmarshal([]byte(strings.Join(corpusLines(b, "slice-hashes.json"), "")), &hashes); err != nil {
		b.Fatal(err)
	}
	t := newTable(b, "slices", append(setColumns, "Published entries")...)
	for _, h := range hashes {
		masks := make([]uint64, len(h.Masks))
		for j := range masks {
			masks[j], _ = strconv.ParseUint(h.Masks[j], 0, 64)
		}
		var set formulaSet
		for range testenv.Trials(3, 20) {
			set.learn(b, wordTarget{[]ql.Port{{Name: "address", Bits: h.Bits}}, bits.Len(h.Slices - 1), func(args []uint64) uint64 {
				index := args[0] >> 6 % uint64(len(h.Table))
				for j, mask := range masks {
					index ^= uint64(bits.OnesCount64(args[0]&mask)&1) << j
				}
				return h.Table[index]
			}}, 20_000, 50_000)
		}
		set.report(b, t, h.Name, len(h.Table))
	}
}

// BenchmarkProducts learns multipliers whose results are too wide for Go's integers,
// or whose ports are only pins. It checks the model, and the start of its text.
func BenchmarkProducts(b *testing.B) {
	t := newTable(b, "products", "Target", "Runs", "`x*y`", "Median calls", "Most calls", "Slowest")
	netlist, err := ql.ReadNetlist(strings.NewReader(readCorpus(b, "iscas85/c6288.bench")), ql.Bench)
	if err != nil {
		b.Fatal(err)
	}
	c6288, err := netlist.Device()
	if err != nil {
		b.Fatal(err)
	}
	permute := func(x ql.Bits, to []int) ql.Bits {
		var ones []int
		for i := range x.Ones() {
			ones = append(ones, to[i])
		}
		return ql.NewBits(x.Len(), slices.Sorted(slices.Values(ones))...)
	}
	product := func(x ql.Bits, _ []int) ql.Bits {
		bytes := new(big.Int).Mul(new(big.Int).SetUint64(x.Uint64(0)), new(big.Int).SetUint64(x.Uint64(1))).FillBytes(make([]byte, 16))
		slices.Reverse(bytes)
		return ql.BitsFromBytes(bytes)
	}
	words := []ql.Port{{Name: "x", Bits: 64}, {Name: "y", Bits: 64}}
	for _, c := range []struct {
		name            string
		inputs, outputs []ql.Port
		f               func(x ql.Bits, shuffle []int) ql.Bits
	}{
		{"c6288", c6288.Inputs(), c6288.Outputs(), func(x ql.Bits, _ []int) ql.Bits { return c6288.Eval(x) }},
		{"c6288, all pins shuffled", c6288.Inputs(), c6288.Outputs(), func(x ql.Bits, to []int) ql.Bits { return permute(c6288.Eval(permute(x, to)), to) }},
		{"64×64 to 64 bits", words, []ql.Port{{Name: "p", Bits: 64}}, func(x ql.Bits, _ []int) ql.Bits { return ql.BitsFromUint64(64, x.Uint64(0)*x.Uint64(1)) }},
		{"64×64 to 128 bits", words, []ql.Port{{Name: "p", Bits: 128}}, product},
		{"64×64 to two ports", words, []ql.Port{{Name: "low", Bits: 64}, {Name: "high", Bits: 64}}, product},
		{"64×64, only pins", numbered("i%d", 128, 1), numbered("o%d", 128, 1), product},
	} {
		var set formulaSet
		right := 0
		for seed := range uint64(testenv.Trials(10, 100)) {
			rng := rand.New(rand.NewPCG(seed, 0))
			shuffle := rng.Perm(32)
			l := ql.NewDeviceLearner(c.inputs, c.outputs)
			l.Effort, l.MaxQueries, l.Seed = -1, 2000, seed
			res, err := l.Learn(b.Context(), ql.Func(func(x ql.Bits) ql.Bits { return c.f(x, shuffle) }))
			set.runs, set.calls, set.slowest = set.runs+1, append(set.calls, res.Stats.Queries), max(set.slowest, res.Stats.Elapsed)
			if err != nil || !strings.Contains(res.Model.String(), "= x*y") {
				continue
			}
			right++
			for range 200 {
				x := ql.BitsFromBytes(bytesOf([]uint64{rng.Uint64(), rng.Uint64()}, 64)[:res.Model.Vars()/8])
				if res.Model.Eval(x) != c.f(x, shuffle) {
					b.Fatalf("%s: %v is wrong on %v", c.name, res.Model, x)
				}
			}
		}
		t.row(c.name, set.runs, right, median(set.calls), slices.Max(set.calls), set.slowest)
	}
}

// A fitOracle lets the engine for formulas run by itself on a device.
type fitOracle struct {
	device  ql.Device
	rng     *rand.Rand
	known   map[packed.Bits]packed.Bits
	queries []packed.Bits
}

func (o *fitOracle) AskAll(qs []packed.Bits) (answers []packed.Bits) {
	for _, x := range qs {
		if _, ok := o.known[x]; !ok {
			y := o.device.Eval(ql.NewBits(o.device.Vars(), slices.Collect(x.Ones())...))
			o.known[x], o.queries = new(packed.Arena).PackOnes(slices.Collect(y.Ones())), append(o.queries, x)
		}
		answers = append(answers, o.known[x])
	}
	return answers
}

func (o *fitOracle) Asked() int                      { return len(o.queries) }
func (o *fitOracle) Answer(i int) (x, y packed.Bits) { return o.queries[i], o.known[o.queries[i]] }
func (o *fitOracle) Rand() *rand.Rand                { return o.rng }
func (o *fitOracle) Spend(int64, string)             {}
func (o *fitOracle) MaxWork() float64                { return 1 }
func (o *fitOracle) Effort() int64                   { return 0 }

// BenchmarkWastedCalls counts what the search for formulas spends where it finds none.
func BenchmarkWastedCalls(b *testing.B) {
	t := newTable(b, "waste", "Ports", "Circuits with no formula", "Median calls", "Most calls", "Over 200")
	paths, _ := filepath.Glob(testenv.Corpus(b, "mcnc") + "/*.blif")
	for _, folder := range []string{"iscas85", "epfl"} {
		more, _ := filepath.Glob(testenv.Corpus(b, folder) + "/*.b*")
		paths = append(paths, more...)
	}
	for _, asBytes := range []bool{false, true} {
		group := func(ports []ql.Port) (list []device.Port) {
			for _, p := range ports {
				list = append(list, device.Port(p))
			}
			if !asBytes {
				return list
			}
			var bytes []device.Port
			for left := device.Width(list); left > 0; left -= 8 {
				bytes = append(bytes, device.Port{Name: fmt.Sprint("b", len(bytes)), Bits: min(8, left)})
			}
			return bytes
		}
		var calls []int
		over := 0
		for _, path := range paths {
			text := readCorpus(b, filepath.Base(filepath.Dir(path)), filepath.Base(path))
			netlist, err := ql.ReadNetlist(strings.NewReader(text), ql.Format(filepath.Ext(path)[1:]))
			if err != nil {
				b.Fatal(err)
			}
			d, err := netlist.Device()
			if err != nil {
				b.Fatal(err)
			}
			o := &fitOracle{device: d, rng: rand.New(rand.NewPCG(1, 1)), known: map[packed.Bits]packed.Bits{}}
			outputs := group(d.Outputs())
			wanted := packed.Vector(slices.Repeat([]uint64{^uint64(0)}, packed.Words(device.Width(outputs))))
			if drivers := arithmetic.Fit(o, group(d.Inputs()), outputs, wanted); len(drivers) > 0 {
				b.Logf("%s: %d formulas in %d calls", filepath.Base(path), len(drivers), o.Asked())
				continue
			}
			calls = append(calls, o.Asked())
			if o.Asked() > 200 {
				b.Logf("%s: %d calls", filepath.Base(path), o.Asked())
				over++
			}
		}
		t.row(map[bool]string{false: "as in the file", true: "cut into bytes"}[asBytes], len(calls), median(calls), slices.Max(calls), over)
	}
}
