package querylearn_test

import (
	"context"
	"fmt"
	"log"
	"math/bits"

	ql "github.com/querylearn/querylearn"
)

// mod3OfParities is a MOD3∘MOD2 circuit of three gates on 64 variables.
func mod3OfParities(x ql.Bits) bool {
	sum := 0
	for _, mask := range []uint64{0x00ff00ff00ff00ff, 0x123456789abcdef0, 0xffffffff00000001} {
		sum += bits.OnesCount64(x.Uint64(0)&mask) % 2
	}
	return sum%3 == 0
}

func ExampleNewCharacterLearner() {
	const gates = 3
	l := ql.NewCharacterLearner(64, 3, 1+gates*(gates+1)/2)
	res, err := l.Learn(context.Background(), ql.Func(mod3OfParities))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(res.Guarantee, res.Delta, res.Stats.Queries < 4000)
	fmt.Println(res.Model.Eval(ql.NewBits(64, 0)), res.Model.Eval(ql.NewBits(64, 0, 9)))
	// Output:
	// promised 1e-09 true
	// false true
}

func ExampleNewCertainCharacterLearner() {
	ctx, oracle := context.Background(), ql.Func(mod3OfParities)
	l := ql.NewCertainCharacterLearner(64, 3, 7)
	plan, err := l.Plan(ctx, oracle)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(plan.Strategy)
	res, err := l.Learn(ctx, oracle)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(res.Guarantee, res.Delta, float64(res.Stats.Queries) <= plan.Queries)
	// Output:
	// sparse interpolation of characters with 2 roots of unity modulo 3, checked on the 43745 assignments of weight at most 3
	// promised 0 true
}

func ExampleNewPolynomialLearner() {
	secret := func(x ql.Bits) bool {
		return x.At(5) != (x.At(17) && x.At(400)) != (x.At(2) && x.At(640) && x.At(999))
	}
	res, err := ql.NewPolynomialLearner(1000, 2, 3).Learn(context.Background(), ql.Func(secret))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(res.Model)
	fmt.Println(res.Guarantee, res.Stats.Queries < 2500)
	// Output:
	// x5 + x17*x400 + x2*x640*x999 != 0 (mod 2)
	// promised true
}

// A linear form modulo 3 with an accepting set is a polynomial of degree two.
func ExampleNewCertainPolynomialLearner() {
	exactlyOne := func(x ql.Bits) bool { return bits.OnesCount64(x.Uint64(0)&0b111)%3 == 1 }
	res, err := ql.NewCertainPolynomialLearner(40, 3, 1).Learn(context.Background(), ql.Func(exactlyOne))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(res.Model)
	fmt.Println(res.Guarantee, res.Delta)
	// Output:
	// x0 + x1 + x2 + x0*x1 + x0*x2 + x1*x2 != 0 (mod 3)
	// promised 0
}
