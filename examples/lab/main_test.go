package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestCampaignFindsTheBuiltInNetwork(t *testing.T) {
	var out strings.Builder
	o := options{maxFixed: 3, wells: 96, plates: 3, drawing: filepath.Join(t.TempDir(), "network.dot")}
	if err := run(t.Context(), &out, o); err != nil || !strings.Contains(out.String(), "plate 3: 24 of 24 edges found, 0 false") {
		t.Fatalf("%v:\n%s", err, &out)
	}
	if drawing, err := os.ReadFile(o.drawing); err != nil || !strings.Contains(string(drawing), "arrowhead=tee") {
		t.Errorf("%v:\n%s", err, drawing)
	}
}

func TestTableGivesRulesAndAPlateThatIsNeverOverwritten(t *testing.T) {
	t.Chdir(t.TempDir())
	if err := os.WriteFile("table.csv", []byte("EGF,RAS,ERK\n0,0,0\n1,1,1\n1,KO,0\n0,OE,1\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	var out strings.Builder
	o := options{files: []string{"table.csv"}, conditions: "EGF", maxFixed: 1, wells: 4, next: "next.csv"}
	if err := run(t.Context(), &out, o); err != nil || !strings.Contains(out.String(), "ERK = RAS") {
		t.Fatalf("%v:\n%s", err, &out)
	}
	if plate, err := os.ReadFile(o.next); err != nil || strings.Count(string(plate), "\n") != 5 {
		t.Errorf("%v:\n%s", err, plate)
	}
	if err := run(t.Context(), &out, o); err == nil || !strings.Contains(err.Error(), "already exists") {
		t.Errorf("a second run gave %v", err)
	}

	out.Reset()
	o.files, o.next = []string{"table.csv", "next.csv"}, ""
	if err := run(t.Context(), &out, o); err != nil || !strings.HasPrefix(out.String(), "4 experiments") {
		t.Errorf("with a plate that is not filled in: %v:\n%s", err, &out)
	}
	o.drawing = "./table.csv"
	if err := run(t.Context(), &out, o); err == nil || !strings.Contains(err.Error(), "overwrite") {
		t.Errorf("drawing over the table gave %v", err)
	}
}
