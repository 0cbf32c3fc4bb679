package querylearn

// This file holds the saved form of a device.

import (
	"errors"
	"fmt"
	"slices"

	"github.com/querylearn/querylearn/internal/model/device"
	"github.com/querylearn/querylearn/internal/model/formula"
)

const deviceKind = "device"

type savedDevice struct {
	Inputs     []device.Port `json:"inputs"`
	Outputs    []device.Port `json:"outputs"`
	Parts      []savedPart   `json:"parts"`
	Unfinished []int         `json:"unfinished,omitempty"`
}

// A savedPart has its outputs and one other field.
type savedPart struct {
	Outputs   []int              `json:"outputs"`
	Automaton *savedBitAutomaton `json:"automaton,omitempty"`
	Gates     *savedCone         `json:"gates,omitempty"`
	Formula   *formula.Formula   `json:"formula,omitempty"`
}

func (d *deviceModel) MarshalJSON() ([]byte, error) {
	saved := savedDevice{d.parts.Inputs, d.parts.Outputs, make([]savedPart, len(d.parts.Drivers)), d.parts.Unfinished}
	for i, driver := range d.parts.Drivers {
		saved.Parts[i].Outputs = driver.Outputs
		switch part := driver.Part.(type) {
		case device.Automaton:
			saved.Parts[i].Automaton = new((&bitAutomaton{d.vars, part.Machine}).saved())
		case *formula.Formula:
			saved.Parts[i].Formula = part
		case device.Gates:
			saved.Parts[i].Gates = new(saveCone(part.Cone))
		}
	}
	return marshalModel(deviceKind, saved)
}

func init() { registerKind(deviceKind, loadDevice) }

func loadDevice(saved savedDevice) (Device, error) {
	d, err := blankDevice(saved.Inputs, saved.Outputs)
	if err != nil {
		return nil, err
	}
	vars, outputs := device.Width(d.Inputs), device.Width(d.Outputs)
	for i, p := range saved.Parts {
		part, bits, err := p.load(d.Inputs, vars)
		if err != nil {
			return nil, fmt.Errorf("part %d: %w", i, err)
		}
		if len(p.Outputs) != bits || !increasingBelow(slices.Sorted(slices.Values(p.Outputs)), outputs) {
			return nil, fmt.Errorf("part %d must drive %d different outputs below %d", i, bits, outputs)
		}
		d.Drivers = append(d.Drivers, device.Driver{Part: part, Outputs: p.Outputs})
	}
	if !increasingBelow(saved.Unfinished, outputs) {
		return nil, errors.New("an unfinished output is out of range or out of order")
	}
	d.Unfinished = saved.Unfinished
	return newDevice(d), nil
}

// load returns the part and the number of bits in its value.
func (p savedPart) load(_ []device.Port, vars int) (part device.Part, bits int, err error) {
	kinds := 0
	if p.Automaton != nil {
		kinds++
		if p.Automaton.Vars != vars {
			return nil, 0, fmt.Errorf("it has %d variables, not %d", p.Automaton.Vars, vars)
		}
		a, err := loadBitAutomaton(*p.Automaton)
		if err != nil {
			return nil, 0, err
		}
		part, bits = device.Automaton{Machine: a.(*bitAutomaton).machine}, 1
	}
	if p.Gates != nil {
		kinds++
		cone, err := p.Gates.load(vars)
		if err != nil {
			return nil, 0, err
		}
		part, bits = device.Gates{Cone: cone}, len(cone.Outputs)
	}
	if f := p.Formula; f != nil {
		kinds++
		part, err = formula.New(vars, f.Bits, f.Type, f.Root)
		if err != nil {
			return nil, 0, err
		}
		bits = f.Bits
	}
	if kinds != 1 {
		return nil, 0, fmt.Errorf("it has %d definitions, not one", kinds)
	}
	return part, bits, nil
}

// increasingBelow reports whether the numbers rise strictly within [0, limit).
func increasingBelow(numbers []int, limit int) bool {
	last := -1
	for _, n := range numbers {
		if n <= last {
			return false
		}
		last = n
	}
	return last < limit
}
