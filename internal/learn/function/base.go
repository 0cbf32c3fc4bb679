package function

import (
	"slices"

	"github.com/querylearn/querylearn/internal/base/packed"
	"github.com/querylearn/querylearn/internal/learn/search"
	"github.com/querylearn/querylearn/internal/model/bdd"
)

// findBase chooses a base point with the rarer answer, since the target is likely
// to be sensitive near it. It reports false if the target seems to be constant.
func (p *portfolio) findBase() bool {
	t := p.tester
	for q := range p.run.Hints() {
		t.mistakes = append(t.mistakes, q)
	}
	t.hints = len(t.mistakes)
	points, x := slices.Clone(t.mistakes), packed.NewVector(p.vars)
	for i := range baseSamples {
		t.fill(x, []fill{fillZeros, fillOnes, fillUniform}[min(i, 2)], 0)
		points = append(points, packed.Pack(x))
	}
	answers, trues := p.run.AskAll(nil, points), 0
	for _, answer := range answers {
		trues += int(bdd.Leaf(answer))
	}
	rarer := trues == len(answers) || trues > 0 && 2*trues < len(answers)
	points[slices.Index(answers, rarer)].Unpack(t.base)
	if trues > 0 && trues < len(answers) {
		return true
	}

	p.restart(nil)
	p.run.Propose(p.kv.hypothesis())
	errors := t.refute(p.kv.hypothesis(), p.kv.wholeTrial(), constantPatience)
	if len(errors) > 0 {
		errors[0].Unpack(t.base)
	}
	return len(errors) > 0
}

// startDirect starts a learner with every variable free, in the given order. Its first
// hypothesis gives the base point's answer on the subcube that single flips suggest.
func (p *portfolio) startDirect() {
	base, value := p.tester.base, p.oracle.ask(p.tester.base)
	keeps := func(step int) []bool {
		for variable := 0; variable < p.vars; variable += step {
			base.Flip(variable)
			p.oracle.request(base)
			base.Flip(variable)
		}
		return p.oracle.askRequested()
	}
	// If an even spread of the flips all change the answer, the rest are guessed to.
	answers := slices.Repeat([]bool{!value}, p.vars)
	if slices.Contains(keeps(1+p.vars/sampledFlips), value) {
		answers = keeps(1)
	}
	d := &bdd.Diagram{Order: search.Range(p.vars), Nodes: bdd.Leaves(), Root: bdd.Leaf(value)}
	for variable, answer := range slices.Backward(answers) {
		if answer != value {
			node := bdd.Node{Level: int32(variable), Child: [2]bdd.Ref{bdd.Leaf(answer), bdd.Leaf(answer)}}
			node.Child[base.Bit(variable)] = d.Root
			d.Nodes, d.Root = append(d.Nodes, node), bdd.Ref(len(d.Nodes))
		}
	}
	p.restart(d)
	p.kv.direct = true
}

// orderServes reports whether a direct learner should go on. In a bad order nearly every
// counterexample widens a cut. A wider graph also hides its errors from tests, so only a
// run with a teacher waits to see that.
func (l *kvLearner) orderServes() bool {
	if l.run.HasTeacher() && l.size() <= maxDirectStates {
		return l.width() <= directWidth+l.repairs/repairsPerWidth
	}
	return l.width() <= directWidth
}
