package netlist

import (
	"slices"
	"strings"

	"github.com/querylearn/querylearn/internal/model/logic"
	"github.com/querylearn/querylearn/internal/model/minimize"
)

// bnetReserved are the words that BoolNet takes for operators or constants.
var bnetReserved = strings.Fields("all any maj sumis sumgt sumlt timeis timegt timelt true false")

// spellBNet serves SBML too, which BoolNet reads by way of the same syntax.
func spellBNet(name string) string {
	name = spellIdentifier(name)
	if slices.ContainsFunc(bnetReserved, func(word string) bool { return len(word) == len(name) && strings.EqualFold(word, name) }) {
		return "_" + name
	}
	return name
}

func (w *writer) bnetHead() (tail string) {
	w.comments("# ")
	w.write("targets, factors\n")
	for _, wire := range w.inputs {
		w.bnetNode(wire, []int{wire}, literalCover(false))
	}
	return ""
}

func (w *writer) bnetNode(wire int, reads []int, c cover) {
	w.name("", wire)
	w.write(", ")
	w.infix(reads, c, "!", "0", "1")
	w.write("\n")
}

// bnetRule prefers a factored formula, which is how people write rules.
func (w *writer) bnetRule(wire int, reads []int, c *logic.Cone) bool {
	names := make([]string, len(reads))
	for _, i := range c.Inputs {
		names[i] = w.names[reads[i]]
	}
	text, ok := minimize.Rule(c, minimize.Genes, names)
	if !ok || strings.Contains(text, "^") { // BoolNet has no XOR
		return w.coverRule(wire, reads, c)
	}
	w.write(w.names[wire] + ", " + text + "\n")
	return true
}
