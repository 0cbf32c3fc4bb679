package gf

const (
	rackRows   = 256
	stripWords = 8 // a cache line
)

// A rack holds vectors over F2 that are reduced together, by the method of the
// four Russians: sums of a few rows are worked out once, and all the vectors look
// them up.
type rack struct {
	rests, factors Matrix // as for [Echelon.Reduce]

	words  []uint64 // of all the rests
	stride int      // of those, in whole strips
	chosen []uint64 // for each vector, the rows of one block to add
	sums   *stripSums
}

// A stripSums has one strip of every sum of each four rows of a block. It fits in
// the first cache.
type stripSums [16][16][stripWords]uint64

// newRack returns a rack of count vectors, for an echelon of up to the given rank.
func newRack(count, columns, rank int) *rack {
	stride := (Two.words(columns) + stripWords - 1) / stripWords * stripWords
	r := &rack{
		rests: make(Matrix, count), factors: Two.NewMatrix(count, rank),
		words: make([]uint64, count*stride), stride: stride, chosen: make([]uint64, count), sums: new(stripSums),
	}
	for i := range r.rests {
		r.rests[i] = FromBits(r.words[i*stride:], columns)
	}
	return r
}

// reduce reduces the first count vectors by the full blocks of e.
func (r *rack) reduce(e *Echelon, count int) {
	chosen := r.chosen[:count]
	for k := range e.full {
		rows, pivots := e.rows[64*k:][:64], e.rowPivots()[64*k:][:64]
		var needed uint64
		for i := range chosen {
			chosen[i] = e.full[k].choose(r.rests[i].words, pivots)
			r.factors[i].words[k] = chosen[i]
			needed |= chosen[i]
		}
		for from := e.full[k].first >> 6 &^ (stripWords - 1); from < r.stride && needed != 0; from += stripWords {
			r.sums.fill(rows, from)
			r.sums.add(r.words[from:], r.stride, chosen)
		}
	}
}

// fill takes the strip that starts at the given word.
func (s *stripSums) fill(rows Matrix, from int) {
	for i := range rows {
		strip, row := &s[i/4][1<<(i%4)], rows[i].words
		if len(row) >= from+stripWords {
			words := [stripWords]uint64(row[from:]) // a direct copy would be a call
			*strip = words
		} else {
			clear(strip[copy(strip[:], row[min(from, len(row)):]):])
		}
	}
	s.complete()
}

// completePortable works out the other sums from those of one row.
func (s *stripSums) completePortable() {
	for group := range s {
		sums := &s[group]
		for set := 3; set < len(sums); set++ {
			for i := range stripWords {
				sums[set][i] = sums[set&-set][i] ^ sums[set&(set-1)][i]
			}
		}
	}
}

// addPortable adds the rows chosen[i] to the strip that starts at v[i*stride].
func (s *stripSums) addPortable(v []uint64, stride int, chosen []uint64) {
	for i, rows := range chosen {
		strip := (*[stripWords]uint64)(v[i*stride:])
		for group := 0; rows != 0; group, rows = group+4, rows>>16 {
			a, b, c, d := &s[group][rows&15], &s[group+1][rows>>4&15], &s[group+2][rows>>8&15], &s[group+3][rows>>12&15]
			for k := range strip {
				strip[k] ^= a[k] ^ b[k] ^ c[k] ^ d[k]
			}
		}
	}
}
