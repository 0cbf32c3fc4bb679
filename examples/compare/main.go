// Compare finds where two implementations of one rule differ. It learns each as a
// black box, and then describes, counts and lists the inputs on which they disagree.
package main

import (
	"context"
	"fmt"
	"io"
	"log"
	"os"

	"github.com/querylearn/querylearn"
)

// Both versions say whether a process may listen on a port.

func original(port uint16, root bool) bool {
	if port == 0 || port >= 6000 && port <= 6063 {
		return false
	}
	return root || port >= 1024
}

func rewritten(port uint16, root bool) bool {
	reserved := port-6000 < 63
	return !reserved && (port > 1024 || root && port > 0)
}

var ports = []querylearn.Port{{Name: "port", Bits: 16}, {Name: "root", Bits: 1}}

func unpack(x querylearn.Bits) (port uint16, root bool) { return uint16(x.Uint64(0)), x.At(16) }

func run(ctx context.Context, w io.Writer) error {
	var models []querylearn.Function
	for i, version := range []func(uint16, bool) bool{original, rewritten} {
		result, err := querylearn.LearnFunc(ctx, 17, func(x querylearn.Bits) bool { return version(unpack(x)) })
		if err != nil {
			return err
		}
		formula, err := querylearn.Explain(ctx, result.Model, ports...)
		if err != nil {
			return err
		}
		fmt.Fprintf(w, "version %d (%s): %s\n", i+1, result.Guarantee, formula)
		models = append(models, result.Model)
	}

	difference, err := querylearn.Difference(ctx, models[0], models[1])
	if err != nil {
		return err
	}
	where, err := querylearn.Explain(ctx, difference, ports...)
	if err != nil {
		return err
	}
	count, err := querylearn.Count(ctx, difference)
	if err != nil {
		return err
	}
	fmt.Fprintf(w, "they differ on %v inputs: %s\n", count, where)
	for x, err := range querylearn.Accepted(ctx, difference) {
		if err != nil {
			return err
		}
		port, root := unpack(x)
		fmt.Fprintf(w, "  port %d, root %t: was %t, is %t\n", port, root, original(port, root), rewritten(port, root))
	}
	return nil
}

func main() {
	if err := run(context.Background(), os.Stdout); err != nil {
		log.Fatal(err)
	}
}
