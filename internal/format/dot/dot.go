// Package dot writes Graphviz drawings in which labels are always plain text.
package dot

import (
	"bufio"
	"fmt"
	"io"
	"strconv"
	"unicode"
	"unicode/utf8"
)

// A Writer writes one directed graph whose nodes are numbers. Attributes are
// trusted Graphviz source, such as "shape=box"; labels may be anything.
type Writer struct{ out *bufio.Writer }

// NewWriter starts a graph with the given trusted statements.
func NewWriter(w io.Writer, statements ...string) *Writer {
	d := &Writer{bufio.NewWriter(w)}
	d.Statement("digraph {")
	d.Statement(`node [fontname="Helvetica"]; edge [fontname="Helvetica"];`)
	for _, s := range statements {
		d.Statement(s)
	}
	return d
}

// Statement writes a line of trusted source.
func (d *Writer) Statement(source string) { fmt.Fprintln(d.out, source) }

// Node declares a node.
func (d *Writer) Node(id int, label string, attributes ...string) {
	d.finish(d.start(id), label, attributes)
}

// Edge declares an edge.
func (d *Writer) Edge(from, to int, label string, attributes ...string) {
	d.finish(strconv.AppendInt(append(d.start(from), " -> "...), int64(to), 10), label, attributes)
}

// Close ends the graph and returns the first write error.
func (d *Writer) Close() error {
	d.Statement("}")
	return d.out.Flush()
}

func (d *Writer) start(id int) []byte {
	return strconv.AppendInt(append(d.out.AvailableBuffer(), "  "...), int64(id), 10)
}

func (d *Writer) finish(line []byte, label string, attributes []string) {
	line = appendQuoted(append(line, " [label="...), label)
	for _, attribute := range attributes {
		line = append(append(line, ", "...), attribute...)
	}
	d.out.Write(append(line, "];\n"...))
}

// Graphviz refuses a quoted string of 16 KiB but joins pieces written with +.
const maxPiece = 4000

// Quote returns source that Graphviz shows as exactly the given text.
func Quote(text string) string { return string(appendQuoted(nil, text)) }

func appendQuoted(b []byte, text string) []byte {
	b = append(b, '"')
	start := len(b)
	for _, r := range text {
		if len(b)-start > maxPiece {
			b = append(b, `" + "`...)
			start = len(b)
		}
		switch {
		case r == '"', r == '\\':
			b = append(b, '\\', byte(r))
		case r == '&': // would start a character entity
			b = append(b, "&amp;"...)
		case r == '\n':
			b = append(b, `\n`...)
		case unicode.IsControl(r):
			b = fmt.Appendf(b, `\\x%02x`, r)
		default:
			b = utf8.AppendRune(b, r)
		}
	}
	return append(b, '"')
}
