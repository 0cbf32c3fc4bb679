package querylearn

// This file gives an automaton over words the forms that people read.

import (
	"context"
	"fmt"
	"io"
	"maps"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/querylearn/querylearn/internal/base/fault"
	"github.com/querylearn/querylearn/internal/format/dot"
	"github.com/querylearn/querylearn/internal/model/wordautomaton"
)

// Determinize returns the automaton with the fewest states that has the values of a and
// exactly one transition, of weight 1, for each state and symbol. A dead state counts. A
// hash or a checksum may need too many: past 2^18 states or 2^22 transitions, it returns
// [ErrLimit].
func Determinize(ctx context.Context, a Automaton[string, int]) (Automaton[string, int], error) {
	dfa, err := dfaOf(ctx, a)
	if err != nil {
		return nil, err
	}
	return &wordAutomaton{dfa.Automaton(a.Field().arithmetic())}, nil
}

// Regexp returns a short expression, in the syntax of package regexp, for the words on
// which a is not zero. It has no anchors, so to match whole strings compile
// "^(?:" + expression + ")$". It returns [ErrLimit] where [Determinize] does, and if it
// finds no expression of at most 64 KiB, as for most check digits.
func Regexp(ctx context.Context, a Automaton[string, int]) (string, error) {
	dfa, err := dfaOf(ctx, a)
	if err != nil {
		return "", err
	}
	return dfa.Regexp(ctx, wordautomaton.MaxRegexpBytes)
}

func dfaOf(ctx context.Context, a Automaton[string, int]) (*wordautomaton.DFA, error) {
	w, ok := a.(*wordAutomaton)
	if !ok {
		return nil, fault.Invalid("%T is not an automaton of this package", a)
	}
	return w.machine.Determinize(ctx, wordautomaton.MaxDFAStates)
}

// What String and WriteDOT show at the most.
const (
	maxShownStates     = 512 // deterministic ones
	maxListedStates    = 16
	maxShownExpression = 400 // bytes
	maxShownClass      = 200 // runes
)

// smallDFA returns the deterministic form, or nil if that is much larger.
func (a *wordAutomaton) smallDFA() *wordautomaton.DFA {
	dfa, err := a.machine.Determinize(context.Background(), maxShownStates)
	if err != nil || dfa.States() > max(2*a.machine.States(), 64) {
		return nil
	}
	return dfa
}

// String gives the size and then, if the deterministic form is small, an expression for a
// language or the transitions for any other function.
func (a *wordAutomaton) String() string {
	text := fmt.Sprintf("automaton over %v with %d states, on the symbols %s", a.Field(), a.machine.States(), shownClass(a.machine.Alphabet.Symbols()))
	dfa := a.smallDFA()
	if dfa == nil {
		return text
	}
	if isLanguage(dfa) {
		if expression, err := dfa.Regexp(context.Background(), maxShownExpression); err == nil {
			return text + ": " + expression
		}
	}
	if dfa.States() > maxListedStates {
		return fmt.Sprintf("%s; %d deterministic states", text, dfa.States())
	}
	for state, value := range dfa.Values {
		if dfa.IsDead(state) {
			continue
		}
		text += fmt.Sprintf("\nstate %d has the value %d", state, value)
		for to, runes := range dfa.Arrows(state) {
			text += fmt.Sprintf("; %s to %d", shownClass(runes), to)
		}
	}
	return text
}

func isLanguage(dfa *wordautomaton.DFA) bool { return slices.Max(dfa.Values) <= 1 }

func shownClass(runes []rune) string {
	text := wordautomaton.ClassText(runes)
	if utf8.RuneCountInString(text) <= maxShownClass {
		return text
	}
	return fmt.Sprintf("%.*s… (cut short; %d symbols in all)", maxShownClass, text, len(runes))
}

// WriteDOT draws the deterministic form if that is small, without its dead state. It
// labels each state with its number and any final weight. An edge has a class of symbols
// for each weight, and the weight unless that is 1.
func (a *wordAutomaton) WriteDOT(w io.Writer, names ...string) error {
	if _, err := newNamer("", 0, names); err != nil {
		return err
	}
	shown, isHidden := a, func(int) bool { return false }
	if dfa := a.smallDFA(); dfa != nil {
		shown = &wordAutomaton{dfa.Automaton(a.machine.Field)}
		isHidden = func(state int) bool { return state > 0 && dfa.IsDead(state) }
	}
	d := dot.NewWriter(w, "rankdir=LR;")
	for state, weight := range shown.Final() {
		if weight != 0 {
			d.Node(state, fmt.Sprintf("%d / %d", state, weight), "shape=doublecircle")
		} else if !isHidden(state) {
			d.Node(state, strconv.Itoa(state), "shape=circle")
		}
	}
	type arrow struct{ from, to int }
	var arrows []arrow
	symbols := map[arrow]map[int][]rune{} // by weight
	for t := range shown.Transitions() {
		key := arrow{t.From, t.To}
		if isHidden(t.To) {
			continue
		}
		if symbols[key] == nil {
			arrows, symbols[key] = append(arrows, key), map[int][]rune{}
		}
		symbols[key][t.Weight] = append(symbols[key][t.Weight], t.Symbol)
	}
	for _, key := range arrows {
		var labels []string
		for _, weight := range slices.Sorted(maps.Keys(symbols[key])) {
			label := shownClass(symbols[key][weight])
			if weight != 1 {
				label += " / " + strconv.Itoa(weight)
			}
			labels = append(labels, label)
		}
		d.Edge(key.from, key.to, strings.Join(labels, ", "))
	}
	return d.Close()
}
