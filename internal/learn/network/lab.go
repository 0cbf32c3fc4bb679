package network

import (
	"math/rand/v2"
	"slices"

	"github.com/querylearn/querylearn/internal/base/packed"
	"github.com/querylearn/querylearn/internal/model/genenet"
)

type (
	literal = genenet.Literal
	block   = genenet.Block
)

// A Lab says which experiments can be made and which edges are possible.
type Lab struct {
	Genes     []string
	Condition []bool // by gene: it has no regulators, and every experiment sets it
	Fixable   []bool // by literal; both levels of a condition are
	MaxFixed  int    // genes other than conditions; positive

	// Candidate reports whether a literal may occur in a gene's rule.
	Candidate func(l genenet.Literal, gene int) bool
}

// mayRegulate reports whether one gene may occur in the rule of another.
func (lab *Lab) mayRegulate(regulator, gene int) bool {
	return regulator != gene && (lab.Candidate(genenet.Is(regulator, 0), gene) || lab.Candidate(genenet.Is(regulator, 1), gene))
}

// A well is an experiment being designed: a level for each condition, in order, and
// then the other fixed genes.
type well []literal

func (w well) levels(genes int) genenet.Levels {
	row := packed.NewRow[int](genes)
	for _, l := range w {
		row[l.Gene()] = l.Level()
	}
	return packed.PackRow(new(packed.Arena), row)
}

// A Sampler draws the experiments that a lab allows.
type Sampler struct {
	rng        *rand.Rand
	genes      int
	conditions []int
	choices    []literal // what else may be fixed
	allowed    []bool    // the same, by literal
	usual      int       // how many of those a random experiment takes
	most       int
}

// NewSampler returns a sampler that fixes no gene for which skip, if not nil, is true.
func NewSampler(lab *Lab, skip []bool, rng *rand.Rand) *Sampler {
	s := &Sampler{rng: rng, genes: len(lab.Genes), allowed: make([]bool, len(lab.Fixable))}
	fixable := 0
	for gene, condition := range lab.Condition {
		if condition {
			s.conditions = append(s.conditions, gene)
			continue
		}
		before := len(s.choices)
		for level := range 2 {
			if l := genenet.Is(gene, level); lab.Fixable[l] && (skip == nil || !skip[gene]) {
				s.choices, s.allowed[l] = append(s.choices, l), true
			}
		}
		fixable += min(len(s.choices)-before, 1)
	}
	// A fixed gene shows nothing of its own rule, so half are left free.
	s.most, s.usual = min(lab.MaxFixed, fixable), min(lab.MaxFixed, (fixable+1)/2)
	return s
}

// Sample draws uniform conditions, and fixes as many genes as allowed, up to half of
// them. Now and then it fixes another number, so that no allowed experiment is left out.
func (s *Sampler) Sample(rng *rand.Rand) genenet.Levels {
	s.rng = rng
	return s.random(nil).levels(s.genes)
}

// random overwrites w with a sample.
func (s *Sampler) random(w well) well {
	w = w[:0]
	for _, gene := range s.conditions {
		w = append(w, genenet.Is(gene, s.rng.IntN(2)))
	}
	count := s.usual
	if s.rng.IntN(oddSampleEvery) == 0 {
		count = s.rng.IntN(s.most + 1)
	}
	for len(w) < len(s.conditions)+count {
		w = s.fix(w, s.choices[s.rng.IntN(len(s.choices))])
	}
	return w
}

// fix makes w fix an allowed literal, at the expense of a random one if w is full.
func (s *Sampler) fix(w well, l literal) well {
	if i := slices.IndexFunc(w, func(m literal) bool { return m.Gene() == l.Gene() }); i >= 0 {
		w[i] = l
	} else if len(w) < len(s.conditions)+s.most {
		w = append(w, l)
	} else {
		w[len(s.conditions)+s.rng.IntN(s.most)] = l
	}
	return w
}

// mutate overwrites w with parent after one or more random changes. Half of the genes
// that it newly fixes come from the favoured literals, if there are any.
func (s *Sampler) mutate(w, parent well, favoured []literal) well {
	w = append(w[:0], parent...)
	for again := true; again; again = s.rng.IntN(2) == 0 {
		conditions, others := len(s.conditions), len(w)-len(s.conditions)
		switch {
		case conditions > 0 && (s.most == 0 || s.rng.IntN(2) == 0):
			i := s.rng.IntN(conditions)
			w[i] = w[i].Not()
		case others > 0 && s.rng.IntN(8) == 0:
			i := conditions + s.rng.IntN(others)
			w = slices.Delete(w, i, i+1)
		case len(favoured) > 0 && s.rng.IntN(2) == 0:
			w = s.fix(w, favoured[s.rng.IntN(len(favoured))])
		case s.most > 0:
			w = s.fix(w, s.choices[s.rng.IntN(len(s.choices))])
		}
	}
	return w
}

// from overwrites w with the allowed experiment nearest to that in a lane.
func (s *Sampler) from(w well, fixed block, lane int) well {
	w = w[:0]
	for _, gene := range s.conditions {
		w = append(w, genenet.Is(gene, int(fixed[genenet.Is(gene, 1)]>>lane&1)))
	}
	for _, l := range s.choices {
		if fixed[l]>>lane&1 != 0 {
			w = s.fix(w, l)
		}
	}
	return w
}

// MostFixed returns the most genes, conditions included, that an experiment fixes.
func (s *Sampler) MostFixed() int { return len(s.conditions) + s.most }
