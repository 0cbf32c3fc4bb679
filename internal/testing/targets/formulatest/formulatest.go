// Package formulatest checks the text of formulas with the Go compiler.
package formulatest

import (
	"bytes"
	"cmp"
	"encoding/gob"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/querylearn/querylearn/internal/base/packed"
	"github.com/querylearn/querylearn/internal/model/device"
	"github.com/querylearn/querylearn/internal/testing/testenv"
)

// A Case is an expression and the values that it should have. No port has more than 64
// bits. Ports are named like x, a[0] or p.X, or else are pins, which are quoted.
type Case struct {
	Inputs []device.Port
	Output device.Port
	Text   string
	Points []packed.Bits
	Want   []uint64 // the bits of the output on each point
}

const program = `package main
import ("encoding/gob"; "fmt"; "math/big"; "math/bits"; "os")
var _, _ = big.NewInt, bits.Len
func main() {
	var rows [][][]uint64
	if err := gob.NewDecoder(os.Stdin).Decode(&rows); err != nil { panic(err) }
	for i, f := range []func([]uint64) bool{%s} {
		for _, row := range rows[i] {
			if !f(row) { fmt.Println(i); break }
		}
	}
}`

// Wrong compiles and runs the cases, and returns those with a wrong value.
func Wrong(t testing.TB, cases []Case) (wrong []Case) {
	t.Helper()
	var functions strings.Builder
	rows := make([][][]uint64, len(cases))
	for i, c := range cases {
		fmt.Fprintf(&functions, "\nfunc(row []uint64) bool {\n%s\nvar got %s = %s\nreturn got == %s\n},",
			declare(c.Inputs), goType(c.Output), c.Text, read(c.Output, len(c.Inputs)))
		for k, x := range c.Points {
			row, at := []uint64{}, 0
			for _, p := range c.Inputs {
				row, at = append(row, x.Word(at/64)>>(at%64)|x.Word(at/64+1)<<(64-at%64)), at+p.Bits
			}
			rows[i] = append(rows[i], append(row, c.Want[k]))
		}
	}
	var input, output, complaints bytes.Buffer
	path := filepath.Join(t.TempDir(), "main.go")
	if err := gob.NewEncoder(&input).Encode(rows); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, fmt.Appendf(nil, program, &functions), 0o600); err != nil {
		t.Fatal(err)
	}
	run := exec.CommandContext(t.Context(), testenv.Tool(t, "go"), "run", "-gcflags=-N -l", path)
	run.Stdin, run.Stdout, run.Stderr = &input, &output, &complaints
	if err := run.Run(); err != nil {
		t.Fatalf("%v\n%s", err, &complaints)
	}
	for i := 0; output.Len() > 0; wrong = append(wrong, cases[i]) {
		if _, err := fmt.Fscanln(&output, &i); err != nil {
			t.Fatal(err)
		}
	}
	return wrong
}

// declare returns statements that give each port its value.
func declare(ports []device.Port) string {
	var statements []string
	types := map[string]string{"in": "= map[string]bool{}"}
	for i, p := range ports {
		operand := device.Operand(p.Name)
		statements = append(statements, operand+" = "+read(p, i))
		if name, field, ok := strings.Cut(p.Name, "."); ok && operand == p.Name {
			types[name] = "struct{" + field + " " + goType(p) + ";" + strings.TrimPrefix(cmp.Or(types[name], "}"), "struct{")
		} else if name, _, ok := strings.Cut(p.Name, "["); ok && operand == p.Name {
			types[name] = fmt.Sprintf("[%d]%s", len(ports), goType(p))
		} else if operand == p.Name {
			types[name] = goType(p)
		}
	}
	for name, t := range types {
		statements = append([]string{fmt.Sprintf("var %s %s; _ = %[1]s", name, t)}, statements...)
	}
	return strings.Join(statements, "\n")
}

func goType(p device.Port) string {
	if p.Bits == 1 {
		return "bool"
	}
	width := 8
	for width < p.Bits {
		width *= 2
	}
	return fmt.Sprintf("%s%d", map[bool]string{false: "uint", true: "int"}[p.Signed], width)
}

func read(p device.Port, i int) string {
	if p.Bits == 1 {
		return fmt.Sprintf("(row[%d]&1 == 1)", i)
	}
	return fmt.Sprintf("%s(%s(row[%d]) << %d >> %[4]d)", goType(p), goType(device.Port{Bits: 64, Signed: p.Signed}), i, 64-p.Bits)
}
