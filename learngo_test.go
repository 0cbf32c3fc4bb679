package querylearn_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"hash/crc32"
	"math/bits"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	ql "github.com/querylearn/querylearn"
	"github.com/querylearn/querylearn/internal/base/packed"
	"github.com/querylearn/querylearn/internal/model/device"
	"github.com/querylearn/querylearn/internal/testing/targets/formulatest"
)

func ExampleLearnGo() {
	obfuscated := func(x, y uint32) uint32 { return 3*(x|y) + 3*(x&y) - 2*y + ^x }
	res, err := ql.LearnGo(context.Background(), obfuscated, "x", "y")
	if err != nil {
		fmt.Println(err)
		return
	}
	fmt.Println(res.Model)
	// Output: out = 2*x + y - 1
}

func ExampleLearnGo_crc() {
	ctx := context.Background()
	res, err := ql.LearnGo(ctx, func(m [4]byte) uint32 { return crc32.ChecksumIEEE(m[:]) }, "m", "sum")
	if err != nil {
		fmt.Println(err)
		return
	}
	text, _ := res.Model.Formula(ctx, "sum")
	fmt.Println(text)
	// Output:
	// func(message ...uint8) uint32 {
	// 	// CRC width=32 poly=0x04c11db7 init=0xffffffff refin=true refout=true xorout=0xffffffff
	// 	// Other pairs of init and xorout fit too: one message length does not separate init from xorout.
	// 	crc := uint32(0xffffffff)
	// 	for _, b := range message {
	// 		for i := range 8 {
	// 			crc = crc>>1 ^ ((crc^uint32(b>>i))&1)*0xedb88320
	// 		}
	// 	}
	// 	return crc ^ 0xffffffff
	// }(m[0], m[1], m[2], m[3])
}

func TestLearnGoNamesThePartsOfItsArguments(t *testing.T) {
	type point struct {
		x int8
		_ float64
		Y [2]uint8
	}
	type result struct{ sum int32 }
	res, err := ql.LearnGo(t.Context(), func(p point, _ struct{}, up bool, n int16) (result, [1]uint8) {
		return result{int32(p.x)*int32(n) - 5}, [1]uint8{p.Y[0] ^ p.Y[1]}
	}, "p")
	if err != nil {
		t.Fatal(err)
	}
	inputs := []ql.Port{{Name: "p.x", Bits: 8, Signed: true}, {Name: "p.Y[0]", Bits: 8}, {Name: "p.Y[1]", Bits: 8}, {Name: "c", Bits: 1}, {Name: "d", Bits: 16, Signed: true}}
	if got := res.Model.Inputs(); !slices.Equal(got, inputs) {
		t.Errorf("the inputs are %v", got)
	}
	if got, want := res.Model.String(), "out0.sum = int32(p.x)*int32(d) - 5\nout1[0] = p.Y[0] ^ p.Y[1]"; got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

func TestLearnGoNamesTheCause(t *testing.T) {
	id := func(x uint8) uint8 { return x }
	for _, c := range []struct {
		f     any
		names []string
		kind  error
		want  string
	}{
		{nil, nil, ql.ErrInvalid, "is nil"},
		{(func(int) int)(nil), nil, ql.ErrInvalid, "is nil"},
		{7, nil, ql.ErrInvalid, "not a value of type int"},
		{crc32.ChecksumIEEE, nil, ql.ErrInvalid, "a has type []uint8, which has no fixed size"},
		{func(...int) int { return 0 }, nil, ql.ErrInvalid, "no fixed size"},
		{func(struct{ X [2]float64 }) int { return 0 }, []string{"p"}, ql.ErrInvalid, "p.X[0] has type float64"},
		{func(int) (int, error) { return 0, nil }, nil, ql.ErrInvalid, "out1 has type error"},
		{func(int) {}, nil, ql.ErrInvalid, "take and return"},
		{func() int { return 0 }, nil, ql.ErrInvalid, "take and return"},
		{func([1 << 20]byte) int { return 0 }, nil, ql.ErrLimit, "a has more than"},
		{id, []string{"x", "y", "z"}, ql.ErrInvalid, "3 names for the 2"},
		{func(a, b int) int { return a }, []string{"x", "x"}, ql.ErrInvalid, `two input ports are named "x"`},
		{func(a, b int16) int16 { return a / b }, nil, ql.ErrInvalid, "b = 0: runtime error: integer divide by zero"},
		{func(uint32) uint8 { return 7 }, nil, ql.ErrConstant, "hint to NewDeviceLearner"},
	} {
		res, err := ql.LearnGo(t.Context(), c.f, c.names...)
		if !errors.Is(err, c.kind) || !strings.Contains(err.Error(), c.want) || res.Guarantee != ql.Partial {
			t.Errorf("%T: got %v, %v; want %q", c.f, res.Guarantee, err, c.want)
		}
	}
}

// A wordDevice is a function from at most 64 bits to at most 64.
type wordDevice struct {
	inputs, outputs []ql.Port
	f               func(x uint64) uint64
	hints           []uint64
}

func bitsIn(ports []ql.Port) (n int) {
	for _, p := range ports {
		n += p.Bits
	}
	return n
}

func (w wordDevice) learn(t *testing.T) ql.Device {
	t.Helper()
	l, width := ql.NewDeviceLearner(w.inputs, w.outputs), bitsIn(w.outputs)
	l.Effort, l.MaxQueries = -1, 2000
	for _, hint := range w.hints {
		l.Hints = append(l.Hints, ql.BitsFromUint64(bitsIn(w.inputs), hint))
	}
	res, err := l.Learn(t.Context(), ql.Func(func(x ql.Bits) ql.Bits { return ql.BitsFromUint64(width, w.f(x.Uint64(0))&(1<<width-1)) }))
	if err != nil {
		t.Fatal(err)
	}
	return res.Model
}

// cases pairs the formula of each output port of d with the values of the function.
func (w wordDevice) cases(t *testing.T, d ql.Device) (cases []formulatest.Case) {
	t.Helper()
	rng, at := rand.New(rand.NewPCG(3, 4)), 0
	for _, out := range w.outputs {
		text, err := d.Formula(t.Context(), out.Name)
		if err != nil {
			t.Fatal(err)
		}
		c := formulatest.Case{Output: device.Port(out), Text: text}
		for _, p := range w.inputs {
			c.Inputs = append(c.Inputs, device.Port(p))
		}
		points := slices.Concat(w.hints, []uint64{0, ^uint64(0)})
		for range 100 {
			points = append(points, rng.Uint64()>>rng.IntN(16))
		}
		for _, x := range points {
			x &= 1<<bitsIn(w.inputs) - 1
			c.Points, c.Want = append(c.Points, packed.PackWord(x)), append(c.Want, w.f(x)>>at)
		}
		cases, at = append(cases, c), at+out.Bits
	}
	return cases
}

func numberedPins(prefix string, count int) (pins []ql.Port) {
	for i := range count {
		pins = append(pins, ql.Port{Name: fmt.Sprint(prefix, i), Bits: 1})
	}
	return pins
}

// everyClass has a port for each kind of node in a formula.
var everyClass = wordDevice{
	inputs:  []ql.Port{{Name: "x", Bits: 32}, {Name: "y", Bits: 16, Signed: true}, {Name: "z", Bits: 16}},
	outputs: []ql.Port{{Name: "product", Bits: 24}, {Name: "crc", Bits: 12}, {Name: "check", Bits: 7}, {Name: "slice", Bits: 3}, {Name: "most", Bits: 16}},
	hints:   []uint64{0x1234_5678_deadbeef},
	f: func(v uint64) uint64 {
		x, y, z := v&0xffffffff, uint64(int16(v>>32)), v>>48
		product := (x*y - 3*z) & 0xffffff
		if x == 0xdeadbeef {
			product = 1
		}
		crc := uint64(0xfff)
		for k := 31; k >= 0; k-- {
			crc = (crc<<1 ^ (crc>>11^x>>k)&1*0x80f) & 0xfff
		}
		index := bits.OnesCount64(x&0x5f575440)&1 | bits.OnesCount64(x&0xb5faa880)&1<<1 | bits.OnesCount64(x&0xccc93100)&1<<2
		return product | crc<<24 | (98-x*100%97)<<36 | []uint64{5, 0, 3, 3, 1, 4, 2, 0}[index]<<43 | max(z, -z&0xffff)<<46
	},
}

func TestFormulasCompileToTheirTargets(t *testing.T) {
	// The pins of this multiplier are interleaved, reversed and awkwardly named.
	pins := wordDevice{inputs: numberedPins("\n*/ ", 16), outputs: numberedPins("p", 16), f: func(v uint64) uint64 {
		var x, y uint64
		for k := range 8 {
			x, y = x|v>>(2*k)&1<<k, y|v>>(15-2*k)&1<<k
		}
		return uint64(bits.Reverse16(uint16(x * y)))
	}}
	model := pins.learn(t)
	if text := model.String(); !strings.HasPrefix(text, "out = x*y; x, from its lowest bit, is {") || !strings.Contains(text, "{p15, p14, ") || strings.Contains(text, "\n") {
		t.Errorf("the multiplier reads %s", text)
	}
	cases := pins.cases(t, model)

	// The saved file never changes.
	golden, err := os.ReadFile("testdata/formulas/v1.json")
	if err != nil {
		t.Fatal(err)
	}
	var loaded ql.Device
	if err := ql.Unmarshal(golden, &loaded); err != nil {
		t.Fatal(err)
	}
	if saved, err := loaded.MarshalJSON(); err != nil || !bytes.Equal(bytes.TrimSpace(saved), bytes.TrimSpace(golden)) {
		t.Errorf("the golden file is saved as %s, %v", saved, err)
	}
	model = everyClass.learn(t)
	for _, want := range []string{"if x == 0xdeadbeef { 1 }", "width=12 poly=0x80f init=0xfff refin=false", "%97", "8 entries", "max("} {
		if !strings.Contains(model.String(), want) {
			t.Errorf("%q is not in\n%v", want, model)
		}
	}
	for _, c := range formulatest.Wrong(t, slices.Concat(cases, everyClass.cases(t, model), everyClass.cases(t, loaded))) {
		t.Errorf("%s is not %s", c.Output.Name, c.Text)
	}
}

func TestFormulasExportAndCompare(t *testing.T) {
	w := wordDevice{inputs: []ql.Port{{Name: "a", Bits: 6}, {Name: "b", Bits: 6}}, outputs: []ql.Port{{Name: "p", Bits: 12}},
		f: func(v uint64) uint64 { return v&63*(v>>6) + 1 }}
	model := w.learn(t)
	var file bytes.Buffer
	if err := ql.WriteDevice(&file, ql.BLIF, model); err != nil {
		t.Fatal(err)
	}
	netlist, err := ql.ReadNetlist(&file, ql.BLIF)
	if err != nil {
		t.Fatal(err)
	}
	gates, err := netlist.Device()
	if err != nil {
		t.Fatal(err)
	}
	if v, err := ql.Compare(t.Context(), model, gates); err != nil || !v.Proved {
		t.Errorf("%v and its netlist compare as %+v, %v", model, v, err)
	}
	w.f = func(v uint64) uint64 { return v & 63 * (v >> 6) }
	other := w.learn(t)
	if v, err := ql.Compare(t.Context(), other, gates); err != nil || !v.Found || other.Eval(v.Query) == gates.Eval(v.Query) {
		t.Errorf("%v and %v compare as %+v, %v", other, model, v, err)
	}
}
