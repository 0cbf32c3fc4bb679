package device

// This file hides the public type of an answer from the rest of the engine.

import (
	"context"
	"iter"
	"slices"

	"github.com/querylearn/querylearn/internal/base/packed"
	"github.com/querylearn/querylearn/internal/learn/arithmetic"
	"github.com/querylearn/querylearn/internal/model/device"
	"github.com/querylearn/querylearn/internal/session"
)

// A Model is a device whose answers are given the type A.
type Model[A comparable] struct {
	Device *device.Device
	Answer func(packed.Bits) A
}

// Eval implements [session.Model].
func (m Model[A]) Eval(x packed.Bits) A { return m.Answer(m.Device.Eval(x)) }

// EvalAll is Eval for many queries, which go through each diagram together.
func (m Model[A]) EvalAll(xs []packed.Bits, answers []A) {
	vars, outputs := device.Width(m.Device.Inputs), device.Width(m.Device.Outputs)
	for group := range slices.Chunk(xs, lanes) {
		b, others := newBlock(vars, outputs), device.Device{Outputs: m.Device.Outputs}
		for _, x := range group {
			b.add(x)
		}
		for _, driver := range m.Device.Drivers {
			if part, ok := driver.Part.(device.Automaton); ok && part.Machine.Source() != nil {
				d := part.Machine.Diagram()
				b.outputs[driver.Outputs[0]] ^= b.accepted(d, d.Root, b.used, new(0))
			} else {
				others.Drivers = append(others.Drivers, driver)
			}
		}
		y := packed.NewVector(outputs)
		for lane, x := range group {
			clear(y)
			if len(others.Drivers) > 0 {
				others.Eval(x).Unpack(y)
			}
			for bit, word := range b.outputs {
				y[bit/64] ^= word >> lane & 1 << (bit % 64)
			}
			answers[lane] = m.Answer(packed.Pack(y))
		}
		answers = answers[len(group):]
	}
}

// Learn learns a device with the ports of blank. Bits is the inverse of blank.Answer.
func Learn[A comparable](r *session.Run[packed.Bits, A, Model[A]], blank Model[A], bits func(A) packed.Bits) {
	newEngine(&typedRun[A]{r, blank.Answer, bits}, blank.Device).learn()
}

// A run is the part of a [session.Run] that the engine uses, with packed answers.
type run interface {
	arithmetic.Oracle
	Context() context.Context
	Poll()
	Hold(bytes int64)
	Fail(error)
	Testing(func())
	HasTeacher() bool
	Enumerates(cost float64) bool
	EnumeratesForEffort() bool

	allAnswers() iter.Seq2[int, packed.Bits]
	propose(*device.Device)
	refute(*device.Device, session.Tests[packed.Bits]) (found bool)
}

type typedRun[A comparable] struct {
	*session.Run[packed.Bits, A, Model[A]]
	answer func(packed.Bits) A
	bits   func(A) packed.Bits
}

func (r *typedRun[A]) AskAll(qs []packed.Bits) []packed.Bits {
	answers := make([]packed.Bits, len(qs))
	for i, a := range r.Run.AskAll(make([]A, 0, len(qs)), qs) {
		answers[i] = r.bits(a)
	}
	return answers
}

func (r *typedRun[A]) Answer(i int) (x, y packed.Bits) {
	x, a := r.Run.Answer(i)
	return x, r.bits(a)
}

func (r *typedRun[A]) allAnswers() iter.Seq2[int, packed.Bits] {
	return func(yield func(int, packed.Bits) bool) {
		for i, a := range r.AllAnswers() {
			if !yield(i, r.bits(a)) {
				return
			}
		}
	}
}

func (r *typedRun[A]) propose(d *device.Device) { r.Propose(Model[A]{d, r.answer}) }

func (r *typedRun[A]) refute(d *device.Device, tests session.Tests[packed.Bits]) (found bool) {
	_, _, found = r.Refute(Model[A]{d, r.answer}, tests)
	return found
}
