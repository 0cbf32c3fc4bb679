package wordautomaton

import (
	"context"
	"slices"

	"github.com/querylearn/querylearn/internal/algebra/gf"
	"github.com/querylearn/querylearn/internal/base/fault"
)

const (
	maxCompareBytes = 1 << 30
	maxVisits       = 1 << 18 // over different fields
	visitBytes      = 256     // beyond its weights
	maxSifted       = 256     // visits at a time
	siftedBytes     = 1 << 28 // of arithmetic for them, so that cancelling is quick
)

// A visit is a word with the weights that it leads to in two automata.
type visit struct {
	left, right gf.Vector
	parent      int // the visit of the word without its last symbol
	symbol      rune
}

// A sieve returns the positions of the visits that may lead to a difference to
// which no earlier one does.
type sieve func([]visit) (kept []int)

// spanSieve passes over weights that are a combination of earlier ones, so it
// keeps no more visits than there are states.
func spanSieve(f *gf.Field, states int) sieve {
	basis, joint := f.NewBasis(), gf.Matrix{}
	return func(visits []visit) []int {
		joint = append(joint, f.NewMatrix(max(len(visits)-len(joint), 0), states)...)
		for k, v := range visits {
			joint[k].Copy(v.left)
			joint[k].AddAt(v.left.Len(), v.right)
		}
		return basis.InsertAll(joint[:len(visits)])
	}
}

// repeatSieve passes over only the very same weights. Different fields have no
// combinations in common.
func repeatSieve() sieve {
	seen := map[string]bool{}
	return func(visits []visit) (kept []int) {
		for k, v := range visits {
			if key := v.left.Key() + v.right.Key(); !seen[key] {
				seen[key], kept = true, append(kept, k)
			}
		}
		return kept
	}
}

// Differ returns a shortest word, over both alphabets, on which two automata
// differ. It searches breadth first.
func Differ(ctx context.Context, a, b *Automaton) (word string, found bool, err error) {
	runes := slices.Clone(b.Alphabet.symbols)
	for _, r := range a.Alphabet.symbols {
		if b.Alphabet.Index(r) < 0 {
			runes = append(runes, r)
		}
	}
	sift, sameField := repeatSieve(), a.Field.Equal(b.Field)
	if sameField {
		sift = spanSieve(a.Field, a.States()+b.States())
	}
	bytes := a.Field.Bytes(1, a.States()) + b.Field.Bytes(1, b.States())
	differs := func(v visit) bool { return v.left.Dot(a.Final) != v.right.Dot(b.Final) }

	var visits []visit
	waiting := []visit{{left: a.Start(), right: b.Start()}}
	if differs(waiting[0]) {
		return "", true, nil
	}
	// The steps add each symbol in turn to each visit in turn.
	for step := int64(0); len(waiting) > 0; {
		for _, k := range sift(waiting) {
			visits = append(visits, waiting[k])
		}
		switch full := int64(len(visits))*(3*bytes+visitBytes) > maxCompareBytes; {
		case !sameField && (full || len(visits) > maxVisits):
			return "", false, fault.Limit("automata over different fields are compared on all the weights that words lead to, and these reach more than %d; build both over one field", len(visits)-1)
		case full:
			return "", false, fault.Limit("comparing automata of %d and %d states needs more than %d bytes", a.States(), b.States(), maxCompareBytes)
		}
		room := min(maxSifted, 1+siftedBytes/(bytes*int64(min(len(visits), a.States()+b.States()))+1))
		for waiting = waiting[:0]; int64(len(waiting)) < room && step < int64(len(visits))*int64(len(runes)); step++ {
			if err := ctx.Err(); err != nil {
				return "", false, err
			}
			next := visit{a.Field.NewVector(a.States()), b.Field.NewVector(b.States()), int(step / int64(len(runes))), runes[step%int64(len(runes))]}
			a.Advance(next.left, visits[next.parent].left, a.Alphabet.Index(next.symbol))
			b.Advance(next.right, visits[next.parent].right, b.Alphabet.Index(next.symbol))
			if differs(next) {
				return spell(visits, next), true, nil
			}
			waiting = append(waiting, next)
		}
	}
	return "", false, nil
}

// spell returns the word of a visit other than the first.
func spell(visits []visit, last visit) string {
	symbols := []rune{last.symbol}
	for i := last.parent; i > 0; i = visits[i].parent {
		symbols = append(symbols, visits[i].symbol)
	}
	slices.Reverse(symbols)
	return string(symbols)
}
