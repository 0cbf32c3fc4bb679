package compact

import (
	"cmp"
	"slices"

	"github.com/querylearn/querylearn/internal/model/bdd"
	"github.com/querylearn/querylearn/internal/model/logic"
)

// An interval is a function that is only partly specified: it must be true on on,
// and false on off.
type interval struct{ on, off bdd.Ref }

func (f interval) not() interval { return interval{f.off, f.on} }

// A signal is a literal of the network and its function.
type signal struct {
	lit logic.Lit
	ref bdd.Ref
}

func (l *library) not(s signal) signal { return signal{s.lit.Not(), l.b.Not(s.ref)} }

func (l *library) or(x, y signal) signal {
	return l.note(signal{l.g.Or(x.lit, y.lit), l.b.Or(x.ref, y.ref)})
}

func (l *library) xor(x, y signal) signal {
	return l.note(signal{l.g.Xor(x.lit, y.lit), l.b.Xor(x.ref, y.ref)})
}

func (l *library) exists(f interval, vars bdd.Ref) interval {
	return interval{l.b.Exists(f.on, vars), l.b.Exists(f.off, vars)}
}

// build returns a signal within f. It is meaningless once the builder is full.
func (l *library) build(f interval) signal {
	switch {
	case f.on == bdd.False || l.b.Full():
		return signal{logic.False, bdd.False}
	case f.off == bdd.False:
		return signal{logic.True, bdd.True}
	}
	if s, ok := l.find(f); ok {
		return s
	}
	f, vars := l.trim(f)
	if len(vars) < 2 {
		s, _ := l.find(f)
		return s
	}
	l.b.Spend(len(vars) * len(vars) / 4) // for the pairs of variables
	or, and, xor := l.splitOr(f, vars), l.splitOr(f.not(), vars), l.splitXor(f, vars)
	switch best := max(or.merit, and.merit, xor.merit); {
	case best == 0:
		return l.buildWeak(f, vars)
	case or.merit == best:
		return l.buildOr(f, or)
	case and.merit == best:
		return l.not(l.buildOr(f.not(), and))
	}
	// Fixing one side leaves an operand of the XOR, and the rest then lacks the other side.
	first := l.b.Restrict(l.complete(f), xor.right)
	s := l.build(interval{first, l.b.Not(first)})
	return l.xor(s, l.build(interval{l.b.Mux(s.ref, f.on, f.off), l.b.Mux(s.ref, f.off, f.on)}))
}

// trim removes the variables that f can do without, and returns the others.
func (l *library) trim(f interval) (interval, []bdd.Ref) {
	var levels []int32
	for _, r := range l.b.Reach(f.on, f.off) {
		levels = append(levels, l.b.At(r).Level)
	}
	slices.Sort(levels)
	var vars []bdd.Ref
	specified := l.b.Or(f.on, f.off) == bdd.True
	for _, level := range slices.Compact(levels) {
		v := l.b.Literal(level, true)
		if specified || l.b.Meets(f.on, l.b.Exists(f.off, v)) {
			vars = append(vars, v)
		} else {
			f = l.exists(f, v)
		}
	}
	return f, vars
}

// complete returns a small function within f.
func (l *library) complete(f interval) bdd.Ref { return l.b.Restrict(f.on, l.b.Or(f.on, f.off)) }

// A split is two sets of variables, as cubes. One operand of a gate does without
// the left ones, and the other without the right ones.
type split struct {
	left, right bdd.Ref
	merit       int // 0 if there is no split
}

// group finds a split greedily. The variables i and j may lie on different sides
// only if apart says so, and the sides must also pass fits.
func (l *library) group(vars []bdd.Ref, apart func(i, j int) bool, fits func(left, right bdd.Ref) bool) split {
	var best split
	seeds := 0
	grouped := make([]bool, len(vars))
	for i := 0; i < len(vars) && seeds < maxSeeds && !l.b.Full(); i++ {
		j := len(vars) - 1
		for j > i && !apart(i, j) {
			j--
		}
		if j == i || grouped[i] && grouped[j] {
			continue
		}
		seeds++
		sides, cubes := [2][]int{{i}, {j}}, [2]bdd.Ref{vars[i], vars[j]}
		for k, v := range vars {
			smaller := int(bdd.Leaf(len(sides[1]) < len(sides[0])))
			for _, side := range []int{smaller, 1 - smaller} {
				if k == i || k == j || slices.ContainsFunc(sides[1-side], func(other int) bool { return !apart(k, other) }) {
					continue
				}
				if larger := l.b.And(cubes[side], v); fits(larger, cubes[1-side]) {
					sides[side], cubes[side], grouped[k] = append(sides[side], k), larger, true
					break
				}
			}
		}
		grouped[i], grouped[j] = true, true
		if len(sides[0]) > len(sides[1]) {
			cubes[0], cubes[1] = cubes[1], cubes[0] // the smaller operand is built first
		}
		// Few shared variables matter most, and then balance.
		merit := 4*(len(sides[0])+len(sides[1])) + min(len(sides[0]), len(sides[1]))
		if merit > best.merit {
			best = split{cubes[0], cubes[1], merit}
		}
	}
	return best
}

// sensitive returns the true points of f that a change of some variables makes false.
func (l *library) sensitive(f interval, vars bdd.Ref) bdd.Ref {
	return l.b.And(f.on, l.b.Exists(f.off, vars))
}

// splitOr looks for f = A ∨ B. There is one if no true point needs both sides.
func (l *library) splitOr(f interval, vars []bdd.Ref) split {
	points := make([]bdd.Ref, len(vars))
	for i, v := range vars {
		points[i] = l.sensitive(f, v)
	}
	return l.group(vars,
		func(i, j int) bool { return !l.b.Meets(points[i], points[j]) },
		func(left, right bdd.Ref) bool { return !l.b.Meets(l.sensitive(f, right), l.b.Exists(f.off, left)) })
}

// splitXor looks for f = A ⊕ B. There is one if the derivatives by the variables of
// one side do not depend on the other side.
func (l *library) splitXor(f interval, vars []bdd.Ref) split {
	whole := l.complete(f)
	reads := make([]map[int32]bool, len(vars))
	for i, v := range vars {
		reads[i] = map[int32]bool{}
		derivative := l.b.Xor(l.b.Restrict(whole, v), l.b.Restrict(whole, l.b.Not(v)))
		for _, r := range l.b.Reach(derivative) {
			reads[i][l.b.At(r).Level] = true
		}
	}
	return l.group(vars,
		func(i, j int) bool { return !reads[i][l.b.At(vars[j]).Level] },
		func(_, _ bdd.Ref) bool { return true })
}

// buildOr gives the first operand only the true points that need the left variables, and
// the second only those that the first turned out not to hold.
func (l *library) buildOr(f interval, s split) signal {
	first := l.build(l.exists(interval{l.sensitive(f, s.left), f.off}, s.right))
	return l.or(first, l.build(l.exists(interval{l.b.Diff(f.on, first.ref), f.off}, s.left)))
}

// buildWeak handles a function with no split. It takes out an OR or AND operand
// that does without many variables, which leaves the other operand more freedom.
func (l *library) buildWeak(f interval, vars []bdd.Ref) signal {
	or, orMerit := l.splitWeak(f, vars)
	and, andMerit := l.splitWeak(f.not(), vars)
	peel := func(f interval, without bdd.Ref) signal {
		first := l.build(l.exists(interval{l.b.Diff(f.on, l.sensitive(f, without)), f.off}, without))
		return l.or(first, l.build(interval{l.b.Diff(f.on, first.ref), f.off}))
	}
	switch {
	case orMerit > 0 && orMerit >= andMerit:
		return peel(f, or)
	case andMerit > 0:
		return l.not(peel(f.not(), and))
	}
	return l.buildCases(f, []signal{{l.g.Input(l.b.Order()[l.b.At(vars[0]).Level]), vars[0]}})
}

// buildCases builds f apart for each value of some signals, and selects among those.
func (l *library) buildCases(f interval, selectors []signal) signal {
	if len(selectors) == 0 || f.on == bdd.False || f.off == bdd.False {
		return l.build(f)
	}
	branch := func(s signal) signal {
		value := l.buildCases(interval{l.b.And(f.on, s.ref), l.b.And(f.off, s.ref)}, selectors[1:])
		return l.not(l.or(l.not(s), l.not(value)))
	}
	return l.or(branch(selectors[0]), branch(l.not(selectors[0])))
}

// splitWeak returns variables that a good share of the true points do not need. The
// merit is their number plus that share, so 0 if there are none.
func (l *library) splitWeak(f interval, vars []bdd.Ref) (without bdd.Ref, merit float64) {
	share := func(vars bdd.Ref) float64 {
		return l.b.Density(l.b.Diff(f.on, l.b.Exists(f.off, vars))) / l.b.Density(f.on)
	}
	shares := map[bdd.Ref]float64{}
	for _, v := range vars {
		shares[v] = share(v)
	}
	vars = slices.Clone(vars)
	slices.SortStableFunc(vars, func(v, w bdd.Ref) int { return cmp.Compare(shares[w], shares[v]) })
	without = bdd.True
	count := 0
	for _, v := range vars {
		larger := l.b.And(without, v)
		if s := share(larger); s > 0 && (count == 0 || s >= weakShare) {
			without, count = larger, count+1
			merit = float64(count) + s
		}
	}
	return without, merit
}
