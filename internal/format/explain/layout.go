package explain

import (
	"cmp"
	"context"
	"fmt"
	"math/big"
	"slices"
	"strings"

	"github.com/querylearn/querylearn/internal/model/logic"
	"github.com/querylearn/querylearn/internal/model/minimize"
)

// A listing turns rules into gates whose inputs are the atoms.
type listing struct {
	g     *logic.Graph
	atoms []atom               // by input
	lits  map[string]logic.Lit // by text
}

func newListing(rules []rule) *listing {
	l := &listing{lits: map[string]logic.Lit{}}
	for _, a := range atomsOf(rules) {
		if _, known := l.lits[a.text(false)]; !known {
			input := logic.Input(len(l.atoms))
			l.lits[a.text(false)], l.lits[a.text(true)], l.atoms = input, input.Not(), append(l.atoms, a)
		}
	}
	l.g = logic.New(context.Background(), len(l.atoms))
	return l
}

// atomsOf lists atoms in the order in which formulas show them: by port, lower
// bounds before upper ones, and exceptions last.
func atomsOf(rules []rule) []atom {
	if len(rules) == 0 {
		return nil
	}
	var atoms []atom
	var except []rule
	for _, r := range rules {
		atoms, except = append(atoms, r.box...), append(except, r.except...)
	}
	rank := func(a atom) int { return strings.Count(a.op, "<") - strings.Count(a.op, ">") }
	slices.SortStableFunc(atoms, func(a, b atom) int {
		return cmp.Or(cmp.Compare(a.field.first, b.field.first), cmp.Compare(rank(a), rank(b)),
			cmp.Compare(len(a.right), len(b.right)), cmp.Compare(a.right, b.right))
	})
	return append(atoms, atomsOf(except)...)
}

// cover returns a cube for each rule, and the literals that their inputs stand for.
// Each exception is one literal, so that one shared by many rules can be factored out.
func (l *listing) cover(rules []rule) (cover logic.Cover, inputs []logic.Lit) {
	inputs = l.g.InputLits()
	for _, r := range rules {
		var cube logic.Cube
		for _, a := range r.box {
			cube = append(cube, l.lits[a.text(false)])
		}
		for _, e := range r.except {
			exception := l.g.Sum(l.cover([]rule{e}))
			i := slices.Index(inputs, exception)
			if i < 0 {
				i, inputs = len(inputs), append(inputs, exception)
			}
			cube = append(cube, logic.Input(i).Not())
		}
		slices.Sort(cube)
		cover = append(cover, slices.Compact(cube))
	}
	return cover, inputs
}

func (l *listing) printer(out logic.Lit) (minimize.Printer, logic.Lit) {
	c := l.g.Cone(out)
	literal := func(input int, negated bool) string { return l.atoms[input].text(negated) }
	return minimize.Printer{Syntax: minimize.Go, Cone: c, Literal: literal}, c.Outputs[0]
}

// listText writes each rule on a line.
func listText(rules []rule) string {
	lines := make([]string, len(rules))
	for i := range rules {
		l := newListing(rules[i : i+1])
		p, out := l.printer(l.g.Sum(l.cover(rules[i : i+1])))
		lines[i] = p.Text(out)
	}
	slices.Sort(lines)
	return strings.Join(lines, " ||\n")
}

// rulesText writes the union of some rules, or its negation. A long formula is left
// as a list unless factoring halves it, since factoring hides the rules.
func rulesText(rules []rule, negated bool) string {
	l := newListing(rules)
	cover, inputs := l.cover(rules)
	factored := wrap(l.printer(minimize.Factor(l.g, cover, inputs).NotIf(negated)))
	list := listText(rules)
	switch {
	case len(factored) <= lineWidth || len(factored) <= len(list)/2:
		return factored
	case negated:
		return "!(" + list + ")"
	}
	return list
}

func wrap(p minimize.Printer, l logic.Lit) string {
	if text := p.Text(l); len(text) <= lineWidth {
		return text
	}
	return p.Lines(l)
}

// bitPrinter prints a cone whose inputs are bits of the fields.
func bitPrinter(c *logic.Cone, fields []*field) minimize.Printer {
	literal := func(input int, negated bool) string {
		i, found := slices.BinarySearchFunc(fields, input, func(f *field, v int) int { return cmp.Compare(f.first, v) })
		if !found {
			i--
		}
		bit := new(big.Int).Lsh(big.NewInt(1), uint(input-fields[i].first))
		return fields[i].maskedText(bit, bit).text(negated)
	}
	return minimize.Printer{Syntax: minimize.Go, Cone: c, Literal: literal, Names: map[int]string{}}
}

// gatesText writes a cone as the call of a function literal that names each gate
// with several readers.
func gatesText(c *logic.Cone, fields []*field) string {
	prefix := "t"
	for slices.ContainsFunc(fields, func(f *field) bool { return strings.HasPrefix(f.port.Name, prefix) }) {
		prefix += "_"
	}
	readers := make([]int, c.Nodes())
	for _, gate := range c.Gates {
		readers[gate.A.Node()]++
		readers[gate.B.Node()]++
	}
	p, text := bitPrinter(c, fields), []string{"func() bool {"}
	for node := c.FirstGate(); node < c.Nodes(); node++ {
		if readers[node] > 1 {
			name := fmt.Sprint(prefix, len(p.Names)+1)
			text = append(text, name+" := "+p.Text(logic.Lit(node)<<1))
			p.Names[node] = name
		}
	}
	return strings.Join(append(text, "return "+p.Text(c.Outputs[0])), "\n\t") + "\n}()"
}
