package dot

import (
	"fmt"
	"html"
	"strings"
	"unicode"
)

// A Cell is one box of a grid. Its lines may be anything.
type Cell struct {
	Lines  []string
	Shaded bool
}

// Grid declares a node that is drawn as rows of cells.
func (d *Writer) Grid(id int, rows [][]Cell) {
	fmt.Fprintf(d.out, `  %d [shape=plain, label=<<table border="0" cellborder="1" cellspacing="0">`+"\n", id)
	for _, row := range rows {
		d.out.WriteString("    <tr>")
		for _, cell := range row {
			open := "<td>"
			if cell.Shaded {
				open = `<td bgcolor="lightgrey">`
			}
			lines := make([]string, len(cell.Lines))
			for i, line := range cell.Lines {
				lines[i] = markup(line)
			}
			d.out.WriteString(open + strings.Join(lines, "<br/>") + "</td>\n")
		}
		d.Statement("    </tr>")
	}
	d.Statement("  </table>>];")
}

// markup is [Quote] for text inside an HTML-like label.
func markup(text string) string {
	var b strings.Builder
	for _, r := range text {
		switch {
		case r == '\\':
			b.WriteString(`\\`)
		case unicode.IsControl(r), r == 0xfffe, r == 0xffff: // XML forbids these
			fmt.Fprintf(&b, `\\x%02x`, r)
		default:
			b.WriteString(html.EscapeString(string(r)))
		}
	}
	return b.String()
}
