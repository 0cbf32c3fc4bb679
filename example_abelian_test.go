package querylearn_test

import (
	"context"
	"fmt"
	"log"

	ql "github.com/querylearn/querylearn"
)

// Four of a thousand switches feed a counter modulo 5.
func ExampleNewAbelianLearner() {
	weights := map[int]int{12: 1, 345: 2, 678: 2, 901: 4}
	oracle := ql.Func(func(x ql.Bits) bool {
		sum := 0
		for v := range x.Ones() {
			sum += weights[v]
		}
		return sum%5 == 3
	})

	res, err := ql.NewAbelianLearner(1000, ql.Cyclic(5)).Learn(context.Background(), oracle)
	if err != nil {
		log.Fatal(err)
	}
	var variables []int
	for _, in := range res.Model.Instructions() {
		variables = append(variables, in.Var)
	}
	fmt.Println(variables, res.Model.Eval(ql.NewBits(1000, 12, 678)))
	fmt.Println(res.Guarantee, res.Delta)
	// Output:
	// [12 345 678 901] true
	// promised 1e-09
}

// Programs over a nilpotent group are identified by their inputs with few ones
// (GT fact 7). For the symmetries of a square, four ones are enough.
func ExampleNewNarrowingLearner() {
	const vars, turn, turnBack, flip = 12, 1, 3, 4
	square, err := ql.Dihedral(4)
	if err != nil {
		log.Fatal(err)
	}
	// Four variables switch on a turn, a flip, a turn back and a flip. The program
	// accepts if the square ends as it began.
	moves := func(a, b, c, d int) ql.Program {
		code := []ql.Instruction{{Var: a, One: turn}, {Var: b, One: flip}, {Var: c, One: turnBack}, {Var: d, One: flip}}
		p, err := ql.NewProgram(vars, square, code, square.Identity())
		if err != nil {
			log.Fatal(err)
		}
		return p
	}
	candidates := func(yield func(ql.Program) bool) {
		for i := range vars * vars * vars * vars {
			if !yield(moves(i/vars/vars/vars, i/vars/vars%vars, i/vars%vars, i%vars)) {
				return
			}
		}
	}

	secret := moves(2, 7, 9, 5)
	res, err := ql.NewNarrowingLearner(vars, 4, candidates).Learn(context.Background(), ql.Func(secret.Eval))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(res.Model.Instructions(), res.Guarantee)
	// Output:
	// [{2 0 1} {5 0 4} {9 0 3} {7 0 4}] promised
}
