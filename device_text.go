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
	maxDeviceLine  = 500 // characters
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
	names, shown, first := device.BitNames(d.parts.Outputs), map[*formula.Formula]bool{}, 0
	for _, port := range d.parts.Outputs {
		for bit := first; bit < first+port.Bits; bit++ {
			f, wired := d.formulaOf(bit)
			if f != nil && shown[f] {
				continue
			}
			if len(lines) == maxDeviceLines {
				return strings.Join(append(lines, "… (cut short: Formula gives the other outputs)"), "\n")
			}
			shown[f] = true
			var line string
			switch {
			case f == nil:
				text, err := explainWithin(context.Background(), d.Function(bit), d.Inputs(), explain.Brief)
				if err != nil {
					text = d.Function(bit).String()
				}
				line = plainName(names[bit]) + " = " + strings.Join(strings.Fields(text), " ")
			case slices.Equal(wired, formula.Span(first, first+port.Bits)):
				line = plainName(port.Name) + " = " + f.Summary(d.parts.Inputs, port)
			default:
				pins := make([]string, len(wired))
				for k, at := range wired {
					pins[k] = plainName(names[at])
				}
				line = fmt.Sprintf("out = %s, out = {%s}", f.Summary(d.parts.Inputs, device.Port{Bits: len(wired)}), strings.Join(pins, ", "))
			}
			if runes := []rune(line); len(runes) > maxDeviceLine {
				line = string(runes[:maxDeviceLine]) + "… (cut short)"
			}
			if slices.ContainsFunc(wired, func(at int) bool { return len(d.drivers()[at]) > 1 }) {
				line += " (with exceptions, which Formula gives)"
			}
			if slices.Contains(d.parts.Unfinished, bit) {
				line += " (unfinished)"
			}
			lines = append(lines, line)
		}
		first += port.Bits
	}
	return strings.Join(lines, "\n")
}

// plainName quotes a name unless Go could read it.
func plainName(name string) string {
	if device.Operand(name) != name {
		return strconv.Quote(name)
	}
	return name
}
