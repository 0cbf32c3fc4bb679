package abelian

import (
	"slices"

	"github.com/querylearn/querylearn/internal/base/packed"
	"github.com/querylearn/querylearn/internal/learn/search"
	"github.com/querylearn/querylearn/internal/model/program"
	"github.com/querylearn/querylearn/internal/session"
)

// A Run is a session about Boolean functions whose hypotheses are programs.
type Run = session.Run[packed.Bits, bool, *program.Program]

// Constant returns a program over g that always gives one answer.
func (g *Group) Constant(vars int, answer bool) *program.Program {
	var accepting []int
	if answer {
		accepting = []int{g.monoid.Identity()}
	}
	return program.New(vars, g.monoid, nil, accepting)
}

type learner struct {
	run   *Run
	group *Group
	vars  int

	core      *core
	fitter    *fitter
	fit       *coreFit
	predictor *predictor // for this fit, or nil

	// coefficients are what flipping each variable from the origin adds, or
	// none if it has not been classified. The model takes those as zero.
	coefficients []element
	settled      []*block
	unseen       pool
	others       []int // scratch space for split

	explorer explorer
	checks   *checks

	// certain says that, if the target is in the class, the fit is right up to
	// an automorphism. So then is the coefficient of every classified variable.
	certain    bool
	proposedAt int
}

// Learn is the engine for programs over g.
func Learn(r *Run, g *Group, vars int) {
	checks := &checks{run: r, group: g, vars: vars, judge: search.Judge[*program.Program]{Run: r, Vars: vars}}
	origin, other, found := checks.findOrigin()
	if !found {
		return
	}
	r.Hold(bytesPerVariable * int64(vars))
	c := newCore(r, g, vars, origin.Vector(vars))
	l := &learner{
		run: r, group: g, vars: vars, core: c, checks: checks,
		fitter:       &fitter{run: r, group: g, core: c, searcher: newSearcher(c)},
		coefficients: slices.Repeat([]element{none}, vars), unseen: newPool(vars),
		explorer: newExplorer(vars, other),
	}
	l.refit(nil)
	l.checkDensity()
	for {
		l.explore()
		q, found := l.verify()
		if !found {
			return
		}
		l.explorer.counterexamples = append(l.explorer.counterexamples, q)
	}
}

// These end the messages of a broken promise, and of a search that took too long.
const (
	advice     = "try another group, or raise Votes if the oracle is noisy"
	workAdvice = "if no program over this group fits, " + advice
)

const bytesPerVariable = 128

// bytes estimates the memory in use beside the cache.
func (l *learner) bytes() int64 {
	return bytesPerVariable*int64(l.vars) + 80*int64(len(l.core.samples)) + int64(l.group.order)*int64(128+8*len(l.core.variables))
}

// sumOf returns the sum that the model gives some variables.
func (l *learner) sumOf(variables []int) (sum element) {
	for _, v := range variables {
		sum = l.group.add(sum, max(l.coefficients[v], 0))
	}
	return sum
}

// steer returns the query that flips the given variables outside the core, and
// sets the core so that the model's sum is total.
func (l *learner) steer(total element, rest []int) packed.Bits {
	return l.core.query(l.fit.contexts[l.group.subtract(total, l.sumOf(rest))], rest...)
}

// Eval makes the learner's changing state a model to test.
func (l *learner) Eval(q packed.Bits) bool {
	var sum element
	for v := range l.core.flipsOf(q).Ones() {
		sum = l.group.add(sum, max(l.coefficients[v], 0))
	}
	return l.fit.labels[sum] == accepted
}

// wrong asks a query and reports whether the model is wrong there.
func (l *learner) wrong(q packed.Bits) bool { return l.run.Ask(q) != l.Eval(q) }

// program returns the model.
func (l *learner) program() *program.Program {
	g := l.group
	code := make([]program.Instruction, 0, l.vars-len(l.unseen.list))
	for v, a := range l.coefficients {
		if a > 0 {
			code = append(code, program.Instruction{Var: v, Zero: g.public[0], One: g.public[l.core.signed(v, a)]})
		}
	}
	var accepting []int
	atZero := l.sumOf(l.core.originOnes)
	for _, sum := range l.fit.reach.list {
		if l.fit.labels[sum] == accepted {
			accepting = append(accepting, g.public[g.subtract(sum, atZero)])
		}
	}
	return program.New(l.vars, g.monoid, code, accepting)
}

// progress proposes the model, unless that would take much longer than the
// queries since the last time did. A long one waits until their number doubles.
func (l *learner) progress() {
	const scannedPerQuery, shortProgram = 8192, 256
	wait := (l.vars + 8*l.group.order) / scannedPerQuery
	if l.vars-len(l.unseen.list) > shortProgram {
		wait += l.proposedAt
	}
	if l.run.Asked()-l.proposedAt >= wait {
		l.proposedAt = l.run.Asked()
		l.run.Propose(l.program())
	}
}
