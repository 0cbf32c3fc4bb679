package arithmetic

// This file mends a formula that is wrong only where a few bits have special values.

import (
	"math/big"
	"slices"

	"github.com/querylearn/querylearn/internal/model/formula"
)

// fitExceptions adds special cases to f, one for each input that it still gets wrong.
func (t *target) fitExceptions(f *formula.Formula) {
	for count := 0; f != nil && !t.try(f.Type, f.Root) && t.missed != nil && count < maxExceptions; count++ {
		f = t.except(f, t.missed)
	}
}

// except returns f with a case for a cube of inputs around x, or nil if it finds none.
// The case is a constant, a port, or f changed by a constant.
func (t *target) except(f *formula.Formula, x *big.Int) *formula.Formula {
	// A bit is free if f stays wrong when it flips. At a special input f may be right by
	// accident, so a second pass starts from random free bits.
	free := new(big.Int)
	for pass := range 2 {
		t.flips(x)
		for at := range t.vars {
			if !t.agreesOn(f, xor(x, formula.Power(at))) {
				free.SetBit(free, at, 1)
			}
		}
		x = xor(x, and(free, t.random(pass)))
	}
	// The corners of the cube show whether it oversteps a range.
	inside := each(slices.Concat(t.cubes(probeCubes), []*big.Int{x, new(big.Int).Not(x)}), func(r *big.Int) *big.Int { return xor(x, and(free, r)) })
	t.values(inside...)

	fixed := slices.DeleteFunc(formula.Span(0, t.vars), func(at int) bool { return free.Bit(at) == 1 })
	value, predicted := t.value(x), t.predict(f, pack(x))
	cases := []*formula.Expr{formula.Number(value)}
	for _, port := range t.ports[:min(len(t.ports), maxPorts)] {
		cases = append(cases, port.cut(f.Type.Width).expr())
	}
	cases = append(cases,
		formula.Apply(formula.Add, f.Root, formula.Number(sub(value, integer(predicted)))),
		formula.Apply(formula.Xor, f.Root, formula.Number(xor(value, integer(predicted)))))
	for _, special := range cases {
		root := &formula.Expr{Op: formula.If, Bits: fixed, Value: and(x, new(big.Int).Not(free)), Args: []*formula.Expr{special, f.Root}}
		g, err := formula.New(t.vars, f.Bits, f.Type, root)
		if err == nil && !slices.ContainsFunc(inside, func(x *big.Int) bool { return !t.agreesOn(g, x) }) {
			return g
		}
	}
	return nil
}

func (t *target) agreesOn(f *formula.Formula, x *big.Int) bool {
	return t.agrees(f, pack(x), t.oracle.AskAll(packAll([]*big.Int{x}))[0])
}
