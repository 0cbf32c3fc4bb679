package querylearn

import (
	"bufio"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/querylearn/querylearn/internal/format/dot"
	"github.com/querylearn/querylearn/internal/model/circuit"
)

// rule says what a wire computes.
func (c *circuitModel[V]) rule(wire int, name namer) string {
	var inputs []string
	for _, input := range c.net.Inputs(wire) {
		inputs = append(inputs, name(input))
	}
	return c.net.Rule(wire, inputs)
}

// String lists the gates that the output reads, the output's own first.
func (c *circuitModel[V]) String() string {
	var b strings.Builder
	name := numbered("w")
	if c.Values() == 0 {
		fmt.Fprintf(&b, "analog circuit of %d wires", c.Vars())
	} else {
		fmt.Fprintf(&b, "circuit of %d wires and %d values", c.Vars(), c.Values())
	}
	fmt.Fprintf(&b, ", output %s", name(c.Output()))
	for _, wire := range slices.Backward(c.net.Cone()) {
		fmt.Fprintf(&b, "\n%s = %s", name(wire), c.rule(wire, name))
	}
	return b.String()
}

func (c *circuitModel[V]) WriteRules(w io.Writer, names ...string) error {
	name, err := newNamer("w", c.Vars(), names)
	if err != nil {
		return err
	}
	wires := slices.Clone(c.net.Order())
	slices.Reverse(wires[:len(c.net.Cone())])
	out := bufio.NewWriter(w)
	for _, wire := range wires {
		fmt.Fprintf(out, "%s = %s\n", name(wire), c.rule(wire, name))
	}
	return out.Flush()
}

// arrowheads shows the signs of edges as drawings of gene networks do.
var arrowheads = map[circuit.Sign]string{
	0:                               "arrowhead=empty",
	circuit.Raises:                  "arrowhead=normal",
	circuit.Lowers:                  "arrowhead=tee",
	circuit.Raises | circuit.Lowers: "arrowhead=diamond",
}

// WriteDOT draws every wire. Those with no path to the output are dashed.
func (c *circuitModel[V]) WriteDOT(w io.Writer, names ...string) error {
	name, err := newNamer("w", c.Vars(), names)
	if err != nil {
		return err
	}
	const maxDescribed = 4 // inputs; the edges say enough about a wider gate
	d := dot.NewWriter(w, "rankdir=LR;", "node [shape=box];")
	edges := c.net.Edges()
	for i, wire := range c.net.Order() {
		label, style := name(wire), "style=rounded"
		if len(c.net.Inputs(wire)) <= maxDescribed {
			label += "\n" + c.rule(wire, name)
		}
		if wire == c.Output() {
			style = "peripheries=2"
		} else if i >= len(c.net.Cone()) {
			style = `style="rounded,dashed"`
		}
		d.Node(wire, label, style)
		signs := c.net.Signs(wire)
		for _, input := range edges[wire] {
			d.Edge(input, wire, "", arrowheads[signs[input]])
		}
	}
	return d.Close()
}
