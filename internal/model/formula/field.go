package formula

// This file prints the leaves that read the inputs.

import (
	"fmt"
	"math/big"
	"slices"
	"strconv"
	"strings"

	"github.com/querylearn/querylearn/internal/model/device"
)

// field prints the integer made of some input bits, in the type t.
func (p *printer) field(list []int, signed bool, t Type) phrase {
	if len(list) > 1 && !slices.ContainsFunc(list, func(at int) bool { return !p.isPin(at) }) {
		return p.extend(p.word(list), len(list), signed, t)
	}
	pieces := runs(list, func(at int) bool { return p.starts[p.portOf(at)] == at })
	if len(pieces) > 1 {
		var texts []string
		filled := 0
		for _, piece := range pieces {
			texts = append(texts, binary(Shl, p.field(piece, false, t), filled).text)
			filled += len(piece)
		}
		return p.extend(phrase{strings.Join(texts, "|"), Or, t, filled}, filled, signed, t)
	}
	i := p.portOf(list[0])
	port, from := p.inputs[i], list[0]-p.starts[i]
	if port.Bits == 1 {
		text := fmt.Sprintf("map[bool]%s{true: 1}[%s]", t.name(), device.Operand(port.Name))
		if p.brief {
			text = device.Operand(port.Name)
		}
		return p.extend(phrase{text, "", t, 1}, 1, signed, t)
	}
	v := phrase{device.Operand(port.Name), "", TypeFor(port.Bits, port.Signed), port.Bits}
	if port.Signed {
		v.t.Signed, v.bits = true, v.t.Width
	}
	toTop := from+len(list) == port.Bits
	if port.Signed && !signed && toTop && port.Bits == v.t.Width && !v.t.wide() && len(list) < t.Width {
		v, port.Signed = convert(v, Type{Width: port.Bits}), false
	}
	if from > 0 {
		v = binary(Shr, v, from)
		if !port.Signed {
			v.bits = port.Bits - from
		}
	}
	if toTop && signed == port.Signed || len(list) == t.Width && !t.wide() {
		return convert(v, t)
	}
	return p.extend(v, len(list), signed, t)
}

// masked prints some bits of a field, in the narrowest unsigned type that holds it.
func (p *printer) masked(list []int, mask *big.Int) phrase {
	v := p.field(list, false, TypeFor(len(list), false))
	if mask.Cmp(Ones(len(list))) == 0 {
		return v
	}
	return binary(And, v, mask)
}

// extend converts the low bits of v to the type t.
func (p *printer) extend(v phrase, bits int, signed bool, t Type) phrase {
	if signed && (bits == 1 || bits > 64) {
		sign := Power(bits - 1)
		text := fmt.Sprintf("(%s^%#x)-%#[2]x", convert(narrow(v, bits, false), t).operand(Xor), sign)
		return phrase{text, Add, t, t.Width}
	}
	return convert(narrow(v, bits, signed), t)
}

// A pinWord is the name of an integer that is made of pins.
type pinWord struct{ name, pins string }

// word names the integer that some pins make.
func (p *printer) word(list []int) phrase {
	names := make([]string, len(list))
	for k, at := range list {
		name := p.inputs[p.portOf(at)].Name
		names[k] = device.Operand(name)
		if p.brief && names[k] != name {
			names[k] = strconv.Quote(name)
		}
	}
	pins := strings.Join(names, ", ")
	i := slices.IndexFunc(p.words, func(w pinWord) bool { return w.pins == pins })
	if i < 0 {
		i = len(p.words)
		name := "w" + strconv.Itoa(i)
		if i < 3 {
			name = "xyz"[i : i+1]
		}
		p.words = append(p.words, pinWord{p.unused(name), pins})
	}
	return phrase{p.words[i].name, "", p.wordType, len(list)}
}

// unused lengthens a name until it hides no input port.
func (p *printer) unused(name string) string {
	for slices.ContainsFunc(p.inputs, func(port device.Port) bool {
		rest, found := strings.CutPrefix(port.Name, name)
		return found && (rest == "" || rest[0] == '.' || rest[0] == '[')
	}) {
		name += "_"
	}
	return name
}

// defineWords adds the definitions of the words to an expression.
func (p *printer) defineWords(expression, result string) string {
	if len(p.words) == 0 {
		return expression
	}
	var text strings.Builder
	if p.brief {
		text.WriteString(expression)
		for _, w := range p.words {
			fmt.Fprintf(&text, "; %s, from its lowest bit, is {%s}", w.name, w.pins)
		}
		return text.String()
	}
	join := p.unused("word")
	fmt.Fprintf(&text, "func() %s {\n\t%s := func(pins ...bool) (w %s) {\n", result, join, p.wordType.name())
	text.WriteString("\t\tfor i, pin := range pins {\n\t\t\tif pin {\n\t\t\t\tw |= 1 << i\n\t\t\t}\n\t\t}\n\t\treturn w\n\t}\n")
	for _, w := range p.words {
		fmt.Fprintf(&text, "\t%s := %s(%s)\n", w.name, join, w.pins)
	}
	fmt.Fprintf(&text, "\treturn %s\n}()", expression)
	return text.String()
}
