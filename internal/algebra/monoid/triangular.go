package monoid

import (
	"fmt"
	"strings"

	"github.com/querylearn/querylearn/internal/algebra/gf"
	"github.com/querylearn/querylearn/internal/base/fault"
)

// triangular numbers a matrix by its entries on and above the diagonal, row by
// row, as digits of which the first is least significant.
type triangular struct {
	size  int
	field *gf.Field
}

// Larger matrices cannot be indexed over any field.
const maxMatrix = 10

type matrix [maxMatrix][maxMatrix]int32

// Triangular returns the upper-triangular matrices, singular ones included.
func Triangular(size int, f *gf.Field) (*Monoid, error) {
	if size < 1 {
		return nil, fault.Invalid("a matrix cannot have %d rows", size)
	}
	title := fmt.Sprintf("T%d(F%d)", size, f.Order())
	if size > maxMatrix {
		return nil, tooLarge(title)
	}
	order, ok := IntPower(f.Order(), size*(size+1)/2)
	if !ok {
		return nil, tooLarge(title)
	}
	t := triangular{size, f}
	return newMonoid(title, order, t.elementary(0, 0, 1), t), nil
}

func (t triangular) unpack(a int, x *matrix) {
	base := t.field.Order()
	for i := range t.size {
		for j := i; j < t.size; j++ {
			x[i][j], a = int32(a%base), a/base
		}
	}
}

func (t triangular) pack(x *matrix) (a int) {
	for i := t.size - 1; i >= 0; i-- {
		for j := t.size - 1; j >= i; j-- {
			a = a*t.field.Order() + int(x[i][j])
		}
	}
	return a
}

// elementary returns the identity matrix with one entry replaced.
func (t triangular) elementary(row, column, value int) int {
	var x matrix
	for i := range t.size {
		x[i][i] = 1
	}
	x[row][column] = int32(value)
	return t.pack(&x)
}

// mul is quickest if b is a generator, which has few entries.
func (t triangular) mul(a, b int) int {
	var x, y, product matrix
	t.unpack(a, &x)
	t.unpack(b, &y)
	for k := range t.size {
		for j := k; j < t.size; j++ {
			for i := 0; i <= k && y[k][j] != 0; i++ {
				term := int(x[i][k])
				if y[k][j] != 1 {
					term = t.field.Mul(term, int(y[k][j]))
				}
				product[i][j] = int32(t.field.Add(int(product[i][j]), term))
			}
		}
	}
	return t.pack(&product)
}

// generators leaves out the other entries above the diagonal, which are
// commutators of these and their conjugates.
func (t triangular) generators() (gens []int) {
	root := t.field.Generator()
	for i := range t.size {
		gens = append(gens, t.elementary(i, i, 0), t.elementary(i, i, root))
		if i > 0 {
			gens = append(gens, t.elementary(i-1, i, 1))
		}
	}
	return gens
}

func (t triangular) name(a int) string {
	var x matrix
	t.unpack(a, &x)
	rows := make([]string, t.size)
	for i := range rows {
		rows[i] = strings.Trim(fmt.Sprint(x[i][:t.size]), "[]")
	}
	return "[" + strings.Join(rows, "; ") + "]"
}

func (t triangular) spec() Spec {
	return Spec{Kind: "triangular", N: t.size, Field: t.field.Order(), Modulus: t.field.Modulus()}
}
