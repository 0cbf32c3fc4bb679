// Words learns which numbers a validator accepts, knowing only that they are
// made of digits. The validator applies the Luhn check of payment cards.
package main

import (
	"context"
	"fmt"
	"io"
	"log"
	"os"

	"github.com/querylearn/querylearn"
)

// validate is the black box. It answers 1 for a valid number and 0 otherwise,
// which are the elements of the field of order two.
func validate(number string) int {
	sum := 0
	for i := range len(number) {
		digit := int(number[len(number)-1-i] - '0')
		if i%2 == 1 {
			digit = 2*digit%10 + digit/5
		}
		sum += digit
	}
	if sum%10 == 0 {
		return 1
	}
	return 0
}

func run(ctx context.Context, w io.Writer) error {
	field, err := querylearn.NewField(2)
	if err != nil {
		return err
	}
	result, err := querylearn.NewWordLearner("0123456789", field).Learn(ctx, querylearn.Func(validate))
	if err != nil {
		return err
	}
	fmt.Fprintln(w, result.Model)
	fmt.Fprintf(w, "%s after %d queries\n", result.Guarantee, result.Stats.Queries)

	// The model now stands in for the validator.
	for _, start := range []string{"7992739871", "411111111111111"} {
		for digit := '0'; digit <= '9'; digit++ {
			if result.Model.Eval(start+string(digit)) == 1 {
				fmt.Fprintf(w, "%s takes the check digit %c\n", start, digit)
			}
		}
	}
	return nil
}

func main() {
	if err := run(context.Background(), os.Stdout); err != nil {
		log.Fatal(err)
	}
}
