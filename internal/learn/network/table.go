package network

import (
	"iter"
	"math/bits"
	"slices"

	"github.com/querylearn/querylearn/internal/base/fault"
	"github.com/querylearn/querylearn/internal/model/genenet"
)

// A Row is an experiment that has been made.
type Row struct{ Fixed, Read genenet.Levels }

// A sheet is up to 64 rows.
type sheet struct {
	rows  []Row
	fixed block
	read  block    // in which a fixed gene has the level that it was fixed to
	clean block    // read, with the corrections that the rules suggest
	free  []uint64 // by gene: the lanes that say something about its rule

	states [][]byte // by lane, once computed
}

// A table is the rows in the form that the engine computes on.
type table struct {
	*Lab
	sheets     []sheet
	unmeasured []bool    // by gene: it is no condition, and was never read while free
	assumed    []literal // the level of each of those while free
	regulated  []int     // the genes that are neither conditions nor unmeasured
}

func newTable(lab *Lab, rows []Row) *table {
	genes := len(lab.Genes)
	t := &table{Lab: lab, unmeasured: make([]bool, genes)}
	// Sheets in which every gene has a level are cheaper to fit.
	rows = slices.Clone(rows)
	slices.SortStableFunc(rows, func(a, b Row) int { return b.Read.Len() - a.Read.Len() })
	for group := range slices.Chunk(rows, genenet.Lanes) {
		t.sheets = append(t.sheets, newSheet(lab, group))
	}
	for gene := range genes {
		switch {
		case lab.Condition[gene]:
		case t.count(func(s *sheet) uint64 { return s.free[gene] & s.read.Known(gene) }) > 0:
			t.regulated = append(t.regulated, gene)
		default:
			t.unmeasured[gene] = true
		}
	}
	for i := range t.sheets {
		t.sheets[i].dropBlankRows(t.regulated)
	}
	for gene, unmeasured := range t.unmeasured {
		if unmeasured {
			t.assumeLevel(gene)
		}
	}
	return t
}

func newSheet(lab *Lab, rows []Row) sheet {
	genes := len(lab.Genes)
	s := sheet{rows: rows, fixed: genenet.NewBlock(genes), read: genenet.NewBlock(genes), free: make([]uint64, genes)}
	for lane, row := range rows {
		s.fixed.Put(lane, row.Fixed)
		s.read.Put(lane, row.Read)
	}
	for gene := range genes {
		s.free[gene] = firstLanes(len(rows)) &^ s.fixed.Known(gene)
	}
	for l := range s.read {
		s.read[l] = s.fixed[l] | s.read[l]&s.free[l/2]
		if lab.Condition[l/2] { // one that was only read was set all the same
			s.fixed[l] = s.read[l]
		}
	}
	s.clean = slices.Clone(s.read)
	return s
}

// dropBlankRows ignores the rows with no reading, such as failed wells.
func (s *sheet) dropBlankRows(regulated []int) {
	var used uint64
	for _, gene := range regulated {
		used |= s.free[gene] & s.read.Known(gene)
	}
	s.keep(used)
}

// blank returns the lanes in which a gene is free and has no reading.
func (s *sheet) blank(gene int) uint64 { return s.free[gene] &^ s.read.Known(gene) }

// keep ignores all but the given lanes.
func (s *sheet) keep(lanes uint64) {
	for gene := range s.free {
		s.free[gene] &= lanes
	}
}

// assumeLevel lets an unmeasured gene explain the effects of fixing it. While free, it
// is taken to have the level that it is less often fixed to. Rows that fix it to that
// level may then have effects that nothing explains, and are ignored.
func (t *table) assumeLevel(gene int) {
	fixedTo := func(level int) int { return t.count(func(s *sheet) uint64 { return s.fixed[genenet.Is(gene, level)] }) }
	assumed := genenet.Is(gene, 1)
	if fixedTo(1) > fixedTo(0) {
		assumed = assumed.Not()
	}
	t.assumed = append(t.assumed, assumed)
	for i := range t.sheets {
		s := &t.sheets[i]
		s.clean[assumed] |= ^s.fixed.Known(gene)
		s.keep(^s.fixed[assumed])
	}
}

// count returns the number of rows that pick selects.
func (t *table) count(pick func(*sheet) uint64) (rows int) {
	for i := range t.sheets {
		rows += bits.OnesCount64(pick(&t.sheets[i]))
	}
	return rows
}

func firstLanes(count int) uint64 { return 1<<count - 1 }

// eachLane yields the positions of the ones in a word.
func eachLane(lanes uint64) iter.Seq[int] {
	return func(yield func(int) bool) {
		for ; lanes != 0 && yield(bits.TrailingZeros64(lanes)); lanes &= lanes - 1 {
		}
	}
}

// Limits on a table. Time grows with its cells and, for each, with the genes.
const (
	MaxGenes = 1000
	MaxRows  = 100_000 // keeps the weight of a table within 32 bits
	MaxCells = 1 << 22 // genes times rows
)

// CheckSize refuses a table beyond the limits.
func CheckSize(genes, rows int) error {
	if genes > MaxGenes {
		return fault.Limit("%d genes are more than the %d allowed; study a part of the network", genes, MaxGenes)
	}
	if most := min(MaxRows, MaxCells/max(genes, 1)); rows > most {
		return fault.Limit("a table of %d genes may have at most %d experiments; leave some out", genes, most)
	}
	return nil
}

// bytesNeeded estimates the memory for the copies of a table, and for the rivals that a
// plan keeps of each rule.
func bytesNeeded(genes, rows int) int64 {
	return int64(rows)*int64(4*genes+200) + 160*int64(genes)*int64(genes)
}
