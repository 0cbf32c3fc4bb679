package querylearn

import (
	"context"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/querylearn/querylearn/internal/algebra/monoid"
	"github.com/querylearn/querylearn/internal/base/fault"
	"github.com/querylearn/querylearn/internal/format/dot"
	"github.com/querylearn/querylearn/internal/model/logic"
	"github.com/querylearn/querylearn/internal/model/program"
)

// An Instruction emits the monoid element One if variable Var is true, and
// Zero otherwise.
type Instruction struct{ Var, Zero, One int }

// A Program multiplies the elements its instructions emit and accepts if the
// product is in its accepting set (GT section 2.3). Over an Abelian group, Eval
// takes time in proportion to the ones of its input, whatever the length.
//
// [NewProgram] builds one from its instructions. The translations of GT build one
// from another model: [FormulaProgram], [DecisionListProgram], [Compose], and the
// methods of [DNF], [Tree] and [Polynomial]. [ProgramAutomaton] goes the other
// way, and [NewProgramLearner] learns one.
type Program interface {
	Function
	Monoid() Monoid
	Instructions() []Instruction // a copy
	Accepting() []int            // a sorted copy
}

// NewProgram returns the program that multiplies what the code emits, from left to
// right, and accepts if that is one of the accepting elements. It checks and
// copies its arguments. An element that an [Instruction] leaves out is 0, which is
// not the identity of every monoid.
func NewProgram(vars int, m Monoid, code []Instruction, accepting ...int) (Program, error) {
	if err := checkVars(vars); err != nil {
		return nil, err
	}
	checked, err := checkMonoid(m)
	if err != nil {
		return nil, err
	}
	last := checked.Order() - 1
	copied := make([]program.Instruction, len(code))
	for i, in := range code {
		if in.Var < 0 || in.Var >= vars {
			return nil, fault.Invalid("instruction %d reads variable %d, which is out of range with %d variables", i, in.Var, vars)
		}
		for _, a := range [2]int{in.Zero, in.One} {
			if !checked.Has(a) {
				return nil, fault.Invalid("instruction %d emits element %d, which is out of range: the elements are 0 to %d", i, a, last)
			}
		}
		copied[i] = program.Instruction(in)
	}
	for _, a := range accepting {
		if !checked.Has(a) {
			return nil, fault.Invalid("accepting element %d is out of range: the elements are 0 to %d", a, last)
		}
	}
	return publishProgram(program.New(vars, checked, copied, slices.Clone(accepting))), nil
}

type programModel struct{ core *program.Program }

func publishProgram(core *program.Program) Program { return &programModel{core: core} }

func (p *programModel) Vars() int                  { return p.core.Vars }
func (p *programModel) Monoid() Monoid             { return p.core.Monoid }
func (p *programModel) Accepting() []int           { return slices.Clone(p.core.Accepting) }
func (p *programModel) Eval(x Bits) bool           { return p.core.Eval(x.input(p.core.Vars)) }
func (p *programModel) domain() domain[Bits, bool] { return bitsDomain(p.core.Vars) }
func (p *programModel) self() Function             { return p }

func (p *programModel) Instructions() []Instruction {
	code := make([]Instruction, len(p.core.Code))
	for i, in := range p.core.Code {
		code[i] = Instruction(in)
	}
	return code
}

func (p *programModel) compare(ctx context.Context, h Function) (Verdict[Bits, bool], bool, error) {
	return compareFunctions(ctx, h, p)
}

func (p *programModel) lower(g *logic.Graph, inputs []logic.Lit) logic.Lit {
	return p.core.Lower(g, inputs)
}

func (p *programModel) support(ctx context.Context) ([]int, bool, error) { return p.core.Support(ctx) }

// String and WriteDOT list at most this many accepting elements.
const maxListed = 64

func (p *programModel) acceptingText() string {
	var names []string
	for i, a := range p.core.Accepting {
		if i == maxListed {
			names = append(names, fmt.Sprintf("and %d more", len(p.core.Accepting)-i))
			break
		}
		names = append(names, p.core.Monoid.ElementName(a))
	}
	return "accept {" + strings.Join(names, ", ") + "}"
}

func (p *programModel) String() string {
	var text strings.Builder
	m := p.core.Monoid
	fmt.Fprintf(&text, "program over %v on %d variables\n", m, p.core.Vars)
	for _, in := range p.core.Code {
		fmt.Fprintf(&text, "  x%d ? %s : %s\n", in.Var, m.ElementName(in.One), m.ElementName(in.Zero))
	}
	return text.String() + "  " + p.acceptingText()
}

// WriteDOT draws a chain of instructions. Each has a solid edge for true and a
// dashed one for false, labelled with the element emitted.
func (p *programModel) WriteDOT(w io.Writer, names ...string) error {
	name, err := newNamer("x", p.core.Vars, names)
	if err != nil {
		return err
	}
	m := p.core.Monoid
	d := dot.NewWriter(w, "rankdir=LR;", "label="+dot.Quote("program over "+m.String())+";")
	for i, in := range p.core.Code {
		d.Node(i, name(in.Var))
		d.Edge(i, i+1, m.ElementName(in.One))
		d.Edge(i, i+1, m.ElementName(in.Zero), "style=dashed")
	}
	d.Node(len(p.core.Code), p.acceptingText(), "shape=box")
	return d.Close()
}

const programKind = "program"

type savedProgram struct {
	Vars      int         `json:"vars"`
	Monoid    monoid.Spec `json:"monoid"`
	Code      [][]int     `json:"code"` // variable, zero, one
	Accepting []int       `json:"accepting"`
}

func (p *programModel) MarshalJSON() ([]byte, error) {
	saved := savedProgram{p.core.Vars, p.core.Monoid.Spec(), make([][]int, len(p.core.Code)), append([]int{}, p.core.Accepting...)}
	if err := saved.Monoid.CheckSize(); err != nil {
		return nil, err
	}
	for i, in := range p.core.Code {
		saved.Code[i] = []int{in.Var, in.Zero, in.One}
	}
	return marshalModel(programKind, saved)
}

func init() { registerKind(programKind, loadProgram) }

func loadProgram(saved savedProgram) (Program, error) {
	code := make([]Instruction, len(saved.Code))
	for i, in := range saved.Code {
		if len(in) != 3 {
			return nil, fmt.Errorf("instruction %d has %d numbers, not a variable and two elements", i, len(in))
		}
		code[i] = Instruction{in[0], in[1], in[2]}
	}
	m, err := saved.Monoid.Build()
	if err != nil {
		return nil, err
	}
	return NewProgram(saved.Vars, m, code, saved.Accepting...)
}
