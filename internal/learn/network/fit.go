package network

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/querylearn/querylearn/internal/model/genenet"
)

// Spend is told of computing done, in about nanoseconds. It does not return if the
// work must stop.
type Spend func(work int64)

// A fit is a table with a rule for each regulated gene.
type fit struct {
	*table
	spend Spend
	rng   *rand.Rand

	rules     []*formula // by gene; nil for a condition
	surcharge []int      // by gene: on the price of its literals
	mayHold   []bool     // by gene: a rule with a self-loop would do about as well
	rivals    [][]rival  // by gene: the rules that the last search found

	noise      float64 // the share of readings that are wrong
	leastNoise float64 // that share is no less than this, however well the rules fit
	missing    bool    // a gene with no reading may well have had a level
}

// newFit fits the rows. The result depends on nothing else.
func newFit(lab *Lab, rows []Row, spend Spend) *fit {
	genes := len(lab.Genes)
	f := &fit{
		table: newTable(lab, rows), spend: spend, rng: rand.New(rand.NewPCG(1, uint64(len(rows)))),
		rules: make([]*formula, genes), rivals: make([][]rival, genes),
		surcharge: make([]int, genes), mayHold: make([]bool, genes),
	}
	for _, gene := range f.regulated {
		f.rules[gene] = constant(0)
	}
	for _, l := range f.assumed {
		f.rules[l.Gene()] = constant(l.Level())
	}
	f.survey()
	start := slices.Clone(f.rules)
	f.refine()
	// Taking lost readings for oscillation breeds false edges, so then start again.
	if !f.missing && !f.oscillationExplainsBlanks() {
		f.rules, f.missing = start, true
		f.refine()
	}
	return f
}

// survey finds rough rules, which are enough to estimate the noise. At first a literal
// must mend a share of the rows, so that no time goes on fitting noise.
func (f *fit) survey() {
	f.searchAll(weights{misfit: min(noisyMisfit, 1+surveyWeight/(1+len(f.sheets)*genenet.Lanes))}, 0)
	f.estimateNoise()
	if f.noise < plainNoise {
		w := surveyWeights
		w.misfit = noisyMisfit
		f.searchAll(w, 0)
		f.leastNoise = f.slipRate()
		if f.leastNoise == 0 {
			f.searchAll(surveyWeights, 0)
		}
		f.estimateNoise()
	}
	// Rules explain oscillation, but hardly any explains readings that are lost at random.
	lossy := 0
	for _, gene := range f.regulated {
		lossy += min(f.unexplainedBlanks(gene), 1)
	}
	f.missing = lossy*100 > lossyPercent*len(f.regulated)
}

// refine alternates correcting the readings with fitting the rules, trusting the data
// more each time, and ends with a thorough search.
func (f *fit) refine() {
	for round := 0; round < denoiseRounds && (f.noise > 0 || f.missing); round++ {
		if round > 0 {
			w := f.weights()
			w.misfit = max(w.undecided+1, w.misfit*(round+1)/(denoiseRounds+1))
			f.searchAll(w, 0)
		}
		f.denoise()
		f.estimateNoise()
	}
	f.reprice()
	f.searchAll(f.weights(), restarts)
	f.addSelfLoops()
	f.chooseRivals()
}

// weights returns log-likelihood ratios at the estimated noise, in the units of prices.
func (f *fit) weights() weights {
	w := exactWeights
	if f.noise > 0 {
		w.misfit = min(noisyMisfit, int(perNat*math.Log((1-f.noise)/f.noise)))
		w.misfit = max(w.misfit, faintestMisfit)
		w.undecided = min(w.misfit/2, w.undecided+int(noiseUndecided*f.noise*float64(w.misfit)))
		w.unsteady = min(w.unsteady, w.misfit)
	}
	if f.missing {
		w.unsteady = 0
	}
	return w
}

// searcher prepares the search for a gene's rule. The more blanks its rule leaves
// unexplained, the likelier they are lost readings, and the less each weighs.
func (f *fit) searcher(gene int, w weights, selfLoop bool) *searcher {
	literals := 2 * len(f.Genes)
	unexplained := f.unexplainedBlanks(gene)
	w.unsteady = min(w.unsteady, int(perNat*math.Log(float64(2+f.readings(gene))/(0.01+float64(unexplained)))))
	w.unsteady = max(w.unsteady, 0)
	s := &searcher{
		words: f.cases(gene, w, selfLoop), spend: f.spend,
		live: make([]bid, literals), price: make([]int, literals), uses: make([]int, literals), banned: make([]bool, len(f.Genes)),
	}
	for _, i := range f.rng.Perm(literals) { // so that no order of genes wins the ties
		l := literal(i)
		s.price[l] = f.price(l, gene)
		if (selfLoop || l.Gene() != gene) && f.Candidate(l, gene) {
			s.candidates = append(s.candidates, bid{literal: l})
		}
	}
	s.floor = int(f.noise * float64(w.misfit*f.readings(gene)))
	s.patience = searchWork * int64(max(len(f.sheets), 16))
	s.work = int64(literals * (10 + len(s.words)))
	return s
}

// price returns what a literal costs in the rule of a gene.
func (f *fit) price(l literal, gene int) int {
	price := literalPrice + f.surcharge[l.Gene()]
	if rule := f.rules[l.Gene()]; rule != nil && rule.reads(gene) {
		price += mutualPrice
	}
	if l.Level() == 0 {
		price += inhibitionPrice
	}
	if f.Condition[l.Gene()] {
		price += conditionPrice
	}
	return max(price, repeatPrice)
}

// searchAll improves the rule of each gene on its own.
func (f *fit) searchAll(w weights, restarts int) {
	for _, gene := range f.regulated {
		s := f.searcher(gene, w, false)
		f.rivals[gene] = s.search(f.rules[gene], restarts)
		f.rules[gene] = f.rivals[gene][0].formula
	}
}

// addSelfLoops gives rivals that read the gene itself to each gene whose rule is poor.
func (f *fit) addSelfLoops() {
	w := f.weights()
	for _, gene := range f.regulated {
		best := f.rivals[gene][0]
		if len(best.literals) < loopLiterals && f.trusted(gene) {
			continue
		}
		holding := w
		holding.undecided = min(holdWeight, w.misfit/4)
		s := f.searcher(gene, holding, true)
		s.price[genenet.Is(gene, 0)] += loopPrice
		s.price[genenet.Is(gene, 1)] += loopPrice
		found := s.search(best.formula, loopRestarts)
		s.words = f.cases(gene, w, true) // replay judges the rows in which the gene holds
		for _, r := range found {
			if r.reads(gene) && len(r.regulators()) > 1 { // alone, it would fit any table
				f.rivals[gene] = append(f.rivals[gene], rival{r.formula, s.cost(r.formula)})
			}
		}
	}
}
