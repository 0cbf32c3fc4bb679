package querylearn

// This file prints the outputs of a device.

import (
	"cmp"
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
	text, err := d.portText(ctx, out, first)
	if err := cmp.Or(err, ctx.Err()); err != nil {
		return "", err
	}
	if d.unfinished(first, first+out.Bits) {
		text = "/* unfinished: may be wrong */ " + text
	}
	return text, nil
}

// unfinished reports whether any output bit in [from, to) is unfinished.
func (d *deviceModel) unfinished(from, to int) bool {
	i, _ := slices.BinarySearch(d.parts.Unfinished, from)
	return i < len(d.parts.Unfinished) && d.parts.Unfinished[i] < to
}

// portText returns the Go for the port that starts at the output bit first.
func (d *deviceModel) portText(ctx context.Context, out device.Port, first int) (string, error) {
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
	for k := range out.Bits {
		if size > 1<<20 {
			return strings.Join(append(lines, "// cut short"), "\n"), nil
		}
		text, err := Explain(ctx, d.Function(first+k), d.Inputs()...)
		if err != nil {
			return "", err
		}
		name := device.BitName([]device.Port{out}, k)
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
	return text, nil
}

// String gives a line to each formula, and to each output bit that has none.
func (d *deviceModel) String() string {
	var lines []string
	shown, first, cuts := make([]bool, d.outputs), 0, 0
	for _, port := range d.parts.Outputs {
		for bit := first; bit < first+port.Bits; bit++ {
			if shown[bit] {
				continue
			}
			if len(lines) == maxDeviceLines || cuts == maxDeviceCuts {
				return strings.Join(append(lines, "… (cut short: Formula gives the other outputs)"), "\n")
			}
			line, bits := d.line(port, first, bit)
			if runes := []rune(line); len(runes) > maxDeviceLine {
				line, cuts = string(runes[:maxDeviceLine])+"… (cut short)", cuts+1
			}
			for _, at := range bits {
				shown[at] = true
			}
			if f, _ := d.formulaOf(bit); f != nil {
				line += d.caveat(bits)
			}
			lines = append(lines, line)
		}
		first += port.Bits
	}
	return strings.Join(lines, "\n")
}

// caveat says why a formula is not the whole truth about the bits that it drives.
func (d *deviceModel) caveat(bits []int) string {
	switch {
	case slices.ContainsFunc(bits, func(at int) bool { return d.unfinished(at, at+1) }):
		return " (unfinished)"
	case slices.ContainsFunc(bits, func(at int) bool { return len(d.drivers()[at]) > 1 }):
		return " (with exceptions, which Formula gives)"
	}
	return ""
}

// line describes a bit of the port that starts at first, and lists the bits that it covers.
func (d *deviceModel) line(port device.Port, first, bit int) (string, []int) {
	name := func(bit int) string { return plainName(device.BitName(d.parts.Outputs, bit)) }
	f, wired := d.formulaOf(bit)
	if len(wired) == port.Bits && slices.Equal(wired, formula.Span(first, first+port.Bits)) {
		return plainName(port.Name) + " = " + f.Summary(d.parts.Inputs, port), wired
	}
	if f != nil {
		pins := make([]string, len(wired))
		for k, at := range wired {
			pins[k] = name(at)
		}
		text := f.Summary(d.parts.Inputs, device.Port{Bits: len(wired)})
		return fmt.Sprintf("out = %s; out, from its lowest bit, is {%s}", text, strings.Join(pins, ", ")), wired
	}
	describe := func(bit int) string {
		if d.unfinished(bit, bit+1) {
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
		return name(bit) + " to " + name(end-1) + text, formula.Span(bit, end)
	}
	return name(bit) + text, []int{bit}
}

// plainName quotes a name unless Go could read it.
func plainName(name string) string {
	if device.Operand(name) != name {
		return strconv.Quote(name)
	}
	return name
}
