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

func ExampleNewMonoid() {
	// A flip-flop: 0 does nothing, 1 sets it and 2 resets it.
	flipFlop, err := querylearn.NewMonoid([][]int{{0, 1, 2}, {1, 1, 2}, {2, 1, 2}})
	if err != nil {
		log.Fatal(err)
	}
	class, err := querylearn.Classify(context.Background(), flipFlop)
	fmt.Println(class.DA, class.Submodule, err)

	_, err = querylearn.NewMonoid([][]int{{0, 1, 2}, {1, 2, 2}, {2, 1, 1}})
	fmt.Println(err)
	// Output:
	// true 2 <nil>
	// querylearn: invalid argument or data: the product is not associative on (1, 1, 1): (1×1)×1 is 1 but 1×(1×1) is 2
}

func ExampleTransformations() {
	// A rotation, a swap and a merge generate every map on three points.
	m, elements, err := querylearn.Transformations([]int{1, 2, 0}, []int{1, 0, 2}, []int{0, 1, 0})
	if err != nil {
		log.Fatal(err)
	}
	rotate, merge := elements[0], elements[2]
	fmt.Println(m)
	fmt.Println(querylearn.ElementName(m, m.Mul(rotate, merge)))
	// Output:
	// monoid of 27 maps on 3 points
	// [1 0 0]
}

func ExampleWreath() {
	m, err := querylearn.Wreath(querylearn.U1(), querylearn.Cyclic(3))
	if err != nil {
		log.Fatal(err)
	}
	class, err := querylearn.Classify(context.Background(), m)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(class.Summary)
	// Output:
	// U1 ⋆ Z3 is a monoid with 24 elements.
	// Programs over it have polynomial length, so they are not universal.
	// Queries alone: cannot work, since it is not a solvable group (fact 6).
	// Counterexamples alone: suffice, since it is in DA ⋆ G3 (theorems 12 and 15).
	// Both together: suffice, since counterexamples do.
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

func ExampleTree() {
	yes, no := &querylearn.Tree{Value: true}, &querylearn.Tree{}
	tree := &querylearn.Tree{Var: 0, Zero: &querylearn.Tree{Var: 1, Zero: no, One: yes}, One: no}
	list, err := tree.DecisionList(2)
	if err != nil {
		log.Fatal(err)
	}
	p, err := tree.Program(2)
	if err != nil {
		log.Fatal(err)
	}
	verdict, err := querylearn.Compare(context.Background(), list, p)
	fmt.Println(list)
	fmt.Println(p.Monoid(), verdict.Proved, err)
	// Output:
	// if x0 != 0 (mod 2) then false
	// else if x1 != 0 (mod 2) then true
	// else false
	// monoid of decision trees of rank 1 true <nil>
}

func ExamplePolynomial() {
	// x0*x1 + 2*x2 is 1 modulo 3.
	p, err := querylearn.Polynomial{
		Modulus:   3,
		Terms:     []querylearn.Term{{Coeff: 1, Vars: []int{0, 1}}, {Coeff: 2, Vars: []int{2}}},
		Accepting: []int{1},
	}.ProgramOverGroup(3)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(p.Monoid(), p.Eval(querylearn.NewBits(3, 0, 1)), p.Eval(querylearn.NewBits(3, 0, 1, 2)))
	// Output: unitriangular group UT3(Z3) true false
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
