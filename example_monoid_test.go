package querylearn_test

import (
	"context"
	"fmt"
	"log"
	"strings"

	"github.com/querylearn/querylearn"
)

func ExampleClassify() {
	s3, err := querylearn.Symmetric(3)
	if err != nil {
		log.Fatal(err)
	}
	class, err := querylearn.Classify(context.Background(), s3)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(class.Summary)
	// Output:
	// S3 is a solvable group with 6 elements.
	// Programs over it are universal: they compute every Boolean function.
	// Queries alone: suffice, since it is in G3 ⋆ Ab (theorem 9).
	// Counterexamples alone: open.
	// Both together: suffice, since it is in LG3 ⓜ Com (theorem 17).
}

func ExampleSyntactic() {
	// The automaton accepts the words that contain aa.
	m, _, accepting, err := querylearn.Syntactic("ab", [][]int{{1, 0}, {2, 0}, {2, 2}}, 2)
	if err != nil {
		log.Fatal(err)
	}
	isU, err := querylearn.Divides(context.Background(), querylearn.U(), m)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(m.Order(), querylearn.ElementName(m, accepting[0]), isU)
	// Output: 6 aa true
}

func ExampleNewProgram() {
	d3, err := querylearn.Dihedral(3)
	if err != nil {
		log.Fatal(err)
	}
	// A rotation and a reflection commute only if one of them is missing.
	const r, s = 1, 3
	and, err := querylearn.NewProgram(2, d3, []querylearn.Instruction{
		{Var: 0, One: r}, {Var: 1, One: s}, {Var: 0, One: d3.Mul(r, r)}, {Var: 1, One: s},
	}, d3.Mul(r, r))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(and)
	fmt.Println(and.Eval(querylearn.NewBits(2, 0)), and.Eval(querylearn.NewBits(2, 0, 1)))
	// Output:
	// program over D3 on 2 variables
	//   x0 ? r : 1
	//   x1 ? s : 1
	//   x0 ? r^2 : 1
	//   x1 ? s : 1
	//   accept {r^2}
	// false true
}

func ExampleFormulaProgram() {
	ctx := context.Background()
	netlist, err := querylearn.ReadNetlist(strings.NewReader("f, (a & b) | (c & !d)"), querylearn.BNet)
	if err != nil {
		log.Fatal(err)
	}
	formula, err := netlist.Function("f")
	if err != nil {
		log.Fatal(err)
	}
	s5, err := querylearn.Symmetric(5)
	if err != nil {
		log.Fatal(err)
	}
	p, err := querylearn.FormulaProgram(ctx, formula, s5)
	if err != nil {
		log.Fatal(err)
	}
	verdict, err := querylearn.Compare(ctx, p, formula)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(len(p.Instructions()), "instructions; equal:", verdict.Proved)
	// Output: 16 instructions; equal: true
}

// A MOD3 gate over two MOD2 gates is a program over Z3 ⋆ Z2.
func ExampleCompose() {
	gate := func(vars, modulus, accepting int, inputs ...int) querylearn.Program {
		var code []querylearn.Instruction
		for _, v := range inputs {
			code = append(code, querylearn.Instruction{Var: v, One: 1})
		}
		p, err := querylearn.NewProgram(vars, querylearn.Cyclic(modulus), code, accepting)
		if err != nil {
			log.Fatal(err)
		}
		return p
	}
	circuit, err := querylearn.Compose(gate(2, 3, 2, 0, 1), gate(4, 2, 1, 0, 1, 2), gate(4, 2, 1, 2, 3))
	if err != nil {
		log.Fatal(err)
	}
	automaton, err := querylearn.ProgramAutomaton(context.Background(), circuit, 0)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(circuit.Monoid(), automaton.Field(), automaton.Eval(querylearn.NewBits(4, 2)))
	// Output: Z3 ⋆ Z2 GF(3) true
}

func ExampleNewProgramLearner() {
	ctx := context.Background()
	const vars = 40
	dnf := querylearn.DNF{{{Var: 3}, {Var: 17, Negated: true}}, {{Var: 17}, {Var: 30}, {Var: 39}}}
	target, err := dnf.ProgramOverBitVectors(vars)
	if err != nil {
		log.Fatal(err)
	}
	res, err := querylearn.NewProgramLearner(vars, target.Monoid(), 0).Learn(ctx, querylearn.Simulate(target))
	if err != nil {
		log.Fatal(err)
	}
	support, err := querylearn.Support(ctx, res.Model)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(res.Guarantee, support)

	_, err = querylearn.NewProgramLearner(vars, querylearn.U(), 0).Learn(ctx, querylearn.Simulate(target))
	fmt.Println(err)
	// Output:
	// proved [3 17 30 39]
	// querylearn: unsupported operation: learning programs over U efficiently is as hard as DNF, since U divides it; try NewFunctionLearner, which asks queries and promises nothing
}
