package querylearn_test

import (
	"go/ast"
	"go/build"
	"go/constant"
	"go/parser"
	"go/token"
	"go/types"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
)

func readText(t *testing.T, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

// scopeOf returns the declarations of the package in a folder. Imports are not followed,
// so only constants that need none have values.
func scopeOf(t *testing.T, dir string) *types.Scope {
	t.Helper()
	p, err := build.ImportDir(dir, 0)
	if err != nil {
		t.Fatal(err)
	}
	positions := token.NewFileSet()
	var files []*ast.File
	for _, name := range p.GoFiles {
		file, err := parser.ParseFile(positions, filepath.Join(dir, name), nil, parser.SkipObjectResolution)
		if err != nil {
			t.Fatal(err)
		}
		files = append(files, file)
	}
	config := types.Config{IgnoreFuncBodies: true, Error: func(error) {}}
	checked, _ := config.Check(dir, positions, files, nil)
	return checked.Scope()
}

// Each number in the tables of limits.md is followed by a comment that names its constant.
func TestLimitsInTheManualAreTheCodes(t *testing.T) {
	number := regexp.MustCompile(`(2\^)?(\d+(?:,\d{3})*)(?: ([KMG])iB)?(?:<!--([a-z/]*)\.(\w+)-->)?`)
	scopes, checked := map[string]*types.Scope{}, 0
	for line := range strings.Lines(readText(t, "docs/limits.md")) {
		if !strings.HasPrefix(line, "|") {
			continue
		}
		for _, m := range number.FindAllStringSubmatch(line, -1) {
			power, digits, unit, dir, name := m[1], m[2], m[3], m[4], m[5]
			stated, _ := strconv.ParseInt(strings.ReplaceAll(digits, ",", ""), 10, 64)
			if power != "" {
				stated = 1 << stated
			}
			stated <<= 10 * slices.Index([]string{"", "K", "M", "G"}, unit)
			if dir != "" {
				dir = filepath.Join("internal", dir)
			}
			if scopes[dir] == nil {
				scopes[dir] = scopeOf(t, filepath.Join(".", dir))
			}
			c, ok := scopes[dir].Lookup(name).(*types.Const)
			if !ok || !constant.Compare(c.Val(), token.EQL, constant.MakeInt64(stated)) {
				t.Errorf("the manual has %s, and the code %v", m[0], scopes[dir].Lookup(name))
			}
			checked++
		}
	}
	if checked == 0 {
		t.Error("found no limits")
	}
}

func TestLinksInTheManualLeadSomewhere(t *testing.T) {
	link, punctuation := regexp.MustCompile(`\]\(([^)#:]*)(?:#([^)]*))?\)`), regexp.MustCompile(`[^\w\s-]`)
	code := regexp.MustCompile("(?s)```.*?```|`[^`]*`")
	for _, pattern := range []string{"*.md", "docs/*.md", "docs/*/*.md"} {
		pages, _ := filepath.Glob(pattern)
		for _, page := range pages {
			for _, m := range link.FindAllStringSubmatch(code.ReplaceAllString(readText(t, page), ""), -1) {
				target := page
				if m[1] != "" {
					target = filepath.Join(filepath.Dir(page), m[1])
				}
				_, err := os.Stat(target)
				if err == nil && m[2] != "" {
					headings := strings.ToLower(punctuation.ReplaceAllString(readText(t, target), ""))
					if !strings.Contains(strings.ReplaceAll(headings, " ", "-"), "\n-"+m[2]+"\n") {
						err = os.ErrNotExist
					}
				}
				if err != nil {
					t.Errorf("%s links to %s: %v", page, m[0], err)
				}
			}
		}
	}
}
