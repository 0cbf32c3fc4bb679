package wordautomaton

// This file holds regular expressions, whose constructors keep them short.

import (
	"fmt"
	"slices"
	"strings"
)

type operator int

const (
	opClass operator = iota
	opRepeat
	opSequence // of no parts, it is the empty word
	opChoice
)

// An expression is immutable, and equal to any other with the same text. Nil matches
// nothing.
type expression struct {
	op          operator
	text        string
	runes       []rune
	parts       []*expression
	least, most int // of a repeat
}

const (
	unbounded = 1 << 20
	maxCount  = 1000 // the most that package regexp takes

	// maxFactored is the most choices among which common factors are sought.
	maxFactored = 24
)

var emptyWord = &expression{op: opSequence}

func class(runes []rune) *expression {
	return &expression{op: opClass, text: ClassText(runes), runes: runes}
}

// under returns the text of e as an operand of op.
func (e *expression) under(op operator) string {
	if e.op >= op {
		return "(" + e.text + ")"
	}
	return e.text
}

// counts returns e as a repeat, perhaps of once.
func (e *expression) counts() (base *expression, least, most int) {
	if e.op == opRepeat {
		return e.parts[0], e.least, e.most
	}
	return e, 1, 1
}

// factors returns e as a sequence, perhaps of one.
func (e *expression) factors() []*expression {
	if e.op == opSequence {
		return e.parts
	}
	return []*expression{e}
}

func repeat(e *expression, least, most int) *expression {
	most = min(most, unbounded)
	switch {
	case e == nil || e.text == "" || most == 0:
		return emptyWord
	case least == 1 && most == 1:
		return e
	case e.op == opRepeat && e.least <= 1 && (most == 1 || most == unbounded):
		// A part that may come once leaves no gaps among the counts.
		return repeat(e.parts[0], least*e.least, max(most, e.most))
	}
	operand := e.under(opRepeat)
	text := fmt.Sprintf("%s{%d,%d}", operand, least, most)
	shorten := func(other string) {
		if len(other) < len(text) {
			text = other
		}
	}
	copies := func(count int) string { return strings.Repeat(e.under(opChoice), min(count, 8)) }
	switch {
	case least == 0 && most == unbounded:
		text = operand + "*"
	case most == unbounded:
		text = fmt.Sprintf("%s{%d,}", operand, least)
		shorten(copies(least-1) + operand + "+")
	case least == most:
		text = fmt.Sprintf("%s{%d}", operand, least)
		shorten(copies(least))
	case least+1 == most:
		shorten(copies(least) + operand + "?")
	}
	return &expression{op: opRepeat, text: text, parts: []*expression{e}, least: least, most: most}
}

// sequence joins expressions, and counts neighbours that are repeats of the same thing.
func sequence(operands ...*expression) *expression {
	var parts []*expression
	for _, operand := range operands {
		if operand == nil {
			return nil
		}
		for _, factor := range operand.factors() {
			parts = append(parts, factor)
			for merged := true; merged; {
				parts, merged = mergeLast(parts)
			}
		}
	}
	if len(parts) == 1 {
		return parts[0]
	}
	var text strings.Builder
	for _, part := range parts {
		text.WriteString(part.under(opChoice))
	}
	return &expression{op: opSequence, text: text.String(), parts: parts}
}

func same(a, b []*expression) bool {
	return slices.EqualFunc(a, b, func(x, y *expression) bool { return x.text == y.text })
}

// maxPeriod is the most factors in a sequence that is recognized when it comes again.
const maxPeriod = 8

// mergeLast makes one repeat of the last parts, if they are of the same thing.
func mergeLast(parts []*expression) (_ []*expression, merged bool) {
	// ending reads the last k of some parts as a repeat.
	ending := func(parts []*expression, k int) (factors []*expression, least, most int) {
		if k > 1 {
			return parts[len(parts)-k:], 1, 1
		}
		base, least, most := parts[len(parts)-1].counts()
		return base.factors(), least, most
	}
	for k := 1; k < len(parts) && k <= maxPeriod; k++ {
		factors, least, most := ending(parts, k)
		before := parts[:len(parts)-k]
		for _, j := range []int{1, len(factors)} {
			if j > len(before) {
				continue
			}
			other, otherLeast, otherMost := ending(before, j)
			least, most := least+otherLeast, most+otherMost
			if same(factors, other) && least <= maxCount && (most <= maxCount || most >= unbounded) {
				return append(before[:len(before)-j], repeat(sequence(factors...), least, most)), true
			}
		}
	}
	return parts, false
}

// choices returns e as a choice, perhaps of one or none.
func (e *expression) choices() []*expression {
	switch {
	case e == nil:
		return nil
	case e.op == opChoice:
		return e.parts
	case e.op == opRepeat && e.least == 0 && e.most == 1:
		return append([]*expression{emptyWord}, e.parts[0].choices()...)
	}
	return []*expression{e}
}

// choice unites two expressions, and takes out common factors where that is shorter.
func choice(a, b *expression) *expression {
	parts := slices.Clone(a.choices())
	for _, added := range b.choices() {
		for i := 0; i < len(parts) && len(parts) <= maxFactored; i++ {
			if united := unite(parts[i], added); united != nil {
				parts, added = slices.Delete(parts, i, i+1), united
				i = -1
			}
		}
		parts = append(parts, added.choices()...)
	}
	count := len(parts)
	parts = slices.DeleteFunc(parts, func(e *expression) bool { return e.text == "" })
	least := 1 - min(count-len(parts), 1)
	switch {
	case count == 0:
		return nil
	case len(parts) <= 1:
		return repeat(sequence(parts...), least, 1)
	}
	slices.SortFunc(parts, func(x, y *expression) int { return strings.Compare(x.text, y.text) })
	var texts []string
	for _, part := range parts {
		texts = append(texts, part.text)
	}
	return repeat(&expression{op: opChoice, text: strings.Join(texts, "|"), parts: parts}, least, 1)
}

// unite returns one choice that stands for two, or nil if it knows none that is as short.
func unite(a, b *expression) *expression {
	baseA, leastA, mostA := a.counts()
	baseB, leastB, mostB := b.counts()
	switch {
	case a.text == b.text:
		return a
	case a.text == "" || b.text == "":
		return nil
	case a.op == opClass && b.op == opClass:
		return class(slices.Compact(slices.Sorted(slices.Values(slices.Concat(a.runes, b.runes)))))
	case baseA.text == baseB.text && max(leastA, leastB) <= min(mostA, mostB)+1:
		return repeat(baseA, min(leastA, leastB), max(mostA, mostB))
	}
	before, restA, restB := commonFactors(a.factors(), b.factors())
	after, restA, restB := commonFactors(reversed(restA), reversed(restB))
	if len(before)+len(after) == 0 {
		return nil
	}
	middle := choice(sequence(reversed(restA)...), sequence(reversed(restB)...))
	united := sequence(sequence(before...), middle, sequence(reversed(after)...))
	// Parentheses that cost a little now tend to be shared with later choices.
	if len(united.text) > len(a.text)+len(b.text)+2 {
		return nil
	}
	return united
}

// commonFactors splits off what two sequences start with. A repeat may give up some of
// its count.
func commonFactors(a, b []*expression) (common, restA, restB []*expression) {
	for len(a) > 0 && len(b) > 0 && a[0].text == b[0].text {
		common, a, b = append(common, a[0]), a[1:], b[1:]
	}
	if len(a) == 0 || len(b) == 0 {
		return common, a, b
	}
	baseA, leastA, mostA := a[0].counts()
	baseB, leastB, mostB := b[0].counts()
	shared := min(leastA, leastB)
	if baseA.text != baseB.text || shared == 0 {
		return common, a, b
	}
	less := func(least, most int, rest []*expression) []*expression {
		if most < unbounded {
			most -= shared
		}
		if most == 0 {
			return rest
		}
		return append([]*expression{repeat(baseA, least-shared, most)}, rest...)
	}
	return append(common, repeat(baseA, shared, shared)), less(leastA, mostA, a[1:]), less(leastB, mostB, b[1:])
}

func reversed(parts []*expression) []*expression {
	parts = slices.Clone(parts)
	slices.Reverse(parts)
	return parts
}
