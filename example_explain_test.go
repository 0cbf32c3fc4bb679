package querylearn_test

import (
	"context"
	"fmt"
	"log"

	"github.com/querylearn/querylearn"
)

func ExampleExplain() {
	ctx := context.Background()
	result, err := querylearn.LearnFunc(ctx, 12, func(x querylearn.Bits) bool {
		year := x.Uint64(0)
		return year%4 == 0 && (year%100 != 0 || year%400 == 0)
	})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(querylearn.Explain(ctx, result.Model, querylearn.Port{Name: "year", Bits: 12}))
	// Output:
	// year%4 == 0 && (year%100 != 0 || year%16 == 0) <nil>
}

func ExampleDifference() {
	ctx := context.Background()
	learn := func(isLetter func(c byte) bool) querylearn.Function {
		result, err := querylearn.LearnFunc(ctx, 8, func(x querylearn.Bits) bool { return isLetter(byte(x.Uint64(0))) })
		if err != nil {
			log.Fatal(err)
		}
		return result.Model
	}
	careful := learn(func(c byte) bool { return 'A' <= c && c <= 'Z' || 'a' <= c && c <= 'z' })
	hasty := learn(func(c byte) bool { return 'A' <= c && c <= 'z' })

	difference, err := querylearn.Difference(ctx, careful, hasty)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(querylearn.Explain(ctx, difference, querylearn.Port{Name: "c", Bits: 8}))
	fmt.Println(querylearn.Count(ctx, difference))
	// Output:
	// c > 90 && c < 97 <nil>
	// 6 <nil>
}
