package netlist

import (
	"bytes"
	"context"
	"fmt"
	"strings"

	"github.com/querylearn/querylearn/internal/base/fault"
	"github.com/querylearn/querylearn/internal/model/logic"
	"github.com/querylearn/querylearn/internal/model/minimize"
)

// maxPLACubes is the most products that one output may need.
const maxPLACubes = 1 << 17

func spellPLA(name string) string { return spellASCII(name, "|") }

// pla writes an irredundant cover of each output. Equal products share a row.
func (w *writer) pla(c *logic.Cone) error {
	inputs, outputs := len(w.inputs), len(w.outputs)
	blank := strings.Repeat("-", inputs) + " " + strings.Repeat("0", outputs) + "\n"
	var rows [][]byte
	rowOf := map[string][]byte{}
	g := logic.New(context.Background(), inputs)
	for i, l := range g.Import(c, g.InputLits()) {
		cubes, ok := minimize.CoverOf(g.Cone(l), false, maxPLACubes)
		if !ok || len(rows)+len(cubes) > maxBytes/len(blank) {
			return fault.Limit("output %.80q is too large for a PLA, which may have %d products an output and %d bytes; BLIF or AIGER can hold it",
				w.names[w.outputs[i]], maxPLACubes, maxBytes)
		}
		for _, cube := range cubes {
			row := []byte(blank)
			markCube(row, cube)
			product := string(row[:inputs])
			if rowOf[product] == nil {
				rows, rowOf[product] = append(rows, row), row
			}
			rowOf[product][inputs+1+i] = '1'
		}
	}
	if len(rows) == 0 {
		rows = append(rows, []byte(blank)) // ABC needs a row
	}
	w.comments("# ")
	fmt.Fprintf(w.out, ".i %d\n.o %d\n", inputs, outputs)
	w.list(".ilb", w.inputs)
	w.list(".ob", w.outputs)
	fmt.Fprintf(w.out, ".p %d\n%s.e\n", len(rows), bytes.Join(rows, nil))
	return nil
}

// markCube puts a cube's literals in a row of dashes.
func markCube(row []byte, cube logic.Cube) {
	for _, l := range cube {
		row[l.Input()] = "10"[l&1]
	}
}
