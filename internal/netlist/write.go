package netlist

import (
	"bufio"
	"fmt"
	"io"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/querylearn/querylearn/internal/fault"
	"github.com/querylearn/querylearn/internal/logic"
)

// A Writer writes a network whose named wires are numbered from zero.
type Writer struct {
	out     *bufio.Writer
	format  Format
	names   []string // as the format allows them
	taken   map[string]bool
	helpers int
	negated map[string]string // the NOT gates written so far
}

// NewWriter declares the wires. A name that the format cannot hold is respelled,
// and a comment gives the original.
func NewWriter(w io.Writer, format Format, names []string, inputs, outputs []int) (*Writer, error) {
	if format != BLIF && format != Bench && format != BNet {
		return nil, unknownFormat(format)
	}
	n := &Writer{out: bufio.NewWriter(w), format: format, taken: map[string]bool{}, negated: map[string]string{}}
	for _, name := range names {
		if n.taken[name] {
			return nil, fault.Invalid("two wires are named %.80q", name)
		}
		n.taken[name] = true
	}
	for _, name := range names {
		spelled := n.respell(name)
		if spelled != name {
			spelled = n.fresh(spelled)
			n.printf("# %s stands for %s\n", spelled, strconv.Quote(name))
		}
		n.names = append(n.names, spelled)
	}
	switch format {
	case BLIF:
		n.printf(".model network\n")
		n.list(".inputs", n.namesOf(inputs))
		n.list(".outputs", n.namesOf(outputs))
	case Bench:
		for _, name := range n.namesOf(inputs) {
			n.printf("INPUT(%s)\n", name)
		}
		for _, name := range n.namesOf(outputs) {
			n.printf("OUTPUT(%s)\n", name)
		}
	case BNet:
		n.printf("targets, factors\n")
		for _, name := range n.namesOf(inputs) {
			n.printf("%s, %[1]s\n", name)
		}
	}
	return n, nil
}

// Close ends the network and returns the first write error.
func (n *Writer) Close() error {
	if n.format == BLIF {
		n.printf(".end\n")
	}
	return n.out.Flush()
}

func (n *Writer) printf(format string, args ...any) { fmt.Fprintf(n.out, format, args...) }

func (n *Writer) namesOf(wires []int) []string {
	names := make([]string, len(wires))
	for i, w := range wires {
		names[i] = n.names[w]
	}
	return names
}

func (n *Writer) respell(name string) string {
	name = strings.Map(func(r rune) rune {
		reserved := r == '#' || r == '\\' || r == utf8.RuneError || unicode.IsSpace(r) || invisible(r) ||
			n.format == Bench && (strings.ContainsRune("(),=", r) || r > unicode.MaxASCII) || // ABC aborts on the latter
			n.format == BNet && !plainRune(r)
		if reserved {
			return '_'
		}
		return r
	}, name)
	// ABC takes any line of a .bench file that starts so for a declaration.
	keyword := n.format == Bench && (strings.HasPrefix(name, "INPUT") || strings.HasPrefix(name, "OUTPUT"))
	if name == "" || keyword || n.format == BNet && !isBNetName(name) {
		return "_" + name
	}
	return name
}

// fresh takes an unused name that starts with the given one.
func (n *Writer) fresh(base string) string {
	name := base
	for n.taken[name] {
		n.helpers++
		name = base + strconv.Itoa(n.helpers)
	}
	n.taken[name] = true
	return name
}

func (n *Writer) helper() string {
	n.helpers++
	return n.fresh("n" + strconv.Itoa(n.helpers))
}

// Define writes a wire as the output of a cone whose input i is wire reads[i].
// It takes one node if the cone flattens.
func (n *Writer) Define(wire int, c *logic.Cone, reads []int) {
	flat, ok := flatten(c)
	if !ok {
		n.Gates([]int{wire}, c, reads)
		return
	}
	names := make([]string, len(c.Inputs))
	for k, i := range c.Inputs {
		names[k] = n.names[reads[i]]
	}
	n.node(n.names[wire], names, flat)
}

// Gates writes wires as the outputs of a cone, with a helper node for each gate.
func (n *Writer) Gates(wires []int, c *logic.Cone, reads []int) {
	names := make([]string, 1, c.Nodes())
	for _, i := range c.Inputs {
		names = append(names, n.names[reads[i]])
	}
	const first, second logic.Lit = 2, 4
	for _, gate := range c.Gates {
		a, b := first.NotIf(gate.A.Negated()), second.NotIf(gate.B.Negated())
		cubes := []cube{{a, b}}
		if gate.IsXor() {
			cubes = []cube{{a, b.Not()}, {a.Not(), b}}
		}
		names = append(names, n.helper())
		n.node(names[len(names)-1], []string{names[gate.A.Node()], names[gate.B.Node()]}, cover{cubes: cubes})
	}
	for i, l := range c.Outputs {
		switch name := n.names[wires[i]]; l {
		case logic.False:
			n.node(name, nil, cover{})
		case logic.True:
			n.node(name, nil, cover{cubes: []cube{{}}})
		default:
			n.node(name, []string{names[l.Node()]}, cover{cubes: []cube{{first.NotIf(l.Negated())}}})
		}
	}
}

func (n *Writer) node(name string, reads []string, c cover) {
	if len(c.cubes) == 0 {
		reads = nil
	}
	switch n.format {
	case BLIF:
		n.blifNode(name, reads, c)
	case Bench:
		n.benchNode(name, reads, c)
	case BNet:
		n.bnetNode(name, reads, c)
	}
}

func (n *Writer) list(keyword string, names []string) {
	if len(names) > 0 {
		n.printf("%s %s\n", keyword, strings.Join(names, " "))
	}
}

func (n *Writer) blifNode(name string, reads []string, c cover) {
	n.list(".names", append(reads, name))
	for _, cube := range c.cubes {
		row := []byte(strings.Repeat("-", len(reads)) + " 1\n")
		for _, l := range cube {
			row[l.Node()-1] = "10"[l&1]
		}
		if c.negated {
			row[len(reads)+1] = '0'
		}
		n.out.Write(row)
	}
}

func (n *Writer) bnetNode(name string, reads []string, c cover) {
	terms := make([]string, len(c.cubes))
	for i, cube := range c.cubes {
		factors := make([]string, len(cube))
		for j, l := range cube {
			factors[j] = "!"[:l&1] + reads[l.Node()-1]
		}
		terms[i] = joinOr(factors, " & ", "1")
	}
	rule := joinOr(terms, " | ", "0")
	if c.negated {
		rule = "!(" + rule + ")"
	}
	n.printf("%s, %s\n", name, rule)
}

func joinOr(parts []string, separator, empty string) string {
	if len(parts) == 0 {
		return empty
	}
	return strings.Join(parts, separator)
}

func (n *Writer) benchNode(name string, reads []string, c cover) {
	switch odd, isParity := c.parityOfTwo(); {
	case len(c.cubes) == 1:
		n.benchCube(name, reads, c.cubes[0], c.negated)
	case isParity && len(reads) == 2:
		n.benchGate(name, "XOR", !odd, reads)
	default:
		terms := make([]string, len(c.cubes))
		for i, cube := range c.cubes {
			terms[i] = n.helper()
			n.benchCube(terms[i], reads, cube, false)
		}
		n.benchGate(name, "OR", c.negated, terms)
	}
}

// parityOfTwo recognises the covers of a ⊕ b, which is odd, and its negation.
func (c cover) parityOfTwo() (odd, ok bool) {
	if len(c.cubes) != 2 || len(c.cubes[0]) != 2 || len(c.cubes[1]) != 2 {
		return false, false
	}
	x, y := c.cubes[0], c.cubes[1]
	return (x[0].Negated() != x[1].Negated()) != c.negated, x[0] == y[0].Not() && x[1] == y[1].Not()
}

func (n *Writer) benchCube(name string, reads []string, c cube, negated bool) {
	allNegative := len(c) > 0
	for _, l := range c {
		allNegative = allNegative && l.Negated()
	}
	operands := make([]string, len(c))
	for i, l := range c {
		operands[i] = reads[l.Node()-1]
		if l.Negated() && !allNegative {
			operands[i] = n.benchNot(operands[i])
		}
	}
	if allNegative {
		n.benchGate(name, "OR", !negated, operands)
	} else {
		n.benchGate(name, "AND", negated, operands)
	}
}

func (n *Writer) benchNot(name string) string {
	if n.negated[name] == "" {
		n.negated[name] = n.helper()
		n.benchGate(n.negated[name], "AND", true, []string{name})
	}
	return n.negated[name]
}

var benchNegations = map[string]string{"AND": "NAND", "OR": "NOR", "XOR": "XNOR", "BUFF": "NOT"}

func (n *Writer) benchGate(name, gate string, negated bool, operands []string) {
	if len(operands) == 0 {
		constant := "gnd"
		if (gate == "AND") != negated {
			constant = "vdd"
		}
		n.printf("%s = %s\n", name, constant)
		return
	}
	if len(operands) == 1 {
		gate = "BUFF"
	}
	if negated {
		gate = benchNegations[gate]
	}
	n.printf("%s = %s(%s)\n", name, gate, strings.Join(operands, ", "))
}
