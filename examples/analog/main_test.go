package main

import (
	"encoding/xml"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

func TestFindsTheNetworkAndDrawsIt(t *testing.T) {
	var out strings.Builder
	path := filepath.Join(t.TempDir(), "analog.svg")
	if err := run(&out, path); err != nil {
		t.Fatal(err)
	}
	rules := regexp.MustCompile(`unrefuted
reporter = hill\(\(activator/.*, \(repressor/.*\^-.*
repressor = hill\(\(activator/.*, \(cofactor/.*
cofactor = hill\(\(inducer/.*
inducer = 0.*
activator = hill\(\(signal/.*
signal = 0.*
bystander = \?
wrote`)
	if !rules.MatchString(out.String()) {
		t.Errorf("printed:\n%s", &out)
	}
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	var svg struct {
		Edges  []struct{} `xml:"line"`
		Curves []struct{} `xml:"g>polyline"`
	}
	if err := xml.Unmarshal(data, &svg); err != nil || len(svg.Edges) != 6 || len(svg.Curves) != 9 {
		t.Errorf("the picture has %d edges and %d curves; error %v", len(svg.Edges), len(svg.Curves), err)
	}
}
