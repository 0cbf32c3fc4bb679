package netlist

import (
	"bufio"
	"io"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/querylearn/querylearn/internal/base/fault"
	"github.com/querylearn/querylearn/internal/base/intern"
	"github.com/querylearn/querylearn/internal/model/logic"
)

// A Writer writes a network whose named wires are numbered from zero. The helper
// wires that it adds take the numbers after them.
type Writer struct {
	out     *bufio.Writer
	format  Format
	names   []string    // as the format allows them
	helper  string      // with a number after it, no name of the caller's
	wires   int         // so far, helpers included
	negated map[int]int // the NOT gates written so far
}

// NewWriter declares the wires, and takes over names. A name that the format
// cannot hold is respelled, and a comment gives the original.
func NewWriter(w io.Writer, format Format, names []string, inputs, outputs []int) (*Writer, error) {
	if format != BLIF && format != Bench && format != BNet {
		return nil, unknownFormat(format)
	}
	taken := intern.New()
	for w, number := range intern.AddAll(taken, make([]int, 0, len(names)), names) {
		if number != w {
			return nil, fault.Invalid("two wires are named %.80q", names[w])
		}
	}
	n := &Writer{out: bufio.NewWriterSize(w, 64<<10), format: format, names: names, wires: len(names), negated: map[int]int{}}
	n.respell(taken)
	n.helper = helperPrefix(names)
	switch format {
	case BLIF:
		n.write(".model network\n")
		n.blifList(".inputs", inputs)
		n.blifList(".outputs", outputs)
	case Bench:
		n.benchList("INPUT", inputs)
		n.benchList("OUTPUT", outputs)
	case BNet:
		n.write("targets, factors\n")
		for _, w := range inputs {
			n.bnetNode(w, []int{w}, literalCover(false))
		}
	}
	return n, nil
}

// Close ends the network and returns the first write error.
func (n *Writer) Close() error {
	if n.format == BLIF {
		n.write(".end\n")
	}
	return n.out.Flush()
}

func (n *Writer) respell(taken *intern.Table) {
	clashes := 0
	for w, name := range n.names {
		base := n.format.respell(name)
		if base == name {
			continue
		}
		n.names[w] = base
		for taken.Find(n.names[w]) >= 0 {
			clashes++
			n.names[w] = base + strconv.Itoa(clashes)
		}
		taken.Add(n.names[w])
		n.write("# " + n.names[w] + " stands for " + strconv.Quote(name) + "\n")
	}
}

// respell returns a name that the format can hold.
func (f Format) respell(name string) string {
	name = strings.Map(func(r rune) rune {
		reserved := r == '#' || r == '\\' || r == utf8.RuneError || unicode.IsSpace(r) || invisible(r) ||
			f == Bench && (strings.ContainsRune("(),=", r) || r > unicode.MaxASCII) || // ABC aborts on the latter
			f == BNet && !plainRune(r)
		if reserved {
			return '_'
		}
		return r
	}, name)
	// ABC takes any line of a .bench file that starts so for a declaration.
	keyword := f == Bench && (strings.HasPrefix(name, "INPUT") || strings.HasPrefix(name, "OUTPUT"))
	if name == "" || keyword || f == BNet && !isBNetName(name) {
		return "_" + name
	}
	return name
}

// helperPrefix returns "n" and enough underscores that a number after them
// makes a new name.
func helperPrefix(names []string) string {
	clashes := map[string]bool{}
	for _, name := range names {
		if strings.HasPrefix(name, "n") {
			clashes[strings.TrimRight(name, "0123456789")] = true
		}
	}
	prefix := "n"
	for clashes[prefix] {
		prefix += "_"
	}
	return prefix
}

func (n *Writer) newHelper() int {
	n.wires++
	return n.wires - 1
}

func (n *Writer) write(text string) { n.out.WriteString(text) }

// name writes the text before a wire, and then its name.
func (n *Writer) name(before string, wire int) {
	text := append(n.out.AvailableBuffer(), before...)
	if wire < len(n.names) {
		text = append(text, n.names[wire]...)
	} else {
		text = strconv.AppendInt(append(text, n.helper...), int64(wire-len(n.names)+1), 10)
	}
	n.out.Write(text)
}

// define writes a wire as a function of others: as one node if it has a cover.
func (n *Writer) define(wire int, f *form, reads []int) {
	if !f.flattened {
		n.Gates([]int{wire}, f.cone, reads)
		return
	}
	used := make([]int, 0, 8)
	for _, i := range f.cone.Inputs {
		used = append(used, reads[i])
	}
	n.node(wire, used, f.cover)
}

// Gates writes wires as the outputs of a cone whose input i is wire reads[i], with
// a helper for each gate.
func (n *Writer) Gates(wires []int, c *logic.Cone, reads []int) {
	firstHelper := n.wires
	n.wires += len(c.Gates)
	wire := func(node int) int {
		if node < c.FirstGate() {
			return reads[c.Inputs[node-1]]
		}
		return firstHelper + node - c.FirstGate()
	}
	for i, gate := range c.Gates {
		a, b := firstRead.NotIf(gate.A.Negated()), secondRead.NotIf(gate.B.Negated())
		cubes := []cube{{a, b}}
		if gate.IsXor() {
			cubes = []cube{{a, b.Not()}, {a.Not(), b}}
		}
		n.node(firstHelper+i, []int{wire(gate.A.Node()), wire(gate.B.Node())}, cover{cubes: cubes})
	}
	for i, l := range c.Outputs {
		switch l {
		case logic.False:
			n.node(wires[i], nil, cover{})
		case logic.True:
			n.node(wires[i], nil, cover{cubes: []cube{{}}})
		default:
			n.node(wires[i], []int{wire(l.Node())}, literalCover(l.Negated()))
		}
	}
}

func (n *Writer) node(wire int, reads []int, c cover) {
	if len(c.cubes) == 0 {
		reads = nil
	}
	switch n.format {
	case BLIF:
		n.blifNode(wire, reads, c)
	case Bench:
		n.benchNode(wire, reads, c)
	case BNet:
		n.bnetNode(wire, reads, c)
	}
}
