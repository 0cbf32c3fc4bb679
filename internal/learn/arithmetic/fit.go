package arithmetic

// This file takes each target through the classes, and judges the candidates.

import (
	"math/big"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/querylearn/querylearn/internal/base/packed"
	"github.com/querylearn/querylearn/internal/model/device"
	"github.com/querylearn/querylearn/internal/model/formula"
)

// An Oracle is a device behind a cache. Its methods are those of a session.
type Oracle interface {
	AskAll(qs []packed.Bits) []packed.Bits
	Asked() int
	Answer(i int) (x, y packed.Bits)
	Rand() *rand.Rand
	Spend(work int64, advice string)
	MaxWork() float64
	Effort() int64
}

// A learner holds what all targets share. Inputs are integers of vars bits.
type learner struct {
	oracle Oracle
	inputs []device.Port
	ports  []field // the inputs again
	vars   int

	uniform []*big.Int    // see random
	probes  []*big.Int    // see cubes
	tests   []packed.Bits // see confirm

	start, useful int   // calls made before Fit, and for targets that got a formula
	enumerated    int64 // work
}

// A field is an integer made of input bits, lowest first.
type field struct {
	bits   []int
	signed bool
}

// A target is an integer made of output bits, lowest first.
type target struct {
	*learner
	outputs []int
	signed  bool

	best   *formula.Formula // the shortest that has never been wrong
	length int              // of its text
	near   *formula.Formula // the one that was wrong least often, if that was rare
	misses int              // of near
	missed *big.Int         // an input on which the last candidate was wrong
}

// Fit returns formulas for some of the wanted output bits, at most one for each. They
// agree with all cached answers, or else with all but a few that are not typical.
func Fit(o Oracle, inputs, outputs []device.Port, wanted packed.Vector) (drivers []device.Driver) {
	l := &learner{oracle: o, inputs: inputs, vars: device.Width(inputs), start: o.Asked()}
	if l.vars < cubeDimension || l.vars > maxInputs {
		return nil
	}
	l.ports = fieldsOf(inputs)
	attempt := func(t *target, fit func(*target)) {
		before := o.Asked()
		if len(t.outputs) == 0 || len(t.outputs) > formula.MaxWidth {
			return
		}
		fit(t)
		if t.best == nil && t.near != nil && t.misses <= o.Asked()/rareShare {
			t.best = t.near // for the caller to mend
		}
		if t.best != nil {
			drivers = append(drivers, device.Driver{Part: t.best, Outputs: t.outputs})
			l.useful += o.Asked() - before
		}
	}
	pins := &target{learner: l}
	for _, port := range fieldsOf(outputs) {
		switch {
		case slices.ContainsFunc(port.bits, func(bit int) bool { return !wanted.At(bit) }):
		case len(port.bits) == 1:
			pins.outputs = append(pins.outputs, port.bits[0])
		case len(outputs) == 1:
			attempt(&target{learner: l, outputs: port.bits, signed: port.signed}, (*target).fitOnlyPort)
		default:
			attempt(&target{learner: l, outputs: port.bits, signed: port.signed}, (*target).fitPort)
		}
	}
	attempt(pins, (*target).fitPins)
	return drivers
}

func fieldsOf(ports []device.Port) []field {
	fields, at := make([]field, len(ports)), 0
	for i, p := range ports {
		fields[i] = field{formula.Span(at, at+p.Bits), p.Signed && p.Bits > 1}
		at += p.Bits
	}
	return fields
}

// fitOnlyPort is fitPort for a device with no other output. A constant word then gets
// a formula too: nothing else would test it, and the run reports it as an error anyway.
func (t *target) fitOnlyPort() {
	t.fitPort()
	if !t.varies() && len(t.outputs) >= 8 {
		t.try(formula.TypeFor(len(t.outputs), t.signed), formula.Number(t.probed()[0]))
		t.near = nil
	}
}

// fitPort tries the classes in order of cost.
func (t *target) fitPort() {
	if !t.varies() {
		return
	}
	t.fitLinear()
	if t.best != nil && (len(t.ports) > maxEnumerated || t.best.IsCRC(t.inputs)) || t.allowance() <= 0 {
		return
	}
	live := t.live()
	for _, fit := range []func([]field){t.fitPolynomial, t.fitSlice} {
		if t.best == nil {
			fit(live)
		}
	}
	if t.best != nil {
		t.fitMixed(live)
	}
	t.enumerate(live, shortBank)
	if t.best == nil && t.vars <= maxFlipped {
		near, misses := t.near, t.misses
		t.fitExceptions(near)
		t.near, t.misses = near, misses
	}
	for _, fit := range []func(){t.fitProduct, func() { t.enumerate(live, fullBank) }, t.fitTable} {
		if t.best == nil && t.allowance() > 0 {
			fit()
		}
	}
}

// allowance returns how many more calls may be risked on a class that may not fit.
func (l *learner) allowance() int {
	limit := max(maxWaste*min(max(1, l.oracle.MaxWork()), 1<<10), float64(min(l.oracle.Effort()/64, 1<<20)))
	return int(limit) - (l.oracle.Asked() - l.start - l.useful)
}

func (l *learner) spend(work int) { l.oracle.Spend(int64(work), "learn fewer or narrower ports") }

// try reports whether an expression is the best candidate so far, and if so keeps it.
func (t *target) try(typ formula.Type, root *formula.Expr) bool {
	t.missed = nil
	f, err := formula.New(t.vars, len(t.outputs), typ, root)
	if err != nil {
		return false // Go would not compute it as intended
	}
	probes := packAll(t.cubes(probeCubes))
	for i, y := range t.oracle.AskAll(probes) {
		if !t.agrees(f, probes[i], y) {
			t.missed = t.probes[i]
			return false
		}
	}
	text := f.Summary(t.inputs, device.Port{Bits: len(t.outputs), Signed: t.signed})
	length := len(text) - strings.Count(text, " ")
	if typ.Width > max(64, len(t.outputs)) {
		length *= 4 // its full text is in big integers
	}
	if f.IsCRC(t.inputs) {
		length = 0 // its parameters say more than any shorter text
	}
	if t.best != nil && length >= t.length || !t.confirm(f) {
		return false
	}
	t.best, t.length = f, length
	return true
}

// confirm reports whether f agrees with every cached answer and with the tests. It
// stops testing once f has been wrong too often to stand even with exceptions.
func (t *target) confirm(f *formula.Formula) bool {
	misses, checked := 0, 0
	for _, count := range []int{0, crcTests, tests} {
		if count > crcTests && f.IsCRC(t.inputs) {
			break
		}
		t.oracle.AskAll(t.someTests(count))
		for asked := t.oracle.Asked(); checked < asked; checked++ {
			t.spend(4 * t.vars)
			x, y := t.oracle.Answer(checked)
			if t.agrees(f, x, y) {
				continue
			}
			misses, t.missed = misses+1, integer(x.Vector(t.vars))
			if misses > asked/nearShare {
				return false
			}
		}
	}
	if misses > 0 && (t.near == nil || misses < t.misses) {
		t.near, t.misses = f, misses
	}
	return misses == 0
}

func (t *target) predict(f *formula.Formula, x packed.Bits) packed.Vector {
	value := packed.NewVector(len(t.outputs))
	f.Eval(x, value)
	return value
}

func (t *target) agrees(f *formula.Formula, x, y packed.Bits) bool {
	value := t.predict(f, x)
	for k, bit := range t.outputs {
		if value.At(k) != y.At(bit) {
			return false
		}
	}
	return true
}
