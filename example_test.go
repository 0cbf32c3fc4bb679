package querylearn_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"iter"
	"log"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"

	ql "github.com/querylearn/querylearn"
)

// A lock is a device that is asked over a link that may fail.
type lock struct{ callsLeft int }

func (l *lock) Query(_ context.Context, pins ql.Bits) (opens bool, err error) {
	if l.callsLeft--; l.callsLeft < 0 {
		return false, errors.New("battery is flat")
	}
	return pins.At(2) && pins.At(11) != pins.At(17), nil
}

// An oracle is any type with a Query method. With a journal, a run that fails
// loses nothing: the next one replays the answers and carries on.
func ExampleOracle() {
	dir, err := os.MkdirTemp("", "lock")
	if err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(dir)

	learner := ql.NewFunctionLearner(20)
	learner.Journal, learner.Target = filepath.Join(dir, "journal"), "lock 7"
	learner.Effort = -1 // calls are costly, so test only briefly

	res, err := learner.Learn(context.Background(), &lock{callsLeft: 100})
	fmt.Println(res.Guarantee, "because the", errors.Unwrap(err))

	res, err = learner.Learn(context.Background(), &lock{callsLeft: 100_000})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(res.Guarantee, res.Model.Eval(ql.NewBits(20, 2, 17)))
	// Output:
	// partial because the battery is flat
	// unrefuted true
}

// A known circuit makes an oracle with an exact teacher.
func ExampleSimulate() {
	netlist, err := ql.ReadNetlist(strings.NewReader(`
		.inputs select a b
		.outputs out
		.names select a b out
		01- 1
		1-1 1`), ql.BLIF)
	if err != nil {
		log.Fatal(err)
	}
	target, err := netlist.Function("out")
	if err != nil {
		log.Fatal(err)
	}
	res, err := ql.NewFunctionLearner(target.Vars()).Learn(context.Background(), ql.Simulate(target))
	fmt.Println(res.Guarantee, err)
	// Output: proved <nil>
}

func ExampleNetlist_Unroll() {
	netlist, err := ql.ReadNetlist(strings.NewReader("p53, damage & !mdm2\nmdm2, p53"), ql.BNet)
	if err != nil {
		log.Fatal(err)
	}
	_, _, err = netlist.Circuit("p53")
	fmt.Println(err)

	unrolled, err := netlist.Unroll(2)
	if err != nil {
		log.Fatal(err)
	}
	circuit, names, err := unrolled.Circuit("p53_2")
	if err != nil {
		log.Fatal(err)
	}
	if err := ql.WriteCircuit(os.Stdout, ql.BNet, circuit, names...); err != nil {
		log.Fatal(err)
	}
	// Output:
	// querylearn: invalid argument or data: line 1: the network has the cycle p53 → mdm2 → p53; Unroll makes it acyclic
	// targets, factors
	// damage_0, damage_0
	// p53_0, p53_0
	// damage_1, damage_0
	// mdm2_1, p53_0
	// p53_2, damage_1 & !mdm2_1
}

// A saved model loads in every later release, and exports as Go.
func ExampleUnmarshal() {
	ctx := context.Background()
	res, err := ql.LearnFunc(ctx, 8, func(x ql.Bits) bool { return x.At(1) && !x.At(6) })
	if err != nil {
		log.Fatal(err)
	}
	saved, err := json.Marshal(res.Model)
	if err != nil {
		log.Fatal(err)
	}

	var model ql.Function
	if err := ql.Unmarshal(saved, &model); err != nil {
		log.Fatal(err)
	}
	verdict, err := ql.Compare(ctx, model, res.Model)
	fmt.Println(verdict.Proved, err)
	if err := ql.WriteGo(os.Stdout, "accepts", model); err != nil {
		log.Fatal(err)
	}
	// Output:
	// true <nil>
	// // accepts is a Boolean function of 8 variables; x[i] is variable i.
	// func accepts(x []bool) bool {
	// 	g0 := x[1] && !x[6]
	// 	return g0
	// }
}

// A rack answers many queries in one round trip.
type rack struct{ trips int }

func (r *rack) Query(ctx context.Context, x ql.Bits) (bool, error) {
	var answer [1]bool
	_, err := r.QueryBatch(ctx, []ql.Bits{x}, answer[:])
	return answer[0], err
}

func (r *rack) QueryBatch(_ context.Context, xs []ql.Bits, answers []bool) (int, error) {
	r.trips++
	for i, x := range xs {
		answers[i] = x.At(3) != x.At(40)
	}
	return len(xs), nil
}

// An oracle with a QueryBatch method gets independent queries together. Check
// tests a new oracle before a run depends on it.
func ExampleBatchOracle() {
	ctx, oracle := context.Background(), new(rack)
	learner := ql.NewFunctionLearner(64)
	if err := learner.Check(ctx, oracle); err != nil {
		log.Fatal(err)
	}
	res, err := learner.Learn(ctx, oracle)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(ql.Support(ctx, res.Model))
	fmt.Println("over ten queries a trip:", res.Stats.Queries > 10*int64(oracle.trips))
	// Output:
	// [3 40] <nil>
	// over ten queries a trip: true
}

// The learner cannot guess a magic number. A test can offer it, whatever the hypothesis.
func ExampleLearner_tests() {
	isSpecial := func(x ql.Bits) bool { return x.Uint64(0) < 100 || x.Uint64(0) == 0xcafebabe }

	learner := ql.NewFunctionLearner(32)
	learner.Tests = func(ql.Function, *rand.Rand) iter.Seq[ql.Bits] {
		return func(yield func(ql.Bits) bool) {
			for _, magic := range []uint64{0xdeadbeef, 0xcafebabe, 0xfeedface} {
				if !yield(ql.BitsFromUint64(32, magic)) {
					return
				}
			}
		}
	}
	res, err := learner.Learn(context.Background(), ql.Func(isSpecial))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(res.Guarantee, res.ErrorBound < 0.001, res.Model.Eval(ql.BitsFromUint64(32, 0xcafebabe)))
	// Output: unrefuted true true
}
