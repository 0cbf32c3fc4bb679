package querylearn

// This file shows single outputs of a device as functions.

import (
	"context"
	"fmt"
	"io"

	"github.com/querylearn/querylearn/internal/model/device"
	"github.com/querylearn/querylearn/internal/model/logic"
)

func (d *deviceModel) Function(bit int) Function {
	if uint(bit) >= uint(d.outputs) {
		panic(fmt.Sprintf("querylearn: output %d out of range with %d outputs", bit, d.outputs))
	}
	if drivers := d.drivers()[bit]; len(drivers) == 1 {
		if part, ok := drivers[0].Part.(device.Automaton); ok {
			return newBitAutomaton(d.vars, part.Machine)
		}
	}
	lowered := d.gates()
	if err := lowered.graph.Err(); err != nil {
		return &oversizedOutput{d, bit, err}
	}
	return &gateNetwork{d.vars, lowered.graph.Cone(lowered.outputs[bit])}
}

// An oversizedOutput is an output of a device that has too many gates to list. It
// can be evaluated, and whatever needs the gates returns the error.
type oversizedOutput struct {
	device *deviceModel
	bit    int
	err    error
}

func (o *oversizedOutput) Vars() int                           { return o.device.vars }
func (o *oversizedOutput) Eval(x Bits) bool                    { return o.device.Eval(x).At(o.bit) }
func (o *oversizedOutput) String() string                      { return fmt.Sprintf("output %d of a device", o.bit) }
func (o *oversizedOutput) MarshalJSON() ([]byte, error)        { return nil, o.err }
func (o *oversizedOutput) WriteDOT(io.Writer, ...string) error { return o.err }
func (o *oversizedOutput) domain() domain[Bits, bool]          { return bitsDomain(o.device.vars) }
func (o *oversizedOutput) self() Function                      { return o }

func (o *oversizedOutput) compare(context.Context, Function) (Verdict[Bits, bool], bool, error) {
	return Verdict[Bits, bool]{}, true, o.err
}

func (o *oversizedOutput) lower(g *logic.Graph, _ []logic.Lit) logic.Lit {
	g.Stop(o.err)
	return logic.False
}
