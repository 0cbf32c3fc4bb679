package list

import (
	"math/bits"
	"slices"

	"github.com/querylearn/querylearn/internal/base/fault"
	"github.com/querylearn/querylearn/internal/base/packed"
	"github.com/querylearn/querylearn/internal/model/logic"
)

// A Rule fires when its polynomial is not zero. It is saved as it stands.
type Rule struct {
	Terms Polynomial `json:"terms"`
	Value bool       `json:"value"`
}

// A List takes the value of its first rule that fires, or false if none does.
// It is immutable.
type List struct {
	vars, modulus int
	rules         []Rule
	compiled      []compiled
}

// NewList returns a list of copies of the rules, in normal form. Their variables
// are below vars, and the modulus is between 2 and [MaxModulus].
func NewList(vars, modulus int, rules ...Rule) *List {
	l := &List{vars, modulus, make([]Rule, len(rules)), make([]compiled, len(rules))}
	for i, r := range rules {
		l.rules[i] = Rule{r.Terms.Normalize(modulus), r.Value}
		l.compiled[i] = compile(l.rules[i].Terms)
	}
	return l
}

// Vars returns the number of variables.
func (l *List) Vars() int { return l.vars }

// Modulus returns the modulus.
func (l *List) Modulus() int { return l.modulus }

// Rules returns the rules, which the caller must not change.
func (l *List) Rules() []Rule { return l.rules }

// Branches returns the rules before any that always fires, and the value when
// none of them does.
func (l *List) Branches() (rules []Rule, otherwise bool) {
	if i := slices.IndexFunc(l.rules, func(r Rule) bool { return r.Terms.AlwaysFires() }); i >= 0 {
		return l.rules[:i], l.rules[i].Value
	}
	return l.rules, false
}

// Trace returns the value at x, and how many rules x passes before one fires.
func (l *List) Trace(x packed.Bits) (value bool, depth int) {
	in := input{all: x}
	x.Unpack(in.head[:min(len(in.head), packed.Words(l.vars))])
	for i, c := range l.compiled {
		if c.sum(&in)%uint64(l.modulus) != 0 {
			return l.rules[i].Value, i
		}
	}
	return false, len(l.rules)
}

// Eval returns the value at x.
func (l *List) Eval(x packed.Bits) bool {
	value, _ := l.Trace(x)
	return value
}

// gatesPerTerm is about the most gates that a product and its addition take.
func gatesPerTerm(modulus, degree int) int64 {
	width := bits.Len(uint(modulus - 1))
	if modulus == 1<<width { // the sum needs no reduction
		return int64(degree + 5*(width-1))
	}
	return int64(degree + 10*width)
}

// Lower adds the list to g, where inputs[i] is variable i. It refuses at once a list
// that looks too large.
func (l *List) Lower(g *logic.Graph, inputs []logic.Lit) logic.Lit {
	gates := int64(0)
	for _, r := range l.rules {
		gates += int64(len(r.Terms)) * gatesPerTerm(l.modulus, r.Terms.Degree())
	}
	if gates > logic.MaxGates {
		g.Stop(fault.Limit("the terms of this list may need %d gates, more than the %d allowed; save it as JSON instead", gates, logic.MaxGates))
		return logic.False
	}
	fires := func(r Rule) logic.Lit { return g.OrAll(r.Terms.Lower(g, inputs, l.modulus)...) }
	value := logic.False
	for _, r := range slices.Backward(l.rules) {
		if r.Value {
			value = g.Or(fires(r), value)
		} else if value != logic.False {
			value = g.And(fires(r).Not(), value)
		}
	}
	return value
}

// List returns l.
func (l *List) List() *List { return l }

// Exceeds reports false: the rules exist already, so none are too many to write.
func (l *List) Exceeds(int) bool { return false }
