package querylearn_test

import (
	"context"
	"fmt"
	"log"

	"github.com/querylearn/querylearn"
)

func ExampleNewSubmoduleLearner() {
	target, err := querylearn.NewDecisionList(20, 6,
		querylearn.Rule{Terms: []querylearn.Term{{Coeff: 1, Vars: []int{0, 1}}}, Value: false},
		querylearn.Rule{Terms: []querylearn.Term{{Coeff: 2, Vars: []int{7}}, {Coeff: 3, Vars: []int{9}}, {Coeff: 4, Vars: []int{4, 19}}}, Value: true},
	)
	if err != nil {
		log.Fatal(err)
	}
	// Degree 0 leaves it to the learner to find the degree.
	result, err := querylearn.NewSubmoduleLearner(20, 6, 0).Learn(context.Background(), querylearn.Simulate(target))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(result.Model)
	fmt.Println(result.Guarantee, "with", result.Stats.Queries, "queries")
	// Output:
	// if x0*x1 != 0 (mod 6) then false
	// else if 2*x7 + 3*x9 + 4*x4*x19 != 0 (mod 6) then true
	// else false
	// proved with 0 queries
}

func ExampleNewSubmoduleLearner_labeledData() {
	data := map[querylearn.Bits]bool{}
	for i := range uint64(200) {
		x := querylearn.BitsFromUint64(16, i*i*i*40503>>3)
		data[x] = !x.At(2) && x.At(5) != x.At(11)
	}
	oracle := querylearn.WithTeacher(nil, querylearn.Examples(data))
	result, err := querylearn.NewSubmoduleLearner(16, 2, 1).Learn(context.Background(), oracle)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(result.Model)
	// Output:
	// if x2 != 0 (mod 2) then false
	// else if x5 + x11 != 0 (mod 2) then true
	// else false
}

func ExampleNewDecisionList() {
	// The number of true variables is not a multiple of three.
	list, err := querylearn.NewDecisionList(3, 3, querylearn.Rule{
		Terms: []querylearn.Term{{Coeff: 1, Vars: []int{0}}, {Coeff: 1, Vars: []int{1}}, {Coeff: 1, Vars: []int{2}}},
		Value: true,
	})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(list)
	fmt.Println(list.Eval(querylearn.NewBits(3, 0, 2)), list.Eval(querylearn.NewBits(3, 0, 1, 2)))
	// Output:
	// x0 + x1 + x2 != 0 (mod 3)
	// true false
}
