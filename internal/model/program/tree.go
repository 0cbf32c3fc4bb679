package program

import (
	"fmt"
	"slices"

	"github.com/querylearn/querylearn/internal/algebra/monoid"
	"github.com/querylearn/querylearn/internal/base/fault"
	"github.com/querylearn/querylearn/internal/model/list"
)

// A Tree is a decision tree. A leaf has no children and rank 0.
type Tree struct {
	Var      int
	Children [2]*Tree
	Value    bool
	Rank     int
}

// NewNode returns the tree that tests a variable (GT definition 1).
func NewNode(variable int, zero, one *Tree) *Tree {
	t := &Tree{Var: variable, Children: [2]*Tree{zero, one}, Rank: max(zero.Rank, one.Rank)}
	if zero.Rank == one.Rank {
		t.Rank++
	}
	return t
}

// split returns a child of lower rank, the literal that leads there, and the
// other child.
func (t *Tree) split() (light *Tree, to Literal, heavy *Tree) {
	if t.Children[0].Rank < t.Children[1].Rank {
		return t.Children[0], Literal{t.Var, true}, t.Children[1]
	}
	return t.Children[1], Literal{t.Var, false}, t.Children[0]
}

// Rules returns a decision list modulo 2. The subtree of lower rank goes first,
// under the literal that leads there; the other then needs no literal at all.
func (t *Tree) Rules() (rules []list.Rule, err error) {
	size := 0
	var descend func(t *Tree, product list.Polynomial)
	descend = func(t *Tree, product list.Polynomial) {
		for t.Rank > 0 && size <= MaxTranslated {
			light, to, heavy := t.split()
			var longer list.Polynomial
			for _, term := range product {
				longer = append(longer, list.Term{Coeff: 1, Vars: append(slices.Clip(term.Vars), to.Var)})
			}
			if to.Negated {
				longer = append(longer, product...)
			}
			descend(light, longer)
			t = heavy
		}
		rules, size = append(rules, list.Rule{Terms: product, Value: t.Value}), size+len(product)
	}
	descend(t, list.Polynomial{{Coeff: 1}})
	if size > MaxTranslated {
		return nil, fault.Limit("the decision list needs more than %d terms", MaxTranslated)
	}
	return rules, nil
}

// Program returns a program over a monoid in DA that depends only on the rank.
//
// The monoid acts on the two verdicts and a point for each rank: that of the
// subtree which the input has entered. A letter moves one rank to a lower point
// and fixes the higher ranks, so the code of a subtree that is not entered is
// passed over. No point ever rises, which puts the monoid in DA.
func (t *Tree) Program(vars int) (*Program, error) {
	const no, yes = 0, 1
	point := func(t *Tree) int {
		if t.Rank == 0 && !t.Value {
			return no
		}
		return t.Rank + yes
	}
	top := max(t.Rank, 1) + yes
	var maps []func(int) int
	first := make([]int, top+1) // where the letters that move each point start
	for from := yes + 1; from <= top; from++ {
		first[from] = len(maps)
		for to := range from {
			maps = append(maps, func(p int) int {
				switch {
				case p == from:
					return to
				case yes < p && p < from:
					return no // never happens; this choice keeps the monoid small
				}
				return p
			})
		}
	}
	m, letters, err := monoid.Generated(fmt.Sprintf("monoid of decision trees of rank %d", top-yes), top+1, maps...)
	if err != nil {
		return nil, err
	}

	s := newAssembler(m)
	var descend func(from int, t *Tree)
	descend = func(from int, t *Tree) {
		for t.Rank > 0 {
			if point(t) < from {
				s.always(letters[first[from]+point(t)])
				from = point(t)
			}
			light, to, heavy := t.split()
			s.when(to, letters[first[from]+point(light)])
			if light.Rank > 0 {
				descend(point(light), light)
			}
			t = heavy
		}
		s.always(letters[first[from]+point(t)])
	}
	descend(top, t)
	return s.finish(vars, m.ElementsSending(top, func(p int) bool { return p == yes })...)
}
