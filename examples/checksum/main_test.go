package main

import (
	"strings"
	"testing"
)

func TestRun(t *testing.T) {
	var out strings.Builder
	if err := run(t.Context(), &out); err != nil {
		t.Fatal(err)
	}
	for _, want := range []string{
		"the checksum is CRC-16/MODBUS (unrefuted",
		"not a sum modulo 10",
		"digits weighted by [10 9 8 7 6 5 4 3 2 1] must sum to one of [0] modulo 11 (promised",
		"CRC-16 with polynomial 0x1021 (promised",
	} {
		if !strings.Contains(out.String(), want) {
			t.Errorf("the output lacks %q:\n%s", want, &out)
		}
	}
}
