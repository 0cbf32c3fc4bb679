// Monoids prints the taxonomy of Gavaldà and Thérien as a table: where each
// monoid lies, which strategy that allows, and what learning a random program
// over it costs.
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log"
	"math/rand/v2"
	"os"
	"strings"
	"text/tabwriter"

	ql "github.com/querylearn/querylearn"
)

const (
	vars   = 32
	length = 12
)

func main() {
	if err := run(context.Background(), os.Stdout); err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context, out io.Writer) error {
	monoids, err := zoo()
	if err != nil {
		return err
	}
	fmt.Fprintf(out, "Random programs of %d instructions on %d variables\n\n", length, vars)
	w := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	fmt.Fprintln(w, "monoid\torder\tvarieties\toracle\tqueries\trounds\tstrategy")
	for _, m := range monoids {
		class, err := ql.Classify(ctx, m)
		if err != nil {
			return err
		}
		outcome, err := learn(ctx, m, class)
		if err != nil {
			return fmt.Errorf("%v: %w", m, err)
		}
		fmt.Fprintf(w, "%v\t%d\t%s\t%s\n", m, m.Order(), varieties(class), outcome)
	}
	return w.Flush()
}

func zoo() (monoids []ql.Monoid, err error) {
	add := func(m ql.Monoid, failure error) { monoids, err = append(monoids, m), errors.Join(err, failure) }
	add(ql.Cyclic(2), nil)
	add(ql.Cyclic(6), nil)
	add(ql.Dihedral(4))
	add(ql.Symmetric(3))
	add(ql.Symmetric(4))
	add(ql.Symmetric(5))
	add(ql.U1(), nil)
	add(ql.Product(ql.U1(), ql.Cyclic(6)))
	add(ql.Triangular(2, ql.Field{}))
	add(ql.BA2(), nil)
	add(ql.Wreath(ql.U1(), ql.Cyclic(3)))
	add(ql.U(), nil)
	return monoids, err
}

func varieties(c ql.Classification) string {
	var names []string
	add := func(holds bool, name string) {
		if holds {
			names = append(names, name)
		}
	}
	add(c.Abelian, "Ab")
	add(c.Commutative && !c.Group, "Com")
	add(c.Nilpotent && !c.Abelian, "nilpotent")
	add(c.Solvable && !c.Nilpotent, "solvable")
	add(c.Group && !c.Solvable, "group")
	add(c.DA, "DA")
	add(c.Aperiodic && !c.DA, "aperiodic")
	add(c.Narrowing != 0, fmt.Sprintf("G%d⋆Ab", c.Narrowing))
	add(c.Submodule != 0, fmt.Sprintf("DA⋆G%d", c.Submodule))
	add(c.Multiplicity != 0, fmt.Sprintf("LG%dⓜCom", c.Multiplicity))
	return strings.Join(names, " ")
}

// learn gives the learner a teacher only if queries are not enough.
func learn(ctx context.Context, m ql.Monoid, class ql.Classification) (cells string, err error) {
	target, err := randomProgram(ctx, m)
	if err != nil {
		return "", err
	}
	learner := ql.NewProgramLearner(vars, m, length)
	oracle, kind := ql.Func(target.Eval), "queries"
	plan, err := learner.Plan(ctx, oracle)
	if errors.Is(err, errors.ErrUnsupported) {
		oracle, kind = ql.Simulate(target), "teacher"
		plan, err = learner.Plan(ctx, oracle)
	}
	switch {
	case errors.Is(err, errors.ErrUnsupported):
		return "-\t-\t-\tnone: " + barrier(class), nil
	case err != nil:
		return "", err
	}

	res, err := learner.Learn(ctx, oracle)
	if err != nil {
		return "", err
	}
	if v, err := ql.Compare(ctx, res.Model, target); err != nil {
		return "", err
	} else if !v.Proved {
		return "", fmt.Errorf("the model is wrong on %v", v.Query)
	}
	return fmt.Sprintf("%s\t%d\t%d\t%s", kind, res.Stats.Queries, res.Stats.Rounds, plan.Strategy), nil
}

func barrier(c ql.Classification) string {
	switch {
	case !c.SolvableSubgroups:
		return "as hard as NC1"
	case c.HardAsDNF:
		return "as hard as DNF"
	}
	return "open"
}

// randomProgram draws until at least half the instructions matter. One of the two
// elements of each is the identity, or most products would soon be zero.
func randomProgram(ctx context.Context, m ql.Monoid) (ql.Program, error) {
	rng := rand.New(rand.NewPCG(1, 2))
	for {
		code := make([]ql.Instruction, length)
		for i := range code {
			code[i] = ql.Instruction{Var: rng.IntN(vars), Zero: m.Identity(), One: rng.IntN(m.Order())}
		}
		p, err := ql.NewProgram(vars, m, code, rng.Perm(m.Order())[:m.Order()/2]...)
		if err != nil {
			return nil, err
		}
		if support, err := ql.Support(ctx, p); err != nil || len(support) >= length/2 {
			return p, err
		}
	}
}
