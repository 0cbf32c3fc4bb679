package querylearn_test

import (
	"go/build"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

const module = "github.com/querylearn/querylearn"

// layers lists the folders of internal/, each with the others that it may import.
var layers = map[string][]string{
	"base":    {},
	"algebra": {"base"},
	"model":   {"base", "algebra"},
	"format":  {"base", "model", "compare"},
	"compare": {"base", "algebra", "model"},
	"session": {"base"},
	"learn":   {"base", "algebra", "model", "compare", "session"},
	"testing": {"base", "algebra", "model", "session", "learn", "root"},
}

// tools know no model but gates, so that a model may draw itself or ask a solver.
var tools = []string{"/internal/format/dot", "/internal/compare/sat"}

func TestImportsPointDownward(t *testing.T) {
	err := fs.WalkDir(os.DirFS("internal"), ".", func(dir string, entry fs.DirEntry, err error) error {
		if err != nil || dir == "." || !entry.IsDir() || entry.Name() == "testdata" {
			return err
		}
		layer, _, _ := strings.Cut(dir, "/")
		allowed, known := layers[layer]
		if !known {
			t.Errorf("internal/%s is in no layer", dir)
		}
		p, _ := build.ImportDir(filepath.Join("internal", dir), 0) // a folder of folders has no imports
		for _, path := range p.Imports {
			rest, own := strings.CutPrefix(path, module)
			used, _, _ := strings.Cut(strings.TrimPrefix(rest, "/internal/"), "/")
			if path == module {
				used = "root"
			}
			if own && used != layer && !slices.Contains(allowed, used) && !slices.Contains(tools, rest) {
				t.Errorf("internal/%s imports %s", dir, path)
			}
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
}
