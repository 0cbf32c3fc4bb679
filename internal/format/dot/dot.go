// Package dot writes Graphviz drawings in which labels are always plain text.
package dot

import (
	"bufio"
	"fmt"
	"io"
	"strconv"
	"strings"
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
	line = append(append(line, " [label="...), Quote(label)...)
	for _, attribute := range attributes {
		line = append(append(line, ", "...), attribute...)
	}
	d.out.Write(append(line, "];\n"...))
}

// Graphviz refuses a token of 16 KiB and a node of 65,535 points, so a long label
// is wrapped, and past these bounds cut short.
const (
	maxLineRunes = 160
	maxLines     = 1000
)

// displayLines breaks text into lines that Graphviz and SVG can hold. A character
// that XML forbids is spelled as an escape.
func displayLines(text string) (lines []string) {
	var line []byte
	runes := 0
	for _, r := range text {
		if r == '\n' || runes == maxLineRunes {
			lines, line, runes = append(lines, string(line)), line[:0], 0
		}
		switch {
		case len(lines) == maxLines:
			return append(lines, "…")
		case r == '\n':
			continue
		case unicode.IsControl(r), r == 0xfffe, r == 0xffff:
			line = fmt.Appendf(line, `\x%02x`, r)
		default:
			line = utf8.AppendRune(line, r)
		}
		runes++
	}
	return append(lines, string(line))
}

// An ampersand would start a character entity.
var quoter = strings.NewReplacer(`"`, `\"`, `\`, `\\`, "&", "&amp;")

// Quote returns source that Graphviz shows as the given text.
func Quote(text string) string {
	lines := displayLines(text)
	for i, line := range lines {
		lines[i] = quoter.Replace(line)
	}
	if len(text) > maxLineRunes { // Graphviz joins the pieces
		return `"` + strings.Join(lines, `\n" + "`) + `"`
	}
	return `"` + strings.Join(lines, `\n`) + `"`
}
