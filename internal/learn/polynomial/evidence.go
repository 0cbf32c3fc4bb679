package polynomial

import (
	"slices"

	"github.com/querylearn/querylearn/internal/base/packed"
)

// evidence keeps recent queries that showed no residual. Most of them hold no
// missing term, which narrows later searches. The others hold terms that cancel,
// and once one of those is found they lead to the next.
type evidence struct {
	blanks []packed.Bits
	leads  [][]int // sets that may have a residual now
}

const maxBlanks = 1 << 10

func (e *evidence) note(blank packed.Bits) {
	if len(e.blanks) == maxBlanks {
		e.blanks = slices.Delete(e.blanks, 0, maxBlanks/4)
	}
	e.blanks = append(e.blanks, blank)
}

func holds(x packed.Bits, vars []int) bool {
	return !slices.ContainsFunc(vars, func(variable int) bool { return !x.At(variable) })
}

// subtract updates the evidence for a term that was found.
func (e *evidence) subtract(term []int) {
	var lead []int
	e.blanks = slices.DeleteFunc(e.blanks, func(x packed.Bits) bool {
		if !holds(x, term) {
			return false
		}
		if ones := slices.Collect(x.Ones()); lead == nil || len(ones) < len(lead) {
			lead = ones
		}
		return true
	})
	if lead != nil {
		e.leads = append(e.leads, lead)
	}
}

// around returns the blanks that hold the given variables.
func (e *evidence) around(vars []int) (blanks []packed.Bits) {
	for _, x := range e.blanks {
		if holds(x, vars) {
			blanks = append(blanks, x)
		}
	}
	return blanks
}

// take removes and returns up to count of the latest leads.
func (e *evidence) take(count int) [][]int {
	keep := max(len(e.leads)-count, 0)
	leads := slices.Clone(e.leads[keep:])
	e.leads = e.leads[:keep]
	return leads
}
