package netlist

import (
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

func readBNet(b *builder, text string) {
	var header []string // if it is not quite BoolNet's
	first, firstLine := true, int32(0)
	for line := range newScanner(b, text).lines {
		name, expression, ok := cutBNetLine(line)
		if name == "" && expression == "" {
			continue
		}
		isHeader := false
		if first {
			isHeader, header = bnetHeader(b, name, expression)
			first, firstLine = false, b.line
		}
		switch {
		case isHeader:
		case !ok:
			b.fail("expected a name, a comma and a rule, not %.40q", line)
		case !isBNetName(name):
			b.fail("%.80q is not a name", name)
		default:
			readBNetRule(b, b.wire(name), expression)
		}
	}
	for _, word := range header {
		if b.names.Find(word) >= 0 {
			b.line = firstLine
			b.fail("this line may be a header or a rule, since %q is also a node; start the file with \"targets, factors\"", word)
		}
	}
	if b.err == nil {
		defineBNetInputs(b)
		b.findGenePorts()
	}
}

// cutBNetLine splits a line after its name. A spreadsheet may separate the
// columns by semicolons or tabs, quote them, and add empty ones.
func cutBNetLine(line string) (name, expression string, ok bool) {
	padding := func(r rune) bool { return r == ',' || r == ';' || bnetSpace(r) }
	line = strings.TrimRightFunc(line, padding)
	end := strings.IndexAny(line, ",;")
	if tab := strings.IndexByte(line, '\t'); tab >= 0 && (end < 0 || tab < end && strings.TrimFunc(line[tab:end], bnetSpace) != "") {
		end = tab
	}
	if end < 0 {
		return line, "", false
	}
	expression = line[end+1:]
	if line[end] != ',' {
		expression = strings.ReplaceAll(strings.TrimLeft(expression, "\t"), line[end:end+1], ",")
	}
	return strings.TrimFunc(line[:end], bnetSpace), expression, true
}

// The words that people put in a header, in the singular.
var (
	bnetTargetWords = strings.Fields("target gene node variable name specie component")
	bnetFactorWords = strings.Fields("factor function rule expression formula regulator")
)

// bnetHeader reports whether the first line is a header. If that is not certain,
// it returns the two words, which must then not be nodes.
func bnetHeader(b *builder, name, expression string) (isHeader bool, doubtful []string) {
	column, _, _ := strings.Cut(expression, ",")
	column = strings.TrimFunc(column, bnetSpace)
	left, right := strings.ToLower(name), strings.ToLower(column)
	exactLeft, exactRight := left == "targets", right == "factors" || right == "functions"
	switch {
	case exactLeft && exactRight:
		return true, nil
	case slices.Contains(bnetTargetWords, strings.TrimSuffix(left, "s")) && slices.Contains(bnetFactorWords, strings.TrimSuffix(right, "s")):
		return true, []string{name, column}
	case exactLeft && isBNetName(column) || exactRight:
		b.fail("this line looks like a misspelled header; start the file with \"targets, factors\"")
	}
	return false, nil
}

func bnetSpace(r rune) bool     { return unicode.IsSpace(r) || r == '"' }
func bnetDelimiter(r rune) bool { return bnetSpace(r) || strings.ContainsRune("!&|(),", r) }

// plainName reports whether no part of a name can be another language's operator.
// Names such as Erk1/2 and NF-kB have a mark in the middle.
func plainName(name string) bool {
	const marks = "/-:'"
	return !strings.ContainsAny(name[:1], marks) && !strings.ContainsFunc(name, func(r rune) bool {
		return !strings.ContainsRune("_."+marks, r) && !unicode.In(r, unicode.Letter, unicode.Digit, unicode.Mark)
	})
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

// defineBNetInputs checks the nodes that have no rule.
func defineBNetInputs(b *builder) {
	for w, wire := range b.wires {
		if b.marks[w].defined {
			continue
		}
		b.line = wire.line
		b.define(w)
		if only(b.Name(w), digits+"./-:") {
			b.fail("%.80q has no rule and looks like a number; the constants are 0 and 1", b.Name(w))
		}
		// Otherwise A+B, ~A and A[-1] would each quietly become an input.
		if !plainName(b.Name(w)) {
			b.fail("%.80q has no rule and is not a plain name; the operators are !, & and |, and time delays are not supported", b.Name(w))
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
	p.depth++
	if p.depth > maxNesting {
		p.exceed("parentheses may nest at most %d deep", maxNesting)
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
			p.emit(opRead, p.read(p.wire(name)))
		}
	}
	p.emitNotIf(negated)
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
	counts := operator == "sumgt" || operator == "sumlt" || operator == "sumis"
	if !counts && operator != "all" && operator != "any" && operator != "maj" {
		p.fail("unknown operator %.40q; those with arguments are all, any, maj, sumis, sumgt and sumlt", name)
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
	test := opAtLeast
	if operator == "sumis" {
		test = opExactly
	}
	p.emit(opCount, operands)
	p.emit(test, map[string]int{"all": operands, "any": 1, "maj": operands/2 + 1, "sumis": bound, "sumgt": bound + 1, "sumlt": bound}[operator])
	p.emitNotIf(operator == "sumlt")
}

func isBNetName(name string) bool {
	_, constant := bnetConstant(name)
	return name != "" && !constant && !strings.ContainsFunc(name, bnetDelimiter)
}
