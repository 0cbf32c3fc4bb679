package netlist

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// A blifModel is the text of one model. A subcircuit is flattened by reading its
// model's text again under other names, as a macro is expanded.
type blifModel struct {
	name     string
	line     int32
	text     scanner
	calls    []blifCall
	blackBox bool
	repeated bool // an earlier model has its name

	flattened int // bytes, with every subcircuit written out; 0 until measured
	measuring bool
}

// A blifCall is a .subckt statement.
type blifCall struct {
	statement, model string
	line             int32
}

// A blifFile is the models of a file.
type blifFile struct {
	b         *builder
	models    []*blifModel
	named     map[string]*blifModel
	instances int // so far
}

func readBLIF(b *builder, text string) {
	f := &blifFile{b: b, named: map[string]*blifModel{}}
	f.split(newScanner(b, text))
	if len(f.models) == 0 {
		return
	}
	top := f.top()
	f.measure(top)
	r := &blifReader{builder: b, file: f}
	r.readModel(top)
	if b.err == nil {
		r.inferPorts()
	}
}

// split finds the models and the calls in each.
func (f *blifFile) split(s *scanner) {
	var m *blifModel
	var start string   // the text from m on
	dontCares := false // the rest of m is its .exdc network
	for {
		before := *s
		line := s.statement()
		switch {
		case line == "" && (s.rest == "" || f.b.err != nil):
			return
		case line == "": // a lone backslash
			continue
		case isDirective(line, ".model"):
			m, start, dontCares = &blifModel{name: firstArgument(line), text: before}, before.rest, false
			f.add(m)
		case m == nil:
			m, start = &blifModel{text: before}, before.rest
			f.add(m)
		}
		switch {
		case dontCares || isDirective(line, ".exdc"):
			dontCares = true
			continue
		case isDirective(line, ".subckt"):
			m.calls = append(m.calls, blifCall{line, firstArgument(line), f.b.line})
		case isDirective(line, ".blackbox"):
			m.blackBox = true
		}
		m.text.rest = start[:len(start)-len(s.rest)]
	}
}

func (f *blifFile) add(m *blifModel) {
	if len(f.models) == maxModels {
		f.b.exceed("a file may have at most %d models", maxModels)
	}
	m.line, m.repeated = f.b.line, f.named[m.name] != nil
	f.models, f.named[m.name] = append(f.models, m), m
}

// isDirective reports whether the first word of a statement is a keyword, in any case.
func isDirective(statement, keyword string) bool {
	if len(statement) < len(keyword) || statement[0] != '.' || !strings.EqualFold(statement[:len(keyword)], keyword) {
		return false
	}
	next, size := utf8.DecodeRuneInString(statement[len(keyword):])
	return size == 0 || unicode.IsSpace(next)
}

func firstArgument(statement string) string {
	if fields := strings.Fields(statement); len(fields) > 1 {
		return fields[1]
	}
	return ""
}

// top returns the model that no other uses. The specification puts it first,
// but Yosys may not.
func (f *blifFile) top() *blifModel {
	called := map[string]bool{}
	for _, m := range f.models {
		for _, call := range m.calls {
			called[call.model] = true
		}
	}
	var unused []*blifModel
	for _, m := range f.models {
		if !called[m.name] && !m.blackBox {
			unused = append(unused, m)
		}
	}
	if len(unused) == 0 {
		return f.models[0] // a black box, or part of a cycle: an error follows
	}
	if len(unused) > 1 && unused[0] != f.models[0] {
		f.b.line = unused[1].line
		f.b.fail("no model uses %.80q or %.80q; put the top model first", unused[0].name, unused[1].name)
	}
	return unused[0]
}

// measure checks a model's calls and its size before any of it is flattened.
func (f *blifFile) measure(m *blifModel) {
	m.measuring, m.flattened = true, len(m.text.rest)
	for _, call := range m.calls {
		callee := f.named[call.model]
		f.b.line = call.line
		switch {
		case call.model == "":
			f.b.fail(".subckt needs the name of a model")
		case callee == nil || callee.blackBox:
			f.b.fail("the file does not have the logic of model %.80q; from Yosys, write it after synth and dffunmap", call.model)
		case callee.repeated:
			f.b.fail("two models are named %.80q", call.model)
		case callee.measuring:
			f.b.fail("model %.80q contains itself", call.model)
		case callee.flattened == 0:
			f.measure(callee)
		}
		if f.b.err != nil {
			return
		}
		m.flattened += callee.flattened
		if m.flattened > maxBytes {
			f.b.line = call.line
			f.b.exceed("with its subcircuits written out, model %.80q has more than %d bytes", m.name, maxBytes)
		}
	}
	m.measuring = false
}

// statement returns the next line of BLIF, joined to those that continue it. A
// stray backslash does not swallow a directive, nor a row after a blank line.
func (s *scanner) statement() string {
	line := s.next()
	if !strings.HasSuffix(line, `\`) {
		return line
	}
	first, table := s.line, isDirective(line, ".names")
	var joined strings.Builder
	for strings.HasSuffix(line, `\`) {
		joined.WriteString(line[:len(line)-1] + " ")
		before := *s
		line = s.next()
		if line == "" {
			s.b.fail("the file ends in the middle of a continued line")
		} else if line[0] == '.' || table && s.line > before.line+1 && only(line, "01- \t") {
			*s, line = before, ""
		}
	}
	s.b.line = first
	return strings.TrimSpace(joined.String() + line)
}
