package dot

import (
	"bytes"
	"encoding/xml"
	"io"
	"os/exec"
	"strings"
	"testing"

	"github.com/querylearn/querylearn/internal/testing/testenv"
)

// shown returns the text of the SVG that Graphviz draws, which must be valid XML.
func shown(t *testing.T, source *bytes.Buffer) string {
	t.Helper()
	graphviz := exec.Command(testenv.Tool(t, "dot"), "-Tsvg")
	graphviz.Stdin = source
	svg, err := graphviz.Output()
	if err != nil {
		t.Fatal(err)
	}
	var text strings.Builder
	for d, inText := xml.NewDecoder(bytes.NewReader(svg)), false; ; {
		token, err := d.Token()
		if err == io.EOF {
			return text.String()
		} else if err != nil {
			t.Fatal(err)
		}
		if data, ok := token.(xml.CharData); ok && inText {
			text.Write(data)
		}
		start, ok := token.(xml.StartElement)
		inText = ok && start.Name.Local == "text"
	}
}

func TestGraphvizShowsAnyLabel(t *testing.T) {
	long := strings.Repeat("W&", 10_000)
	for label, want := range map[string]string{
		`"];<b>&amp;\N`:       `"];<b>&amp;\N`,
		"a\uffffb\ufffe\x01é": `a\xffffb\xfffe\x01é`,
		long:                  long,
	} {
		var source bytes.Buffer
		d := NewWriter(&source)
		d.Node(1, label)
		d.Grid(2, [][]Cell{{{Lines: []string{label}}}})
		d.Edge(0, 1, "")
		d.Edge(0, 2, "")
		d.Node(0, "")
		if err := d.Close(); err != nil {
			t.Fatal(err)
		}
		if got := shown(t, &source); got != want+want {
			t.Errorf("%.40q is shown as %.90q", label, got)
		}
	}
}

func TestEndlessLabelIsCutShort(t *testing.T) {
	lines := displayLines(strings.Repeat("x", 1<<20))
	if len(lines) != maxLines+1 || lines[maxLines] != "…" {
		t.Errorf("got %d lines", len(lines))
	}
}
