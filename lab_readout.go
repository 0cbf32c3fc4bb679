package querylearn

import (
	"iter"

	"github.com/querylearn/querylearn/internal/base/packed"
	"github.com/querylearn/querylearn/internal/model/genenet"
)

// A Readout gives the level, 0 or 1, at which each gene settled in an experiment. It
// leaves out the genes that oscillated or were not measured. It is immutable and compares
// with ==.
type Readout struct{ levels Experiment[int] }

// NewReadout returns the readout that gives the listed genes their levels.
func NewReadout(levels map[int]int) Readout { return Readout{NewExperiment(levels)} }

func newReadout(levels genenet.Levels) Readout { return Readout{Experiment[int]{levels}} }

// At returns the level of a gene and whether it has one.
func (r Readout) At(gene int) (level int, known bool) { return r.levels.At(gene) }

// All yields the genes that have a level in increasing order, with their levels.
func (r Readout) All() iter.Seq2[int, int] { return r.levels.All() }

// Equal reports whether r == s.
func (r Readout) Equal(s Readout) bool { return r == s }

// String returns a form such as "{2:1 5:0}".
func (r Readout) String() string { return r.levels.String() }

// MarshalJSON encodes r as an object from gene numbers to levels.
func (r Readout) MarshalJSON() ([]byte, error) { return r.levels.MarshalJSON() }

// UnmarshalJSON replaces *r with the readout that data encodes.
func (r *Readout) UnmarshalJSON(data []byte) error { return r.levels.UnmarshalJSON(data) }

// withFixed returns r with each fixed gene at the level that it was fixed to, as a
// prediction has it. A readout that is out of range is left for the session to refuse.
func (r Readout) withFixed(fixed genenet.Levels, genes int) Readout {
	if _, found := r.levels.data.Misfit(genes, 1); found {
		return r
	}
	row := packed.NewRow[int](genes)
	r.levels.data.Unpack(row)
	for gene, level := range fixed.All() {
		row[gene] = level
	}
	return newReadout(packed.PackRow(new(packed.Arena), row))
}

// tallyReadouts votes on each gene apart, since a whole readout may never be read twice.
// Having no level is one of the three choices, and is the result if none has a majority.
func tallyReadouts(ballots []Readout, votes, genes int) (leader Readout, lacking int) {
	counts := make([][2]int, genes)
	for _, ballot := range ballots {
		for gene, level := range ballot.All() {
			counts[gene][level]++
		}
	}
	row, majority := packed.NewRow[int](genes), votes/2+1
	for gene, count := range counts {
		for level := range 2 {
			if count[level] >= majority {
				row[gene] = level
			}
		}
		lacking = max(lacking, majority-max(count[0], count[1], len(ballots)-count[0]-count[1]))
	}
	return newReadout(packed.PackRow(new(packed.Arena), row)), min(lacking, votes-len(ballots))
}
