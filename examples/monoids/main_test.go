package main

import (
	"regexp"
	"strings"
	"testing"
)

func TestTable(t *testing.T) {
	var out strings.Builder
	if err := run(t.Context(), &out); err != nil {
		t.Fatal(err)
	}
	for _, row := range []string{
		`Z6 +6 +Ab .* queries +\d+`,
		`S3 +6 +solvable G3⋆Ab LG3ⓜCom +queries +\d+`,
		`S4 .* none: open`,
		`S5 .* none: as hard as NC1`,
		`BA2 +6 +aperiodic DA⋆G2 +teacher +0 `,
		`U +6 .* none: as hard as DNF`,
	} {
		if !regexp.MustCompile(`(?m)^` + row).MatchString(out.String()) {
			t.Errorf("no row matches %q:\n%s", row, &out)
		}
	}
}
