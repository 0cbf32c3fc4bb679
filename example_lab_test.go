package querylearn_test

import (
	"context"
	"fmt"
	"log"
	"os"
	"strings"

	"github.com/querylearn/querylearn"
)

// Five experiments suggest a chain from EGF to growth, and force two of its three edges.
// The next plate has the experiment that would force the other.
func ExampleLab() {
	const table = `EGF, RAS, ERK, Growth
		0, 0,  0,  0
		1, 1,  1,  1
		1, KO, 0,  0
		1, 1,  KO, 0
		0, 0,  OE, 1`
	ctx := context.Background()
	lab := querylearn.Lab{Genes: []string{"EGF", "RAS", "ERK", "Growth"}, Conditions: []int{0}, MaxFixed: 2}
	done, err := lab.ReadTable(strings.NewReader(table))
	if err != nil {
		log.Fatal(err)
	}
	network, err := lab.Fit(ctx, done)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(network)

	experiments, err := lab.Propose(ctx, done, 3)
	if err != nil {
		log.Fatal(err)
	}
	var plate []querylearn.Observation
	for _, e := range experiments {
		plate = append(plate, querylearn.Observation{Fixed: e})
	}
	if err := lab.WriteTable(os.Stdout, plate); err != nil {
		log.Fatal(err)
	}
	// Output:
	// EGF is a condition
	// RAS = EGF
	// ERK = RAS  # suggested: RAS
	// Growth = ERK
	// well,EGF,RAS,ERK,Growth
	// 1,0,OE,,KO
	// 2,1,OE,,
	// 3,0,,,KO
}

// A model with feedback stands in for the cells.
func ExampleNewNetworkLearner() {
	const rules = `
		ATM,  Damage
		MDM2, p53 & !ATM
		p53,  !MDM2
		p21,  p53 & ATM`
	file, err := querylearn.ReadNetlist(strings.NewReader(rules), querylearn.BNet)
	if err != nil {
		log.Fatal(err)
	}
	cells, err := file.Network()
	if err != nil {
		log.Fatal(err)
	}

	lab := querylearn.Lab{Genes: file.Wires(), Conditions: []int{1}, MaxFixed: 2, Wells: 24}
	result, err := querylearn.NewNetworkLearner(lab).Learn(context.Background(), querylearn.Func(cells.Eval))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(result.Guarantee)
	fmt.Println(result.Model)
	// Output:
	// unrefuted
	// ATM = Damage
	// Damage is a condition
	// MDM2 = !ATM & p53
	// p53 = !MDM2
	// p21 = ATM & p53
}
