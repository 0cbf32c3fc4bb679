package netlist

import (
	"cmp"
	"strings"
)

var mathConnectives = map[string]op{"and": opAnd, "or": opOr, "xor": opXor}

// condition emits a Boolean expression of MathML.
func (r *sbmlReader) condition(e *element) {
	r.line = e.line
	switch {
	case r.err != nil:
	case e.name == "true" || e.name == "false":
		r.emitConstant(e.name == "true")
	case e.name == "ci" || e.name == "cn":
		// An input stands for its species being at its threshold.
		if input, ok := r.inputs[e.token()]; ok && e.name == "ci" && r.names.Find(e.token()) < 0 {
			species := quantity{wire: r.find(input.attribute("qualitativeSpecies"))}
			r.greater(species, number(r.threshold(input)-1))
		} else {
			r.greater(r.quantity(e), number(0))
		}
	case e.name == "apply" && len(e.children) > 0:
		r.apply(e.children[0].name, e.children[1:])
	default:
		r.fail("expected a condition, not the element %.40q", e.name)
	}
}

func (r *sbmlReader) apply(operator string, operands []*element) {
	connective, joins := mathConnectives[operator]
	switch {
	case joins:
		for _, e := range operands {
			r.condition(e)
		}
		r.emit(connective, len(operands))
	case operator == "not" && len(operands) == 1:
		r.condition(operands[0])
		r.emit(opNot, 0)
	case operator == "implies" && len(operands) == 2:
		r.condition(operands[0])
		r.emit(opNot, 0)
		r.condition(operands[1])
		r.emit(opOr, 2)
	case len(operands) < 2:
		r.fail("%.40q with %d operands is not supported", operator, len(operands))
	default: // a chain such as 1 ≤ x ≤ 2
		for i := range len(operands) - 1 {
			r.compare(operator, operands[i], operands[i+1])
		}
		r.emit(opAnd, len(operands)-1)
	}
}

func (r *sbmlReader) compare(relation string, left, right *element) {
	switch relation {
	case "gt", "leq":
		r.greater(r.quantities(left, right))
	case "lt", "geq":
		r.greater(r.quantities(right, left))
	case "neq", "eq":
		r.greater(r.quantities(left, right))
		r.greater(r.quantities(right, left))
		r.emit(opOr, 2)
	default:
		r.fail("the operator %.40q is not supported here; conditions are made of and, or, xor, not, implies and comparisons", relation)
	}
	r.emitNotIf(relation == "leq" || relation == "geq" || relation == "eq")
}

// A quantity is the level of a wire or, if that is negative, a number.
type quantity struct{ wire, number int }

func number(n int) quantity { return quantity{-1, n} }

func (e *element) token() string { return strings.TrimSpace(string(e.text)) }

func (r *sbmlReader) threshold(input *element) int {
	return r.level("thresholdLevel", cmp.Or(input.attribute("thresholdLevel"), "1"))
}

func (r *sbmlReader) quantity(e *element) quantity {
	r.line = e.line
	input, isInput := r.inputs[e.token()]
	switch {
	case e.name != "cn" && e.name != "ci" || len(e.children) > 0:
		r.fail("only species, thresholds and whole numbers can be compared, not the element %.40q", e.name)
		return number(0)
	case e.name == "cn":
		return number(r.level("a number", e.token()))
	case isInput && r.names.Find(e.token()) < 0:
		return number(r.level("the thresholdLevel of "+e.token(), input.attribute("thresholdLevel")))
	}
	return quantity{wire: r.find(e.token())}
}

// quantities returns the two sides of a comparison.
func (r *sbmlReader) quantities(left, right *element) (a, b quantity) {
	a, b = r.quantity(left), r.quantity(right)
	// Nothing else says how high an input goes that has no maxLevel.
	if w := max(a.wire, b.wire); w >= 0 && !r.species[w].bounded && !r.species[w].ruled && a.number+b.number >= r.Levels(w) {
		r.fail("%.80q is compared with %d, so it needs a maxLevel", r.Name(w), a.number+b.number)
	}
	return a, b
}

// greater emits a > b.
func (r *sbmlReader) greater(a, b quantity) {
	switch {
	case b.wire < 0:
		r.above(a, b.number)
	case a.wire < 0:
		r.above(b, a.number-1)
		r.emit(opNot, 0)
	default:
		thresholds := r.Levels(a.wire) - 1
		for level := range thresholds {
			r.above(a, level)
			r.above(b, level)
			r.emit(opNot, 0)
			r.emit(opAnd, 2)
		}
		r.emit(opOr, thresholds)
	}
}

// above emits q > level.
func (r *sbmlReader) above(q quantity, level int) {
	switch {
	case q.wire < 0:
		r.emitConstant(q.number > level)
	case level < 0 || level >= r.Levels(q.wire)-1:
		r.emitConstant(level < 0)
	default:
		r.emitStep(step{op: opRead, level: uint8(level), arg: int32(r.read(q.wire))})
	}
}
