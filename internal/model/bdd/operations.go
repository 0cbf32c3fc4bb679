package bdd

// This file holds the operations on a builder's functions, after Bryant.

// An operator tells the remembered results of different operations apart.
type operator int32

const (
	opAnd operator = iota + 1
	opOr
	opXor
	opDiff
	opExists
	opRestrict
	opMeets
)

// A step is one recursive call of an operation.
type step struct {
	op   operator
	x, y Ref
}

type result struct {
	step
	value Ref
}

// recall returns the value of a step if it is remembered, or False once the
// builder is full. Otherwise it counts the step.
func (b *Builder) recall(s step) (value Ref, ok bool) {
	if len(b.memo) < len(b.slots)/2 {
		b.memo = make([]result, len(b.slots)/2)
	}
	if known := b.place(s); known.step == s {
		return known.value, true
	}
	b.Spend(1)
	return False, b.full
}

// Stop makes the builder full.
func (b *Builder) Stop() { b.full = true }

// Spend counts work that is done beside the operations, in their steps.
func (b *Builder) Spend(steps int) {
	b.steps -= int64(steps)
	b.full = b.full || b.steps < 0
}

func (b *Builder) remember(s step, value Ref) Ref {
	*b.place(s) = result{s, value}
	return value
}

func (b *Builder) place(s step) *result {
	return &b.memo[hash(int32(s.op), s.x, s.y)&uint32(len(b.memo)-1)]
}

// Cofactors returns r with the variable of a level set to false and to true. No
// variable of r may lie above that level.
func (b *Builder) Cofactors(r Ref, level int32) [2]Ref {
	if node := b.nodes[r]; node.Level == level {
		return node.Child
	}
	return [2]Ref{r, r}
}

// Split returns the top level of x and y, and their cofactors there.
func (b *Builder) Split(x, y Ref) (level int32, xs, ys [2]Ref) {
	level = min(b.nodes[x].Level, b.nodes[y].Level)
	return level, b.Cofactors(x, level), b.Cofactors(y, level)
}

// Literal returns the function that holds where a level's variable has the value.
func (b *Builder) Literal(level int32, value bool) Ref {
	return b.Node(level, Leaf(!value), Leaf(value))
}

// And returns x ∧ y.
func (b *Builder) And(x, y Ref) Ref { return b.apply(opAnd, x, y) }

// Or returns x ∨ y.
func (b *Builder) Or(x, y Ref) Ref { return b.apply(opOr, x, y) }

// Xor returns x ⊕ y.
func (b *Builder) Xor(x, y Ref) Ref { return b.apply(opXor, x, y) }

// Diff returns x ∧ ¬y.
func (b *Builder) Diff(x, y Ref) Ref { return b.apply(opDiff, x, y) }

// Not returns ¬x.
func (b *Builder) Not(x Ref) Ref { return b.Xor(x, True) }

// Mux returns one where the selector is true and zero elsewhere.
func (b *Builder) Mux(selector, zero, one Ref) Ref {
	return b.Or(b.Diff(zero, selector), b.And(one, selector))
}

func (b *Builder) apply(op operator, x, y Ref) Ref {
	if op != opDiff && x > y {
		x, y = y, x
	}
	switch {
	case x == y && (op == opXor || op == opDiff):
		return False
	case x == y, x == True && op == opAnd, x == False && (op == opOr || op == opXor):
		return y
	case x == False, x == True && op == opOr, y == False:
		return x
	case y == True:
		return False
	}
	s := step{op, x, y}
	if value, ok := b.recall(s); ok {
		return value
	}
	level, xs, ys := b.Split(x, y)
	return b.remember(s, b.Node(level, b.apply(op, xs[0], ys[0]), b.apply(op, xs[1], ys[1])))
}

// Meets reports whether x ∧ y can be true. It makes no nodes.
func (b *Builder) Meets(x, y Ref) bool {
	s := step{opMeets, min(x, y), max(x, y)}
	if s.x.IsLeaf() || x == y {
		return s.x != False
	}
	if value, ok := b.recall(s); ok {
		return value == True
	}
	_, xs, ys := b.Split(x, y)
	return b.remember(s, Leaf(b.Meets(xs[0], ys[0]) || b.Meets(xs[1], ys[1]))) == True
}

// Exists quantifies away the variables of a conjunction of positive literals.
func (b *Builder) Exists(x, vars Ref) Ref {
	if x.IsLeaf() {
		return x
	}
	node := b.nodes[x]
	for b.nodes[vars].Level < node.Level {
		vars = b.nodes[vars].Child[1]
	}
	if vars.IsLeaf() {
		return x
	}
	s := step{opExists, x, vars}
	if value, ok := b.recall(s); ok {
		return value
	}
	zero := b.Exists(node.Child[0], vars)
	switch {
	case b.nodes[vars].Level != node.Level:
		return b.remember(s, b.Node(node.Level, zero, b.Exists(node.Child[1], vars)))
	case zero == True:
		return b.remember(s, True)
	}
	return b.remember(s, b.Or(zero, b.Exists(node.Child[1], vars)))
}

// Restrict returns a function, usually smaller than x, that equals it wherever
// care holds (Coudert and Madre). If care is a cube, that is the cofactor.
func (b *Builder) Restrict(x, care Ref) Ref {
	if x.IsLeaf() || care.IsLeaf() {
		return x
	}
	s := step{opRestrict, x, care}
	if value, ok := b.recall(s); ok {
		return value
	}
	level, xs, cares := b.Split(x, care)
	switch {
	case cares[0] == False:
		return b.remember(s, b.Restrict(xs[1], cares[1]))
	case cares[1] == False:
		return b.remember(s, b.Restrict(xs[0], cares[0]))
	case xs[0] == xs[1]:
		return b.remember(s, b.Restrict(x, b.Or(cares[0], cares[1])))
	}
	return b.remember(s, b.Node(level, b.Restrict(xs[0], cares[0]), b.Restrict(xs[1], cares[1])))
}
