package main

import (
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestRun(t *testing.T) {
	dir := t.TempDir()
	write := func(name, text string) string {
		path := filepath.Join(dir, name)
		if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
		return path
	}
	loop := write("loop.bnet", "a, !b\nb, a & c\n")
	const exact = "answers every experiment"
	for _, c := range []struct {
		options
		want string // in the report or the error
	}{
		{options{}, "edges: 18 of 18 found, 0 extra"},
		{options{fanIn: 4}, exact},
		{options{output: "kinase"}, "target: kinase, 6 wires"},
		{options{maxFixed: 2}, "would do"},
		{options{file: write("or.BENCH", "INPUT(a)\nINPUT(b)\nOUTPUT(c)\nc = OR(a, b)\n")}, exact},
		{options{file: write("or.blif", ".inputs a b\n.outputs c\n.names a b c\n00 0\n")}, exact},
		{options{file: loop}, "-steps"},
		{options{file: loop, steps: 3, output: "b"}, "target: b_3"},
		{options{file: write("notes.txt", "")}, "format"},
	} {
		var out strings.Builder
		c.drawing = filepath.Join(t.TempDir(), "learned.dot")
		if err := run(t.Context(), c.options, &out, io.Discard); err != nil {
			out.WriteString(err.Error())
		} else if drawing, _ := os.ReadFile(c.drawing); !strings.Contains(string(drawing), "->") {
			t.Errorf("%+v: the drawing has no edge:\n%s", c.options, drawing)
		}
		if !strings.Contains(out.String(), c.want) {
			t.Errorf("%+v: want %q in\n%s", c.options, c.want, &out)
		}
	}
}
