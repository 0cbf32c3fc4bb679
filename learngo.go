package querylearn

// This file learns a Go function through reflection.

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"strconv"
	"strings"

	"github.com/querylearn/querylearn/internal/base/fault"
	"github.com/querylearn/querylearn/internal/base/packed"
)

// The limits of [LearnGo].
const (
	maxGoBytes = 1 << 16 // in one parameter or result

	// maxGoCalls is below the default, so that a hash is given up in seconds.
	maxGoCalls = 1 << 20
)

// LearnGo learns f, a Go function that is cheap to call and depends only on its
// arguments. Its parameters and results must be booleans, integers, or arrays or
// structs of those. Print the model to see its formulas, or call [Device.Formula].
//
// The names are those of the parameters and then of the results. Parameters without
// one are a, b, c and so on, and results are out, or out0, out1 and so on. Each
// integer or boolean within them is a port, named as in Go: a[3] or b.X.
//
// It runs [NewDeviceLearner], and has that learner's guarantee. After 2^20 calls it
// gives up with [ErrLimit]. If f panics, the error is [ErrInvalid] and gives the
// arguments.
func LearnGo(ctx context.Context, f any, names ...string) (Result[Device], error) {
	g, err := newGoFunc(f, names)
	if err != nil {
		return refused[Device](), err
	}
	l := NewDeviceLearner(portsOf(g.inputs), portsOf(g.outputs))
	l.MaxQueries = maxGoCalls
	res, err := l.Learn(ctx, FuncContext(g.call))
	if errors.Is(err, ErrLimit) && res.Model != nil {
		// The learner's own advice is about settings, which the caller has not got.
		err = fault.Limit("found no formula or small diagram for %d of the %d result bits in %d calls; "+
			"learn a simpler part of the function, or use NewDeviceLearner, which takes hints and higher limits",
			len(res.Model.Unfinished()), g.outputBits, res.Stats.Queries)
	}
	if errors.Is(err, ErrConstant) {
		err = fmt.Errorf("%w to NewDeviceLearner, unless the function really is constant", ErrConstant)
	}
	if g.panicked != nil {
		err = g.panicked
	}
	return res, err
}

// A goFunc is a function whose arguments and results are laid out as ports.
type goFunc struct {
	f               reflect.Value
	inputs, outputs []goPort
	outputBits      int
	panicked        error
}

// A goPort is an integer or a boolean within a list of values.
type goPort struct {
	Port
	find func(values []reflect.Value) reflect.Value
}

func portsOf(list []goPort) []Port {
	ports := make([]Port, len(list))
	for i, p := range list {
		ports[i] = p.Port
	}
	return ports
}

func newGoFunc(f any, names []string) (*goFunc, error) {
	g := &goFunc{f: reflect.ValueOf(f)}
	switch {
	case f == nil || g.f.Kind() == reflect.Func && g.f.IsNil():
		return nil, fault.Invalid("the function is nil")
	case g.f.Kind() != reflect.Func:
		return nil, fault.Invalid("LearnGo needs a function, not a value of type %T", f)
	}
	t := g.f.Type()
	if len(names) > t.NumIn()+t.NumOut() {
		return nil, fault.Invalid("there are %d names for the %d parameters and results of %v", len(names), t.NumIn()+t.NumOut(), t)
	}
	for i := range t.NumIn() + t.NumOut() {
		ports, name, place, typeAt := &g.inputs, "x"+strconv.Itoa(i), i, t.In
		switch {
		case i >= t.NumIn() && t.NumOut() == 1:
			ports, name, place, typeAt = &g.outputs, "out", 0, t.Out
		case i >= t.NumIn():
			ports, name, place, typeAt = &g.outputs, "out"+strconv.Itoa(i-t.NumIn()), i-t.NumIn(), t.Out
		case i < 26:
			name = string(rune('a' + i))
		}
		if i < len(names) && names[i] != "" {
			name = names[i]
		}
		if err := addPorts(ports, name, typeAt(place), func(values []reflect.Value) reflect.Value { return values[place] }); err != nil {
			return nil, err
		}
	}
	if len(g.inputs) == 0 || len(g.outputs) == 0 {
		return nil, fault.Invalid("%v must both take and return at least one integer or boolean", t)
	}
	for _, p := range g.outputs {
		g.outputBits += p.Bits
	}
	return g, nil
}

// addPorts adds a port for each integer and boolean in a value of type t.
func addPorts(ports *[]goPort, name string, t reflect.Type, find func([]reflect.Value) reflect.Value) (err error) {
	if t.Size() > maxGoBytes {
		return fault.Limit("%s has more than %d bytes; learn a function of a part of it", name, maxGoBytes)
	}
	switch zero := reflect.Zero(t); {
	case t.Kind() == reflect.Bool:
		*ports = append(*ports, goPort{Port{Name: name, Bits: 1}, find})
	case zero.CanInt() || zero.CanUint():
		*ports = append(*ports, goPort{Port{Name: name, Bits: t.Bits(), Signed: zero.CanInt()}, find})
	case t.Size() == 0:
	case t.Kind() == reflect.Array:
		for i := 0; i < t.Len() && err == nil; i++ {
			err = addPorts(ports, fmt.Sprintf("%s[%d]", name, i), t.Elem(), func(v []reflect.Value) reflect.Value { return find(v).Index(i) })
		}
	case t.Kind() == reflect.Struct:
		for i := 0; i < t.NumField() && err == nil; i++ {
			if field := t.Field(i); field.Name != "_" {
				err = addPorts(ports, name+"."+field.Name, field.Type, func(v []reflect.Value) reflect.Value { return find(v).Field(i) })
			}
		}
	case t.Kind() == reflect.Slice || t.Kind() == reflect.String:
		return fault.Invalid("%s has type %v, which has no fixed size; wrap the function in one that uses an array, such as [8]byte", name, t)
	default:
		return fault.Invalid("%s has type %v; wrap the function in one that uses only booleans, integers, and arrays or structs of them", name, t)
	}
	return err
}

func (g *goFunc) call(_ context.Context, x Bits) (y Bits, err error) {
	args := make([]reflect.Value, g.f.Type().NumIn())
	for i := range args {
		args[i] = reflect.New(g.f.Type().In(i)).Elem()
	}
	at := 0
	for _, p := range g.inputs {
		bits := x.ones.Word(at/64)>>(at%64) | x.ones.Word(at/64+1)<<(64-at%64)
		setBits(p.find(args), bits)
		at += p.Bits
	}
	defer func() {
		if cause := recover(); cause != nil {
			g.panicked = fault.Invalid("the function panicked on %s: %v; it must return a value for all arguments", g.describe(args), cause)
			err = g.panicked
		}
	}()
	results := g.f.Call(args)
	ones := packed.NewVector(g.outputBits + 64)
	at = 0
	for _, p := range g.outputs {
		bits := getBits(p.find(results)) & (1<<p.Bits - 1)
		ones[at/64] |= bits << (at % 64)
		ones[at/64+1] |= bits >> (64 - at%64)
		at += p.Bits
	}
	return Bits{g.outputBits, packed.Pack(ones)}, nil
}

// setBits stores the low bits of a word in a port.
func setBits(v reflect.Value, bits uint64) {
	if !v.CanSet() { // an unexported field
		v = reflect.NewAt(v.Type(), v.Addr().UnsafePointer()).Elem()
	}
	switch {
	case v.CanInt():
		v.SetInt(int64(bits))
	case v.CanUint():
		v.SetUint(bits)
	default:
		v.SetBool(bits&1 == 1)
	}
}

func getBits(v reflect.Value) uint64 {
	switch {
	case v.CanInt():
		return uint64(v.Int())
	case v.CanUint():
		return v.Uint()
	case v.Bool():
		return 1
	}
	return 0
}

// describe lists the values of the first few ports.
func (g *goFunc) describe(args []reflect.Value) string {
	const shown = 32
	var list []string
	for _, p := range g.inputs[:min(len(g.inputs), shown)] {
		list = append(list, fmt.Sprintf("%s = %v", p.Name, p.find(args)))
	}
	if len(g.inputs) > shown {
		list = append(list, "…")
	}
	return strings.Join(list, ", ")
}
