// Package dot writes Graphviz drawings in which labels are always plain text.
package dot

import (
	"bufio"
	"fmt"
	"io"
	"strings"
	"unicode"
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
	fmt.Fprintf(d.out, "  %d [%s];\n", id, attributeList(label, attributes))
}

// Edge declares an edge.
func (d *Writer) Edge(from, to int, label string, attributes ...string) {
	fmt.Fprintf(d.out, "  %d -> %d [%s];\n", from, to, attributeList(label, attributes))
}

// Close ends the graph and returns the first write error.
func (d *Writer) Close() error {
	d.Statement("}")
	return d.out.Flush()
}

func attributeList(label string, attributes []string) string {
	return strings.Join(append([]string{"label=" + Quote(label)}, attributes...), ", ")
}

// Graphviz refuses a quoted string of 16 KiB but joins pieces written with +.
const maxPiece = 4000

// Quote returns source that Graphviz shows as exactly the given text.
func Quote(text string) string {
	var b strings.Builder
	b.WriteByte('"')
	start := 0
	for _, r := range text {
		if b.Len()-start > maxPiece {
			b.WriteString(`" + "`)
			start = b.Len()
		}
		switch {
		case r == '"', r == '\\':
			b.WriteString(`\` + string(r))
		case r == '&': // would start a character entity
			b.WriteString("&amp;")
		case r == '\n':
			b.WriteString(`\n`)
		case unicode.IsControl(r):
			fmt.Fprintf(&b, `\\x%02x`, r)
		default:
			b.WriteRune(r)
		}
	}
	return b.String() + `"`
}
