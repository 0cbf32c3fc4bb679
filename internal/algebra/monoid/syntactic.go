package monoid

import (
	"encoding/binary"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/querylearn/querylearn/internal/base/fault"
)

// The maps of a minimal automaton with more states take too much space anyway.
const maxStates = 1 << 13

// Syntactic returns the syntactic monoid of an automaton that starts in state 0,
// the element of each symbol and the elements of the accepted words. There is at
// least one symbol.
func Syntactic(symbols []string, next [][]int, final []int) (m *Monoid, letters, accepting []int, err error) {
	if err := checkAutomaton(len(symbols), next, final); err != nil {
		return nil, nil, nil, err
	}
	maps, accepts := minimize(next, final)
	m, letters, err = Transformations(maps, MaxEnumerated)
	if err != nil {
		return nil, nil, nil, err
	}
	for a := range m.order {
		if accepts[m.law.(pointLaw).apply(a, 0)] {
			accepting = append(accepting, a)
		}
	}
	m = spelled(m, letters, symbols)
	m.title = fmt.Sprintf("syntactic monoid of order %d", m.order)
	return m, letters, accepting, nil
}

func checkAutomaton(symbols int, next [][]int, final []int) error {
	if len(next) == 0 {
		return fault.Invalid("the automaton has no states")
	}
	if len(next) > maxStates {
		return fault.Limit("the automaton has %d states, more than the %d allowed", len(next), maxStates)
	}
	for state, row := range next {
		if len(row) != symbols {
			return fault.Invalid("state %d has %d transitions for %d symbols", state, len(row), symbols)
		}
		for _, to := range row {
			if to < 0 || to >= len(next) {
				return fault.Invalid("state %d leads to %d, which is out of range: the states are 0 to %d", state, to, len(next)-1)
			}
		}
	}
	for _, state := range final {
		if state < 0 || state >= len(next) {
			return fault.Invalid("final state %d is out of range: the states are 0 to %d", state, len(next)-1)
		}
	}
	return nil
}

// minimize returns the map of each symbol on the states of the minimal
// automaton, which starts in state 0, and which of them accept. It splits the
// reachable states by Moore's method.
func minimize(next [][]int, final []int) (maps [][]int, accepts []bool) {
	reached, seen := []int{0}, map[int]bool{0: true}
	for i := 0; i < len(reached); i++ {
		for _, to := range next[reached[i]] {
			if !seen[to] {
				seen[to], reached = true, append(reached, to)
			}
		}
	}
	isFinal, class := make([]bool, len(next)), make([]int, len(next))
	for _, state := range final {
		isFinal[state], class[state] = true, 1
	}
	var firsts []int // a state of each class
	var key []byte
	numbers := map[string]int{}
	for count := -1; len(firsts) > count; {
		count, firsts = len(firsts), firsts[:0]
		finer := make([]int, len(next))
		clear(numbers)
		for _, state := range reached {
			key = binary.AppendUvarint(key[:0], uint64(class[state]))
			for _, to := range next[state] {
				key = binary.AppendUvarint(key, uint64(class[to]))
			}
			number, known := numbers[string(key)]
			if !known {
				number = len(firsts)
				numbers[string(key)], firsts = number, append(firsts, state)
			}
			finer[state] = number
		}
		class = finer
	}
	maps = make([][]int, len(next[0]))
	for _, state := range firsts {
		accepts = append(accepts, isFinal[state])
		for symbol, to := range next[state] {
			maps[symbol] = append(maps[symbol], class[to])
		}
	}
	return maps, accepts
}

// spelling names each element of a monoid of transformations by its first word.
type spelling struct {
	pointLaw
	symbols []string
	words   func() []suffixed
}

// A suffixed is a word given as the element of a shorter one and a symbol.
type suffixed struct{ prefix, symbol int32 }

func spelled(m *Monoid, letters []int, symbols []string) *Monoid {
	return newMonoid(m.title, m.order, m.identity, spelling{m.law.(pointLaw), symbols, sync.OnceValue(func() []suffixed {
		words := make([]suffixed, 1, m.order)
		for a := 0; len(words) < m.order; a++ {
			for symbol, letter := range letters {
				if m.mul(a, letter) == len(words) {
					words = append(words, suffixed{int32(a), int32(symbol)})
				}
			}
		}
		return words
	})})
}

func (s spelling) name(a int) string {
	if a == 0 {
		return "ε"
	}
	var word []string
	for words := s.words(); a > 0; a = int(words[a].prefix) {
		word = append(word, s.symbols[words[a].symbol])
	}
	slices.Reverse(word)
	return strings.Join(word, "")
}

func (s spelling) spec() Spec {
	spec := s.pointLaw.spec()
	spec.Names = s.symbols
	return spec
}
