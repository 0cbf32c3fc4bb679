package logic

import (
	"bufio"
	"fmt"
	"io"
	"strconv"
)

// The Go compiler takes more than linear time on a long function, so larger
// cones are written as data.
const maxStraightLineGates = 2000

// WriteGo writes the first output as a Go function of a slice of vars bools.
func (c *Cone) WriteGo(w io.Writer, name string, vars int) error {
	out := bufio.NewWriter(w)
	fmt.Fprintf(out, "// %s is a Boolean function of %d variables; x[i] is variable i.\n", name, vars)
	fmt.Fprintf(out, "func %s(x []bool) bool {\n", name)
	if len(c.Gates) > maxStraightLineGates {
		c.writeGoTable(out)
	} else {
		c.writeGoStatements(out)
	}
	fmt.Fprintln(out, "}")
	return out.Flush()
}

func (c *Cone) writeGoStatements(out io.Writer) {
	operand := func(l Lit) string {
		switch sign := "!"[:l&1]; {
		case l.Node() == 0:
			return strconv.FormatBool(l == True)
		case l.Node() < c.FirstGate():
			return fmt.Sprintf("%sx[%d]", sign, c.Inputs[l.Node()-1])
		default:
			return fmt.Sprintf("%sg%d", sign, l.Node()-c.FirstGate())
		}
	}
	for i, gate := range c.Gates {
		operator := "&&"
		if gate.IsXor() {
			operator = "!="
		}
		fmt.Fprintf(out, "\tg%d := %s %s %s\n", i, operand(gate.A), operator, operand(gate.B))
	}
	fmt.Fprintf(out, "\treturn %s\n", operand(c.Outputs[0]))
}

func (c *Cone) writeGoTable(out *bufio.Writer) {
	fmt.Fprint(out, "\t// Each number takes four bytes, the low one first.\n\tconst inputs = \"")
	number := func(v uint32) {
		const hex = "0123456789abcdef"
		text := out.AvailableBuffer()
		for shift := 0; shift < 32; shift += 8 {
			text = append(text, '\\', 'x', hex[v>>(shift+4)&15], hex[v>>shift&15])
		}
		out.Write(text)
	}
	for _, i := range c.Inputs {
		number(uint32(i))
	}
	fmt.Fprint(out, "\"\n\tconst gates = \"")
	for _, gate := range c.Gates {
		number(uint32(gate.A))
		number(uint32(gate.B))
	}
	fmt.Fprintf(out, `"
	number := func(s string) int { return int(s[0]) | int(s[1])<<8 | int(s[2])<<16 | int(s[3])<<24 }
	values := append(make([]bool, 0, %d), false, true) // each node and then its negation
	for s := inputs; s != ""; s = s[4:] {
		v := x[number(s)]
		values = append(values, v, !v)
	}
	for s := gates; s != ""; s = s[8:] {
		a, b := number(s), number(s[4:])
		v := values[a] && values[b]
		if a > b {
			v = values[a] != values[b]
		}
		values = append(values, v, !v)
	}
	return values[%d]
`, 2*c.Nodes(), c.Outputs[0])
}
