package network

import (
	"math/bits"
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"

	"github.com/querylearn/querylearn/internal/base/packed"
	"github.com/querylearn/querylearn/internal/model/genenet"
)

func openLab(genes int) *Lab {
	lab := &Lab{
		Condition: make([]bool, genes), Fixable: slices.Repeat([]bool{true}, 2*genes), MaxFixed: genes,
		Candidate: func(literal, int) bool { return true },
	}
	for gene := range genes {
		lab.Genes = append(lab.Genes, strconv.Itoa(gene))
	}
	return lab
}

// randomFormula reads genes from 1 on.
func randomFormula(rng *rand.Rand, genes, leaves int) *formula {
	if leaves == 1 {
		return newLeaf(literal(2 + rng.IntN(2*genes-2)))
	}
	left := 1 + rng.IntN(leaves-1)
	return join(kind(rng.IntN(2)), randomFormula(rng, genes, left), randomFormula(rng, genes, leaves-left))
}

// randomFit has arbitrary readings, a fifth of them blank.
func randomFit(rng *rand.Rand, genes, count int) *fit {
	rows := make([]Row, count)
	for i := range rows {
		levels := make([]int, genes)
		for gene := range levels {
			levels[gene] = []int{packed.Free, 0, 0, 1, 1}[rng.IntN(5)]
		}
		rows[i].Read = packed.PackRow(new(packed.Arena), levels)
	}
	return newFit(openLab(genes), rows, func(int64) {})
}

func TestCasesWeighRowsAsKleeneLogicDoes(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	f, w := randomFit(rng, 6, 150), weights{misfit: 1000, undecided: 30, unsteady: 1}
	s := &searcher{words: f.cases(0, w, false)}
	for range 200 {
		rule, want := randomFormula(rng, 6, 1+rng.IntN(6)), 0
		for _, sheet := range f.sheets {
			decided := rule.decided(sheet.clean)
			want += w.misfit*bits.OnesCount64(sheet.misfits(0, rule)) +
				w.undecided*bits.OnesCount64(sheet.free[0]&sheet.read.Known(0)&^decided) +
				w.unsteady*bits.OnesCount64(sheet.blank(0)&decided)
		}
		if _, got := s.errors(rule); got != want {
			t.Fatalf("the cases weigh %d, and the rows %d", got, want)
		}
	}
}

func TestEditIsAsGoodAsAnyFoundByBruteForce(t *testing.T) {
	rng := rand.New(rand.NewPCG(2, 2))
	s := randomFit(rng, 6, 100).searcher(0, exactWeights, false)
	s.budget = maxRulePrice
	for range 100 {
		rule := randomFormula(rng, 6, 1+rng.IntN(5))
		got := s.cost(s.edit(rule, plain))
		var parts []*formula
		rule.rewrite(func(part *formula) *formula { parts = append(parts, part); return nil })
		for _, part := range parts {
			for l := literal(2); l < 12; l++ {
				for _, other := range []*formula{part, newLeaf(l), join(and, part, newLeaf(l)), join(or, part, newLeaf(l))} {
					edited := rule.rewrite(func(x *formula) *formula { return map[*formula]*formula{part: other}[x] })
					if cost := s.cost(edited); cost < got {
						t.Fatalf("the best edit costs %d, and another %d", got, cost)
					}
				}
			}
		}
	}
}

func TestDenoiseMendsAChain(t *testing.T) {
	const genes = 6
	rng := rand.New(rand.NewPCG(3, 3))
	lab := openLab(genes)
	lab.Condition[0], lab.MaxFixed = true, 1
	truth := &genenet.Network{Genes: make([]genenet.Gene, genes)}
	for gene := 1; gene < genes; gene++ {
		truth.Genes[gene].Rule = newLeaf(genenet.Is(gene-1, gene%2)).cone(genes)
	}
	var rows []Row
	for sampler := NewSampler(lab, nil, rng); len(rows) < 600; {
		e, levels := sampler.Sample(rng), make([]int, genes)
		truth.Predict(e)[0].Unpack(levels)
		for gene := range levels {
			if rng.IntN(20) == 0 {
				levels[gene] ^= 1
			}
		}
		rows = append(rows, Row{e, packed.PackRow(new(packed.Arena), levels)})
	}
	f := newFit(lab, rows, func(int64) {})
	raw, clean := 0, 0
	for s, steady := range f.replays(truth.Rules()) {
		for gene := 1; gene < genes; gene++ {
			raw += bits.OnesCount64((s.read[2*gene] ^ steady[2*gene]) & s.free[gene])
			clean += bits.OnesCount64((s.clean[2*gene] ^ steady[2*gene]) & s.free[gene])
		}
	}
	if f.noise < 0.03 || f.noise > 0.07 || raw < 50 || clean > raw/5 {
		t.Errorf("noise %v; %d wrong readings, and %d after denoising", f.noise, raw, clean)
	}
}
