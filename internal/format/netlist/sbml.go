package netlist

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
)

// An sbmlReader reads the logical models of SBML Level 3's qual package. A
// species is a wire, named by its id, and a transition is its rule.
type sbmlReader struct {
	*builder
	species []sbmlSpecies       // by wire
	inputs  map[string]*element // of the transition being read, by id
}

type sbmlSpecies struct {
	constant bool
	bounded  bool // it states its maxLevel
	ruled    bool
}

// An sbmlTransition gives its outputs the level of its first term that holds.
type sbmlTransition struct {
	*element
	outputs []int
	terms   []sbmlTerm // the default is last
	highest int        // level
}

type sbmlTerm struct {
	condition *element // nil for the default
	level     int
}

func readSBML(b *builder, text string) {
	r := &sbmlReader{builder: b}
	root := &element{children: parseXML(b, text).within("sbml")}
	model := &element{children: root.within("model")}
	for _, e := range r.list(model, "listOfQualitativeSpecies", "qualitativeSpecies") {
		r.readSpecies(e)
	}
	if len(r.species) == 0 {
		r.fail("the file has no qualitativeSpecies; of SBML, only the qual package is read")
	}
	// A condition needs the levels of what it reads, which other transitions may raise.
	var transitions []sbmlTransition
	for _, e := range r.list(model, "listOfTransitions", "transition") {
		if r.err == nil {
			transitions = append(transitions, r.readTransition(e))
		}
	}
	for _, t := range transitions {
		if r.err == nil && len(t.terms) > 0 {
			r.emitTransition(t)
		}
	}
	if r.err == nil {
		r.findGenePorts()
	}
}

// list returns the contents of a list, which must all have one of some names.
func (r *sbmlReader) list(e *element, name string, allowed ...string) []*element {
	contents := e.within(name)
	r.expect(contents, allowed...)
	return contents
}

func (r *sbmlReader) expect(elements []*element, allowed ...string) {
	for _, e := range elements {
		if !slices.Contains(allowed, e.name) {
			r.line = e.line
			r.fail("expected %s, not the element %.40q", strings.Join(allowed, " or "), e.name)
		}
	}
}

// level parses a level. Some writers give whole numbers a decimal point.
func (r *sbmlReader) level(what, text string) int {
	whole, fraction, _ := strings.Cut(text, ".")
	level, err := strconv.Atoi(whole)
	switch {
	case whole == "" || !only(whole, digits) || !only(fraction, "0"):
		r.fail("%s must be a whole number that is not negative, not %.40q", what, text)
	case err != nil || level >= maxLevels:
		r.exceed("%s is %.40s, and a species may have at most %d levels", what, text, maxLevels)
	default:
		return level
	}
	return 0
}

// raise makes room for a level in a wire.
func (r *sbmlReader) raise(w, level int) {
	r.wires[w].extraLevels = uint8(max(r.Levels(w), level+1) - 2)
}

func (r *sbmlReader) readSpecies(e *element) {
	r.line = e.line
	id, highest, constant := e.attribute("id"), e.attribute("maxLevel"), e.attribute("constant")
	if id == "" {
		r.fail("a species has no id")
	}
	w := r.wire(id)
	r.define(w)
	r.raise(w, r.level("maxLevel", cmp.Or(highest, e.attribute("initialLevel"), "1")))
	r.species = append(r.species, sbmlSpecies{constant: constant == "true" || constant == "1", bounded: highest != ""})
}

// find returns the wire of a species.
func (r *sbmlReader) find(id string) int {
	w := r.names.Find(id)
	if w < 0 {
		r.fail("%.80q is not the id of a species", id)
	}
	return max(w, 0)
}

// effect refuses what Petri nets do to a species.
func (r *sbmlReader) effect(e *element, logical string) {
	r.line = e.line
	if effect := e.attribute("transitionEffect"); effect != "" && !strings.EqualFold(effect, logical) {
		r.fail("the effect %.40q is not supported: in a logical model it is %q", effect, logical)
	}
}

func (r *sbmlReader) readTransition(e *element) sbmlTransition {
	t := sbmlTransition{element: e}
	r.expect(e.children, "listOfInputs", "listOfOutputs", "listOfFunctionTerms")
	var defaults []sbmlTerm
	for _, term := range r.list(e, "listOfFunctionTerms", "functionTerm", "defaultTerm") {
		r.line = term.line
		level, math := r.level("resultLevel", term.attribute("resultLevel")), term.within("math")
		t.highest = max(t.highest, level)
		switch {
		case term.name == "defaultTerm":
			defaults = append(defaults, sbmlTerm{level: level})
		case len(math) != 1:
			r.fail("a functionTerm must have math with one expression")
		default:
			t.terms = append(t.terms, sbmlTerm{math[0], level})
		}
	}
	t.terms = append(t.terms, defaults...)
	if len(t.terms) == 0 {
		return t // which is how some writers mark an input
	}
	outputs := r.list(e, "listOfOutputs", "output")
	if len(defaults) != 1 || len(outputs) == 0 {
		r.line = e.line
		r.fail("a transition must have one defaultTerm, and an output")
	}
	for _, output := range outputs {
		r.effect(output, "assignmentLevel")
		w := r.find(output.attribute("qualitativeSpecies"))
		switch s := r.species[w]; {
		case s.ruled:
			r.fail("%.80q is the output of two transitions", r.Name(w))
		case s.constant:
			r.fail("%.80q is constant, but a transition sets it", r.Name(w))
		case s.bounded && t.highest >= r.Levels(w):
			r.fail("a transition sets %.80q to %d, which is above its maxLevel", r.Name(w), t.highest)
		}
		r.raise(w, t.highest)
		r.species[w].ruled, r.wires[w].line = true, e.line
		t.outputs = append(t.outputs, w)
	}
	return t
}

func (r *sbmlReader) emitTransition(t sbmlTransition) {
	r.inputs = map[string]*element{}
	for _, input := range r.list(t.element, "listOfInputs", "input") {
		r.effect(input, "none")
		r.inputs[input.attribute("id")] = input
	}
	if t.highest > 1 {
		r.emitCases(t.terms)
	} else {
		r.emitChain(t.terms)
	}
	r.assign(t.outputs[0])
	for _, w := range t.outputs[1:] {
		r.wires[w].rule, r.wires[w].reads = r.wires[t.outputs[0]].rule, r.wires[t.outputs[0]].reads
	}
	if len(t.outputs) == 1 && r.err == nil && r.keepsItsLevel(t.outputs[0]) {
		r.wires[t.outputs[0]].rule, r.wires[t.outputs[0]].reads = extent{}, extent{}
	}
}

// emitCases emits a rule of several levels.
func (r *sbmlReader) emitCases(terms []sbmlTerm) {
	for _, term := range terms[:len(terms)-1] {
		r.condition(term.condition)
	}
	r.emitConstant(true)
	for _, term := range terms {
		r.emit(opCase, term.level)
	}
}

// emitChain emits a Boolean rule. A term for 1 is joined by OR to those after it,
// and a term for 0 is negated and joined by AND.
func (r *sbmlReader) emitChain(terms []sbmlTerm) {
	last := len(terms) - 1
	for _, term := range terms[:last] {
		r.condition(term.condition)
		r.emitNotIf(term.level == 0)
	}
	r.emitConstant(terms[last].level == 1)
	for _, term := range slices.Backward(terms[:last]) {
		r.emit([]op{opAnd, opOr}[term.level], 2)
	}
}

// keepsItsLevel reports whether a wire's rule only copies it, as an input's may.
func (r *sbmlReader) keepsItsLevel(w int) bool {
	if reads := r.readsOf(w); len(reads) != 1 || int(reads[0]) != w {
		return false
	}
	for level := range r.Levels(w) {
		if r.ruleOf(w).eval([]int{level}) != level {
			return false
		}
	}
	return true
}
