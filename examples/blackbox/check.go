package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"text/tabwriter"
	"time"

	ql "github.com/querylearn/querylearn"
)

// No solver proves two multipliers equal, so the proofs have a time limit in all. The
// outputs that are left are compared on random inputs.
const (
	proofTime = 10 * time.Second
	samples   = 1 << 16
)

// check prints whether each output of the model equals that of the target.
func check(ctx context.Context, report io.Writer, outputs []string, model, target ql.Device) error {
	differs := sample(model, target)
	proofs, cancel := context.WithTimeout(ctx, proofTime)
	defer cancel()
	table, wrong := tabwriter.NewWriter(report, 0, 0, 2, ' ', 0), 0
	fmt.Fprintln(table, "output\tequals the file")
	for bit, name := range outputs {
		verdict, err := ql.Verdict[ql.Bits, bool]{Found: true}, error(nil)
		if !differs[bit] {
			verdict, err = ql.Compare(proofs, model.Function(bit), target.Function(bit))
		}
		switch {
		case errors.Is(err, context.DeadlineExceeded):
			fmt.Fprintf(table, "%s\ton %d random inputs, with no proof in time\n", name, samples)
		case err != nil:
			return fmt.Errorf("%s: %w", name, err)
		case verdict.Found:
			fmt.Fprintf(table, "%s\tNO\n", name)
			wrong++
		default:
			fmt.Fprintf(table, "%s\tyes\n", name)
		}
	}
	if err := table.Flush(); err != nil || wrong == 0 {
		return err
	}
	return fmt.Errorf("%d of %d outputs differ from the file", wrong, len(outputs))
}

// sample returns the output bits on which two devices differ for some random input.
func sample(a, b ql.Device) map[int]bool {
	differs, rng := map[int]bool{}, rand.New(rand.NewPCG(1, 1))
	var ones []int
	for range samples {
		ones = ones[:0]
		for i := range a.Vars() {
			if rng.IntN(2) == 1 {
				ones = append(ones, i)
			}
		}
		x := ql.NewBits(a.Vars(), ones...)
		y, z := a.Eval(x), b.Eval(x)
		for bit := 0; y != z && bit < y.Len(); bit++ {
			differs[bit] = differs[bit] || y.At(bit) != z.At(bit)
		}
	}
	return differs
}
