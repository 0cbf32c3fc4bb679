package explain

import (
	"context"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"

	"github.com/querylearn/querylearn/internal/model/bdd"
	"github.com/querylearn/querylearn/internal/model/device"
	"github.com/querylearn/querylearn/internal/model/logic"
)

// portsOf reads declarations such as "a:u8 b:s5 p".
func portsOf(list string) (ports []device.Port) {
	for _, word := range strings.Fields(list) {
		name, kind, wide := strings.Cut(word, ":")
		p := device.Port{Name: name, Bits: 1}
		if wide {
			p.Bits, _ = strconv.Atoi(kind[1:])
			p.Signed = kind[0] == 's'
		}
		ports = append(ports, p)
	}
	return ports
}

// tableOf has Go's type checker accept an expression, and returns its value on
// every input.
func tableOf(t *testing.T, text string, ports []device.Port) []bool {
	t.Helper()
	source, values := "package p\n", map[string]*int64{"false": new(int64(0)), "true": new(int64(1))}
	for _, p := range ports {
		kind := "bool"
		if p.Bits > 1 {
			kind = (&field{port: p}).goType()
		}
		source += fmt.Sprintf("var %s %s\n", p.Name, kind)
		values[p.Name] = new(int64)
	}
	files := token.NewFileSet()
	file, err := parser.ParseFile(files, "", source+"var _ bool = "+text, 0)
	if err == nil {
		_, err = new(types.Config).Check("p", files, []*ast.File{file}, nil)
	}
	if err != nil {
		t.Fatalf("%v in\n%s", err, text)
	}
	f := compile(file.Decls[len(ports)].(*ast.GenDecl).Specs[0].(*ast.ValueSpec).Values[0], values)
	table := make([]bool, 1<<device.Width(ports))
	for row := range table {
		rest := int64(row)
		for _, p := range ports {
			v := rest & (1<<p.Bits - 1)
			if p.Signed {
				v = v << (64 - p.Bits) >> (64 - p.Bits)
			}
			*values[p.Name], rest = v, rest>>p.Bits
		}
		table[row] = f() != 0
	}
	return table
}

func truth(b bool) int64 { return int64(bdd.Leaf(b)) }

var operations = map[token.Token]func(x, y int64) int64{
	token.LAND: func(x, y int64) int64 { return x & y },
	token.LOR:  func(x, y int64) int64 { return x | y },
	token.AND:  func(x, y int64) int64 { return x & y },
	token.SHR:  func(x, y int64) int64 { return x >> y },
	token.REM:  func(x, y int64) int64 { return x % y },
	token.EQL:  func(x, y int64) int64 { return truth(x == y) },
	token.NEQ:  func(x, y int64) int64 { return truth(x != y) },
	token.LSS:  func(x, y int64) int64 { return truth(x < y) },
	token.LEQ:  func(x, y int64) int64 { return truth(x <= y) },
	token.GTR:  func(x, y int64) int64 { return truth(x > y) },
	token.GEQ:  func(x, y int64) int64 { return truth(x >= y) },
}

func compile(e ast.Expr, values map[string]*int64) func() int64 {
	switch e := e.(type) {
	case *ast.Ident:
		v := values[e.Name]
		return func() int64 { return *v }
	case *ast.BasicLit:
		v, _ := strconv.ParseInt(e.Value, 0, 64)
		return func() int64 { return v }
	case *ast.ParenExpr:
		return compile(e.X, values)
	case *ast.UnaryExpr:
		x, one := compile(e.X, values), truth(e.Op == token.NOT)
		return func() int64 { return one - x() }
	case *ast.BinaryExpr:
		x, y, op := compile(e.X, values), compile(e.Y, values), operations[e.Op]
		return func() int64 { return op(x(), y()) }
	}
	call := e.(*ast.CallExpr)
	if len(call.Args) == 1 { // a conversion to a wider type
		return compile(call.Args[0], values)
	}
	var steps []func()
	body := call.Fun.(*ast.FuncLit).Body.List
	for _, statement := range body[:len(body)-1] {
		assign, v := statement.(*ast.AssignStmt), new(int64)
		f := compile(assign.Rhs[0], values)
		values[assign.Lhs[0].(*ast.Ident).Name], steps = v, append(steps, func() { *v = f() })
	}
	result := compile(body[len(body)-1].(*ast.ReturnStmt).Results[0], values)
	return func() int64 {
		for _, step := range steps {
			step()
		}
		return result()
	}
}

func textOf(t *testing.T, d *bdd.Diagram, ports []device.Port) string {
	t.Helper()
	g := logic.New(context.Background(), device.Width(ports))
	text, err := Text(t.Context(), g.Cone(d.Lower(g, g.InputLits())), d, ports, Full)
	if err != nil {
		t.Fatal(err)
	}
	return text
}

// readBack explains a table, with the variables in a random order, and checks the text.
func readBack(t *testing.T, table []bool, ports []device.Port, rng *rand.Rand) string {
	t.Helper()
	text := textOf(t, bdd.FromTable(rng.Perm(device.Width(ports)), table, 1<<20, func() {}), ports)
	for row, got := range tableOf(t, text, ports) {
		if got != table[row] {
			t.Fatalf("with ports %v, input %#x makes this %v:\n%s", ports, row, got, text)
		}
	}
	return text
}

func TestSourcesReadBackShort(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	for _, c := range [][2]string{
		{"a:u6 b:u6", "a < b"},
		{"a:s6 b:s6", "a >= b"},
		{"a:u6 b:u6", "a != b"},
		{"a:u6 b:u6", "a < b && a > 20"},
		{"a:u6 b:u6", "a>>2 == b>>2"},
		{"a:u5 b:s7", "int64(a) <= int64(b)"},
		{"a:u4 b:u9", "uint16(a) == b"},
		{"lo:u4 x:u4 hi:u4", "lo <= x && x < hi"},
		{"a:u5 b:u5 p", "p && a < b || !p && a > b"},
		{"v:u14", "1000 <= v && v <= 9000"},
		{"v:s12", "-40 <= v && v < 125"},
		{"v:s8", "v < 0"},
		{"v:s8", "v&-0x7d == -0x80"},
		{"v:u12", "v&0xff < 10"},
		{"c:u8", "c >= 48 && c <= 57 || c >= 65 && c <= 90 || c >= 97 && c <= 122 || c == 95"},
		{"x:u14", "x%97 == 0"},
		{"x:s12", "x%7 == 0"},
		{"x:s12", "x%7 == 3"},
		{"x:s12", "x%10 != -3"},
		{"x:u12", "x%11 != 0"},
		{"x:u12", "x%60 < 25"},
		{"x:u12", "x%3 == 0 || x%5 == 0"},
		{"x:u12", "x%3 == 0 && x%5 != 0"},
		{"x:u12", "x%7 == 3 && x < 1000"},
		{"x:u12", "x%7 == 3 || x < 1000"},
		{"x:u7 y:u7", "x%5 == 1 && y%3 == 0"},
		{"y:u14", "y%4 == 0 && (y%100 != 0 || y%400 == 0)"},
		{"y:s14", "y%4 == 0 && (y%100 != 0 || y%400 == 0)"},
		{"y:u12 p q", "p && y%4 == 0 && (y%100 != 0 || y%400 == 0) || q"},
		{"addr:u12 rd wr", "addr>>8 == 0xa && (rd || wr)"},
		{"addr:u12 io", "!io && addr >= 0x200 && addr < 0xa00 || io && addr&0xf8 == 0x38"},
		{"a:u7 b:u7", "a > 10 && a < 100 && b > 5 && b < 90 && !(a>>3 == 5 && b == 22)"},
		{"a b c d", "a != b != c != d"},
		{"a b c d e", "(a || b) && (c != d) && !e"},
		{"a", "true"},
	} {
		ports := portsOf(c[0])
		text := readBack(t, tableOf(t, c[1], ports), ports, rng)
		t.Log(text)
		if len(text) > 2*len(c[1]) {
			t.Errorf("%s reads back as\n%s", c[1], text)
		}
	}
}

func TestRandomFunctionsReadBackTrue(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	shapes := []string{"a:s7", "a:u3 b:s4", "a:s2 p b:s3 t1", "a:s3 b:s3", "a:u2 b:u2 c:u2", "a:s8"}
	for trial := range 12 {
		ports := portsOf(shapes[trial%len(shapes)])
		table := make([]bool, 1<<device.Width(ports))
		mask, period := rng.IntN(len(table))|rng.IntN(len(table)), 2+rng.IntN(20)
		pattern, bound := rng.Uint64(), rng.IntN(len(table))
		for row := range table {
			table[row] = pattern>>(row&mask%period)&1 != 0 != (trial%4 == 0 && row < bound)
		}
		readBack(t, table, ports, rng)
	}
}

func TestHugeTextIsCutShort(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 3))
	ports := portsOf("a b c d e f g h i j k l m n o")
	table := make([]bool, 1<<len(ports))
	for row := range table {
		table[row] = rng.IntN(2) == 0
	}
	text := textOf(t, bdd.FromTable(rng.Perm(len(ports)), table, 1<<20, func() {}), ports)
	rules, _, cut := strings.Cut(text, " ||\n... // cut short")
	if !cut || len(text) > Full.text {
		t.Fatalf("%d bytes do not say that they are cut short: %.200s", len(text), text)
	}
	for row, holds := range tableOf(t, rules, ports) {
		if holds && !table[row] {
			t.Fatalf("the rules shown hold on the false input %#x", row)
		}
	}
}

func TestBitsOfAHugePort(t *testing.T) {
	b := bdd.NewBuilder([]int{1, 4, 901}, 100)
	d := b.Diagram(b.Diff(b.And(b.Literal(0, true), b.Literal(1, true)), b.Literal(2, true)))
	const want = "x&1 != 0 && x>>3&1 != 0 && x>>900&1 == 0"
	if got := textOf(t, d, portsOf("p x:u1000")); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
