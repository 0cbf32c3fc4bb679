package wordtest

import (
	"regexp"
	"regexp/syntax"
	"slices"
	"testing"

	ql "github.com/querylearn/querylearn"
)

// ASCII is the printable characters.
const ASCII = ` !"#$%&'()*+,-./0123456789:;<=>?@ABCDEFGHIJKLMNOPQRSTUVWXYZ[\]^_` + "`abcdefghijklmnopqrstuvwxyz{|}~"

// Matcher returns the function that is 1 on the whole words that match a pattern.
func Matcher(pattern string) func(word string) int {
	expression := regexp.MustCompile("^(?:" + pattern + ")$")
	return func(word string) int { return indicator(expression.MatchString(word)) }
}

// FromRegexp returns the automaton of a pattern without anchors, by the subset construction
// on the program that package regexp compiles it to.
func FromRegexp(t testing.TB, alphabet, pattern string) ql.Automaton[string, int] {
	t.Helper()
	parsed, err := syntax.Parse(pattern, syntax.Perl)
	if err != nil {
		t.Fatal(err)
	}
	program, err := syntax.Compile(parsed.Simplify())
	if err != nil {
		t.Fatal(err)
	}
	// A set has a byte for each instruction.
	var include func(set []byte, at uint32)
	include = func(set []byte, at uint32) {
		if set[at] == 1 {
			return
		}
		set[at] = 1
		switch inst := program.Inst[at]; inst.Op {
		case syntax.InstAlt:
			include(set, inst.Out)
			include(set, inst.Arg)
		case syntax.InstCapture, syntax.InstNop:
			include(set, inst.Out)
		}
	}
	start := make([]byte, len(program.Inst))
	include(start, uint32(program.Start))
	sets, numbers := [][]byte{start}, map[string]int{string(start): 0}
	match := slices.IndexFunc(program.Inst, func(inst syntax.Inst) bool { return inst.Op == syntax.InstMatch })
	var final []int
	var transitions []ql.Transition
	for from := 0; from < len(sets); from++ {
		final = append(final, int(sets[from][match]))
		for _, r := range alphabet {
			next := make([]byte, len(start))
			for at, inst := range program.Inst {
				if sets[from][at] == 1 && len(inst.Rune) > 0 && inst.MatchRune(r) {
					include(next, inst.Out)
				}
			}
			if _, known := numbers[string(next)]; !known {
				numbers[string(next)], sets = len(sets), append(sets, next)
			}
			transitions = append(transitions, ql.Transition{From: from, To: numbers[string(next)], Symbol: r, Weight: 1})
		}
	}
	return Build(t, alphabet, ql.Field{}, final, transitions)
}
