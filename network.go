package querylearn

import (
	"context"
	"slices"

	"github.com/querylearn/querylearn/internal/model/genenet"
	"github.com/querylearn/querylearn/internal/model/logic"
)

// A Network gives each gene a Boolean rule, and may have feedback. Get one from
// [Lab.Fit], [NewNetworkLearner] or [Netlist.Network].
//
// Eval predicts an experiment. The free genes start at 0 and all update at once until
// the state repeats, and the readout has the genes that then keep one level, the fixed
// ones included. A cycle longer than 16,384 steps is judged by that many. A gene or a level
// that is out of range is ignored.
//
// WriteDOT labels the genes with their own names unless it is given others.
type Network interface {
	Hypothesis[Experiment[int], Readout]

	// Genes describes each gene, in order.
	Genes() []Gene

	// Edges returns the edges between different genes, by target and then by regulator.
	// That an edge is absent is never proved.
	Edges() []Edge

	// Witnesses returns the experiments that show an edge which is Forced or
	// ViaUnmeasured. In each pair the target was read as off and then as on, and no other
	// candidate regulator changed. A network from a file has none.
	Witnesses(from, to int) [][2]Experiment[int]

	// Noise returns the estimated share of wrong readings in the table that was fitted.
	Noise() float64
}

// A Gene is what a [Network] says of one gene.
type Gene struct {
	Name string
	Rule string // such as "(EGF | TGF) & !PTEN"; empty for a condition or an unmeasured gene

	Unmeasured bool // it was never read while free, and predictions leave it out
	Misfits    int  // readings of it that its rule contradicts

	// SelfLoop says that the gene seems to depend on its own past. Steady states cannot
	// tell its regulators from the genes that set that past, so no edge into it is Forced.
	SelfLoop bool
}

// An Edge says that one gene occurs in the rule of another.
type Edge struct {
	From, To int
	Sign     int // 1 if From activates To, -1 if it inhibits, 0 if it does each in some state

	// Forced says that the edge is direct, whatever the rules are: two experiments gave To
	// different levels while From was the only possible regulator to change. That assumes
	// that every regulator is among [Lab.Genes], and that To has no self-loop which the
	// table fails to show. With wrong readings in the table it takes several such pairs.
	// Other edges are only suggested, by the simplest rule that fits.
	Forced bool

	// ViaUnmeasured marks an edge that would be Forced but for unmeasured genes. From
	// acts on To either directly or through those.
	ViaUnmeasured bool
}

// Network returns n as a gene network, with a gene for each of [Netlist.Wires]. It may
// have cycles. An input is 0 unless it is fixed, and every edge is Forced. Pass it to
// [Simulate] for an oracle.
func (n *Netlist) Network() (Network, error) {
	net := &genenet.Network{Genes: make([]genenet.Gene, n.file.Wires())}
	g := logic.New(context.Background(), 0)
	for wire := range net.Genes {
		gene := &net.Genes[wire]
		gene.Name = n.file.Name(wire)
		reads, rule, err := n.file.Rule(wire)
		if err != nil {
			return nil, err
		}
		if rule == nil {
			continue
		}
		g.Reset(len(net.Genes))
		inputs := make([]logic.Lit, len(reads))
		for i, read := range reads {
			inputs[i] = g.Input(read)
		}
		gene.Rule = g.Cone(g.Import(rule, inputs)...)
		edges, err := net.Regulate(context.Background(), wire)
		if err != nil {
			return nil, err
		}
		for _, edge := range edges {
			edge.Forced = true
			net.Edges = append(net.Edges, edge)
		}
	}
	return &geneNetwork{net}, nil
}

type geneNetwork struct{ net *genenet.Network }

func (n *geneNetwork) Vars() int                                  { return len(n.net.Genes) }
func (n *geneNetwork) Noise() float64                             { return n.net.Noise }
func (n *geneNetwork) domain() domain[Experiment[int], Readout]   { return readoutDomain(n.Vars()) }
func (n *geneNetwork) self() Hypothesis[Experiment[int], Readout] { return n }

func (n *geneNetwork) Eval(e Experiment[int]) Readout {
	return newReadout(n.net.Predict(e.data)[0])
}

func (n *geneNetwork) Edges() []Edge {
	edges := make([]Edge, len(n.net.Edges))
	for i, e := range n.net.Edges {
		edges[i] = Edge{e.From, e.To, e.Sign, e.Forced, e.ViaUnmeasured}
	}
	return edges
}

func (n *geneNetwork) Witnesses(from, to int) (pairs [][2]Experiment[int]) {
	if i := slices.IndexFunc(n.net.Edges, func(e genenet.Edge) bool { return e.From == from && e.To == to }); i >= 0 {
		return publishPairs(n.net.Edges[i].Witnesses)
	}
	return nil
}

func publishPairs(witnesses [][2]genenet.Levels) (pairs [][2]Experiment[int]) {
	for _, w := range witnesses {
		pairs = append(pairs, [2]Experiment[int]{{w[0]}, {w[1]}})
	}
	return pairs
}

func (n *geneNetwork) compare(ctx context.Context, h Hypothesis[Experiment[int], Readout]) (v Verdict[Experiment[int], Readout], ok bool, err error) {
	e, found, exact, err := n.net.Difference(ctx, h.(*geneNetwork).net)
	if found {
		q := Experiment[int]{e}
		return Verdict[Experiment[int], Readout]{Found: true, Query: q, Answer: n.Eval(q)}, true, nil
	}
	v.Proved = exact
	return v, exact, err
}
