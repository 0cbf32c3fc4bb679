package querylearn

import (
	"cmp"
	"fmt"
	"sync"

	"github.com/querylearn/querylearn/internal/algebra/gf"
)

// A Field is a finite field with elements 0 to Order()-1. The base-p digits of
// an element are the coefficients of a polynomial, the constant term least
// significant. The zero Field has two elements. Fields with the same arithmetic
// are equal under ==.
type Field struct {
	shared *gf.Field // nil for two elements
}

// NewField returns the field whose order is the given prime below 2^31, or prime
// power up to 2^16. The optional modulus lists the coefficients of a monic
// irreducible polynomial, constant term first. The default is the one whose
// digits form the least number.
func NewField(order int, modulus ...int) (Field, error) {
	f, err := gf.New(order, modulus...)
	if err != nil {
		return Field{}, err
	}
	return publicField(f), nil
}

// fields holds one copy of each field, by name, so that == works.
var fields sync.Map

func publicField(f *gf.Field) Field {
	if f.Order() == 2 {
		return Field{}
	}
	shared, _ := fields.LoadOrStore(Field{f}.String(), f)
	return Field{shared.(*gf.Field)}
}

// arithmetic returns the field as the engines use it.
func (f Field) arithmetic() *gf.Field { return cmp.Or(f.shared, gf.Two) }

// Order returns the number of elements.
func (f Field) Order() int { return f.arithmetic().Order() }

// Add returns a+b. Numbers that are not elements are first reduced modulo the
// order.
func (f Field) Add(a, b int) int { return f.arithmetic().Add(f.element(a), f.element(b)) }

// Mul returns a×b. Numbers that are not elements are first reduced modulo the
// order.
func (f Field) Mul(a, b int) int { return f.arithmetic().Mul(f.element(a), f.element(b)) }

func (f Field) element(a int) int {
	a %= f.Order()
	if a < 0 {
		a += f.Order()
	}
	return a
}

// Equal reports whether f == g. It lets go-cmp compare fields.
func (f Field) Equal(g Field) bool { return f == g }

// String names the field, as in "GF(7)" or "GF(4, modulus [1 1 1])".
func (f Field) String() string {
	if modulus := f.arithmetic().Modulus(); modulus != nil {
		return fmt.Sprintf("GF(%d, modulus %v)", f.Order(), modulus)
	}
	return fmt.Sprintf("GF(%d)", f.Order())
}
