package session

import (
	"math/rand/v2"
	"strconv"
	"testing"
)

func TestTableNumbersQueriesLikeAMap(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	got, want := newTable[bool](), map[string]int{}
	for range 50_000 {
		query := strconv.Itoa(rng.IntN(30_000))[1:]
		number, known := want[query]
		if !known {
			number = len(want)
			want[query] = number
		}
		before := got.find(query)
		if index, added := got.intern(query); index != number || added == known || (before == number) != known {
			t.Fatalf("%q: found %d, then %d (added: %v); want %d (known: %v)", query, before, index, added, number, known)
		}
	}
}
