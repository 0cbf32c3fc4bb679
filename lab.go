package querylearn

// This file describes a laboratory, and fits and plans its experiments.

import (
	"cmp"
	"context"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/querylearn/querylearn/internal/base/fault"
	"github.com/querylearn/querylearn/internal/learn/network"
	"github.com/querylearn/querylearn/internal/model/genenet"
	"github.com/querylearn/querylearn/internal/session"
)

// A Lab describes the experiments that can be made on a gene network. A gene is off (0)
// or on (1), and its number is its place in Genes. An experiment fixes a few genes, lets
// the others settle, and reads them.
type Lab struct {
	// Genes are distinct names. List the genes that cannot be measured too, or a path
	// through one will pass for a direct edge.
	Genes []string

	// Conditions are the genes, such as ligands or stresses, that nothing regulates.
	// Every proposed experiment sets them all.
	Conditions []int

	MaxFixed     int   // other genes fixed in one experiment; 0 means no limit
	Unfixable    []int // genes that no experiment may fix
	KnockOutOnly []int // genes that may be fixed to 0 but not to 1

	// Candidates, if there are any, are the only edges that a rule may use. A Sign of
	// 0 allows either. An edge that is Forced is so only if the list has every true
	// regulator of its target.
	Candidates []Edge

	Wells int // experiments on each plate of [NewNetworkLearner]; 0 means 96
}

// An Observation is an experiment with its outcome. A fixed gene counts as having the
// level that it was fixed to, whatever was read.
type Observation struct {
	Fixed Experiment[int]
	Read  Readout
}

const (
	defaultWells = 96
	maxWells     = 10_000
)

// Fit returns the simplest network that it finds to explain the observations. They may
// be any experiments, even ones that the lab no longer allows. Wrong and missing readings
// are tolerated, and the share of wrong ones is estimated from the table. A gene that was
// never read while free is unmeasured, and gets no regulators.
//
// The result depends only on the arguments. More than 1,000 genes, 100,000 observations
// or 2^22 of the two multiplied give [ErrLimit].
func (l Lab) Fit(ctx context.Context, done []Observation) (Network, error) {
	var fitted *genenet.Network
	err := l.study(ctx, done, func(lab *network.Lab, rows []network.Row, spend network.Spend) (err error) {
		fitted, err = network.Fit(ctx, lab, rows, spend)
		return err
	})
	if err != nil {
		return nil, err
	}
	return &geneNetwork{fitted}, nil
}

// Propose returns the count experiments to make next: those that best test what
// [Lab.Fit] makes of the observations, and those that would force its suggested edges.
// With no readings yet they are random. They are distinct, so there are fewer if the lab
// allows fewer, and they repeat observations only once new experiments run out. A gene
// that has proved unmeasured is not fixed.
//
// The result depends only on the arguments. The limits are those of Fit, and a count of
// 10,000.
func (l Lab) Propose(ctx context.Context, done []Observation, count int) ([]Experiment[int], error) {
	if err := checkWells("count", count); err != nil {
		return nil, err
	}
	var plate []Experiment[int]
	err := l.study(ctx, done, func(lab *network.Lab, rows []network.Row, spend network.Spend) error {
		rng := rand.New(rand.NewPCG(uint64(len(rows)), 0))
		for _, e := range network.Propose(lab, rows, count, rng, spend) {
			plate = append(plate, Experiment[int]{e})
		}
		return nil
	})
	return plate, err
}

func checkWells(name string, wells int) error {
	if wells < 0 {
		return negative(name, wells)
	}
	if wells > maxWells {
		return fault.Limit("%s is %d; a plate may have at most %d wells", name, wells, maxWells)
	}
	return nil
}

// study checks a table, and runs the engine on it until ctx ends.
func (l Lab) study(ctx context.Context, done []Observation, engine func(*network.Lab, []network.Row, network.Spend) error) error {
	lab, err := l.internal()
	if err != nil {
		return err
	}
	if err := cmp.Or(network.CheckSize(len(l.Genes), len(done)), l.checkObservations(done), ctx.Err()); err != nil {
		return err
	}
	rows := make([]network.Row, len(done))
	for i, o := range done {
		rows[i] = network.Row{Fixed: o.Fixed.data, Read: o.Read.levels.data}
	}
	poll := func(int64) {
		if err := ctx.Err(); err != nil {
			session.Fail(err)
		}
	}
	stopped := session.Catch(func() { err = engine(lab, rows, poll) })
	return cmp.Or(stopped, err)
}

func (l Lab) checkObservations(done []Observation) error {
	for i, o := range done {
		if err := cmp.Or(checkLevels("fixes", o.Fixed, len(l.Genes)), checkLevels("reads", o.Read.levels, len(l.Genes))); err != nil {
			return fault.Errorf("observation %d: %w", i, err)
		}
	}
	return nil
}

// checkLevels says why an experiment could not fix, or read, the given levels.
func checkLevels(verb string, levels Experiment[int], genes int) error {
	if gene, found := levels.data.Misfit(genes, 1); found {
		level, _ := levels.At(gene)
		return fault.Invalid("the experiment %s gene %d at level %d, but the genes are 0 to %d and the levels 0 and 1", verb, gene, level, genes-1)
	}
	return nil
}

// internal checks l, and returns a copy in the engine's form.
func (l Lab) internal() (*network.Lab, error) {
	if err := l.check(); err != nil {
		return nil, err
	}
	genes := len(l.Genes)
	lab := &network.Lab{
		Genes:     slices.Clone(l.Genes),
		Condition: make([]bool, genes),
		Fixable:   slices.Repeat([]bool{true}, 2*genes),
		MaxFixed:  min(cmp.Or(l.MaxFixed, genes), genes),
		Candidate: func(genenet.Literal, int) bool { return true },
	}
	for _, gene := range l.Conditions {
		lab.Condition[gene] = true
	}
	for _, gene := range slices.Concat(l.Unfixable, l.KnockOutOnly) {
		if lab.Condition[gene] {
			return nil, fault.Invalid("%.80q is a condition, which experiments must be able to set either way", l.Genes[gene])
		}
		lab.Fixable[genenet.Is(gene, 1)] = false
	}
	for _, gene := range l.Unfixable {
		lab.Fixable[genenet.Is(gene, 0)] = false
	}
	if len(l.Candidates) > 0 {
		listed := make([]bool, 2*genes*genes)
		place := func(l genenet.Literal, gene int) int { return 2*genes*gene + int(l) }
		for _, e := range l.Candidates {
			for level := range 2 {
				if e.Sign != 1-2*level {
					listed[place(genenet.Is(e.From, level), e.To)] = true
				}
			}
		}
		lab.Candidate = func(l genenet.Literal, gene int) bool { return listed[place(l, gene)] }
	}
	return lab, nil
}

func (l Lab) check() error {
	if len(l.Genes) == 0 {
		return fault.Invalid("the lab has no Genes")
	}
	if l.MaxFixed < 0 {
		return negative("MaxFixed", l.MaxFixed)
	}
	if err := cmp.Or(network.CheckSize(len(l.Genes), 0), checkWells("Wells", l.Wells), checkGeneNames(l.Genes)); err != nil {
		return err
	}
	var ends []int
	for _, e := range l.Candidates {
		if e.Sign < -1 || e.Sign > 1 {
			return fault.Invalid("the candidate edge from %d to %d has the Sign %d, not -1, 0 or 1", e.From, e.To, e.Sign)
		}
		ends = append(ends, e.From, e.To)
	}
	inRange := func(field string, genes []int) error {
		for _, gene := range genes {
			if gene < 0 || gene >= len(l.Genes) {
				return fault.Invalid("%s has gene %d, but the genes are 0 to %d", field, gene, len(l.Genes)-1)
			}
		}
		return nil
	}
	return cmp.Or(inRange("Conditions", l.Conditions), inRange("Unfixable", l.Unfixable), inRange("KnockOutOnly", l.KnockOutOnly), inRange("Candidates", ends))
}

func checkGeneNames(names []string) error {
	seen := make(map[string]bool, len(names))
	for gene, name := range names {
		name = strings.TrimSpace(name) // as in a table
		if name == "" {
			return fault.Invalid("gene %d has no name", gene)
		}
		if seen[name] {
			return fault.Invalid("two genes are named %.80q", name)
		}
		seen[name] = true
	}
	return nil
}
