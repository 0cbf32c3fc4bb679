package intern

import (
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"
)

func TestTableNumbersStringsLikeAMap(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	draw := func() string {
		s := strconv.Itoa(rng.IntN(30_000))[1:] // some are empty
		if rng.IntN(100) == 0 {
			return strings.Repeat(s, 1<<rng.IntN(16))
		}
		return s
	}
	table, numbers := New(), map[string]int{}
	want := func(s string) (number int, known bool) {
		if number, known = numbers[s]; !known {
			number = len(numbers)
			numbers[s] = number
		}
		return number, known
	}
	for range 500 {
		for range rng.IntN(200) {
			s := draw()
			number, known := want(s)
			before := table.Find(s)
			if got, added := table.Add(s); got != number || added == known || (before == number) != known {
				t.Fatalf("%.20q: found %d, then %d (added: %v); want %d (known: %v)", s, before, got, added, number, known)
			}
		}
		group := make([]string, rng.IntN(200))
		for i := range group {
			group[i] = draw()
		}
		for i, got := range AddAll(table, nil, group) {
			if number, _ := want(group[i]); got != number {
				t.Fatalf("%.20q is number %d in a group, want %d", group[i], got, number)
			}
		}
	}
	if table.Len() != len(numbers) {
		t.Errorf("the table has %d strings, want %d", table.Len(), len(numbers))
	}
	for s, number := range numbers {
		if got := table.At(number); got != s {
			t.Fatalf("string %d is %.20q, want %.20q", number, got, s)
		}
	}
}
