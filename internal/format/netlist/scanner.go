package netlist

import (
	"strings"
	"unicode/utf8"
)

// A scanner gives the lines of a text format, and tells the builder the number
// of each. A copy of a scanner resumes from the same place.
type scanner struct {
	b    *builder
	rest string
	line int32 // the last one read
}

func newScanner(b *builder, text string) *scanner {
	return &scanner{b: b, rest: withNewlines(text)}
}

// withNewlines replaces the line ends of other systems.
func withNewlines(text string) string {
	return strings.ReplaceAll(strings.ReplaceAll(text, "\r\n", "\n"), "\r", "\n")
}

// next returns the next line that is not blank, without its comment or outer
// space. It returns "" at the end of the text and after an error.
func (s *scanner) next() string {
	for s.rest != "" && s.b.err == nil {
		var line string
		line, s.rest, _ = strings.Cut(s.rest, "\n")
		line, _, _ = strings.Cut(line, "#")
		line = strings.TrimSpace(line)
		s.line++
		s.b.line = s.line
		if !utf8.ValidString(line) || strings.Contains(line, "\x00") {
			s.b.fail("the text is not UTF-8; save the file in that encoding")
		} else if line != "" {
			return line
		}
	}
	return ""
}

// lines yields all that [scanner.next] returns.
func (s *scanner) lines(yield func(string) bool) {
	for line := s.next(); line != "" && yield(line); {
		line = s.next()
	}
}

// only reports whether text has no characters but the given ones.
func only(text, characters string) bool { return strings.TrimLeft(text, characters) == "" }
