package querylearn_test

import (
	"bytes"
	"errors"
	"os"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	ql "github.com/querylearn/querylearn"
)

// selector has ports and pins on both sides, an output that is an input, and a constant.
const selector = `.inputs a[0] a[1] s b[1] b[0] c[0]
.outputs y[0] y[1] s zero
.names s a[0] b[0] y[0]
01- 1
1-1 1
.names s a[1] b[1] y[1]
01- 1
1-1 1
.names zero
`

func deviceOf(t *testing.T, text string, format ql.Format) ql.Device {
	t.Helper()
	netlist, err := ql.ReadNetlist(strings.NewReader(text), format)
	if err != nil {
		t.Fatal(err)
	}
	d, err := netlist.Device()
	if err != nil {
		t.Fatal(err)
	}
	return d
}

func TestNetlistDeviceGroupsNeighbours(t *testing.T) {
	d := deviceOf(t, selector, ql.BLIF)
	want := [][]ql.Port{
		append([]ql.Port{{Name: "a", Bits: 2}}, ql.Pins("s", "b[1]", "b[0]", "c[0]")...),
		append([]ql.Port{{Name: "y", Bits: 2}}, ql.Pins("s", "zero")...),
	}
	if diff := cmp.Diff(want, [][]ql.Port{d.Inputs(), d.Outputs()}); diff != "" {
		t.Error(diff)
	}
	for i := range uint64(64) {
		x, y := ql.BitsFromUint64(6, i), i&3
		if x.At(2) {
			y = i>>4&1 | i>>3&1<<1 | 4
		}
		if got := d.Eval(x); got != ql.BitsFromUint64(4, y) || d.Function(1).Eval(x) != got.At(1) {
			t.Fatalf("%v gives %v", x, got)
		}
	}
	if clash := deviceOf(t, ".inputs a a[0] a[1]\n.outputs a\n", ql.BLIF); len(clash.Inputs()) != 3 {
		t.Errorf("a port took the name of a pin: %v", clash.Inputs())
	}
}

func TestALearnedDeviceSurvivesEveryForm(t *testing.T) {
	target := deviceOf(t, selector, ql.BLIF)
	res, err := ql.NewDeviceLearner(target.Inputs(), target.Outputs()).Learn(t.Context(), ql.Func(target.Eval))
	if err != nil {
		t.Fatal(err)
	}
	var blif bytes.Buffer
	var loaded ql.Device
	saved, err := res.Model.MarshalJSON()
	if err = errors.Join(err, ql.Unmarshal(saved, &loaded), ql.WriteDevice(&blif, ql.BLIF, res.Model)); err != nil {
		t.Fatal(err)
	}
	for _, d := range []ql.Device{res.Model, loaded, deviceOf(t, blif.String(), ql.BLIF)} {
		if v, err := ql.Compare(t.Context(), d, target); !v.Proved || !cmp.Equal(d.Inputs(), target.Inputs()) || !cmp.Equal(d.Outputs(), target.Outputs()) {
			t.Errorf("%+v, %v for\n%v", v, err, d)
		}
	}
	if text, err := res.Model.Formula(t.Context(), "zero"); text != "false" {
		t.Errorf("a constant reads %q, %v", text, err)
	}
}

func TestCompareDevices(t *testing.T) {
	target, changed := deviceOf(t, selector, ql.BLIF), deviceOf(t, selector+"1\n", ql.BLIF)
	if v, err := ql.Compare(t.Context(), changed, target); !v.Found || v.Answer != target.Eval(v.Query) || v.Answer == changed.Eval(v.Query) {
		t.Errorf("%+v, %v", v, err)
	}
	narrow := deviceOf(t, strings.Replace(selector, " s zero", "", 1), ql.BLIF)
	if _, err := ql.Compare(t.Context(), narrow, target); !errors.Is(err, ql.ErrInvalid) {
		t.Errorf("different numbers of outputs gave %v", err)
	}
}

func TestDeviceLearnerNamesBadPortsAndAnswers(t *testing.T) {
	oracle := ql.Func(func(ql.Bits) ql.Bits { return ql.NewBits(3) })
	for want, ports := range map[string][2][]ql.Port{
		"at least one output":                 {ql.Pins("a"), nil},
		`input port "a" has 0 bits`:           {{{Name: "a"}}, ql.Pins("y")},
		`two output ports are named "y"`:      {ql.Pins("a"), ql.Pins("y", "y")},
		"more than the 16777216 bits":         {{{Name: "a", Bits: 1 << 24}, {Name: "b", Bits: 1}}, ql.Pins("y")},
		"3 bits, but the output ports have 2": {ql.Pins("a"), ql.Pins("y", "z")},
	} {
		_, err := ql.NewDeviceLearner(ports[0], ports[1]).Learn(t.Context(), oracle)
		if !errors.Is(err, ql.ErrInvalid) && !errors.Is(err, ql.ErrLimit) || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestTheTextOfAnUnfinishedPortSaysSo(t *testing.T) {
	inputs := []ql.Port{{Name: "a", Bits: 16}, {Name: "b", Bits: 16}}
	l := ql.NewDeviceLearner(inputs, []ql.Port{{Name: "less", Bits: 1}, {Name: "sum", Bits: 16}})
	l.MaxQueries = 400
	res, err := l.Learn(t.Context(), ql.Func(func(x ql.Bits) ql.Bits {
		a, b := uint16(x.Uint64(0)), uint16(x.Uint64(0)>>16)
		y := uint64(a+b) << 1
		if a < b {
			y++
		}
		return ql.BitsFromUint64(17, y)
	}))
	if !errors.Is(err, ql.ErrLimit) || !strings.HasSuffix(err.Error(), `unfinished: "less"`) {
		t.Fatal(err)
	}
	for port, want := range map[string]string{"less": "/* unfinished", "sum": "a + b"} {
		if text, err := res.Model.Formula(t.Context(), port); !strings.HasPrefix(text, want) {
			t.Errorf("%s = %s, %v", port, text, err)
		}
	}

	// The same model, had the run stopped while it learned an exception to the sum.
	saved, _ := res.Model.MarshalJSON()
	var d ql.Device
	if err := ql.Unmarshal(bytes.Replace(saved, []byte(`"unfinished":[0]`), []byte(`"unfinished":[16]`), 1), &d); err != nil {
		t.Fatal(err)
	}
	if !strings.HasSuffix(d.String(), "sum = a + b (unfinished)") {
		t.Error(d)
	}
}

func TestDamagedDevicesAreRefused(t *testing.T) {
	golden, err := os.ReadFile("testdata/models/v1/device.json")
	if err != nil {
		t.Fatal(err)
	}
	for _, edit := range [][2]string{
		{`"outputs":[2],`, `"outputs":[3],`},
		{`"outputs":[1,0],`, `"outputs":[1,1],`},
		{`"outputs":[1,0],`, `"outputs":[1],`},
		{`"vars":3`, `"vars":4`},
		{`"unfinished":[2]`, `"unfinished":[-1]`},
		{`"parts":[`, `"parts":[{"outputs":[0]},`},
		{`"bits":2`, `"bits":0`},
	} {
		var d ql.Device
		if err := ql.Unmarshal([]byte(strings.Replace(string(golden), edit[0], edit[1], 1)), &d); !errors.Is(err, ql.ErrInvalid) {
			t.Errorf("%s gave %v", edit[1], err)
		}
	}
}

func TestGoldenDeviceJournalOpensWhole(t *testing.T) {
	replays(t, "v1/device.journal", ql.NewDeviceLearner([]ql.Port{{Bits: 70}}, []ql.Port{{Bits: 200}}), map[ql.Bits]ql.Bits{
		ql.NewBits(70): ql.NewBits(200, 0, 1, 2), ql.NewBits(70, 0, 9): ql.NewBits(200), ql.NewBits(70, 69): ql.NewBits(200, 199),
	})
}
