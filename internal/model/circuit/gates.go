package circuit

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/querylearn/querylearn/internal/base/fault"
	"github.com/querylearn/querylearn/internal/base/packed"
	"github.com/querylearn/querylearn/internal/model/logic"
)

// A Describer is a gate that can say what it computes.
type Describer interface {
	// Describe returns one short line, given the names of the gate's inputs.
	Describe(inputs []string) string
}

// Describe returns one short line about any gate, given the names of its inputs.
func Describe[V packed.Value](g Gate[V], inputs []string) string {
	if d, ok := g.(Describer); ok {
		return d.Describe(inputs)
	}
	if len(inputs) == 0 {
		return fmt.Sprint(g.Eval(nil))
	}
	return Call("gate", inputs)
}

// A reader shows its inputs without the copy that Inputs makes for callers.
type reader interface{ reads() []int }

func inputsOf[V packed.Value](g Gate[V]) []int {
	if r, ok := g.(reader); ok {
		return r.reads()
	}
	return g.Inputs()
}

// Unknown stands for a gate that no experiment has determined, as when its wire
// cannot affect the output. It gives zero.
type Unknown struct{}

func (Unknown) Inputs() []int            { return nil }
func (Unknown) Eval([]int) int           { return 0 }
func (Unknown) Describe([]string) string { return "?" }

// A Table lists the output for each assignment of its inputs.
type Table struct {
	In      []int
	Levels  Levels // of the inputs
	Outputs []int
}

// Constant returns the gate that always has the given value.
func Constant(value int) *Table { return &Table{Outputs: []int{value}} }

func (t *Table) Inputs() []int { return slices.Clone(t.In) }
func (t *Table) reads() []int  { return t.In }

func (t *Table) Eval(in []int) int {
	if len(in) != len(t.In) {
		return Undefined
	}
	row := 0
	for i, v := range in {
		if uint(v) >= uint(t.Levels[i]) {
			return Undefined
		}
		row = row*t.Levels[i] + v
	}
	return t.Outputs[row]
}

func (t *Table) Describe(inputs []string) string {
	const shown = 32
	switch {
	case len(inputs) == 0:
		return strconv.Itoa(t.Outputs[0])
	case len(t.Outputs) > shown:
		return Call("table", inputs)
	}
	return fmt.Sprint(Call("table", inputs), " ", t.Outputs)
}

// Call describes a function of some terms.
func Call(name string, terms []string) string { return name + "(" + strings.Join(terms, ", ") + ")" }

// Tabulate returns g as a table, which is g itself if it is one, given the levels of
// its inputs and of its own wire. It fails with ErrLimit if g is too wide, and with
// ErrInvalid if g leaves its levels.
func Tabulate(g Gate[int], inputs Levels, values int) (*Table, error) {
	if t, ok := g.(*Table); ok && slices.Equal(t.Levels, inputs) && slices.Max(t.Outputs) < values {
		return t, nil
	}
	rows, ok := inputs.Rows()
	if !ok {
		return nil, fault.Limit("a gate with %d inputs of up to %d values needs a table of more than %d rows", len(inputs), slices.Max(inputs), MaxTable)
	}
	t := &Table{In: slices.Clone(inputsOf(g)), Levels: inputs, Outputs: make([]int, rows)}
	in, lent := make([]int, len(inputs)), make([]int, len(inputs))
	for row := range t.Outputs {
		copy(lent, in) // a caller's gate may sort or overwrite its argument
		v := g.Eval(lent)
		if v < 0 || v >= values {
			return nil, fault.Invalid("a gate gives %d on inputs %v, but the values are 0 to %d", v, in, values-1)
		}
		t.Outputs[row] = v
		inputs.Next(in)
	}
	return t, nil
}

// TableOf is [Tabulate] for the gate of a wire.
func TableOf(n *Network[int], wire int) (*Table, error) {
	t, err := Tabulate(n.Gate(wire), n.LevelsOf(n.Inputs(wire)), n.Level(wire))
	if err != nil {
		return nil, fmt.Errorf("%w (wire %d)", err, wire)
	}
	return t, nil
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
		ones += bit((v != 0) != w.negates(i))
	}
	switch w.Op {
	case And:
		return bit((ones == len(in)) != w.Invert)
	case Or:
		return bit((ones > 0) != w.Invert)
	}
	return ones&1 ^ bit(w.Invert)
}

func bit(b bool) int {
	if b {
		return 1
	}
	return 0
}

func (w *Wide) Describe(inputs []string) string {
	inputs = slices.Clone(inputs)
	for i := range inputs {
		inputs[i] = negate(inputs[i], w.negates(i))
	}
	return negate(join(w.Op, inputs), w.Invert)
}

// join describes an operation on some terms.
func join(op Op, terms []string) string {
	if len(terms) == 1 {
		return terms[0]
	}
	return Call(string(op), terms)
}

func negate(term string, negated bool) string {
	if !negated {
		return term
	}
	return "!" + term
}

// A Cover is a two-valued sum of products, as in BLIF.
type Cover struct {
	In     []int
	Cubes  []string // each has '0', '1' or '-' for each input
	Invert bool     // the cubes cover the zeros, not the ones
}

func (c *Cover) Inputs() []int { return slices.Clone(c.In) }
func (c *Cover) reads() []int  { return c.In }

func (c *Cover) Eval(in []int) int {
	if len(in) != len(c.In) {
		return Undefined
	}
cubes:
	for _, cube := range c.Cubes {
		for i, v := range in {
			if cube[i] == "10"[bit(v != 0)] {
				continue cubes
			}
		}
		return bit(!c.Invert)
	}
	return bit(c.Invert)
}

func (c *Cover) Describe(inputs []string) string {
	if len(inputs) == 0 {
		return strconv.Itoa(c.Eval(nil))
	}
	const shown = 16
	if len(c.Cubes) > shown {
		return fmt.Sprintf("%s of %d cubes", Call("cover", inputs), len(c.Cubes))
	}
	var terms []string
	for _, cube := range c.Cubes {
		var literals []string
		for i, input := range inputs {
			if cube[i] != '-' {
				literals = append(literals, negate(input, cube[i] == '0'))
			}
		}
		terms = append(terms, join(And, literals))
	}
	return negate(join(Or, terms), c.Invert)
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

func (f *Formula) Describe(inputs []string) string {
	if len(inputs) == 0 {
		return strconv.Itoa(f.Eval(nil))
	}
	return Call("formula", inputs)
}
