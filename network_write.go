package querylearn

// This file prints, draws, exports and saves a gene network.

import (
	"cmp"
	"fmt"
	"io"
	"strings"

	"github.com/querylearn/querylearn/internal/base/fault"
	"github.com/querylearn/querylearn/internal/format/dot"
	"github.com/querylearn/querylearn/internal/format/netlist"
	"github.com/querylearn/querylearn/internal/model/genenet"
	"github.com/querylearn/querylearn/internal/model/logic"
	"github.com/querylearn/querylearn/internal/model/minimize"
)

func (n *geneNetwork) names() []string {
	return namer(func(gene int) string { return n.net.Genes[gene].Name }).first(n.Vars())
}

func (n *geneNetwork) Genes() []Gene {
	genes, names := make([]Gene, n.Vars()), n.names()
	for i, g := range n.net.Genes {
		genes[i] = Gene{Name: g.Name, Unmeasured: g.Unmeasured, Misfits: g.Misfits, SelfLoop: g.SelfLoop}
		if g.Rule != nil && !g.Unmeasured {
			text, _ := minimize.Rule(g.Rule, minimize.Genes, names)
			genes[i].Rule = cmp.Or(text, fmt.Sprintf("a rule of %d gates", len(g.Rule.Gates)))
		}
	}
	return genes
}

// String gives a line to each gene, and says beside a rule what is doubtful about it.
func (n *geneNetwork) String() string {
	suggested := make([][]string, n.Vars())
	for _, e := range n.net.Edges {
		if !e.Forced && !e.ViaUnmeasured {
			suggested[e.To] = append(suggested[e.To], n.net.Genes[e.From].Name)
		}
	}
	var lines []string
	for i, g := range n.Genes() {
		var notes []string
		if len(suggested[i]) > 0 {
			notes = append(notes, "suggested: "+strings.Join(suggested[i], ", "))
		}
		if g.SelfLoop {
			notes = append(notes, "self-loop")
		}
		if g.Misfits > 0 {
			notes = append(notes, fmt.Sprint("misfits: ", g.Misfits))
		}
		switch {
		case g.Unmeasured:
			lines = append(lines, g.Name+" is unmeasured, and may lie within any edge")
		case g.Rule == "":
			lines = append(lines, g.Name+" is a condition")
		case len(notes) == 0:
			lines = append(lines, g.Name+" = "+g.Rule)
		default:
			lines = append(lines, g.Name+" = "+g.Rule+"  # "+strings.Join(notes, "; "))
		}
	}
	return strings.Join(lines, "\n")
}

// edgeLooks has the arrowhead and colour for each sign, from -1 to 1.
var edgeLooks = [...]string{`arrowhead=tee, color="#b2182b"`, `arrowhead=odiamond, color="#762a83"`, `arrowhead=normal, color="#222222"`}

func (n *geneNetwork) WriteDOT(w io.Writer, names ...string) error {
	if len(names) == 0 {
		names = n.names()
	}
	name, err := newNamer("g", n.Vars(), names)
	if err != nil {
		return err
	}
	d := dot.NewWriter(w, "node [shape=box, style=rounded];")
	for i, g := range n.net.Genes {
		switch {
		case g.Unmeasured:
			d.Node(i, name(i), `style="rounded,dotted"`, "fontcolor=gray40")
		case g.Rule == nil:
			d.Node(i, name(i), `style="rounded,filled"`, `fillcolor="#d1e5f0"`)
		default:
			d.Node(i, name(i))
		}
		if g.SelfLoop {
			d.Edge(i, i, "", "arrowhead=odot", "color=gray40", "style=dashed")
		}
	}
	for _, e := range n.net.Edges {
		style := "style=dashed"
		if e.Forced {
			style = "style=solid"
		} else if e.ViaUnmeasured {
			style = "style=dotted, penwidth=2"
		}
		d.Edge(e.From, e.To, "", edgeLooks[e.Sign+1], style)
	}
	return d.Close()
}

// WriteNetwork writes n as [BNet] or [SBML], with one rule for each gene. A condition or
// an unmeasured gene becomes an input. Neither format can say which edges are forced.
func WriteNetwork(w io.Writer, format Format, n Network) error {
	known, ok := n.(*geneNetwork)
	if !ok {
		return fault.Invalid("%T is not a network of this package", n)
	}
	reads, rules := make([][]int, n.Vars()), make([]*logic.Cone, n.Vars())
	for i, g := range known.net.Genes {
		if g.Rule != nil && !g.Unmeasured {
			reads[i], rules[i] = g.Rule.Inputs, genenet.Local(g.Rule)
		}
	}
	return netlist.WriteRules(w, format.internal(), known.names(), reads, rules)
}

const geneNetworkKind = "network"

type savedGeneNetwork struct {
	Genes []savedGene     `json:"genes"`
	Edges []savedGeneEdge `json:"edges"`
	Noise float64         `json:"noise,omitempty"`
}

type savedGene struct {
	Name       string     `json:"name"`
	Rule       *savedCone `json:"rule,omitempty"`
	Unmeasured bool       `json:"unmeasured,omitempty"`
	Misfits    int        `json:"misfits,omitempty"`
	SelfLoop   bool       `json:"selfLoop,omitempty"`
}

type savedGeneEdge struct {
	From          int                  `json:"from"`
	To            int                  `json:"to"`
	Sign          int                  `json:"sign"`
	Forced        bool                 `json:"forced,omitempty"`
	ViaUnmeasured bool                 `json:"viaUnmeasured,omitempty"`
	Witnesses     [][2]Experiment[int] `json:"witnesses,omitempty"`
}

func (n *geneNetwork) MarshalJSON() ([]byte, error) {
	saved := savedGeneNetwork{Noise: n.net.Noise}
	for _, g := range n.net.Genes {
		gene := savedGene{g.Name, nil, g.Unmeasured, g.Misfits, g.SelfLoop}
		if g.Rule != nil {
			gene.Rule = new(saveCone(g.Rule))
		}
		saved.Genes = append(saved.Genes, gene)
	}
	for _, e := range n.net.Edges {
		saved.Edges = append(saved.Edges, savedGeneEdge{e.From, e.To, e.Sign, e.Forced, e.ViaUnmeasured, publishPairs(e.Witnesses)})
	}
	return marshalModel(geneNetworkKind, saved)
}

func init() { registerKind(geneNetworkKind, loadGeneNetwork) }

func loadGeneNetwork(saved savedGeneNetwork) (*geneNetwork, error) {
	net, genes := &genenet.Network{Noise: saved.Noise}, len(saved.Genes)
	if saved.Noise < 0 || saved.Noise > 1 {
		return nil, fmt.Errorf("the noise is %v, which is no share", saved.Noise)
	}
	for _, g := range saved.Genes {
		gene := genenet.Gene{Name: g.Name, Unmeasured: g.Unmeasured, Misfits: g.Misfits, SelfLoop: g.SelfLoop}
		if g.Rule != nil {
			rule, err := g.Rule.load(genes)
			if err != nil {
				return nil, fmt.Errorf("the rule of %.80q: %w", g.Name, err)
			}
			if len(rule.Outputs) != 1 {
				return nil, fmt.Errorf("the rule of %.80q has %d outputs", g.Name, len(rule.Outputs))
			}
			gene.Rule = rule
		}
		net.Genes = append(net.Genes, gene)
	}
	for _, e := range saved.Edges {
		edge, err := e.load(net.Genes)
		if err != nil {
			return nil, fmt.Errorf("the edge from %d to %d: %w", e.From, e.To, err)
		}
		net.Edges = append(net.Edges, edge)
	}
	n := &geneNetwork{net}
	return n, checkGeneNames(n.names())
}

func (e savedGeneEdge) load(genes []genenet.Gene) (genenet.Edge, error) {
	edge := genenet.Edge{From: e.From, To: e.To, Sign: e.Sign, Forced: e.Forced, ViaUnmeasured: e.ViaUnmeasured}
	if e.To < 0 || e.To >= len(genes) || !genes[e.To].Reads(e.From) {
		return edge, fmt.Errorf("no rule has it")
	}
	if e.Sign < -1 || e.Sign > 1 {
		return edge, fmt.Errorf("its sign is %d", e.Sign)
	}
	for _, w := range e.Witnesses {
		if err := cmp.Or(checkLevels("fixes", w[0], len(genes)), checkLevels("fixes", w[1], len(genes))); err != nil {
			return edge, err
		}
		edge.Witnesses = append(edge.Witnesses, [2]genenet.Levels{w[0].data, w[1].data})
	}
	return edge, nil
}
