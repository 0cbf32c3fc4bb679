package device

import (
	"go/token"
	"regexp"
	"slices"
	"strconv"
)

var (
	path       = regexp.MustCompile(`^[\pL_][\pL\p{Nd}_]*(\.[\pL_][\pL\p{Nd}_]*|\[(0|[1-9][0-9]*)\])*$`)
	identifier = regexp.MustCompile(`[\pL_][\pL\p{Nd}_]*`)
)

// Operand returns how a Go expression refers to a port. A name such as x, p.X or
// a[3] stands for itself. Any other is quoted, as in in["a+b"], so that it cannot
// change the meaning of the text around it.
func Operand(name string) string {
	reserved := func(word string) bool {
		return token.IsKeyword(word) || word == "_" || word == "true" || word == "false"
	}
	if path.MatchString(name) && !slices.ContainsFunc(identifier.FindAllString(name, -1), reserved) {
		return name
	}
	return "in[" + strconv.Quote(name) + "]"
}
