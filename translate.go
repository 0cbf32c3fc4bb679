package querylearn

// This file holds the translations between programs and other models. One that
// builds a program returns ErrLimit if that needs more than 2^22 instructions or
// accepting elements.

import (
	"context"
	"math"
	"slices"

	"github.com/querylearn/querylearn/internal/algebra/gf"
	"github.com/querylearn/querylearn/internal/base/fault"
	"github.com/querylearn/querylearn/internal/model/list"
	"github.com/querylearn/querylearn/internal/model/program"
)

func publishTranslation(core *program.Program, err error) (Program, error) {
	if err != nil {
		return nil, err
	}
	return publishProgram(core), nil
}

// coreOf unwraps a program, which a caller could have embedded to change Eval.
func coreOf(p Program) (*program.Program, error) {
	if own, ok := p.(*programModel); ok {
		return own.core, nil
	}
	return nil, fault.Invalid("%T is not a program of this package", p)
}

// ProgramAutomaton returns the least automaton modulo a prime whose value is 1
// where p accepts and 0 elsewhere. It reads the variables in increasing order.
//
// If the monoid is in LGp ⓜ Com for that prime, the automaton's size is
// polynomial in the program's (GT theorem 17). A prime of zero means the one in
// [Classification.Multiplicity], and gives [errors.ErrUnsupported] if there is
// none. Any other prime is tried until the automaton outgrows 256 MiB.
func ProgramAutomaton(ctx context.Context, p Program, prime int) (Automaton[Bits, bool], error) {
	core, err := coreOf(p)
	if err != nil {
		return nil, err
	}
	if prime == 0 {
		v, err := core.Monoid.Varieties(ctx)
		if err != nil {
			return nil, err
		}
		prime = v.LGpCom.Least()
		if prime == 0 {
			return nil, fault.Unsupported("%v is not in LGp ⓜ Com, so no field bounds the automaton; name a prime to try", core.Monoid)
		}
	}
	if !gf.IsPrime(prime) {
		return nil, fault.Invalid("%d is not a prime below 2^31", prime)
	}
	machine, err := core.Automaton(ctx, gf.Prime(prime), slices.Sorted(slices.Values(core.Reads())), math.MaxInt64)
	if err != nil {
		return nil, err
	}
	return newBitAutomaton(core.Vars, machine), nil
}

// FormulaProgram is Barrington's construction. It returns a program for f over
// any monoid with a subgroup that is not solvable, such as S5.
//
// It reads f as a formula of AND, XOR and NOT gates; [Netlist.Function] gives one
// from text. Each level of AND gates multiplies the length by four, and it
// returns [ErrLimit] past 2^22 instructions.
func FormulaProgram(ctx context.Context, f Function, m Monoid) (Program, error) {
	checked, err := checkMonoid(m)
	if err != nil {
		return nil, err
	}
	g, out, err := gatesOf(ctx, f)
	if err != nil {
		return nil, err
	}
	return publishTranslation(program.Barrington(ctx, f.Vars(), g.Cone(out), checked))
}

// Compose returns the program that feeds inner[i] to variable i of outer (GT
// fact 3). The inner programs have the same variables and one group, G. If outer
// is over M, the result is over the [Wreath] product M ⋆ G.
//
// A MOD gate is a program over a [Cyclic] group, so this builds MOD circuits. It
// returns [ErrLimit] past 2^22 instructions or accepting elements.
func Compose(outer Program, inner ...Program) (Program, error) {
	top, err := coreOf(outer)
	if err != nil {
		return nil, err
	}
	if len(inner) != top.Vars || len(inner) == 0 {
		return nil, fault.Invalid("%d inner programs given for %d variables; there must be one for each, and at least one", len(inner), top.Vars)
	}
	cores := make([]*program.Program, len(inner))
	for i, p := range inner {
		cores[i], err = coreOf(p)
		if err != nil {
			return nil, err
		}
		if p.Vars() != inner[0].Vars() {
			return nil, fault.Invalid("inner program %d has %d variables, but the first has %d", i, p.Vars(), inner[0].Vars())
		}
		if !cores[i].Monoid.IsGroup() {
			return nil, fault.Invalid("inner program %d is over %v, which is not a group", i, p.Monoid())
		}
	}
	return publishTranslation(program.Compose(top, cores))
}

// A Literal is a variable or its negation.
type Literal struct {
	Var     int
	Negated bool
}

// A DNF is true if all the literals of one of its terms are. Its methods make it a
// [Program].
type DNF [][]Literal

// ProgramOverU returns a program over [U], with an instruction for each literal
// (GT section 4.2).
func (d DNF) ProgramOverU(vars int) (Program, error) { return d.translate(vars, program.DNFOverU) }

// ProgramOverBitVectors returns a program over the [BitVectors] with a bit for
// each term (GT section 5). There may be up to 22 terms.
func (d DNF) ProgramOverBitVectors(vars int) (Program, error) {
	return d.translate(vars, program.DNFOverBitVectors)
}

func (d DNF) translate(vars int, build func(int, [][]program.Literal) (*program.Program, error)) (Program, error) {
	if err := checkVars(vars); err != nil {
		return nil, err
	}
	terms := make([][]program.Literal, len(d))
	for i, term := range d {
		for _, l := range term {
			if err := checkTermVar(i, l.Var, vars); err != nil {
				return nil, err
			}
			terms[i] = append(terms[i], program.Literal(l))
		}
	}
	return publishTranslation(build(vars, terms))
}

func checkTermVar(term, variable, vars int) error {
	if variable < 0 || variable >= vars {
		return fault.Invalid("term %d reads variable %d, which is out of range with %d variables", term, variable, vars)
	}
	return nil
}

// A Tree is a decision tree. One without children is a leaf, and gives Value.
// Any other goes on to One if variable Var is true, and to Zero otherwise. It may
// have up to 2^20 nodes, counting a shared subtree each time that it is reached.
type Tree struct {
	Var       int
	Zero, One *Tree
	Value     bool
}

const maxTreeNodes = 1 << 20

// Program returns a program over a monoid in DA that depends only on the rank of
// the tree (GT theorem 15). It has an instruction for each test.
func (t *Tree) Program(vars int) (Program, error) {
	checked, err := t.check(vars)
	if err != nil {
		return nil, err
	}
	return publishTranslation(checked.Program(vars))
}

// DecisionList returns a list modulo 2 with a rule for each leaf. Each rule is a
// product of at most as many literals as the rank of the tree (GT theorem 15).
// It returns [ErrLimit] if multiplying those out gives more than 2^22 terms.
func (t *Tree) DecisionList(vars int) (DecisionList, error) {
	checked, err := t.check(vars)
	if err != nil {
		return nil, err
	}
	rules, err := checked.Rules()
	if err != nil {
		return nil, err
	}
	return newDecisionList(list.NewList(vars, 2, rules...)), nil
}

func (t *Tree) check(vars int) (*program.Tree, error) {
	if err := checkVars(vars); err != nil {
		return nil, err
	}
	nodes := 0
	var convert func(t *Tree) (*program.Tree, error)
	convert = func(t *Tree) (*program.Tree, error) {
		nodes++
		switch {
		case nodes > maxTreeNodes:
			return nil, fault.Limit("the tree has a cycle or more than %d nodes", maxTreeNodes)
		case t == nil:
			return nil, fault.Invalid("the tree is nil or has a node with only one child")
		case t.Zero == nil && t.One == nil:
			return &program.Tree{Value: t.Value}, nil
		case t.Var < 0 || t.Var >= vars:
			return nil, fault.Invalid("the tree tests variable %d, which is out of range with %d variables", t.Var, vars)
		}
		zero, err := convert(t.Zero)
		if err != nil {
			return nil, err
		}
		one, err := convert(t.One)
		if err != nil {
			return nil, err
		}
		return program.NewNode(t.Var, zero, one), nil
	}
	return convert(t)
}

// A Polynomial is true if the sum of its terms, modulo Modulus, is one of the
// Accepting residues. One of degree 1 is a MOD gate. Its methods make it a
// [Program], which can be evaluated, compared and learned.
type Polynomial struct {
	Modulus   int
	Terms     []Term
	Accepting []int
}

// ProgramOverGroup returns a program over a nilpotent group (GT theorem 15). For
// degree 1 that is the [Cyclic] group. For degree d it is the unitriangular
// matrices, which number Modulus^(d(d+1)/2), and may be up to 2^22.
func (p Polynomial) ProgramOverGroup(vars int) (Program, error) {
	return p.translate(vars, program.PolynomialOverGroup)
}

// ProgramOverMatrices returns a program over a small monoid of triangular
// matrices that is the same for every degree. For a prime modulus it is in
// LGp ⓜ Com (GT theorem 19). The modulus may be up to 256.
func (p Polynomial) ProgramOverMatrices(vars int) (Program, error) {
	return p.translate(vars, program.PolynomialOverMatrices)
}

func (p Polynomial) translate(vars int, build func(int, int, list.Polynomial, []int) (*program.Program, error)) (Program, error) {
	if err := checkRing(vars, p.Modulus); err != nil {
		return nil, err
	}
	for i, t := range p.Terms {
		for _, v := range t.Vars {
			if err := checkTermVar(i, v, vars); err != nil {
				return nil, err
			}
		}
	}
	for _, a := range p.Accepting {
		if a < 0 || a >= p.Modulus {
			return nil, fault.Invalid("accepting residue %d is out of range modulo %d", a, p.Modulus)
		}
	}
	return publishTranslation(build(vars, p.Modulus, polynomialOf(p.Terms).Normalize(p.Modulus), p.Accepting))
}

// DecisionListProgram returns a program for a list of MOD gates. If the modulus
// is a power of the prime p, the monoid is in DA ⋆ Gp (GT theorem 15). It depends
// only on the modulus and the degree d, and Modulus^d may be up to 400.
func DecisionListProgram(l DecisionList) (Program, error) {
	own, ok := l.(*decisionList)
	if !ok {
		return nil, fault.Invalid("%T is not a decision list of this package", l)
	}
	if err := own.checkSize(maxSavedTerms); err != nil {
		return nil, err
	}
	return publishTranslation(program.DecisionList(own.Vars(), own.Modulus(), own.source.List().Rules()))
}
