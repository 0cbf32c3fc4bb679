package network

import (
	"context"
	"math"
	"slices"

	"github.com/querylearn/querylearn/internal/model/genenet"
)

// Fit returns the network that best explains the rows.
func Fit(ctx context.Context, lab *Lab, rows []Row, spend Spend) (*genenet.Network, error) {
	return newFit(lab, rows, spend).network(ctx)
}

func (f *fit) network(ctx context.Context) (*genenet.Network, error) {
	n := &genenet.Network{Noise: f.noise}
	for gene, rule := range f.cones() {
		n.Genes = append(n.Genes, genenet.Gene{Name: f.Genes[gene], Rule: rule, Unmeasured: f.unmeasured[gene]})
	}
	for _, gene := range f.regulated {
		edges, err := n.Regulate(ctx, gene)
		if err != nil {
			return nil, err
		}
		n.Genes[gene].Misfits = f.misfits(gene)
		evidence := f.evidence(gene)
		for _, edge := range edges {
			n.Edges = append(n.Edges, evidence.judge(edge))
		}
	}
	return n, nil
}

// The evidence on one gene's regulators is the rows that could witness an edge into it.
// A witness is two rows in which the gene is free and has different levels, and in which
// just one of its candidate regulators differs. Both obey the gene's rule, so that one
// is a regulator, provided that the gene has no self-loop and the readings are right.
type evidence struct {
	gene   int
	needed int                         // disjoint witnesses
	rows   map[string][]genenet.Levels // by state
	states []string                    // the keys of rows, in order
	hidden []int                       // unmeasured candidates
	frail  map[int]bool                // the regulators that the rule has on account of one reading
}

// witnessesNeeded returns how many disjoint witnesses wrong readings are unlikely to fake.
func (f *fit) witnessesNeeded() int {
	if f.noise == 0 {
		return 1
	}
	return max(2, int(math.Ceil(math.Log(fakeChance)/math.Log(min(2*f.noise, 0.9)))))
}

// trusted reports whether a gene's rule gives no sign of a self-loop.
func (f *fit) trusted(gene int) bool {
	expected := f.noise * float64(f.readings(gene))
	return !f.mayHold[gene] && !f.rules[gene].reads(gene) && float64(f.misfits(gene)) <= expected+3*math.Sqrt(expected)
}

// frailRegulators returns the regulators that a rule could lose for one more misfit. In a
// large table that one reading may be wrong although no other shows noise.
func (f *fit) frailRegulators(gene int) map[int]bool {
	frail := map[int]bool{}
	if f.readings(gene) < largeTable {
		return frail
	}
	misfits := f.misfits(gene)
	for _, regulator := range f.rules[gene].regulators() {
		for level := range 2 {
			rule := f.rules[gene].rewrite(func(part *formula) *formula {
				if part.kind == leaf && part.literal.Gene() == regulator {
					return constant(level)
				}
				return nil
			})
			if f.count(func(s *sheet) uint64 { return s.misfits(gene, rule) }) <= misfits+1 {
				frail[regulator] = true
			}
		}
	}
	return frail
}

// evidence indexes the usable rows by the levels of a gene and its candidate regulators.
func (f *fit) evidence(gene int) *evidence {
	e := &evidence{gene: gene, needed: f.witnessesNeeded(), rows: map[string][]genenet.Levels{}}
	if !f.trusted(gene) {
		return e
	}
	e.frail = f.frailRegulators(gene)
	mask := make([]byte, (len(f.Genes)+3)/4)
	var measured []int
	for other := range f.Genes {
		if other != gene && !f.mayRegulate(other, gene) {
			continue
		}
		mask[other/4] |= 3 << (other % 4 * 2)
		if f.unmeasured[other] {
			e.hidden = append(e.hidden, other)
		} else {
			measured = append(measured, other)
		}
	}
	for i := range f.sheets {
		s := &f.sheets[i]
		usable := s.free[gene]
		for _, other := range measured {
			// A reading that the rules would correct is no evidence.
			usable &= s.read[2*other]&s.clean[2*other] | s.read[2*other+1]&s.clean[2*other+1]
		}
		for lane := range eachLane(usable) {
			key := slices.Clone(s.state(lane))
			for k := range key {
				key[k] &= mask[k]
			}
			if e.rows[string(key)] == nil {
				e.states = append(e.states, string(key))
			}
			e.rows[string(key)] = append(e.rows[string(key)], s.rows[lane].Fixed)
		}
	}
	f.spend(int64(len(f.sheets) * genenet.Lanes * (100 + len(mask))))
	return e
}

// state returns the readings in a lane, with a bit for each literal.
func (s *sheet) state(lane int) []byte {
	if s.states == nil {
		s.states = make([][]byte, len(s.rows))
		for i := range s.rows {
			s.states[i] = make([]byte, (len(s.read)+7)/8)
			for l, lanes := range s.read {
				s.states[i][l/8] |= byte(lanes>>i&1) << (l % 8)
			}
		}
	}
	return s.states[lane]
}

func holds(state string, l literal) bool { return state[l/8]>>(l%8)&1 != 0 }

// witnesses returns the pairs of experiments that show the gene to be on because of a
// literal, if there are enough of them. It reports whether no unmeasured gene was free.
func (e *evidence) witnesses(l literal) (pairs [][2]genenet.Levels, direct bool) {
	if e.frail[l.Gene()] {
		return nil, false
	}
	direct = true
	var partner []byte
	for _, on := range e.states {
		if !holds(on, genenet.Is(e.gene, 1)) || !holds(on, l) {
			continue
		}
		partner = append(partner[:0], on...)
		partner[e.gene/4] ^= 3 << (e.gene % 4 * 2)
		partner[l/8] ^= 3 << (l.Gene() % 4 * 2)
		offRows, onRows := e.rows[string(partner)], e.rows[on]
		for i := range min(len(offRows), len(onRows)) {
			for _, gene := range e.hidden {
				direct = direct && (holds(on, genenet.Is(gene, 0)) || holds(on, genenet.Is(gene, 1)))
			}
			pairs = append(pairs, [2]genenet.Levels{offRows[i], onRows[i]})
			if len(pairs) == e.needed {
				return pairs, direct
			}
		}
	}
	return nil, false
}

// judge adds to an edge what the witnesses show. One with both signs needs them for both.
func (e *evidence) judge(edge genenet.Edge) genenet.Edge {
	var all [][2]genenet.Levels
	allDirect := true
	for level := range 2 {
		if edge.Sign == 1-2*level {
			continue
		}
		pairs, direct := e.witnesses(genenet.Is(edge.From, level))
		if pairs == nil {
			return edge
		}
		all, allDirect = append(all, pairs...), allDirect && direct
	}
	edge.Witnesses, edge.Forced, edge.ViaUnmeasured = all, allDirect, !allDirect
	return edge
}
