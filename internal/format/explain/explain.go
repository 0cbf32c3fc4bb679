package explain

import (
	"context"
	"fmt"
	"slices"

	"github.com/querylearn/querylearn/internal/format/compact"
	"github.com/querylearn/querylearn/internal/model/bdd"
	"github.com/querylearn/querylearn/internal/model/device"
	"github.com/querylearn/querylearn/internal/model/logic"
	"github.com/querylearn/querylearn/internal/model/minimize"
)

// Text returns an expression for the first output of c. The diagram is of the same
// function, and is nil if none is known. Without ports, input i is the pin xi.
func Text(ctx context.Context, c *logic.Cone, d *bdd.Diagram, ports []device.Port, limits Limits) (string, error) {
	e := &explainer{ctx: ctx, limits: limits, ports: ports}
	if d != nil && d.Size() <= limits.Nodes/4 && len(d.Order) <= maxLevels {
		e.diagram, e.fields = d, fieldsOf(slices.Sorted(slices.Values(d.Order)), ports)
		if slices.ContainsFunc(e.fields, func(f *field) bool { return f.bits() > 1 }) {
			e.tryRules()
		}
		e.tryBits()
	}
	e.tryGates(c)
	if e.best == "" {
		e.best = e.cutShort(c)
	}
	if err := ctx.Err(); err != nil {
		return "", err
	}
	return e.best, nil
}

// An explainer keeps the best text so far.
type explainer struct {
	ctx     context.Context
	limits  Limits
	ports   []device.Port
	diagram *bdd.Diagram
	fields  []*field // of the diagram
	best    string
	cost    int // of best
}

// offer proposes a text. Its cost is its length, times a factor for a form that is
// harder to read.
func (e *explainer) offer(text string, factor float64) {
	cost := int(factor * float64(len(text)))
	if len(text) <= e.limits.text && (e.best == "" || cost < e.cost) {
		e.best, e.cost = text, cost
	}
}

// room returns the length that a text must be under to be of use.
func (e *explainer) room() int {
	if e.best == "" {
		return e.limits.text
	}
	return min(e.cost, e.limits.text)
}

// An attempt is one way to look for rules.
type attempt struct {
	related bool // boxes may compare ports
	rarer   bool // the rules are for the rarer answer, which usually has fewer
	depth   int  // of exceptions
}

// tryRules gives each attempt little work at first, since one that suits the function
// ends far sooner than the others. A long text earns them more.
func (e *explainer) tryRules() {
	var attempts []attempt
	for _, related := range []bool{true, false} {
		attempts = append(attempts, attempt{related, true, 0}, attempt{related, false, 0}, attempt{related, true, maxDepth})
	}
	for _, round := range rounds {
		nodes := min(round.nodes, e.limits.Nodes)
		attempts = slices.DeleteFunc(attempts, func(a attempt) bool { return e.finishes(a, nodes) })
		if e.room() <= round.enough || nodes == e.limits.Nodes {
			return
		}
	}
}

// finishes makes an attempt, and reports whether more nodes would make no difference.
func (e *explainer) finishes(a attempt, nodes int) bool {
	s := newSearch(e.ctx, e.diagram, e.fields, nodes)
	if a.related && !s.relate() {
		return !s.stopped()
	}
	negated := a.rarer == (s.b.Density(s.function) > 0.5)
	on := s.b.Xor(s.function, bdd.Leaf(negated))
	if rules, ok := s.cover(on, s.b.Not(on), budget{maxRules, e.room() * 3 / 2, a.depth}); ok {
		factor := 1.0
		if negated {
			factor = negatedCost
		}
		e.offer(rulesText(rules, negated), factor)
	}
	return !s.stopped()
}

// tryBits treats each bit as a pin.
func (e *explainer) tryBits() {
	// Such a formula names every bit, so a short text cannot be beaten.
	d, literal, least := e.diagram, bitPrinter(nil, e.fields).Literal, -len(" || ")
	for _, v := range d.Order {
		least += len(literal(v, false)) + len(" || ")
	}
	if e.room() > least {
		b := bdd.NewBuilder(d.Order, e.limits.Nodes/2)
		on := b.Copy(d)
		if c := minimize.Formula(b, on, b.Not(on), min(maxCubes, e.room()/4)); c != nil {
			e.tryTree(c, e.fields)
		}
	}
	if e.room() > least && d.Size() <= maxGates {
		// It fails only with the context, which Text reports.
		if c, err := compact.Network(e.ctx, []*bdd.Diagram{d}, compactWork*int64(e.limits.Nodes)); err == nil {
			e.tryGates(c)
		}
	}
}

// tryTree offers the formula of a cone with its shared gates repeated.
func (e *explainer) tryTree(c *logic.Cone, fields []*field) {
	if minimize.Leaves(c) <= float64(min(e.room()/len("a || "), maxGates)) {
		e.offer(wrap(bitPrinter(c, fields), c.Outputs[0]), 1)
	}
}

func (e *explainer) tryGates(c *logic.Cone) {
	if len(c.Gates) <= maxGates {
		fields := fieldsOf(c.Inputs, e.ports)
		e.tryTree(c, fields)
		e.offer(gatesText(c, fields), namedCost)
	}
}

// cutShort lists some of the rules of a function that has too many.
func (e *explainer) cutShort(c *logic.Cone) string {
	text := fmt.Sprintf("... // cut short: no formula of up to %d bytes was found for %d gates on %d bits", e.limits.text, len(c.Gates), len(c.Inputs))
	if e.diagram == nil {
		return text
	}
	s := newSearch(e.ctx, e.diagram, e.fields, e.limits.Nodes)
	rules, _ := s.cover(s.function, s.b.Not(s.function), budget{shownRules, e.limits.text / 8, 0})
	if s.b.Full() && len(rules) > 0 {
		rules = rules[:len(rules)-1] // it may be unfinished
	}
	if list := listText(rules); list != "" && len(list)+len(text) < e.limits.text {
		return list + " ||\n" + text
	}
	return text
}
