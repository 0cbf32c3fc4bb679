package character

import (
	"math"

	"github.com/querylearn/querylearn/internal/algebra/gf"
	"github.com/querylearn/querylearn/internal/learn/search"
)

// A Class is a set of sums of characters.
type Class struct {
	Vars  int
	Prime int // the characteristic of the field
	Roots int // the number of roots of unity: at least 2, and coprime to Prime

	Terms    float64 // the most characters; +Inf if unknown
	Relevant int     // the most variables that a member depends on
	Certain  bool    // no chance of error is allowed

	// Advice ends an error. It says what the caller promised and how to relax it.
	Advice string
}

// Bounded reports whether the caller promised a size.
func (c Class) Bounded() bool { return !math.IsInf(c.Terms, 1) }

// weight returns the most variables whose AND can be a sum of the given number of
// characters. No larger subcube then has just one point on which such a sum is not
// zero. So unless the sum is zero everywhere, it is nonzero on a point with at most
// w ones, and on a fraction 2^-w of all points.
func (c Class) weight(terms float64) (w int) {
	for needed := 1.0; w < c.Relevant; w++ {
		// Subtracting a multiple of the zero half from the other leaves a smaller
		// AND, and cancels all terms with the commonest root at that variable.
		needed += math.Ceil(needed / float64(c.Roots-1))
		if w+1 == 3 && c.Prime == 2 && c.Roots == 3 {
			needed++ // by exhaustive search
		}
		if needed > terms {
			break
		}
	}
	return w
}

// Check returns the dearest test of a hypothesis that is in the class.
func (c Class) Check(delta float64) search.Check {
	if c.Certain {
		delta = 0
	}
	return search.Check{Vars: c.Vars, Weight: c.weight(2 * c.Terms), Delta: search.Share(delta, 1)}
}

// Queries returns an upper bound on the cost of a run, which is finite only for
// one that is certain.
func (c Class) Queries() float64 {
	if !c.Certain {
		return math.Inf(1)
	}
	// Each layer has at most two rows for each term.
	layers := 2 * c.Terms * search.BallSize(c.Vars, c.weight(c.Terms)+1)
	return c.allowance() + c.Check(0).Size() + layers + roundCost
}

// roundCost is charged to the allowance for the extra tests of each hypothesis.
const roundCost = 128

// allowance returns the most queries that interpolation may spend.
func (c Class) allowance() float64 {
	switch {
	case c.Certain:
		return 16 * (c.Terms + 16) * (c.Terms + float64(c.Vars) + 64)
	case c.Bounded() && c.Roots == 2: // it cannot fail
		return math.Inf(1)
	}
	return maxInterpolation
}

// A rootField is a field with its roots of unity.
type rootField struct {
	*gf.Field
	degree int         // over the prime field
	root   []int       // the powers of a primitive root
	log    map[int]int // the inverse of root
}

// MaxOrder is the order of the largest field in which sums are interpolated.
const MaxOrder = gf.MaxPower

// newRootField returns the least field of characteristic p with m roots of unity, or
// nil if that is too large.
func newRootField(p, m int) *rootField {
	order, degree := int64(p), 1
	for ; order <= MaxOrder && (order-1)%int64(m) != 0; degree++ {
		order *= int64(p)
	}
	if order > MaxOrder {
		return nil
	}
	field, err := gf.New(int(order))
	if err != nil {
		return nil
	}
	u := &rootField{Field: field, degree: degree, log: map[int]int{}}
	for a := 1; len(u.root) < m; a++ {
		candidate := u.Pow(a, (u.Order()-1)/m)
		u.root = append(u.root[:0], 1)
		for power := candidate; power != 1; power = u.Mul(power, candidate) {
			u.root = append(u.root, power)
		}
	}
	for e, root := range u.root {
		u.log[root] = e
	}
	return u
}

// trace maps the field linearly onto its prime field. Conjugates have one trace.
func (u *rootField) trace(a int) int {
	sum := a
	for range u.degree - 1 {
		a = u.Pow(a, u.Char())
		sum = u.Add(sum, a)
	}
	return sum
}
