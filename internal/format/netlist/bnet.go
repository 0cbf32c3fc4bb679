package netlist

import (
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

func readBNet(b *builder, text string) {
	first := true
	for line := range b.lines(text) {
		// A spreadsheet quotes fields and pads rows with commas.
		line = strings.TrimRightFunc(line, func(r rune) bool { return r == ',' || bnetSpace(r) })
		if line == "" {
			continue
		}
		name, expression, ok := strings.Cut(line, ",")
		name = strings.TrimFunc(name, bnetSpace)
		header := first && strings.EqualFold(name, "targets") && bnetHeader(expression)
		first = false
		switch {
		case header:
		case !ok:
			b.fail("expected a name, a comma and a rule, not %.40q", line)
		case !isBNetName(name):
			b.fail("%.80q is not a name", name)
		default:
			readBNetRule(b, b.wire(name), expression)
		}
	}
	if b.err == nil {
		resolveBNet(b)
	}
}

func bnetHeader(rest string) bool {
	column, _, _ := strings.Cut(rest, ",")
	column = strings.ToLower(strings.TrimFunc(column, bnetSpace))
	return column == "factors" || column == "functions"
}

func bnetSpace(r rune) bool     { return unicode.IsSpace(r) || r == '"' }
func bnetDelimiter(r rune) bool { return bnetSpace(r) || strings.ContainsRune("!&|(),", r) }

// plainRune reports whether r cannot be another language's operator.
func plainRune(r rune) bool {
	return r == '_' || r == '.' || unicode.In(r, unicode.Letter, unicode.Digit, unicode.Mark)
}

func readBNetRule(b *builder, w int, expression string) {
	b.define(w)
	p := bnetParser{builder: b, rest: expression}
	p.advance()
	p.disjunction()
	if p.token == "," {
		p.advance()
		if probability, err := strconv.ParseFloat(p.token, 64); err != nil || probability != 1 {
			b.fail("a probability other than 1 is not supported: the third column is %.40q", p.token)
		}
		p.advance()
	}
	if p.token != "" {
		p.unexpected("& or |")
	}
	b.assign(w)
	if r := b.ruleOf(w); len(r) == 1 && r[0].op == opRead && int(b.readsOf(w)[0]) == w {
		b.wires[w].rule, b.wires[w].reads = extent{}, extent{} // holding its value makes it an input
	}
}

// resolveBNet finds the inputs, which have no rule, and the outputs, which no
// rule reads.
func resolveBNet(b *builder) {
	read := make([]bool, len(b.wires))
	for w := range b.wires {
		for _, r := range b.readsOf(w) {
			read[r] = true
		}
	}
	for w, wire := range b.wires {
		if !b.marks[w].defined {
			b.line = wire.line
			b.define(w)
			if strings.Trim(b.Name(w), "0123456789.") == "" {
				b.fail("%.80q has no rule and looks like a number; the constants are 0 and 1", b.Name(w))
			}
			// Otherwise A+B, ~A and A[-1] would each quietly become an input.
			if strings.ContainsFunc(b.Name(w), func(r rune) bool { return !plainRune(r) }) {
				b.fail("%.80q has no rule and is not a plain name; the operators are !, & and |, and time delays are not supported", b.Name(w))
			}
		}
		if len(b.ruleOf(w)) == 0 {
			b.Inputs = append(b.Inputs, w)
		} else if !read[w] {
			b.Outputs = append(b.Outputs, w)
		}
	}
}

type bnetParser struct {
	*builder
	token string // empty at the end of the line or after an error
	rest  string
	depth int
}

func (p *bnetParser) advance() {
	p.rest = strings.TrimLeftFunc(p.rest, bnetSpace)
	end := strings.IndexFunc(p.rest, bnetDelimiter)
	switch {
	case p.err != nil:
		end = 0
	case end < 0:
		end = len(p.rest)
	case strings.HasPrefix(p.rest, "&&"), strings.HasPrefix(p.rest, "||"):
		p.rest, end = p.rest[1:], 1
	case end == 0:
		end = 1
	}
	p.token, p.rest = p.rest[:end], p.rest[end:]
}

func (p *bnetParser) accept(token string) bool {
	if p.token != token {
		return false
	}
	p.advance()
	return true
}

func (p *bnetParser) unexpected(wanted string) {
	if p.token == "" {
		p.fail("expected %s, but the line ends", wanted)
	} else {
		p.fail("expected %s, not %.40q", wanted, p.token)
	}
	p.token = ""
}

func (p *bnetParser) disjunction() {
	if p.depth++; p.depth > MaxNesting {
		p.exceed("parentheses may nest at most %d deep", MaxNesting)
		p.token = ""
		return
	}
	p.series("|", opOr, func() { p.series("&", opAnd, p.factor) })
	p.depth--
}

func (p *bnetParser) series(separator string, op op, operand func()) {
	count := 1
	for operand(); p.accept(separator); operand() {
		count++
	}
	if count > 1 {
		p.emit(op, count)
	}
}

func (p *bnetParser) factor() {
	negated := false
	for p.accept("!") {
		negated = !negated
	}
	name := p.token
	first, _ := utf8.DecodeRuneInString(name)
	switch {
	case p.accept("("):
		p.disjunction()
		p.close()
	case name == "" || bnetDelimiter(first):
		p.unexpected("a name")
	default:
		p.advance()
		if p.accept("(") {
			p.call(name)
		} else if value, ok := bnetConstant(name); ok {
			p.emitConstant(value)
		} else {
			p.emit(opRead, p.read(name))
		}
	}
	if negated {
		p.emit(opNot, 0)
	}
}

func bnetConstant(word string) (value, ok bool) {
	value = word == "1" || strings.EqualFold(word, "true")
	return value, value || word == "0" || strings.EqualFold(word, "false")
}

func (p *bnetParser) close() {
	if !p.accept(")") {
		p.unexpected("a closing parenthesis")
	}
}

// call reads the arguments of one of BoolNet's counting operators.
func (p *bnetParser) call(name string) {
	operator := strings.ToLower(name)
	counts := operator == "sumgt" || operator == "sumlt"
	if !counts && operator != "all" && operator != "any" && operator != "maj" {
		p.fail("unknown operator %.40q; those with arguments are all, any, maj, sumgt and sumlt", name)
		p.token = ""
		return
	}
	operands, bound := 0, -1
	for more := true; more; more = p.accept(",") {
		if counts && strings.HasPrefix(strings.TrimLeftFunc(p.rest, bnetSpace), ")") {
			if number, err := strconv.ParseUint(p.token, 10, 30); err == nil {
				bound = int(number)
				p.advance()
				break
			}
		}
		p.disjunction()
		operands++
	}
	if counts && bound < 0 {
		p.fail("the last argument of %s must be a number", name)
	}
	p.close()
	p.emit(opAtLeast, operands)
	p.emit(opThreshold, map[string]int{"all": operands, "any": 1, "maj": operands/2 + 1, "sumgt": bound + 1, "sumlt": bound}[operator])
	if operator == "sumlt" {
		p.emit(opNot, 0)
	}
}

func isBNetName(name string) bool {
	_, constant := bnetConstant(name)
	return name != "" && !constant && !strings.ContainsFunc(name, bnetDelimiter)
}

func (n *Writer) bnetNode(wire int, reads []int, c cover) {
	n.name("", wire)
	n.write(", ")
	if c.negated {
		n.write("!(")
	}
	if len(c.cubes) == 0 {
		n.write("0")
	}
	for i, cube := range c.cubes {
		if i > 0 {
			n.write(" | ")
		}
		if len(cube) == 0 {
			n.write("1")
		}
		for j, l := range cube {
			if j > 0 {
				n.write(" & ")
			}
			n.name("!"[:l&1], reads[l.Node()-1])
		}
	}
	if c.negated {
		n.write(")")
	}
	n.write("\n")
}
