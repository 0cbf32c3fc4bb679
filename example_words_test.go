package querylearn_test

import (
	"context"
	"fmt"
	"log"
	"math/big"

	"github.com/querylearn/querylearn"
)

func ExampleNewWordLearner() {
	const prime = 65521
	hash := func(word string) (sum int) {
		for _, r := range word {
			sum = (31*sum + int(r)) % prime
		}
		return sum
	}
	field, err := querylearn.NewField(prime)
	if err != nil {
		log.Fatal(err)
	}
	result, err := querylearn.NewWordLearner("acgt", field).Learn(context.Background(), querylearn.Func(hash))
	if err != nil {
		log.Fatal(err)
	}
	// A deterministic automaton would need 65,521 states.
	fmt.Println(result.Model)
	fmt.Println(result.Model.Eval("gattacagattaca") == hash("gattacagattaca"))
	// Output:
	// automaton over GF(65521) with 2 states, on the symbols [acgt]
	// true
}

func ExampleNewWordAutomaton() {
	// Each path guesses one "a", so the value counts them modulo the prime.
	counter := func(final []int) querylearn.Automaton[string, int] {
		field, err := querylearn.NewField(3)
		if err != nil {
			log.Fatal(err)
		}
		a, err := querylearn.NewWordAutomaton("ab", field, final,
			querylearn.Transition{From: 0, To: 0, Symbol: 'a', Weight: 1},
			querylearn.Transition{From: 0, To: 0, Symbol: 'b', Weight: 1},
			querylearn.Transition{From: 0, To: 1, Symbol: 'a', Weight: 1},
			querylearn.Transition{From: 1, To: 1, Symbol: 'a', Weight: 1},
			querylearn.Transition{From: 1, To: 1, Symbol: 'b', Weight: 1},
		)
		if err != nil {
			log.Fatal(err)
		}
		return a
	}
	count, double := counter([]int{0, 1}), counter([]int{0, 2})
	fmt.Println(count.Eval("abba"), count.Eval("aaab"))

	verdict, err := querylearn.Compare(context.Background(), count, double)
	fmt.Printf("%q %d %v\n", verdict.Query, verdict.Answer, err)
	// Output:
	// 2 0
	// "a" 2 <nil>
}

func ExampleRegexp() {
	isInteger := func(word string) int {
		if _, ok := new(big.Int).SetString(word, 10); ok {
			return 1
		}
		return 0
	}
	ctx := context.Background()
	result, err := querylearn.NewWordLearner("0123456789+-._ex", querylearn.Field{}).Learn(ctx, querylearn.Func(isInteger))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(querylearn.Regexp(ctx, result.Model))

	deterministic, err := querylearn.Determinize(ctx, result.Model)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(len(deterministic.Final()), "states")
	// Output:
	// [+\-]?\d+ <nil>
	// 4 states
}

func ExampleNewField() {
	// The field of AES: bytes are polynomials modulo x^8 + x^4 + x^3 + x + 1.
	field, err := querylearn.NewField(256, 1, 1, 0, 1, 1, 0, 0, 0, 1)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%#x %#x\n", field.Add(0x57, 0x83), field.Mul(0x57, 0x83))
	// Output: 0xd4 0xc1
}
