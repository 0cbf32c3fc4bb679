package querylearn

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/querylearn/querylearn/internal/base/fault"
	"github.com/querylearn/querylearn/internal/format/dot"
	"github.com/querylearn/querylearn/internal/model/list"
	"github.com/querylearn/querylearn/internal/model/logic"
)

// A Term is a coefficient times a product of variables.
type Term struct {
	Coeff int
	Vars  []int
}

// A Rule fires when the sum of its terms is not zero modulo the list's modulus.
type Rule struct {
	Terms []Term
	Value bool
}

// A DecisionList takes the value of its first rule that fires, or false if
// none does.
type DecisionList interface {
	Function
	Modulus() int

	// Rules returns a deep copy of the rules. Like terms are merged, each
	// coefficient lies between 1 and Modulus()-1, and terms are ordered by
	// degree and then by their variables.
	Rules() []Rule
}

// NewDecisionList returns the list of the given rules, for a modulus from 2 to
// 2^31-1. Coefficients may be any integers. A term without variables is a
// constant, so a last rule of that one term sets the list's default value.
func NewDecisionList(vars, modulus int, rules ...Rule) (DecisionList, error) {
	converted := make([]list.Rule, len(rules))
	for i, r := range rules {
		converted[i] = list.Rule{Terms: polynomialOf(r.Terms), Value: r.Value}
	}
	return loadDecisionList(savedDecisionList{vars, modulus, converted})
}

func polynomialOf(terms []Term) list.Polynomial {
	p := make(list.Polynomial, len(terms))
	for i, t := range terms {
		p[i] = list.Term(t)
	}
	return p
}

func checkRing(vars, modulus int) error {
	if modulus < 2 {
		return fault.Invalid("the modulus is %d; it must be at least 2", modulus)
	}
	if modulus > list.MaxModulus {
		return fault.Limit("the modulus is %d; it may be at most %d", modulus, list.MaxModulus)
	}
	return checkVars(vars)
}

type decisionList struct{ source list.Model }

func newDecisionList(l list.Model) DecisionList { return &decisionList{l} }

func (d *decisionList) Vars() int                  { return d.source.Vars() }
func (d *decisionList) Modulus() int               { return d.source.Modulus() }
func (d *decisionList) Eval(x Bits) bool           { return d.source.Eval(x.input(d.Vars())) }
func (d *decisionList) domain() domain[Bits, bool] { return bitsDomain(d.Vars()) }
func (d *decisionList) self() Function             { return d }

func (d *decisionList) compare(ctx context.Context, h Function) (Verdict[Bits, bool], bool, error) {
	return compareFunctions(ctx, h, d)
}

func (d *decisionList) searchStart() uint64 {
	if h, lazy := d.source.(*list.Chain); lazy {
		return h.Seed()
	}
	return 0
}

func (d *decisionList) lower(g *logic.Graph, inputs []logic.Lit) logic.Lit {
	return d.source.Lower(g, inputs)
}

func (d *decisionList) Rules() []Rule {
	var rules []Rule
	for _, r := range d.source.List().Rules() {
		rule := Rule{Value: r.Value}
		for _, t := range r.Terms {
			rule.Terms = append(rule.Terms, Term{t.Coeff, slices.Clone(t.Vars)})
		}
		rules = append(rules, rule)
	}
	return rules
}

// The learner's hypotheses are cheap to hand over, but the rules of an unfinished
// one can have as many terms as its tables have entries.
const (
	maxShownTerms = 1 << 16
	maxSavedTerms = 1 << 24
)

func (d *decisionList) checkSize(terms int) error {
	if d.source.Exceeds(terms) {
		return fault.Limit("the rules of this list have more than %d terms; it needs more examples to become short", terms)
	}
	return nil
}

func (d *decisionList) condition(r list.Rule) string {
	return fmt.Sprintf("%s != 0 (mod %d)", r.Terms.Format(numbered("x")), d.Modulus())
}

func (d *decisionList) String() string {
	if d.checkSize(maxShownTerms) != nil {
		return fmt.Sprintf("decision list modulo %d on %d variables, with more than %d terms", d.Modulus(), d.Vars(), maxShownTerms)
	}
	rules, otherwise := d.source.List().Branches()
	if len(rules) == 1 && rules[0].Value && !otherwise {
		return d.condition(rules[0])
	}
	var b strings.Builder
	for _, r := range rules {
		fmt.Fprintf(&b, "if %s then %t\nelse ", d.condition(r), r.Value)
	}
	return b.String() + strconv.FormatBool(otherwise)
}

func (d *decisionList) WriteDOT(w io.Writer, names ...string) error {
	name, err := newNamer("x", d.Vars(), names)
	if err := cmp.Or(err, d.checkSize(maxSavedTerms)); err != nil {
		return err
	}
	rules, otherwise := d.source.List().Branches()
	out := dot.NewWriter(w)
	for i, r := range rules {
		// A line break after every few terms keeps a long rule narrow enough to draw.
		var lines []string
		for terms := range slices.Chunk(r.Terms, 8) {
			lines = append(lines, terms.Format(name))
		}
		if len(lines) == 0 {
			lines = []string{"0"}
		}
		out.Node(2*i, fmt.Sprintf("%s\n!= 0 (mod %d)", strings.Join(lines, " +\n"), d.Modulus()), "shape=box")
		out.Node(2*i+1, strconv.FormatBool(r.Value), "shape=plaintext")
		out.Edge(2*i, 2*i+1, "yes")
		out.Edge(2*i, 2*i+2, "no", "style=dashed")
	}
	out.Node(2*len(rules), strconv.FormatBool(otherwise), "shape=plaintext")
	return out.Close()
}

const decisionListKind = "decision-list"

type savedDecisionList struct {
	Vars    int         `json:"vars"`
	Modulus int         `json:"modulus"`
	Rules   []list.Rule `json:"rules"`
}

func (d *decisionList) MarshalJSON() ([]byte, error) {
	if err := d.checkSize(maxSavedTerms); err != nil {
		return nil, err
	}
	return marshalModel(decisionListKind, savedDecisionList{d.Vars(), d.Modulus(), d.source.List().Rules()})
}

func init() { registerKind(decisionListKind, loadDecisionList) }

// loadDecisionList checks a list, whether it was saved or built by a caller.
func loadDecisionList(saved savedDecisionList) (DecisionList, error) {
	if err := checkRing(saved.Vars, saved.Modulus); err != nil {
		return nil, err
	}
	for i, r := range saved.Rules {
		for j, t := range r.Terms {
			for _, v := range t.Vars {
				if v < 0 || v >= saved.Vars {
					return nil, fault.Invalid("term %d of rule %d has variable %d, and the list has %d variables", j, i, v, saved.Vars)
				}
			}
		}
	}
	return newDecisionList(list.NewList(saved.Vars, saved.Modulus, saved.Rules...)), nil
}
