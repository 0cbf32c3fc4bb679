package querylearn

import (
	"cmp"
	"context"
	"math"
	"math/rand/v2"

	"github.com/querylearn/querylearn/internal/base/fault"
	"github.com/querylearn/querylearn/internal/learn/network"
	"github.com/querylearn/querylearn/internal/model/genenet"
	"github.com/querylearn/querylearn/internal/session"
)

// NewNetworkLearner returns a learner that alternates [Lab.Propose] and [Lab.Fit] against
// an oracle, asking [Lab.Wells] experiments at a time. Only the repeats and random tests
// of [Settings.Checks] come in smaller batches. Sample defaults to random experiments that
// the lab allows. Effort has no effect, and Votes are counted gene by gene.
//
// The model is [Unrefuted] once it predicts every answer, those of two fresh plates
// among them. If more plates stop helping before that, as with missing readings, the run
// ends with [ErrPromise] and the best fit. To stop after a number of plates, set MaxQueries
// to their wells, and expect [ErrLimit]. A noisy oracle needs Votes, or negative Checks.
func NewNetworkLearner(l Lab) *Learner[Experiment[int], Readout, Network] {
	lab, err := l.internal()
	wells := cmp.Or(l.Wells, defaultWells)
	choose := func(context.Context, abilities) (s strategy[Experiment[int], Readout, Network], _ error) {
		if err != nil {
			return s, err
		}
		return networkStrategy(lab, wells), nil
	}
	return &Learner[Experiment[int], Readout, Network]{choose: choose}
}

// A networkHypothesis is a network as a session evaluates it.
type networkHypothesis struct{ net *genenet.Network }

func (h networkHypothesis) Eval(q genenet.Levels) Readout { return newReadout(h.net.Predict(q)[0]) }

func (h networkHypothesis) EvalAll(qs []genenet.Levels, answers []Readout) {
	for i, levels := range h.net.Predict(qs...) {
		answers[i] = newReadout(levels)
	}
}

func networkStrategy(lab *network.Lab, wells int) strategy[Experiment[int], Readout, Network] {
	genes := len(lab.Genes)
	sampler := network.NewSampler(lab, nil, nil)
	d := readoutDomain(genes)
	d.Size, d.Plate = math.Inf(1), wells
	d.Sample = func(rng *rand.Rand) string { return string(sampler.Sample(rng)) }
	d.Admit = func(query string) error { return allows(lab, genenet.Levels(query)) }

	blank := &genenet.Network{}
	for gene, name := range lab.Genes {
		blank.Genes = append(blank.Genes, genenet.Gene{Name: name, Unmeasured: !lab.Condition[gene]})
	}
	campaign := network.Campaign[Readout, networkHypothesis]{
		Lab:     lab,
		Wells:   wells,
		Levels:  func(r Readout) genenet.Levels { return r.levels.data },
		Publish: func(n *genenet.Network) networkHypothesis { return networkHypothesis{n} },
	}
	run := newRunner(networkHypothesis{blank}, func(h networkHypothesis) Network { return &geneNetwork{h.net} }, campaign.Learn)
	return strategy[Experiment[int], Readout, Network]{
		domain: d,
		plan: func(float64) Plan {
			return Plan{Strategy: "steady states, a plate at a time", Guarantee: Unrefuted, Queries: math.Inf(1), Fixed: sampler.MostFixed()}
		},
		run: func(ctx context.Context, cfg session.Config[Readout], teacher session.Teacher[Readout, Network]) (Network, session.Outcome, error) {
			return run(ctx, completeReadouts(cfg, genes), teacher)
		},
	}
}

// completeReadouts lets an oracle leave out, or misread, the genes that it fixed.
func completeReadouts(cfg session.Config[Readout], genes int) session.Config[Readout] {
	query, batch := cfg.Query, cfg.Batch
	cfg.Query = func(ctx context.Context, q string) (Readout, error) {
		r, err := query(ctx, q)
		return r.withFixed(genenet.Levels(q), genes), err
	}
	if batch != nil {
		cfg.Batch = func(ctx context.Context, qs []string, answers []Readout) (int, error) {
			n, err := batch(ctx, qs, answers)
			for i, q := range qs {
				answers[i] = answers[i].withFixed(genenet.Levels(q), genes)
			}
			return n, err
		}
	}
	return cfg
}

// allows says why a lab cannot make an experiment.
func allows(lab *network.Lab, e genenet.Levels) error {
	fixed := 0
	for gene, level := range e.All() {
		if !lab.Fixable[genenet.Is(gene, level)] {
			return fault.Invalid("the lab cannot fix %.80q to %d", lab.Genes[gene], level)
		}
		if !lab.Condition[gene] {
			fixed++
		}
	}
	if fixed > lab.MaxFixed {
		return fault.Limit("an experiment would fix %d genes, and MaxFixed is %d", fixed, lab.MaxFixed)
	}
	return nil
}

// readoutDomain returns all the experiments on so many genes.
func readoutDomain(genes int) domain[Experiment[int], Readout] {
	wires := experimentDomain[int](genes, 2, nil, 0)
	return domain[Experiment[int], Readout]{
		Domain: session.Domain[Readout]{
			Name:        "readouts of " + wires.Name,
			Size:        wires.Size,
			Nth:         wires.Nth,
			Sample:      wires.Sample,
			Stored:      wires.Stored,
			CheckAnswer: func(r Readout) error { return checkLevels("reads", r.levels, genes) },
			AnswerBytes: int64(genes/4 + 2),
			Marshal:     func(r Readout) string { return string(r.levels.data) },
			Unmarshal:   func(data string) (Readout, bool) { return newReadout(genenet.Levels(data)), wires.Stored(data) },
			Tally:       func(ballots []Readout, votes int) (Readout, int) { return tallyReadouts(ballots, votes, genes) },
		},
		admit:  func(e Experiment[int]) error { return checkLevels("fixes", e, genes) },
		encode: wires.encode,
		decode: wires.decode,
	}
}
