package netlist

import (
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/querylearn/querylearn/internal/base/intern"
)

// A nameSet holds distinct names.
type nameSet struct {
	*intern.Table
	clashes int
}

// unused returns base, with a number after it if the set has it already.
func (s *nameSet) unused(base string) string {
	name := base
	for s.Find(name) >= 0 {
		s.clashes++
		name = base + strconv.Itoa(s.clashes)
	}
	return name
}

// helperPrefix returns "n" and enough underscores that a number after them
// makes a new name, even if an index follows the old ones.
func (s *nameSet) helperPrefix() string {
	clashes := map[string]bool{}
	for i := range s.Len() {
		if name := s.At(i); strings.HasPrefix(name, "n") {
			base, _ := cutIndex(name)
			clashes[strings.TrimRight(base, digits)] = true
		}
	}
	prefix := "n"
	for clashes[prefix] {
		prefix += "_"
	}
	return prefix
}

const digits = "0123456789"

// cutIndex splits a name such as a[3]. The index is -1 if there is none.
func cutIndex(name string) (base string, index int) {
	open := strings.LastIndexByte(name, '[')
	if open <= 0 {
		return name, -1
	}
	base, rest := name[:open], name[open+1:]
	index, err := strconv.Atoi(strings.TrimSuffix(rest, "]"))
	if err != nil || index < 0 || index > maxPins || rest != strconv.Itoa(index)+"]" {
		return name, -1
	}
	return base, index
}

// pinName returns the name that ABC gives to one of count pins that have none.
func pinName(prefix string, i, count int) string {
	number := strconv.Itoa(i)
	return prefix + strings.Repeat("0", len(strconv.Itoa(count-1))-len(number)) + number
}

// invisible reports whether r would make two wires of what looks like one name.
func invisible(r rune) bool { return unicode.IsControl(r) || r == '\u200b' || r == '\ufeff' }

// underscore replaces the runes of a name that are not allowed.
func underscore(name string, allowed func(r rune) bool) string {
	if name == "" {
		return "_"
	}
	return strings.Map(func(r rune) rune {
		if allowed(r) {
			return r
		}
		return '_'
	}, name)
}

// spellWord returns a name that is one word of a line, and starts no comment.
func spellWord(name string) string {
	return underscore(name, func(r rune) bool {
		return r != '#' && r != '\\' && r != utf8.RuneError && !unicode.IsSpace(r) && !invisible(r)
	})
}

// spellASCII is spellWord for the formats in which ABC misreads other characters.
func spellASCII(name, reserved string) string {
	return underscore(spellWord(name), func(r rune) bool { return r <= unicode.MaxASCII && !strings.ContainsRune(reserved, r) })
}

// spellIdentifier returns a name that matches [A-Za-z_][A-Za-z0-9_]*.
func spellIdentifier(name string) string {
	name = underscore(name, alphanumeric)
	if only(name[:1], digits) {
		return "_" + name
	}
	return name
}

func alphanumeric(r rune) bool {
	return 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' || '0' <= r && r <= '9'
}
