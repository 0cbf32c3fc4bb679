package querylearn

// This file holds the automaton model for Boolean functions.

import (
	"context"
	"fmt"
	"io"
	"iter"
	"strconv"

	"github.com/querylearn/querylearn/internal/algebra/gf"
	"github.com/querylearn/querylearn/internal/base/packed"
	"github.com/querylearn/querylearn/internal/format/dot"
	"github.com/querylearn/querylearn/internal/format/explain"
	"github.com/querylearn/querylearn/internal/model/automaton"
	"github.com/querylearn/querylearn/internal/model/logic"
)

// A Transition is a weighted edge of an [Automaton].
type Transition struct {
	From, To int
	Symbol   rune
	Weight   int
}

// An Automaton is a multiplicity automaton that starts in state 0. Its value on
// a word is the sum over paths of the product of their weights and the final
// weight. Automaton[string, int] returns that value. Automaton[Bits, bool]
// reads the symbols '0' and '1' and reports whether the value is nonzero.
type Automaton[Q, A comparable] interface {
	Hypothesis[Q, A]
	Field() Field
	VarOrder() []int                   // the order in which bits are read; nil for words
	Final() []int                      // a copy; one weight for each state
	Transitions() iter.Seq[Transition] // those of nonzero weight
}

// A bitAutomaton is an Automaton[Bits, bool].
type bitAutomaton struct {
	vars    int
	machine *automaton.Automaton
}

// newBitAutomaton publishes an automaton that reads some of vars variables.
func newBitAutomaton(vars int, machine *automaton.Automaton) Automaton[Bits, bool] {
	return &bitAutomaton{vars, machine}
}

func (a *bitAutomaton) Vars() int                  { return a.vars }
func (a *bitAutomaton) Field() Field               { return publicField(a.machine.Field) }
func (a *bitAutomaton) Eval(x Bits) bool           { return a.machine.Eval(x.input(a.vars)) }
func (a *bitAutomaton) domain() domain[Bits, bool] { return bitsDomain(a.vars) }
func (a *bitAutomaton) self() Function             { return a }

func (a *bitAutomaton) compare(ctx context.Context, h Function) (Verdict[Bits, bool], bool, error) {
	return compareFunctions(ctx, h, a)
}

func (a *bitAutomaton) lower(g *logic.Graph, inputs []logic.Lit) logic.Lit {
	return a.machine.Lower(g, inputs)
}

func (a *bitAutomaton) support(ctx context.Context) ([]int, bool, error) {
	vars, ok := a.machine.Support(ctx)
	return vars, ok, ctx.Err()
}

// VarOrder lists the variables that the automaton ignores last.
func (a *bitAutomaton) VarOrder() []int {
	order := append(make([]int, 0, a.vars), a.machine.Order()...)
	read := packed.NewVector(a.vars)
	for _, variable := range order {
		read.Flip(variable)
	}
	for variable := range a.vars {
		if !read.At(variable) {
			order = append(order, variable)
		}
	}
	return order
}

func (a *bitAutomaton) Final() []int {
	_, final := a.machine.Layers()
	states, _ := a.machine.Size()
	return append(make([]int, states-len(final), states), final...)
}

// Transitions numbers the states cut by cut. The last ones loop if there are
// ignored variables for them to read.
func (a *bitAutomaton) Transitions() iter.Seq[Transition] {
	return func(yield func(Transition) bool) {
		layers, final := a.machine.Layers()
		first := 0
		for _, l := range layers {
			for row := range 2 * l.States() {
				for _, e := range l.Edges(row/2, row%2) {
					if !yield(Transition{first + row/2, first + l.States() + int(e.To), rune('0' + row%2), int(e.Weight)}) {
						return
					}
				}
			}
			first += l.States()
		}
		for row := 0; len(layers) < a.vars && row < 2*len(final); row++ {
			if !yield(Transition{first + row/2, first + row/2, rune('0' + row%2), 1}) {
				return
			}
		}
	}
}

// String shows the formula of a function whose diagram has at most this many
// nodes.
const maxFormulaNodes = 200

// longFormula is the length in bytes from which String also tries the input as a number.
const longFormula = 100

func (a *bitAutomaton) String() string {
	states, width := a.machine.Size()
	text := fmt.Sprintf("automaton over %v with %d states, width %d, on %d of %d variables",
		a.Field(), states, width, len(a.machine.Order()), a.vars)
	if d := a.machine.Diagram(); d != nil && d.Size() <= maxFormulaNodes {
		formula, _ := explainWithin(context.Background(), a, nil, explain.Brief) // a small diagram cannot fail
		if a.vars <= 64 && len(formula) > longFormula {
			number, _ := explainWithin(context.Background(), a, []Port{{Name: "x", Bits: a.vars}}, explain.Brief)
			if 2*len(number) < len(formula) {
				formula = number + " // x is the input as a number"
			}
		}
		text += "\n" + formula
	}
	return text
}

// WriteDOT labels each state with the variable that it reads or with its final
// weight. An edge is dashed for a false bit, and shows a weight other than 1.
func (a *bitAutomaton) WriteDOT(w io.Writer, names ...string) error {
	name, err := newNamer("x", a.vars, names)
	if err != nil {
		return err
	}
	d := dot.NewWriter(w)
	layers, final := a.machine.Layers()
	first := 0
	for _, l := range layers {
		for state := range l.States() {
			d.Node(first+state, name(l.Var))
			for bit, style := range []string{"style=dashed", "style=solid"} {
				for _, e := range l.Edges(state, bit) {
					label := ""
					if e.Weight != 1 {
						label = strconv.Itoa(int(e.Weight))
					}
					d.Edge(first+state, first+l.States()+int(e.To), label, style)
				}
			}
		}
		first += l.States()
	}
	for state, weight := range final {
		d.Node(first+state, strconv.Itoa(weight), "shape=box")
	}
	return d.Close()
}

const bitAutomatonKind = "automaton"

type savedBitAutomaton struct {
	Vars   int          `json:"vars"`
	Prime  int          `json:"prime"`
	Layers []savedLayer `json:"layers"`
	Final  []int        `json:"final"`
}

// A savedLayer lists, for each state and each bit, the edges as a state of the
// next cut followed by a weight.
type savedLayer struct {
	Var  int     `json:"var"`
	Zero [][]int `json:"zero"`
	One  [][]int `json:"one"`
}

func (a *bitAutomaton) MarshalJSON() ([]byte, error) {
	return marshalModel(bitAutomatonKind, a.saved())
}

func (a *bitAutomaton) saved() savedBitAutomaton {
	layers, final := a.machine.Layers()
	saved := savedBitAutomaton{a.vars, a.machine.Field.Order(), make([]savedLayer, len(layers)), final}
	for k, l := range layers {
		rows := func(bit int) [][]int {
			rows := make([][]int, l.States())
			for state := range rows {
				rows[state] = []int{}
				for _, e := range l.Edges(state, bit) {
					rows[state] = append(rows[state], int(e.To), int(e.Weight))
				}
			}
			return rows
		}
		saved.Layers[k] = savedLayer{l.Var, rows(0), rows(1)}
	}
	return saved
}

func init() { registerKind(bitAutomatonKind, loadBitAutomaton) }

func loadBitAutomaton(saved savedBitAutomaton) (Automaton[Bits, bool], error) {
	if err := checkVars(saved.Vars); err != nil {
		return nil, err
	}
	if !gf.IsPrime(saved.Prime) {
		return nil, fmt.Errorf("%d is not a prime below 2^31", saved.Prime)
	}
	field := gf.Prime(saved.Prime)
	states := func(cut int) int {
		if cut == len(saved.Layers) {
			return len(saved.Final)
		}
		return len(saved.Layers[cut].Zero)
	}
	if states(0) != 1 {
		return nil, fmt.Errorf("there are %d start states, not one", states(0))
	}
	b := automaton.NewBuilder(field)
	read := map[int]bool{}
	for k, l := range saved.Layers {
		if l.Var < 0 || l.Var >= saved.Vars || read[l.Var] {
			return nil, fmt.Errorf("layer %d reads variable %d, which is out of range or already read", k, l.Var)
		}
		if len(l.One) != len(l.Zero) {
			return nil, fmt.Errorf("layer %d has %d rows for zero and %d for one", k, len(l.Zero), len(l.One))
		}
		read[l.Var] = true
		b.Read(l.Var, states(k+1))
		for bit, rows := range [][][]int{l.Zero, l.One} {
			for state, row := range rows {
				for ; len(row) > 0; row = row[2:] {
					if len(row) == 1 || row[0] < 0 || row[0] >= states(k+1) || !field.Has(row[1]) {
						return nil, fmt.Errorf("an edge from state %d of layer %d has a bad target or weight", state, k)
					}
					b.Add(state, bit, row[0], row[1])
				}
			}
		}
	}
	for _, weight := range saved.Final {
		if !field.Has(weight) {
			return nil, fmt.Errorf("final weight %d is outside the field", weight)
		}
	}
	return newBitAutomaton(saved.Vars, b.Finish(saved.Final)), nil
}
