package blackbox

import (
	"slices"

	"github.com/querylearn/querylearn/internal/bdd"
	"github.com/querylearn/querylearn/internal/layered"
	"github.com/querylearn/querylearn/internal/packed"
	"github.com/querylearn/querylearn/internal/session"
)

// tabulate asks every query and builds the diagram of the answers. It tries two
// orders: the learned one, completed, and the most significant variable first.
func (c *core) tabulate(learned []int) {
	table, descending := c.AllAnswers(), c.allVars()
	slices.Reverse(descending)
	c.hold(int64(len(table)) * 128 / int64(c.vars+1)) // no diagram has over 2^(n+1)/n nodes
	best := bdd.FromTable(descending, table, len(table), c.Poll)
	if d := bdd.FromTable(layered.Interleave(learned, c.allVars()), table, best.Size(), c.Poll); d != nil {
		best = d
	}
	c.Refute(layered.FromDiagram(c.field, best), session.Tests[packed.Bits]{})
}
