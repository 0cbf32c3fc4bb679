package network

import (
	"math"

	"github.com/querylearn/querylearn/internal/base/fault"
	"github.com/querylearn/querylearn/internal/model/genenet"
	"github.com/querylearn/querylearn/internal/session"
)

// A Campaign learns a network from an oracle, a plate at a time. A is the session's form
// of a readout, and M of a network.
type Campaign[A comparable, M session.Model[genenet.Levels, A]] struct {
	Lab     *Lab
	Wells   int
	Levels  func(A) genenet.Levels
	Publish func(*genenet.Network) M
}

// Learn fits all the answers so far and tests the fit on the next plate, until a network
// predicts some plates in a row and passes the session's tests.
func (c Campaign[A, M]) Learn(run *session.Run[genenet.Levels, A, M]) {
	spend := func(work int64) { run.Spend(work, "give Lab.Candidates") }
	var rows []Row
	gather := func() {
		for len(rows) < run.Asked() {
			q, a := run.Answer(len(rows))
			rows = append(rows, Row{q, c.Levels(a)})
		}
	}
	progress := progress{least: math.Inf(1)}
	for {
		gather()
		run.Must(CheckSize(len(c.Lab.Genes), len(rows)))
		run.Hold(bytesNeeded(len(c.Lab.Genes), len(rows)))
		f := newFit(c.Lab, rows, spend)
		n, err := f.network(run.Context())
		run.Must(err)
		h := c.Publish(n)
		run.Propose(h)
		if wrong := mispredicted(n, rows); progress.stalled(len(wrong), len(rows)) {
			run.Fail(fault.Wrap(fault.ErrPromise, "no network found predicts all of %d experiments, and the best gets %d wrong: "+
				"readings may be missing, genes unlisted, or updates not synchronous; the model is the best fit", len(rows), len(wrong)))
		}

		plates := 0
		askPlate := func() []Row {
			gather()
			before := len(rows)
			run.AskAll(nil, f.propose(rows, c.Wells, run.Rand()))
			plates++
			gather()
			return rows[before:]
		}
		search := func() (genenet.Levels, bool) {
			for range cleanPlates {
				if wrong := mispredicted(n, askPlate()); len(wrong) > 0 {
					return wrong[0], true
				}
			}
			return "", false
		}
		if _, _, found := run.Refute(h, session.Tests[genenet.Levels]{Search: search}); !found {
			c.restate(run, f, rows)
			return
		}
		if plates == 0 { // a hint or a teacher refuted h
			askPlate()
		}
	}
}

// restate gives the final rules the evidence of the last plates, which may force more edges.
func (c Campaign[A, M]) restate(run *session.Run[genenet.Levels, A, M], f *fit, rows []Row) {
	all := newTable(c.Lab, rows)
	if len(all.regulated) != len(f.regulated) {
		return
	}
	f.table = all
	n, err := f.network(run.Context())
	run.Must(err)
	run.Restate(c.Publish(n))
}

// mispredicted returns the experiments whose readout n gets wrong.
func mispredicted(n *genenet.Network, rows []Row) (wrong []genenet.Levels) {
	experiments := make([]genenet.Levels, len(rows))
	for i, row := range rows {
		experiments[i] = row.Fixed
	}
	for i, predicted := range n.Predict(experiments...) {
		if predicted != rows[i].Read {
			wrong = append(wrong, rows[i].Fixed)
		}
	}
	return wrong
}

// A progress tells when more plates have stopped helping the fits to explain the table.
type progress struct {
	least  float64 // the lowest share of rows mispredicted since a fit last had none
	plates int     // since that share fell by a tenth
}

func (p *progress) stalled(wrong, rows int) bool {
	switch share := float64(wrong) / float64(max(rows, 1)); {
	case wrong == 0:
		*p = progress{least: math.Inf(1)}
	case share < 0.9*p.least:
		*p = progress{least: share}
	default:
		p.plates++
	}
	return p.plates >= stalledPlates
}
