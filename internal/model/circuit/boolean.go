package circuit

import (
	"bytes"
	"slices"

	"github.com/querylearn/querylearn/internal/model/logic"
)

// A boolean gate is a two-valued one of any width. Each kind says how it becomes AND and
// XOR gates and how it is saved, and everything else is derived from those two.
type boolean interface {
	Gate[int]
	lower(g *logic.Graph, in []logic.Lit) logic.Lit
	save() savedGate
}

// An Op joins the inputs of a [Wide] gate.
type Op string

// The operations.
const (
	And Op = "and"
	Or  Op = "or"
	Xor Op = "xor"
)

// A Wide gate is a two-valued AND, OR or XOR of any number of inputs.
type Wide struct {
	Op      Op
	In      []int
	Negated []bool // by input; nil if none is
	Invert  bool   // negates the output
}

func (w *Wide) Inputs() []int      { return slices.Clone(w.In) }
func (w *Wide) reads() []int       { return w.In }
func (w *Wide) negates(i int) bool { return i < len(w.Negated) && w.Negated[i] }

func (w *Wide) Eval(in []int) int {
	ones := 0
	for i, v := range in {
		ones += bit(v != 0) ^ bit(w.negates(i))
	}
	switch w.Op {
	case And:
		return bit(ones == len(in)) ^ bit(w.Invert)
	case Or:
		return bit(ones > 0) ^ bit(w.Invert)
	}
	return ones&1 ^ bit(w.Invert)
}

func bit(b bool) int {
	if b {
		return 1
	}
	return 0
}

func (w *Wide) lower(g *logic.Graph, in []logic.Lit) logic.Lit {
	lits := make([]logic.Lit, 0, 8)
	for i, l := range in {
		lits = append(lits, l.NotIf(w.negates(i)))
	}
	if w.Op == Xor {
		return g.XorAll(lits...).NotIf(w.Invert)
	}
	slices.Sort(lits) // so that the order of the inputs does not keep equal gates apart
	if w.Op == And {
		return g.AndAll(lits...).NotIf(w.Invert)
	}
	return g.OrAll(lits...).NotIf(w.Invert)
}

func (w *Wide) save() savedGate {
	s := savedGate{Kind: string(w.Op), Invert: w.Invert}
	if slices.Contains(w.Negated, true) {
		s.Negated = w.Negated
	}
	return s
}

// A Cover is a two-valued sum of products.
type Cover struct {
	In     []int
	Cubes  logic.Cover // input i is wire In[i]
	Invert bool        // the cubes cover the zeros, not the ones
}

func (c *Cover) Inputs() []int { return slices.Clone(c.In) }
func (c *Cover) reads() []int  { return c.In }

func (c *Cover) Eval(in []int) int {
	if len(in) != len(c.In) {
		return Undefined
	}
	for _, cube := range c.Cubes {
		if Satisfies(in, cube) {
			return bit(!c.Invert)
		}
	}
	return bit(c.Invert)
}

// Satisfies reports whether an assignment makes a cube true.
func Satisfies(in []int, cube logic.Cube) bool {
	for _, l := range cube {
		if (in[l.Input()] != 0) == l.Negated() {
			return false
		}
	}
	return true
}

func (c *Cover) lower(g *logic.Graph, in []logic.Lit) logic.Lit {
	return g.Sum(c.Cubes, in).NotIf(c.Invert)
}

func (c *Cover) save() savedGate {
	s := savedGate{Kind: "cover", Invert: c.Invert}
	for _, cube := range c.Cubes {
		text := bytes.Repeat([]byte{'-'}, len(c.In))
		for _, l := range cube {
			text[l.Input()] = "10"[bit(l.Negated())]
		}
		s.Cubes = append(s.Cubes, string(text))
	}
	return s
}

// ParseCubes reads cubes that have a 0, 1 or - for each input, as in BLIF.
func ParseCubes(texts ...string) logic.Cover {
	cubes := make(logic.Cover, len(texts))
	for k, text := range texts {
		for i, c := range text {
			if c != '-' {
				cubes[k] = append(cubes[k], logic.Input(i).NotIf(c == '0'))
			}
		}
	}
	return cubes
}

// A Formula is a two-valued expression, such as a rule of a gene network.
type Formula struct {
	In   []int
	Cone *logic.Cone // has one output; its input i is wire In[i]
}

func (f *Formula) Inputs() []int { return slices.Clone(f.In) }
func (f *Formula) reads() []int  { return f.In }

func (f *Formula) Eval(in []int) int {
	if len(in) != len(f.In) {
		return Undefined
	}
	var small [64]uint64
	nodes := small[:]
	if f.Cone.Nodes() > len(small) {
		nodes = make([]uint64, f.Cone.Nodes())
	}
	for k, i := range f.Cone.Inputs {
		nodes[1+k] = uint64(bit(in[i] != 0))
	}
	f.Cone.Simulate(nodes)
	return int(f.Cone.Outputs[0].Of(nodes) & 1)
}

func (f *Formula) lower(g *logic.Graph, in []logic.Lit) logic.Lit { return g.Import(f.Cone, in)[0] }

func (f *Formula) save() savedGate {
	s := savedGate{Kind: "formula"}
	renamed := []logic.Lit{logic.False}
	for _, i := range f.Cone.Inputs {
		renamed = append(renamed, logic.Input(i))
	}
	for i, node := range f.Cone.Gates {
		s.Nodes = append(s.Nodes, [2]logic.Lit{node.A.In(renamed), node.B.In(renamed)})
		renamed = append(renamed, logic.Input(len(f.In)+i))
	}
	s.Result = f.Cone.Outputs[0].In(renamed)
	return s
}
