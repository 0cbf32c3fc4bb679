package dot

import (
	"fmt"
	"html"
	"strings"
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
			lines := displayLines(strings.Join(cell.Lines, "\n"))
			for i, line := range lines {
				lines[i] = html.EscapeString(strings.ReplaceAll(line, `\`, `\\`))
			}
			d.out.WriteString(open + strings.Join(lines, "<br/>") + "</td>\n")
		}
		d.Statement("    </tr>")
	}
	d.Statement("  </table>>];")
}
