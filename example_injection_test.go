package querylearn_test

import (
	"context"
	"fmt"
	"log"
	"os"
	"slices"
	"strings"

	"github.com/querylearn/querylearn"
)

func ExampleNewExperiment() {
	knockOut := querylearn.NewExperiment(map[int]int{5: 0, 2: 1})
	for wire, value := range knockOut.All() {
		fmt.Println("fix wire", wire, "to", value)
	}
	_, fixed := knockOut.At(3)
	fmt.Println("wire 3 is free:", !fixed)
	// Output:
	// fix wire 2 to 1
	// fix wire 5 to 0
	// wire 3 is free: true
}

func ExampleNewGate() {
	majority := querylearn.NewGate(func(in []int) int { return (in[0] + in[1] + in[2]) / 2 }, 4, 7, 9)
	fmt.Println(majority.Inputs(), majority.Eval([]int{1, 0, 1}))
	// Output: [4 7 9] 1
}

func ExampleNewCircuit() {
	constant := func(v int) querylearn.Gate[int] { return querylearn.NewGate(func([]int) int { return v }) }
	sum := func(in []int) int { return (in[0] + in[1]) % 3 }
	c, err := querylearn.NewCircuit(3, 3, constant(1), constant(2), querylearn.NewGate(sum, 0, 1), querylearn.NewGate(sum, 0, 2))
	if err != nil {
		log.Fatal(err)
	}
	e := querylearn.NewExperiment(map[int]int{1: 0})
	fmt.Println("untouched:", c.Eval(querylearn.Experiment[int]{}))
	fmt.Println(e, "gives", c.Eval(e))
	fmt.Println("depth", c.Depth(), "shortcut width", c.ShortcutWidth())
	fmt.Println("0 → 3 is a shortcut:", !c.TransitiveReduction().HasEdgeFromTo(0, 3))
	// Output:
	// untouched: 1
	// {1:0} gives 2
	// depth 2 shortcut width 1
	// 0 → 3 is a shortcut: true
}

// A reporter (wire 0) is driven by an activator and a repressor. The lab can force
// up to four genes on or off at once, and sees only the reporter.
func ExampleNewInjectionLearner() {
	assay := func(e querylearn.Experiment[int]) int {
		level := func(gene, natural int) int {
			if v, fixed := e.At(gene); fixed {
				return v
			}
			return natural
		}
		activator, repressor := level(2, level(5, 1)), level(4, 0)
		return level(0, activator&^repressor)
	}
	l := querylearn.NewInjectionLearner(querylearn.Topology{Wires: 8, Output: 0, FanIn: 2, MaxFixed: 4}, 2)
	res, err := l.Learn(context.Background(), querylearn.Func(assay))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(res.Guarantee)
	genes := []string{"reporter", "g1", "activator", "g3", "repressor", "signal", "g6", "g7"}
	if err := res.Model.WriteRules(os.Stdout, genes...); err != nil {
		log.Fatal(err)
	}
	// Output:
	// promised
	// reporter = activator & !repressor
	// repressor = 0
	// activator = signal
	// signal = 1
	// g1 = ?
	// g3 = ?
	// g6 = ?
	// g7 = ?
}

// A published network stands in for the lab. One with feedback would first need
// [querylearn.Netlist.Unroll].
func ExampleNewInjectionLearner_geneNetwork() {
	network, err := querylearn.ReadNetlist(strings.NewReader(`
		ATM,   Damage
		MDM2,  AKT & !ARF
		p53,   ATM & !MDM2
		Death, p53 | Fas & !AKT`), querylearn.BNet)
	if err != nil {
		log.Fatal(err)
	}
	cell, genes, err := network.Circuit("Death")
	if err != nil {
		log.Fatal(err)
	}
	l := querylearn.NewInjectionLearner(querylearn.Topology{Wires: len(genes), Output: cell.Output()}, 2)
	res, err := l.Learn(context.Background(), querylearn.Func(cell.Eval))
	if err != nil {
		log.Fatal(err)
	}
	if err := querylearn.WriteCircuit(os.Stdout, querylearn.BNet, res.Model, genes...); err != nil {
		log.Fatal(err)
	}
	// Output:
	// targets, factors
	// Damage, Damage
	// AKT, AKT
	// ARF, ARF
	// Fas, Fas
	// ATM, Damage
	// MDM2, AKT & !ARF
	// p53, ATM & !MDM2
	// Death, p53 | !AKT & Fas
}

// Theorem 1 shows why shortcuts can make learning slow. In its circuit a signal
// reaches the output only if four wires hold the vertices of a clique, so whoever
// learns the signal's value has found one.
func ExampleNewInjectionLearner_clique() {
	const vertices, size = 6, 4
	edges := [][2]int{{0, 1}, {0, 2}, {1, 2}, {1, 3}, {1, 4}, {1, 5}, {2, 3}, {3, 4}, {3, 5}, {4, 5}}
	check := func(in []int) int {
		if slices.Contains(edges, [2]int{min(in[1], in[2]), max(in[1], in[2])}) {
			return in[0]
		}
		return 0
	}

	// Wires 0 to 3 hold vertices and wire 4 the signal. A chain checks each pair.
	gates := slices.Repeat([]querylearn.Gate[int]{querylearn.NewGate(func([]int) int { return 0 })}, size)
	gates = append(gates, querylearn.NewGate(func([]int) int { return 2 }))
	for i := range size {
		for j := i + 1; j < size; j++ {
			gates = append(gates, querylearn.NewGate(check, len(gates)-1, i, j))
		}
	}
	target, err := querylearn.NewCircuit(vertices, len(gates)-1, gates...)
	if err != nil {
		log.Fatal(err)
	}

	var clique []int
	oracle := querylearn.Func(func(e querylearn.Experiment[int]) int {
		held, isClique := make([]int, size), true
		for i := range held {
			held[i], _ = e.At(i) // a free wire holds vertex 0
			for _, other := range held[:i] {
				isClique = isClique && check([]int{1, held[i], other}) == 1
			}
		}
		if isClique {
			clique = slices.Sorted(slices.Values(held))
		}
		return target.Eval(e)
	})
	l := querylearn.NewInjectionLearner(querylearn.Topology{Wires: len(gates), Output: target.Output(), FanIn: 3}, vertices)
	res, err := l.Learn(context.Background(), oracle)
	if err != nil {
		log.Fatal(err)
	}
	verdict, err := querylearn.Compare(context.Background(), res.Model, target)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println("shortcut width:", target.ShortcutWidth())
	fmt.Println("exact:", verdict.Proved)
	fmt.Println("signal:", res.Model.Gate(size).Eval(nil))
	fmt.Println("clique:", clique)
	// Output:
	// shortcut width: 3
	// exact: true
	// signal: 2
	// clique: [1 3 4 5]
}
