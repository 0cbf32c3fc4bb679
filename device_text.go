package querylearn

// This file prints the outputs of a device.

import (
	"context"
	"fmt"
	"math/big"
	"slices"
	"strconv"
	"strings"

	"github.com/querylearn/querylearn/internal/base/fault"
	"github.com/querylearn/querylearn/internal/format/explain"
	"github.com/querylearn/querylearn/internal/model/device"
	"github.com/querylearn/querylearn/internal/model/formula"
)

// The most that String shows of a device.
const (
	maxDeviceLines = 32
	maxDeviceLine  = 1000 // characters
	maxDeviceCuts  = 4    // lines that are longer, and so were slow to find
)

func (d *deviceModel) Formula(ctx context.Context, port string) (string, error) {
	i := slices.IndexFunc(d.parts.Outputs, func(p device.Port) bool { return p.Name == port })
	if i < 0 {
		return "", fault.Invalid("the device has no output port named %.80q", port)
	}
	out, first := d.parts.Outputs[i], device.Width(d.parts.Outputs[:i])
	bits := formula.Span(first, first+out.Bits)
	f, wired := d.formulaOf(first)
	switch {
	case slices.Equal(wired, bits):
		return d.withExceptions(ctx, f.Text(d.parts.Inputs, out), f, out, bits)
	case f != nil && out.Bits == 1:
		return d.withExceptions(ctx, f.BitText(d.parts.Inputs, slices.Index(wired, first)), f, out, bits)
	case out.Bits == 1:
		return Explain(ctx, d.Function(first), d.Inputs()...)
	}
	var lines []string
	size := 0
	for k, name := range device.BitNames([]device.Port{out}) {
		if size > 1<<20 {
			return strings.Join(append(lines, "// cut short"), "\n"), nil
		}
		text, err := Explain(ctx, d.Function(first+k), d.Inputs()...)
		if err != nil {
			return "", err
		}
		lines, size = append(lines, device.Operand(name)+" = "+text), size+max(len(text), 1<<10)
	}
	return strings.Join(lines, "\n"), nil
}

// formulaOf returns a formula that drives an output bit, and all that it drives.
func (d *deviceModel) formulaOf(bit int) (*formula.Formula, []int) {
	for _, driver := range d.drivers()[bit] {
		if f, ok := driver.Part.(*formula.Formula); ok {
			return f, driver.Outputs
		}
	}
	return nil, nil
}

// withExceptions adds to the text of f the conditions under which other parts invert
// some of the given bits, which make up the port.
func (d *deviceModel) withExceptions(ctx context.Context, text string, f *formula.Formula, out device.Port, bits []int) (string, error) {
	others := *d.parts
	others.Drivers = slices.DeleteFunc(slices.Clone(others.Drivers), func(dr device.Driver) bool { return dr.Part == f })
	rest, masks := newDevice(&others), map[string]*big.Int{}
	var conditions []string
	for k, bit := range bits {
		if len(d.drivers()[bit]) == 1 {
			continue
		}
		condition, err := Explain(ctx, rest.Function(bit), d.Inputs()...)
		if err != nil {
			return "", err
		}
		if masks[condition] == nil && condition != "false" {
			masks[condition], conditions = new(big.Int), append(conditions, condition)
		}
		if mask := masks[condition]; mask != nil {
			mask.SetBit(mask, k, 1)
		}
	}
	if len(conditions) > 0 {
		text = "(" + text + ")"
	}
	for _, condition := range conditions {
		text += formula.InvertIf(condition, masks[condition], out)
	}
	return text, ctx.Err()
}

// String gives a line to each formula, and to each output bit that has none.
func (d *deviceModel) String() string {
	var lines []string
	names, shown, first, cuts := device.BitNames(d.parts.Outputs), make([]bool, d.outputs), 0, 0
	for _, port := range d.parts.Outputs {
		for bit := first; bit < first+port.Bits; bit++ {
			if shown[bit] {
				continue
			}
			if len(lines) == maxDeviceLines || cuts == maxDeviceCuts {
				return strings.Join(append(lines, "… (cut short: Formula gives the other outputs)"), "\n")
			}
			line, bits := d.line(names, port, first, bit)
			if runes := []rune(line); len(runes) > maxDeviceLine {
				line, cuts = string(runes[:maxDeviceLine])+"… (cut short)", cuts+1
			}
			for _, at := range bits {
				shown[at] = true
			}
			if f, _ := d.formulaOf(bit); f != nil && slices.ContainsFunc(bits, func(at int) bool { return len(d.drivers()[at]) > 1 }) {
				line += " (with exceptions, which Formula gives)"
			}
			lines = append(lines, line)
		}
		first += port.Bits
	}
	return strings.Join(lines, "\n")
}

// line describes a bit of the port that starts at first, and lists the bits that it covers.
func (d *deviceModel) line(names []string, port device.Port, first, bit int) (string, []int) {
	f, wired := d.formulaOf(bit)
	if slices.Equal(wired, formula.Span(first, first+port.Bits)) {
		return plainName(port.Name) + " = " + f.Summary(d.parts.Inputs, port), wired
	}
	if f != nil {
		pins := make([]string, len(wired))
		for k, at := range wired {
			pins[k] = plainName(names[at])
		}
		text := f.Summary(d.parts.Inputs, device.Port{Bits: len(wired)})
		return fmt.Sprintf("out = %s; out, from its lowest bit, is {%s}", text, strings.Join(pins, ", ")), wired
	}
	describe := func(bit int) string {
		if _, found := slices.BinarySearch(d.parts.Unfinished, bit); found {
			return ": unfinished"
		}
		text, err := explainWithin(context.Background(), d.Function(bit), d.Inputs(), explain.Brief)
		if err != nil {
			return ": " + err.Error()
		}
		return " = " + strings.NewReplacer("{\n\t", "{ ", "||\n\t", "|| ", "\n\t", "; ", "\n", " ").Replace(text)
	}
	text, end := describe(bit), bit+1
	for (text == ": unfinished" || text == " = false") && end < first+port.Bits && describe(end) == text {
		end++
	}
	if end > bit+1 {
		return plainName(names[bit]) + " to " + plainName(names[end-1]) + text, formula.Span(bit, end)
	}
	return plainName(names[bit]) + text, []int{bit}
}

// plainName quotes a name unless Go could read it.
func plainName(name string) string {
	if device.Operand(name) != name {
		return strconv.Quote(name)
	}
	return name
}
