package character

// This file interpolates a sum of characters with any roots of unity. Split the
// variables in two, and let the rows of a matrix set one half and its columns the
// other. If the characters are independent on each half, the rank is their number,
// and setting a variable acts on the columns as a linear map whose eigenvectors
// are the characters and whose eigenvalues are their roots.

import (
	"math"
	"slices"

	"github.com/querylearn/querylearn/internal/algebra/gf"
	"github.com/querylearn/querylearn/internal/base/packed"
)

// A pencil is one attempt, with one split of the variables.
type pencil struct {
	l           *learner
	u           *rootField
	left, right []int // positions in relevant

	rows    []packed.Vector // independent
	columns []packed.Vector
	matrix  gf.Matrix
	pivots  []int // independent columns
}

// A block is a set of characters that have agreed on every variable so far.
type block struct {
	filters gf.Matrix // combinations of the rows that cancel all other characters
	powers  []uint16
}

// newPencil returns a [fit] that gives up after a few attempts on the same
// variables.
func (l *learner) newPencil(u *rootField) fit {
	attempts, vars := 0, 0
	return func(*sum) ([]term, bool) {
		if len(l.relevant) > vars {
			attempts, vars = 0, len(l.relevant)
		}
		for attempts < pencilAttempts && !l.overspent {
			order := l.run.Rand().Perm(vars)
			p := &pencil{l: l, u: u, left: order[:vars/2], right: order[vars/2:]}
			if !p.findRank(spareLines << attempts) {
				break
			}
			attempts++
			if terms, ok := p.solve(); ok {
				return terms, true
			}
		}
		return nil, false
	}
}

func (p *pencil) mask(half []int) packed.Vector {
	mask := p.l.newPoint()
	for _, i := range half {
		mask.Flip(p.l.relevant[i])
	}
	return mask
}

// findRank grows a square matrix until it has spare rows. It gives up when a
// table of the whole function would cost little more.
func (p *pencil) findRank(spare int) bool {
	left, right := p.mask(p.left), p.mask(p.right)
	var rows []packed.Vector
	var matrix gf.Matrix
	for size := spare + 4; !p.l.overspent && 8*float64(size)*float64(size) <= math.Ldexp(1, len(p.l.relevant)); {
		p.l.run.Hold(8*p.u.Bytes(size, size) + p.l.pointBytes(3*size))
		old := len(rows)
		for i := old; i < size; i++ {
			x := p.l.randomPoint(p.l.isRelevant)
			if i < len(p.l.witnesses) {
				x = p.l.witnesses[len(p.l.witnesses)-1-i]
			}
			rows, p.columns = append(rows, intersect(x, left)), append(p.columns, intersect(x, right))
		}
		matrix = beside(matrix, p.l.hankel(p.l.field, p.l.fresh(), rows[:old], p.columns[old:]))
		matrix = append(matrix, p.l.hankel(p.l.field, p.l.fresh(), rows[old:], p.columns)...)

		span, independent := p.l.independentRows(matrix)
		// The more lines were wasted on the way, the rarer any missing one may be.
		rank, used := span.Rank(), 0
		if rank > 0 {
			used = 1 + max(independent[rank-1], slices.Max(span.Pivots()))
		}
		if wanted := used + (used - rank) + spare; wanted > size {
			size = wanted
			if rank+2 >= len(rows) {
				size += rank / 8
			}
			continue
		}
		for _, i := range independent {
			p.rows, p.matrix = append(p.rows, rows[i]), append(p.matrix, p.u.VectorOf(matrix[i].Ints()...))
		}
		p.pivots = span.Pivots()
		return true
	}
	return false
}

// independentRows returns a basis for part of a Hankel matrix and the rows in it.
// The rank cannot exceed the number of characters.
func (l *learner) independentRows(m gf.Matrix) (span *gf.Basis, rows []int) {
	span = l.field.NewBasis()
	for i, row := range m {
		l.spendOnRows(l.field, 2*span.Rank()+1, row.Len())
		if span.Insert(row) {
			rows = append(rows, i)
		}
	}
	if float64(len(rows)) > l.class.Terms {
		l.refuse(len(rows))
	}
	return span, rows
}

// beside appends the columns of b to a, which it may overwrite.
func beside(a, b gf.Matrix) gf.Matrix {
	for i, row := range b {
		for j := range row.Len() {
			a[i] = a[i].Append(row.At(j))
		}
	}
	return a
}

func (p *pencil) solve() ([]term, bool) {
	if len(p.rows) == 0 {
		return nil, true
	}
	identity := p.u.NewMatrix(len(p.rows), len(p.rows))
	for i, row := range identity {
		row.Set(i, 1)
	}
	blocks, ok := []block{{identity, make([]uint16, len(p.l.relevant))}}, true
	for _, i := range p.right {
		blocks, ok = p.separate(blocks, i)
		if !ok {
			return nil, false
		}
	}
	if len(blocks) < len(p.rows) {
		return nil, false
	}
	return p.readLeft(blocks)
}

// separate splits the blocks by their roots at the i-th relevant variable. It
// needs only about as many columns as the largest block has characters.
func (p *pencil) separate(blocks []block, i int) (next []block, ok bool) {
	variable, count := p.l.relevant[i], 0
	for _, b := range blocks {
		count = max(count, len(b.filters))
	}
	// The columns with the variable false, and with it true.
	sides := [2]gf.Matrix{p.u.NewMatrix(len(p.rows), 0), p.u.NewMatrix(len(p.rows), 0)}
	for have := 0; len(blocks) > 0; have, count = count, count+2+count/16 {
		if count > 16*len(p.rows)+64 || p.l.overspent {
			return nil, false
		}
		p.addColumns(count)
		var columns []packed.Vector
		for _, x := range p.columns[have:count] {
			columns = append(columns, flipped(x, variable))
		}
		for r, row := range p.l.hankel(p.u.Field, p.l.fresh(), p.rows, columns) {
			for c, x := range columns {
				bit := x.Bit(variable)
				sides[bit][r] = sides[bit][r].Append(row.At(c))
				sides[1-bit][r] = sides[1-bit][r].Append(p.matrix[r].At(have + c))
			}
		}
		var waiting []block
		for _, b := range blocks {
			before := p.u.NewBasis()
			for _, row := range p.product(b.filters, sides[0]) {
				p.l.spendOnRows(p.u.Field, 2*before.Rank(), count)
				before.Insert(row)
			}
			if before.Rank() < len(b.filters) {
				waiting = append(waiting, b)
				continue
			}
			parts, ok := p.eigenspaces(b, i, before, p.product(b.filters, sides[1]))
			if !ok {
				return nil, false
			}
			next = append(next, parts...)
		}
		blocks = waiting
	}
	return next, true
}

// addColumns adds random columns until there are count.
func (p *pencil) addColumns(count int) {
	old := len(p.columns)
	if old >= count {
		return
	}
	for right := p.mask(p.right); len(p.columns) < count; {
		p.columns = append(p.columns, p.l.randomPoint(right))
	}
	p.matrix = beside(p.matrix, p.l.hankel(p.u.Field, p.l.fresh(), p.rows, p.columns[old:]))
}

// product returns a×b, where b is not empty.
func (p *pencil) product(a, b gf.Matrix) gf.Matrix {
	m := p.u.NewMatrix(len(a), b[0].Len())
	for i, row := range m {
		p.l.spendOnRows(p.u.Field, len(b), row.Len())
		row.AddProduct(a[i], b)
	}
	return m
}

// eigenspaces splits a block, given its filtered rows before and after the i-th
// relevant variable is set. It reports false unless that acts as roots of unity do.
func (p *pencil) eigenspaces(b block, i int, before *gf.Basis, after gf.Matrix) (parts []block, ok bool) {
	size := len(after)
	action := make(gf.Matrix, size)
	for r, row := range after {
		p.l.spendOnRows(p.u.Field, 2*size, row.Len())
		action[r], ok = before.Express(row)
		if !ok {
			return nil, false
		}
	}
	if size == 1 {
		e, ok := p.u.log[action[0].At(0)]
		b.powers[i] = uint16(e)
		return []block{b}, ok
	}
	found := 0
	for e := 0; e < len(p.u.root) && found < size; e++ {
		if vectors := p.eigenvectors(action, p.u.root[e]); len(vectors) > 0 {
			part := block{p.product(vectors, b.filters), slices.Clone(b.powers)}
			part.powers[i] = uint16(e)
			parts, found = append(parts, part), found+len(vectors)
		}
	}
	return parts, found == size
}

// eigenvectors returns a basis of the rows v for which v×m = value×v.
func (p *pencil) eigenvectors(m gf.Matrix, value int) (vectors gf.Matrix) {
	span := p.u.NewBasis()
	var independent []int
	for r, row := range m {
		p.l.spendOnRows(p.u.Field, 4*len(m), len(m))
		row = row.Clone()
		row.Set(r, p.u.Sub(row.At(r), value))
		combination, added := span.Include(row)
		if added {
			independent = append(independent, r)
			continue
		}
		v := p.u.NewVector(len(m))
		v.Set(r, p.u.Neg(1))
		for k, c := range combination.Nonzero() {
			v.Set(independent[k], c)
		}
		vectors = append(vectors, v)
	}
	return vectors
}

// readLeft completes characters that are known on the right half. Any one row is a
// combination of them, with each coefficient scaled by the roots of the row's ones.
func (p *pencil) readLeft(blocks []block) ([]term, bool) {
	var columns []packed.Vector
	for _, c := range p.pivots {
		columns = append(columns, p.columns[c])
	}
	span := p.u.NewBasis()
	for _, b := range blocks {
		p.l.spend(float64(2 * len(columns) * len(p.right)))
		values := p.u.NewVector(len(columns))
		for c, x := range columns {
			e := 0
			for _, i := range p.right {
				e = (e + x.Bit(p.l.relevant[i])*int(b.powers[i])) % len(p.u.root)
			}
			values.Set(c, p.u.root[e])
		}
		p.l.spendOnRows(p.u.Field, 2*span.Rank(), len(columns))
		if !span.Insert(values) {
			return nil, false
		}
	}
	coefficients := func(ones ...int) gf.Vector {
		p.l.spendOnRows(p.u.Field, 2*span.Rank(), len(columns))
		v, _ := span.Express(p.l.hankel(p.u.Field, p.l.fresh(), []packed.Vector{p.l.newPoint(ones...)}, columns)[0])
		return v
	}

	terms := make([]term, len(blocks))
	for j, coeff := range coefficients().Ints() {
		terms[j] = term{coeff, blocks[j].powers}
		if coeff == 0 {
			return nil, false
		}
	}
	for _, i := range p.left {
		for j, scaled := range coefficients(p.l.relevant[i]).Ints() {
			e, ok := p.u.log[p.u.Mul(scaled, p.u.Inv(terms[j].coeff))]
			if !ok {
				return nil, false
			}
			terms[j].powers[i] = uint16(e)
		}
	}
	return terms, true
}
