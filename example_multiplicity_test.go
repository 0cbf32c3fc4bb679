package querylearn_test

import (
	"context"
	"fmt"
	"log"
	"math/bits"
	"net/netip"

	"github.com/querylearn/querylearn"
)

// Which IPv4 addresses does the standard library call private?
func ExampleLearnFunc() {
	ctx := context.Background()
	result, err := querylearn.LearnFunc(ctx, 32, func(x querylearn.Bits) bool {
		return netip.AddrFrom4([4]byte(x.AppendBytes(nil))).IsPrivate()
	})
	if err != nil {
		log.Fatal(err)
	}
	support, _ := querylearn.Support(ctx, result.Model)
	fmt.Println(result.Guarantee, "- depends on bits", support)
	fmt.Println(result.Model.Eval(querylearn.BitsFromBytes([]byte{172, 20, 1, 1})))
	// Output:
	// probable - depends on bits [0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15]
	// true
}

// No test will stumble on a magic number, but one accepted input is enough.
func ExampleLearnFunc_hint() {
	ctx := context.Background()
	accepts := func(x querylearn.Bits) bool { return x.Uint64(0)>>8 == 0x7f454c46_020101 }
	result, err := querylearn.LearnFunc(ctx, 64, accepts, querylearn.BitsFromUint64(64, 0x7f454c46_02010100))
	if err != nil {
		log.Fatal(err)
	}
	support, _ := querylearn.Support(ctx, result.Model)
	fmt.Println("checks bits", support[0], "to", support[len(support)-1])
	// Output:
	// checks bits 8 to 63
}

// A comparison of two numbers has a huge automaton in the given order. The
// learner finds an order that pairs their bits.
func ExampleNewFunctionLearner() {
	less := querylearn.Func(func(x querylearn.Bits) bool {
		return uint16(x.Uint64(0)) < uint16(x.Uint64(0)>>16)
	})
	l := querylearn.NewFunctionLearner(32)
	l.MaxQueries = 50_000
	result, err := l.Learn(context.Background(), less)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(result.Guarantee)
	fmt.Println(result.Model.Eval(querylearn.BitsFromUint64(32, 40_001<<16|40_000)))
	fmt.Println(result.Model.Eval(querylearn.BitsFromUint64(32, 40_000<<16|40_000)))
	// Output:
	// unrefuted
	// true
	// false
}

func ExampleNewMultiplicityLearner() {
	target := querylearn.Func(func(x querylearn.Bits) bool {
		return x.At(0) && bits.OnesCount64(x.Uint64(0)&0b110100)%2 == 1
	})
	result, err := querylearn.NewMultiplicityLearner(8, 3).Learn(context.Background(), target)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(result.Guarantee, "over", result.Model.Field())
	fmt.Println(result.Model)
	// Output:
	// proved over GF(3)
	// automaton over GF(3) with 7 states, width 2, on 4 of 8 variables
	// x0 && x2 != x4 != x5
}
