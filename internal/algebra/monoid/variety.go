package monoid

import (
	"context"
	"slices"

	"github.com/querylearn/querylearn/internal/algebra/gf"
)

// Primes says for which primes p something holds. It is None, Every or the one
// prime.
type Primes int

// The values of Primes that are not primes.
const (
	None  Primes = 0
	Every Primes = 1
)

// primesOf returns the primes that can be the order of a field and of which n
// is a power.
func primesOf(n int) Primes {
	if n == 1 {
		return Every
	}
	p := n
	for d := 2; d <= min(n/d, 1<<16); d++ {
		if n%d == 0 {
			p = d
			break
		}
	}
	for n%p == 0 {
		n /= p
	}
	if n > 1 || !gf.IsPrime(p) {
		return None
	}
	return Primes(p)
}

func (p Primes) and(q Primes) Primes {
	switch {
	case p == Every:
		return q
	case q == Every, q == p:
		return p
	}
	return None
}

// Least returns the least of the primes, or zero.
func (p Primes) Least() int {
	if p == Every {
		return 2
	}
	return int(p)
}

// Varieties says where a monoid lies.
type Varieties struct {
	Idempotents   int
	Aperiodic, DA bool

	// These describe all the subgroups together. Class and DerivedLength are the
	// greatest, and mean something only if Nilpotent and Solvable.
	Nilpotent, Solvable  bool
	Class, DerivedLength int
	Orders               Primes // each order is a power of p
	DerivedOrders        Primes // so is that of each commutator subgroup

	HasU     bool   // U divides the monoid
	DAStarG  bool   // DA ⋆ G
	DAStarGp int    // the least p that was found for DA ⋆ Gp, or zero
	LGpCom   Primes // LGp ⓜ Com
}

// Varieties decides each variety. It remembers its result.
func (m *Monoid) Varieties(ctx context.Context) (Varieties, error) {
	if v := m.varieties.Load(); v != nil {
		return *v, ctx.Err()
	}
	v, err := classify(ctx, m)
	if err == nil {
		err = ctx.Err()
	}
	if err != nil {
		return Varieties{}, err
	}
	m.varieties.Store(&v)
	return v, nil
}

func classify(ctx context.Context, m *Monoid) (Varieties, error) {
	v := Varieties{Nilpotent: true, Solvable: true, Orders: Every, DerivedOrders: Every, DAStarG: true, LGpCom: Every}
	// Two common families need no enumeration, so they may be of any size.
	if m.IsCommutative() && !slices.ContainsFunc(m.Generators(), func(a int) bool { return m.mul(a, a) != a }) {
		v.Idempotents, v.Aperiodic, v.DA, v.DAStarGp = m.order, true, true, 2
		return v, nil
	}
	if m.IsAbelian() {
		v.Idempotents, v.Class, v.DerivedLength, v.Orders = 1, 1, 1, primesOf(m.order)
		v.DAStarGp = v.Orders.Least()
		return v, nil
	}

	if m.IsGroup() { // whose Green's relations say nothing; this halves the time
		if err := m.checkAnalyzable(); err != nil {
			return v, err
		}
		v.addSubgroup(wholeGroup(ctx, m))
		v.Idempotents, v.DAStarGp, v.LGpCom = 1, v.Orders.Least(), v.DerivedOrders
		return v, nil
	}

	g, err := newGreen(ctx, m)
	if err != nil {
		return v, err
	}
	classes := g.regularClasses()
	index := make([]int32, m.order)
	for _, c := range classes {
		if len(c.subgroup) > 1 {
			v.addSubgroup(newSubgroup(ctx, m, c, index))
		}
	}
	v.Idempotents, v.Aperiodic, v.DA = len(g.idempotents), v.Orders == Every, g.inDA()
	blocks := g.idempotentBlocks()
	v.HasU, v.DAStarG = !blocks.complete, blocks.closed
	// Neither U nor a group outside Gp ⋆ Ab divides a monoid in LGp ⓜ Com.
	v.LGpCom = None
	if !v.HasU && v.DerivedOrders != None {
		v.LGpCom = g.commutativeKernel(ctx, classes)
	}
	if v.DAStarG {
		v.DAStarGp, err = g.leastSeparatingPrime(ctx, classes, blocks, v.Orders)
	}
	return v, err
}

func (v *Varieties) addSubgroup(s *subgroup) {
	v.Orders = v.Orders.and(primesOf(len(s.elements)))
	if !v.Solvable {
		return // nothing else can change
	}
	derived := s.derivedSeries()
	v.DerivedOrders = v.DerivedOrders.and(primesOf(len(derived[min(1, len(derived)-1)].elements)))
	v.Solvable, v.DerivedLength = len(derived.last().elements) == 1, max(v.DerivedLength, len(derived)-1)
	v.Nilpotent = v.Nilpotent && v.Solvable
	if v.Nilpotent {
		central := s.centralSeries()
		v.Nilpotent, v.Class = len(central.last().elements) == 1, max(v.Class, len(central)-1)
	}
}

// inDA reports whether every element of a regular J-class is idempotent.
func (g *green) inDA() bool {
	regular := make([]bool, g.j.count)
	for _, e := range g.idempotents {
		regular[g.j.of[e]] = true
	}
	count := 0
	for _, j := range g.j.of {
		if regular[j] {
			count++
		}
	}
	return count == len(g.idempotents)
}

// commutativeKernel decides LGp ⓜ Com: under the least congruence whose quotient
// is commutative, the class of each idempotent must be locally a p-group. It is
// locally a group just if its idempotents share a J-class, and that group is
// then the part of a maximal subgroup that lies in the class.
func (g *green) commutativeKernel(ctx context.Context, classes []regularClass) Primes {
	same := newForest(g.m.order)
	var pending [][2]int32
	identify := func(a, b int32) {
		if same.union(a, b) {
			pending = append(pending, [2]int32{a, b})
		}
	}
	gens := g.m.Generators()
	for _, x := range gens {
		for k := range gens {
			identify(g.right.from(x)[k], g.left.from(x)[k])
		}
	}
	for len(pending) > 0 && ctx.Err() == nil {
		a, b := int(pending[len(pending)-1][0]), int(pending[len(pending)-1][1])
		pending = pending[:len(pending)-1]
		for k := range gens {
			identify(g.right.from(a)[k], g.right.from(b)[k])
			identify(g.left.from(a)[k], g.left.from(b)[k])
		}
	}

	home := map[int32]int32{}
	for _, e := range g.idempotents {
		class := same.find(int32(e))
		if j, ok := home[class]; ok && j != g.j.of[e] {
			return None
		}
		home[class] = g.j.of[e]
	}
	primes := Every
	for _, c := range classes {
		size := 0
		for _, a := range c.subgroup {
			if same.find(int32(a)) == same.find(int32(c.idempotent)) {
				size++
			}
		}
		primes = primes.and(primesOf(size))
	}
	return primes
}
