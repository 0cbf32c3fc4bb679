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
)

// A visit is a word with the weights that it leads to in two automata.
type visit struct {
	left, right gf.Vector
	parent      int // the visit of the word without its last symbol
	symbol      rune
}

// A sieve reports whether a visit may lead to a difference to which no earlier one does.
type sieve func(visit) bool

// spanSieve passes over weights that are a combination of earlier ones, so it
// keeps no more visits than there are states.
func spanSieve(f *gf.Field, states int) sieve {
	basis, joint := f.NewBasis(), f.NewVector(states)
	return func(v visit) bool {
		joint.Copy(v.left)
		joint.AddAt(v.left.Len(), v.right)
		return basis.Insert(joint)
	}
}

// repeatSieve passes over only the very same weights. Different fields have no
// combinations in common.
func repeatSieve() sieve {
	seen := map[string]bool{}
	return func(v visit) bool {
		key := v.left.Key() + v.right.Key()
		fresh := !seen[key]
		seen[key] = true
		return fresh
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

	visits := []visit{{left: a.Start(), right: b.Start()}}
	if differs(visits[0]) {
		return "", true, nil
	}
	sift(visits[0])
	// The steps add each symbol in turn to each visit in turn.
	for step := int64(0); step < int64(len(visits))*int64(len(runes)); step++ {
		switch full := int64(len(visits))*(3*bytes+visitBytes) > maxCompareBytes; {
		case !sameField && (full || len(visits) > maxVisits):
			return "", false, fault.Limit("automata over different fields are compared on all the weights that words lead to, and these reach more than %d; build both over one field", len(visits)-1)
		case full:
			return "", false, fault.Limit("comparing automata of %d and %d states needs more than %d bytes", a.States(), b.States(), maxCompareBytes)
		}
		if err := ctx.Err(); err != nil {
			return "", false, err
		}
		next := visit{a.Field.NewVector(a.States()), b.Field.NewVector(b.States()), int(step / int64(len(runes))), runes[step%int64(len(runes))]}
		a.Advance(next.left, visits[next.parent].left, a.Alphabet.Index(next.symbol))
		b.Advance(next.right, visits[next.parent].right, b.Alphabet.Index(next.symbol))
		if differs(next) {
			return spell(visits, next), true, nil
		}
		if sift(next) {
			visits = append(visits, next)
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
