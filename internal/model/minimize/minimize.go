// Package minimize turns Boolean functions into short formulas.
//
//  1. cover.go finds an irredundant sum of prime products for a diagram, by the
//     algorithm of Minato and Morreale.
//  2. factor.go factors it by algebraic division, as Brayton's quick factor does.
//     The result is a tree of gates.
//  3. text.go prints gates.
//
// This file joins the steps, for the small functions that rules are.
package minimize

import (
	"context"
	"slices"

	"github.com/querylearn/querylearn/internal/model/bdd"
	"github.com/querylearn/querylearn/internal/model/logic"
)

// These bound the work on one rule to some milliseconds.
const (
	maxRuleNodes  = 1 << 15
	maxRuleCubes  = 256
	maxRuleLeaves = 512
)

// Factoring can take quadratic time, so it is given no more literals than this.
const maxFactored = 1 << 14

// Formula returns the shorter of the factored covers of a function and of its
// negation, as a cone whose inputs are the builder's variables. It returns nil if
// both covers have more than maxCubes cubes or are too long to factor.
// See [Cover] for on and off.
func Formula(b *bdd.Builder, on, off bdd.Ref, maxCubes int) *logic.Cone {
	var best *logic.Cone
	for side, sets := range [2][2]bdd.Ref{{on, off}, {off, on}} {
		cover, ok := Cover(b, sets[0], sets[1], maxCubes)
		if !ok || cover.Literals() > maxFactored {
			continue
		}
		// Numbering only the inputs in use keeps the cost free of the others.
		var used []int
		for _, l := range slices.Concat(cover...) {
			used = append(used, l.Input())
		}
		slices.Sort(used)
		used = slices.Compact(used)
		for _, cube := range cover {
			for k, l := range cube {
				i, _ := slices.BinarySearch(used, l.Input())
				cube[k] = logic.Input(i).NotIf(l.Negated())
			}
		}
		g := logic.New(context.Background(), len(used))
		c := g.Cone(Factor(g, cover, g.InputLits()).NotIf(side == 1))
		c.Inputs = used
		if best == nil || Leaves(c) < Leaves(best) {
			best = c
		}
	}
	return best
}

// Rule returns a short formula for the first output of c, whose input i is called
// names[i]. It reports false if it finds none.
func Rule(c *logic.Cone, syntax Syntax, names []string) (text string, ok bool) {
	b := bdd.NewBuilder(c.DepthFirstInputs(), maxRuleNodes)
	on := b.Import(context.Background(), c)
	if short := Formula(b, on, b.Not(on), maxRuleCubes); short != nil && Leaves(short) <= Leaves(c) {
		c = short
	}
	if Leaves(c) > maxRuleLeaves {
		return "", false
	}
	literal := func(input int, negated bool) string {
		if negated {
			return "!" + names[input]
		}
		return names[input]
	}
	return Printer{Syntax: syntax, Cone: c, Literal: literal}.Text(c.Outputs[0]), true
}

// CoverOf returns an irredundant cover of primes for the first output of c, or for
// its negation. It reports false if that takes more than maxCubes cubes, or much
// work.
func CoverOf(c *logic.Cone, negated bool, maxCubes int) (logic.Cover, bool) {
	b := bdd.NewBuilder(c.DepthFirstInputs(), maxRuleNodes+64*maxCubes)
	on := b.Xor(b.Import(context.Background(), c), bdd.Leaf(negated))
	return Cover(b, on, b.Not(on), maxCubes)
}
