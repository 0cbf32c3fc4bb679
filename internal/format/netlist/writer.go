package netlist

import (
	"bytes"
	"io"
	"strconv"

	"github.com/querylearn/querylearn/internal/base/fault"
	"github.com/querylearn/querylearn/internal/base/intern"
	"github.com/querylearn/querylearn/internal/model/circuit"
	"github.com/querylearn/querylearn/internal/model/logic"
)

// A writer writes a network whose named wires are numbered from zero. The helper
// wires that it adds take the numbers after them. It gathers the text in memory,
// because some formats list the helpers first, and so that an error writes nothing.
type writer struct {
	dialect         *dialect
	out             *bytes.Buffer
	inputs, outputs []int
	levels          circuit.Levels // of the named wires, or nil if all have two
	ports           []*verilogPort
	notes           []string // for a comment

	names   []string // as the format allows them
	taken   *nameSet
	helper  string      // with a number after it, no name of the caller's
	helpers int         // so far
	negated map[int]int // the NOT gates written so far
}

// newWriter respells the names that the format cannot hold.
func newWriter(f Format, names []string) (*writer, error) {
	d, err := f.dialect()
	if err != nil {
		return nil, err
	}
	w := &writer{dialect: d, out: new(bytes.Buffer), taken: &nameSet{Table: intern.New()}, negated: map[int]int{}}
	for wire, number := range intern.AddAll(w.taken.Table, make([]int, 0, len(names)), names) {
		if number != wire {
			return nil, fault.Invalid("two wires are named %.80q", names[wire])
		}
	}
	w.names = append(w.names, names...)
	for wire, name := range names {
		if spelled := d.spell(name); spelled != name {
			w.rename(wire, spelled, name)
		}
	}
	w.helper = w.taken.helperPrefix()
	return w, nil
}

// rename gives a wire a new name like the given one, and notes what it stands for.
func (w *writer) rename(wire int, like, original string) {
	name := w.taken.unused(like)
	w.taken.Add(name)
	w.names[wire] = name
	w.notes = append(w.notes, name+" stands for "+strconv.Quote(original))
}

// setPins comes before the first node.
func (w *writer) setPins(inputs, outputs []int) {
	w.inputs, w.outputs = inputs, outputs
	if w.dialect.start != nil {
		w.dialect.start(w)
	}
}

// finish writes the file: the format's head, and then the nodes.
func (w *writer) finish(to io.Writer) error {
	nodes := w.out
	w.out = new(bytes.Buffer)
	if w.dialect.head != nil {
		nodes.WriteString(w.dialect.head(w))
	}
	_, err := io.Copy(to, io.MultiReader(w.out, nodes))
	return err
}

func (w *writer) write(text string) { w.out.WriteString(text) }

func (w *writer) comments(mark string) {
	for _, note := range w.notes {
		w.write(mark + note + "\n")
	}
}

// name writes the text before a wire, and then its name.
func (w *writer) name(before string, wire int) {
	text := append(w.out.AvailableBuffer(), before...)
	if wire < len(w.names) {
		text = append(text, w.names[wire]...)
	} else {
		text = strconv.AppendInt(append(text, w.helper...), int64(wire-len(w.names)+1), 10)
	}
	w.out.Write(text)
}

// list writes a line of a keyword and some names, unless there are none.
func (w *writer) list(keyword string, wires []int) {
	if len(wires) == 0 {
		return
	}
	w.write(keyword)
	for _, wire := range wires {
		w.name(" ", wire)
	}
	w.write("\n")
}

// wires returns the number of wires so far.
func (w *writer) wires() int { return len(w.names) + w.helpers }

func (w *writer) newHelper() int {
	w.helpers++
	return w.wires() - 1
}

// gates writes wires as the outputs of a cone whose input i is wire reads[i], with
// a helper for each gate.
func (w *writer) gates(wires []int, c *logic.Cone, reads []int) {
	firstHelper := w.wires()
	w.helpers += len(c.Gates)
	wire := func(l logic.Lit) int {
		if l.Node() < c.FirstGate() {
			return reads[c.Inputs[l.Input()]]
		}
		return firstHelper + l.Node() - c.FirstGate()
	}
	var covers [8]cover // by kind and signs
	for k := range covers {
		a, b := logic.Input(0).NotIf(k&1 != 0), logic.Input(1).NotIf(k&2 != 0)
		covers[k].cubes = logic.Cover{{a, b}}
		if k&4 != 0 {
			covers[k].cubes = logic.Cover{{a, b.Not()}, {a.Not(), b}}
		}
	}
	operands := make([]int, 2)
	for i, gate := range c.Gates {
		k := gate.A&1 | gate.B&1<<1
		if gate.IsXor() {
			k |= 4
		}
		operands[0], operands[1] = wire(gate.A), wire(gate.B)
		w.node(firstHelper+i, operands, covers[k])
	}
	for i, l := range c.Outputs {
		switch l {
		case logic.False:
			w.node(wires[i], nil, cover{})
		case logic.True:
			w.node(wires[i], nil, cover{cubes: logic.Cover{{}}})
		default:
			w.node(wires[i], []int{wire(l)}, literalCover(l.Negated()))
		}
	}
}

func (w *writer) node(wire int, reads []int, c cover) {
	if len(c.cubes) == 0 || len(c.cubes[0]) == 0 { // a constant
		reads = nil
	}
	w.dialect.node(w, wire, reads, c)
}

// infix writes a cover with & and |, given the format's NOT and constants.
func (w *writer) infix(reads []int, c cover, not, zero, one string) {
	if c.negated {
		w.write(not + "(")
	}
	if len(c.cubes) == 0 {
		w.write(zero)
	}
	for i, cube := range c.cubes {
		if i > 0 {
			w.write(" | ")
		}
		if len(cube) == 0 {
			w.write(one)
		}
		for j, l := range cube {
			if j > 0 {
				w.write(" & ")
			}
			w.name(not[:l&1], reads[l.Input()])
		}
	}
	if c.negated {
		w.write(")")
	}
}
