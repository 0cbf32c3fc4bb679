package bdd

import (
	"fmt"
	"slices"
	"strings"
)

// A formula is some text and its outermost operator, which is zero for an atom.
type formula struct {
	text     string
	operator byte
}

// under returns the text as an operand of the given operator.
func (f formula) under(operator byte) string {
	if f.operator == 0 || f.operator == operator && operator != '?' {
		return f.text
	}
	return "(" + f.text + ")"
}

func join(literal string, operator byte, rest formula) formula {
	return formula{fmt.Sprintf("%s %c %s", literal, operator, rest.under(operator)), operator}
}

// Formula writes a small reduced diagram as lines of equations in the operators
// ! & | ^ and ?:. The first defines f, and the others name shared parts.
func (d *Diagram) Formula() string {
	b := NewBuilder(d.Order, 2*len(d.Nodes))
	root := b.Copy(d)
	isXor := func(n Node) bool { return b.Xor(n.Child[0], True) == n.Child[1] }

	uses := make([]int, max(root, True)+1)
	uses[root] = 1
	for r := root; r > True; r-- {
		if node := b.nodes[r]; uses[r] > 0 {
			uses[node.Child[0]]++
			if !isXor(node) {
				uses[node.Child[1]]++
			}
		}
	}

	var lines []string
	formulas := []formula{{text: "false"}, {text: "true"}}
	for r := True + 1; r <= root; r++ {
		node := b.nodes[r]
		x := fmt.Sprintf("x%d", d.Order[node.Level])
		zero, one := formulas[node.Child[0]], formulas[node.Child[1]]
		var f formula
		switch {
		case node.Child == [2]Ref{False, True}:
			f.text = x
		case node.Child == [2]Ref{True, False}:
			f.text = "!" + x
		case node.Child[0] == False:
			f = join(x, '&', one)
		case node.Child[1] == False:
			f = join("!"+x, '&', zero)
		case node.Child[0] == True:
			f = join("!"+x, '|', one)
		case node.Child[1] == True:
			f = join(x, '|', zero)
		case isXor(node):
			f = join(x, '^', zero)
		default:
			f = formula{fmt.Sprintf("%s ? %s : %s", x, one.under('?'), zero.under('?')), '?'}
		}
		if uses[r] > 1 && f.operator != 0 {
			name := fmt.Sprintf("t%d", len(lines)+1)
			lines, f = append(lines, name+" = "+f.text), formula{text: name}
		}
		formulas = append(formulas, f)
	}
	lines = append(lines, "f = "+formulas[root].text)
	slices.Reverse(lines)
	return strings.Join(lines, "\n")
}
