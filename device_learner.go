package querylearn

import (
	"context"
	"errors"
	"fmt"
	"math"
	"strings"

	"github.com/querylearn/querylearn/internal/base/packed"
	engine "github.com/querylearn/querylearn/internal/learn/device"
	"github.com/querylearn/querylearn/internal/learn/search"
	"github.com/querylearn/querylearn/internal/model/device"
	"github.com/querylearn/querylearn/internal/session"
)

// NewDeviceLearner learns all the outputs of a device from one stream of queries.
// It promises nothing about the target. It tries to fit each output port with a
// formula, and learns the remaining bits as [NewFunctionLearner] would, but each
// answer teaches and tests every output. Without a teacher it ends [Unrefuted], or
// [Proved] if it tries every input. Sampling is uniform, and [Settings.Votes] takes
// the majority of each bit.
//
// The outputs share the limits evenly. If some are too hard, the run finishes the
// others and then returns an [ErrLimit] that names them, as does
// [Device.Unfinished]. A constant output is no error unless all are constant.
func NewDeviceLearner(inputs, outputs []Port) *Learner[Bits, Bits, Device] {
	type plan = strategy[Bits, Bits, Device]
	blank, err := blankDevice(inputs, outputs)
	return &Learner[Bits, Bits, Device]{choose: func(context.Context, abilities) (plan, error) {
		if err != nil {
			return plan{}, err
		}
		return plan{
			domain: deviceDomain(blank),
			plan: func(float64) Plan {
				return Plan{Strategy: "formulas, then an automaton for each other output", Guarantee: Unrefuted, Queries: math.Inf(1)}
			},
			run: deviceRunner(blank),
		}, nil
	}}
}

func deviceRunner(blank *device.Device) runner[Bits, Device] {
	width := device.Width(blank.Outputs)
	initial := engine.Model[Bits]{Device: new(*blank), Answer: func(y packed.Bits) Bits { return Bits{width, y} }}
	initial.Device.Unfinished = search.Range(width)
	run := newRunner(initial,
		func(m engine.Model[Bits]) Device { return newDevice(m.Device) },
		func(r *session.Run[packed.Bits, Bits, engine.Model[Bits]]) {
			engine.Learn(r, engine.Model[Bits]{Device: blank, Answer: initial.Answer}, func(y Bits) packed.Bits { return y.ones })
		})
	return func(ctx context.Context, cfg session.Config[Bits], teacher session.Teacher[Bits, Device]) (Device, session.Outcome, error) {
		d, outcome, err := run(ctx, cfg, teacher)
		if unfinished := d.Unfinished(); errors.Is(err, ErrLimit) && len(unfinished) > 0 {
			err = fmt.Errorf("%w; %d of %d outputs are unfinished: %s", err, len(unfinished), width, listOutputs(blank.Outputs, unfinished))
		}
		return d, outcome, err
	}
}

// listOutputs names the first few of some output bits.
func listOutputs(ports []device.Port, bits []int) string {
	const shown = 16
	var list []string
	for _, bit := range bits[:min(len(bits), shown)] {
		list = append(list, fmt.Sprintf("%.80q", device.BitName(ports, bit)))
	}
	if len(bits) > shown {
		list = append(list, "…")
	}
	return strings.Join(list, ", ")
}
