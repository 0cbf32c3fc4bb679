package zmod

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/querylearn/querylearn/internal/algebra/gf"
)

const width = 3

type vector [width]int

// closure adds every multiple of v to every member.
func closure(members map[vector]bool, v vector, m int) map[vector]bool {
	larger := map[vector]bool{}
	for u := range members {
		for !larger[u] {
			larger[u] = true
			for i := range u {
				u[i] = (u[i] + v[i]) % m
			}
		}
	}
	return larger
}

func TestSpanAgreesWithEnumeration(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	for _, m := range []int{2, 3, 4, 6, 8, 9, 12, 16, 18} {
		for range 12 {
			s, members := Zero(m, width), map[vector]bool{{}: true}
			x := s.NewPoint()
			for range 4 {
				var v vector
				scale := 1 + rng.IntN(m-1)
				for i := range v {
					v[i] = rng.IntN(m) * scale % m
				}
				x.SetEntries(slices.All(v[:]))
				larger, grew := s.With(x)
				if grew == members[v] {
					t.Fatalf("modulo %d, adding %v gives grew = %t", m, v, grew)
				}
				checkSpan(t, s, members) // the smaller span is unchanged
				s, members = larger, closure(members, v, m)
			}
			checkSpan(t, s, members)
		}
	}
}

func checkSpan(t *testing.T, s Span, members map[vector]bool) {
	t.Helper()
	length := 0
	for _, power := range gf.Factor(len(members)) {
		length += power.Exponent
	}
	if s.Length() != length {
		t.Fatalf("modulo %d, %d members have length %d", s.m, len(members), s.Length())
	}
	var forms []vector
	for e := range s.Equations() {
		var y vector
		for column, a := range s.Coefficients(e) {
			y[column] = a
		}
		forms = append(forms, y)
	}
	x := s.NewPoint()
	for i := range s.m * s.m * s.m {
		v := vector{i % s.m, i / s.m % s.m, i / s.m / s.m}
		x.SetEntries(slices.All(v[:]))
		solves := !slices.ContainsFunc(forms, func(y vector) bool { return (y[0]*v[0]+y[1]*v[1]+y[2]*v[2])%s.m != 0 })
		if s.Contains(x) != members[v] || solves != members[v] {
			t.Fatalf("modulo %d, %v: contained %t, solves %v %t, member %t", s.m, v, s.Contains(x), forms, solves, members[v])
		}
	}
}

// A large span switches to its equations after some uses.
func TestLargeSpanOfPlantedEquation(t *testing.T) {
	const n = 40
	rng := rand.New(rand.NewPCG(3, 4))
	for _, m := range []int{2, 12, 1 << 10, 360360, gf.MaxPrime} {
		ring := gf.Residues(m)
		planted := make([]int, n-1)
		for i := range planted {
			planted[i] = rng.IntN(m)
		}
		draw := func(offset int) []int {
			v := make([]int, n)
			v[n-1] = offset
			for i, a := range planted {
				v[i] = rng.IntN(m)
				v[n-1] = ring.Add(v[n-1], ring.Mul(a, v[i]))
			}
			return v
		}
		s := Zero(m, n)
		x := s.NewPoint()
		for range 2 * n {
			x.SetEntries(slices.All(draw(0)))
			s, _ = s.With(x)
		}
		for i := range 60 {
			offset := i % 2 * (1 + rng.IntN(m-1))
			if x.SetEntries(slices.All(draw(offset))); s.Contains(x) != (offset == 0) {
				t.Fatalf("modulo %d, use %d is wrong about offset %d", m, i, offset)
			}
		}
	}
}
