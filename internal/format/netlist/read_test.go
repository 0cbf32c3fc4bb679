package netlist

import (
	"cmp"
	"errors"
	"fmt"
	"runtime/metrics"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/querylearn/querylearn/internal/base/fault"
)

func mustRead(t testing.TB, f Format, text string) *Netlist {
	t.Helper()
	n, err := Read(strings.NewReader(text), f)
	if err != nil {
		t.Fatalf("%v in\n%.2000s", err, text)
	}
	return n
}

// tables returns the truth tables of some wires. Input i is bit i of the row.
func tables(t testing.TB, n *Netlist, wires ...int) []string {
	t.Helper()
	c, err := n.Function(wires...)
	if err != nil {
		t.Fatal(err)
	}
	tables, values := make([]string, len(wires)), make([]uint64, c.Nodes())
	for row := range 1 << len(n.Inputs) {
		for k, i := range c.Inputs {
			values[1+k] = uint64(row >> i)
		}
		c.Simulate(values)
		for i, l := range c.Outputs {
			tables[i] += fmt.Sprint(l.Of(values) & 1)
		}
	}
	return tables
}

// summary lists the inputs, and each output with its truth table.
func summary(t testing.TB, n *Netlist) string {
	t.Helper()
	var words []string
	for _, w := range n.Inputs {
		words = append(words, n.Name(w))
	}
	for i, table := range tables(t, n, n.Outputs...) {
		words = append(words, n.Name(n.Outputs[i])+"="+table)
	}
	return strings.Join(words, " ")
}

const (
	blifHead  = ".model m\n.inputs a b c\n.outputs y\n"
	benchHead = "INPUT(a)\nINPUT(b)\nINPUT(c)\nOUTPUT(y)\n"
	bnetHead  = "targets, factors\na, a\nb, b\nc, c\n"
	andModel  = ".model g\n.inputs p q\n.outputs r\n.names p q t\n11 1\n.conn t r\n.end\n"
)

// sbmlModel makes a document. A species is "id" or "id:maxLevel".
func sbmlModel(species string, transitions ...string) string {
	text := "<sbml xmlns:q='qual'><model><notes><p>caf\xe9</p></notes>\n<q:listOfQualitativeSpecies>"
	for s := range strings.FieldsSeq(species) {
		id, highest, _ := strings.Cut(s, ":")
		text += fmt.Sprintf("<q:qualitativeSpecies q:id='%s' q:maxLevel='%s'/>", id, highest)
	}
	return text + "</q:listOfQualitativeSpecies>\n<q:listOfTransitions>\n" + strings.Join(transitions, "\n") + "\n</q:listOfTransitions></model></sbml>\n"
}

// transition sets a species by some terms. Its input "theta" is a at level 1.
func transition(output string, otherwise int, terms ...string) string {
	return fmt.Sprintf("<q:transition><q:listOfInputs><q:input q:id='theta' q:qualitativeSpecies='a' q:thresholdLevel='1'/></q:listOfInputs>"+
		"<q:listOfOutputs><q:output q:qualitativeSpecies='%s'/></q:listOfOutputs><q:listOfFunctionTerms>"+
		"<q:defaultTerm q:resultLevel='%d'/>%s</q:listOfFunctionTerms></q:transition>", output, otherwise, strings.Join(terms, ""))
}

func term(level int, math string) string {
	return fmt.Sprintf("<q:functionTerm q:resultLevel='%d'><math>%s</math></q:functionTerm>", level, math)
}

// apply takes elements, names and numbers.
func apply(operator string, operands ...any) string {
	text := "<apply><" + operator + "/>"
	for _, operand := range operands {
		if s, ok := operand.(string); !ok {
			text += fmt.Sprintf("<cn>%v</cn>", operand)
		} else if s[0] == '<' {
			text += s
		} else {
			text += "<ci> " + s + " </ci>"
		}
	}
	return text + "</apply>"
}

var samples = []struct {
	format     Format
	text, want string
}{
	{"blif", blifHead + ".names a b c y\n1-0 1\n-11 1\n.end\n", "a b c y=01010011"},
	{"blif", blifHead + ".names t c y\n11 0\n.names a b t\n00 1\n", "a b c y=11110111"},
	{"blif", blifHead + ".names a b\\\nc y\n1-0 1\n.exdc\n.names a y\n1 1\n.end\n", "a b c y=01010000"},
	{"blif", blifHead + ".names y\n", "a b c y=00000000"},
	{"blif", blifHead + ".names y\n1\n.end\n.model other\n.names y\n", "a b c y=11111111"},
	{"blif", blifHead + ".area 3\n.clock k\n.cycle 9\n.names y\n 0\n", "a b c y=00000000"},
	{"blif", ".inputs a \\\n\n.inputs b \\\n.outputs y\n.names a b y \\\n\n10 1\n", "a b y=0100"},
	{"blif", blifHead + ".conn b y\n.names floating dead\n1 1\n", "a b c y=00110011"},
	{"blif", ".model m\n.names b a t\n10 1\n.names t y\n0 1\n", "b a y=1011"},
	{"blif", andModel + blifHead + ".subckt g p=a q=b r=t\n.subckt g r=y q=t p=c\n", "a b c y=00000001"},
	{"blif", blifHead + ".subckt h x=c z=y\n.model h\n.inputs x\n.outputs z\n.subckt g p=x q=x r=z\n" + andModel, "a b c y=00001111"},
	{"blif", ".inputs a\n.outputs d\n.latch d q re clk 1\n.latch q r\n.names a q d\n10 1\n.start_kiss\n.i 1\n0 s s 0\n.end_kiss\n",
		"a q r d=01000100 q_next=01000100 r_next=00110011"},
	{"blif", ".inputs a\n.outputs y\n.subckt ff d=a q=y\n.latch y r\n.model ff\n.latch d q\n", "a r y y=00001111 r_next=00001111 y_next=01010101"},
	{"bench", benchHead + "y = XOR(a, t, c)\nt = BUFF(b)\n", "a b c y=01101001"},
	{"bench", benchHead + "y = NAND(a, a, t)\nt = NOR(b, c)", "a b c y=10111111"},
	{"bench", benchHead + "y = LUT 0xb2 (a, b, c)\n", "a b c y=01001101"},
	{"bench", benchHead + "t = gnd\nu = vdd\ny = XNOR(t, u)\n", "a b c y=00000000"},
	{"bench", benchHead + "y = MUX(a, b, c)\n", "a b c y=00100111"},
	{"bench", benchHead + "y = MUX(a, vdd, gnd)\n", "a b c y=10101010"},
	{"bench", "q = DFFRSE(d, gnd, gnd, gnd, gnd)\nINPUT(a)\nOUTPUT(q)\nd = OR(a, q)\n", "a q q=0011 d=0111"},
	{"bnet", bnetHead + "y, a | b &! c\n", "a b c y=01110101"},
	{"bnet", bnetHead + "y, !(a || b) && !!c & true\n", "a b c y=00001000"},
	{"bnet", bnetHead + "y, maj(a, b, c), 1.0\n", "a b c y=00010111"},
	{"bnet", bnetHead + "y, sumgt(a, b, c, 0) & sumlt(a, b, c, 2)\n", "a b c y=01101000"},
	{"bnet", bnetHead + "y, sumis(a, b, c, 2)\nz, sumis(a, b, 0)\n", "a b c y=00010110 z=10001000"},
	{"bnet", bnetHead + "y, any(all(a, b), c)\n", "a b c y=00011111"},
	{"bnet", "Gene,Rule\ny, Erk1/2 & !NF-kB\n", "Erk1/2 NF-kB y=0100"},
	{"bnet", "targets;factors;probabilities\ny;any(a,b);1;;\n", "a b y=0111"},
	{"bnet", "targets\tfactors\ny\t\tall(a,b)\nz\t,!a\n", "a b y=0001 z=1010"},
	{"aag", "aag 7 2 0 2 3\n2\n4\n6\n12\n6 13 15\n12 2 4\n14 3 5\ni1 y\no0 s\nc\nhalf adder\n", "pi0 y s=0110 po1=0001"},
	{"aag", "aag 4 1 0 5 3\n2\n1\n2\n4\n6\n8\n4 2 3\n6 1 3\n8 2 2\ni0 a\no1 a\no3 a\n", "a po0=11 a=01 po2=00 a1=10 po4=01"},
	{"aag", "aag 2 1 1 0 0 1 1\n2\n4 3 4\n4\n2\nl0 q\nb0 bad\n", "pi0 q bad=0011 po1=1010 q_next=1010"},
	{"aig", "aig 4 2 1 1 1\n9 1\n8\n\x02\x03i0 n1\ncn\x00\xff", "n1 pi1 lo0 po0=00001010 lo0_next=11110101"},
	{"pla", ".i 2\n.o 2\n.ilb a\nb\n.ob y z\n.p 3\n1- 1~\n01|-4\n0 0 0 0\n.e\n", "a b y=0101 z=0010"},
	{"pla", ".type fr\n.i 3\n.o 1\n11\n1 1\n000 0\n", "x0 x1 x2 z0=00000001"},
	{"pla", ".type dr\n.i 2\n.o 1\n11 0\n00 -\n", "x0 x1 z0=0110"},
	{"sbml", sbmlModel("a b y", transition("y", 0, term(1, apply("and", apply("geq", "a", "theta"), apply("not", "b"))))), "a b y=0100"},
	{"sbml", sbmlModel("a b y", transition("y", 1, term(0, apply("gt", "a", "b")))), "a b y=1011"},
	{"sbml", sbmlModel("a b y", transition("y", 0, term(0, "<ci>theta</ci>"), term(1, "<true/>"))), "a b y=1010"},
	{"sbml", sbmlModel("a b y z", transition("y", 0, term(1, apply("xor", apply("implies", "a", "b"), apply("neq", 1, "b")))),
		transition("z", 1), transition("a", 0, term(1, apply("eq", "a", "<cn>1.0</cn>")))), "a b y=0111 z=1111"},
}

func TestReadSamplesHoweverSaved(t *testing.T) {
	variants := map[string]func(string) string{
		"BOM":         func(s string) string { return "\ufeff" + s },
		"CRLF":        strings.NewReplacer("\n", "\r\n").Replace,
		"CR":          strings.NewReplacer("\n", "\r").Replace,
		"tabs":        strings.NewReplacer(" ", "\t").Replace,
		"blank lines": strings.NewReplacer("\n", " \n\n  \n").Replace,
		"long line":   func(s string) string { return strings.Repeat(" ", 1<<17) + s },
		"case": strings.NewReplacer(".names", ".NAMES", ".subckt", ".Subckt", "INPUT", "input", "XOR", "xor", "LUT 0xb", "lut 0XB",
			"targets, factors", "Targets,Factors,", ".ilb", ".ILB").Replace,
		"UTF-16": func(s string) string {
			var b []byte
			for _, unit := range utf16.Encode([]rune("\ufeff" + s)) {
				b = append(b, byte(unit), byte(unit>>8))
			}
			return string(b)
		},
	}
	for _, sample := range samples {
		if got := summary(t, mustRead(t, sample.format, sample.text)); got != sample.want {
			t.Errorf("got %s, want %s, from\n%s", got, sample.want, sample.text)
		}
		for name, vary := range variants {
			if sample.format == "aig" {
				break
			}
			if got := summary(t, mustRead(t, sample.format, vary(sample.text))); got != sample.want {
				t.Errorf("%s: got %s, want %s", name, got, sample.want)
			}
		}
	}
}

func TestErrorsNameThePlaceAndTheCause(t *testing.T) {
	for _, c := range []struct {
		format     Format
		text, want string
	}{
		{"blif", "", "no network"},
		{"blif", blifHead, `line 3: "y" is used but`},
		{"blif", blifHead + ".names u y\n1 1\n", `line 4: "u" is used but`},
		{"blif", blifHead + ".names a b y\n1 1\n", "line 5: the row has 1 input columns"},
		{"blif", blifHead + ".names a y\n1 1\n0 0\n", `line 6: the table of "y" mixes`},
		{"blif", blifHead + ".names a y\n2 1\n", `line 5: the row "2" has a character`},
		{"blif", blifHead + ".names b a\n", `line 4: "a" is already defined on line 2`},
		{"blif", blifHead + ".latch a y re\n", "line 4: .latch needs"},
		{"blif", blifHead + ".latch u y\n", `line 4: "u" is used but`},
		{"blif", blifHead + ".subckt f x=a\n", `line 4: the file does not have the logic of model "f"`},
		{"blif", blifHead + ".subckt g p=a q=b r=y s=c\n" + andModel, `line 4: model "g" has no port "s"`},
		{"blif", blifHead + ".subckt g p=a r=y\n" + andModel, `line 6: "g#1/q" is used but`},
		{"blif", blifHead + ".subckt g p=a p=b\n" + andModel, "line 4: expected port=wire"},
		{"blif", blifHead + ".subckt g\n" + andModel + andModel, "line 4: two models"},
		{"blif", blifHead + ".subckt g\n.model g\n.subckt h\n.model h\n.subckt g\n", `line 8: model "g" contains itself`},
		{"blif", andModel + ".model one\n.subckt g\n.model two\n", "line 10: no model uses"},
		{"blif", blifHead + ".gate and2 A=a\n", "line 4: .gate is not supported"},
		{"blif", blifHead + ".name a y\n", "line 4: unknown directive"},
		{"blif", blifHead + ".names y\n.end\n1\n", `line 6: "1" comes after .end`},
		{"blif", blifHead + ".names a \\\n", "continued line"},
		{"blif", ".inputs caf\xe9\n", "line 1: the text is not UTF-8"},
		{"blif", benchHead, `line 1: "INPUT(a)" is neither`},
		{"bench", benchHead + "y = DFF(a, b)", "line 5: a flip-flop"},
		{"bench", benchHead + "y = MAJ(a, b, c)", "line 5: unknown gate"},
		{"bench", benchHead + "y = MUX(a, b)", "line 5: MUX takes"},
		{"bench", benchHead + "y = NOT(a, b)", "line 5: NOT cannot take 2"},
		{"bench", benchHead + "y = AND(a, b", "line 5: the line does not end"},
		{"bench", benchHead + "y = AND(a b)", `line 5: "a b" is not a name`},
		{"bench", benchHead + "y = LUT 0x1ff (a, b, c)", `line 5: "0X1FF" is not the hexadecimal`},
		{"bnet", bnetHead + "y, a &", "line 5: expected a name"},
		{"bnet", bnetHead + "y, (a", "line 5: expected a closing"},
		{"bnet", bnetHead + "y, a and b", "line 5: expected & or |"},
		{"bnet", bnetHead + "y, a+b", `line 5: "a+b" has no rule`},
		{"bnet", bnetHead + "y, -a", `line 5: "-a" has no rule`},
		{"bnet", bnetHead + "y, a & 01", `line 5: "01" has no rule and looks like a number`},
		{"bnet", bnetHead + "y, a[-2]", "time delays"},
		{"bnet", bnetHead + "y, a, 0.5", "line 5: a probability"},
		{"bnet", bnetHead + "y = a", "line 5: expected a name, a comma"},
		{"bnet", "targets, factros\ny, a", "line 1: this line looks like a misspelled header"},
		{"bnet", "target, factor\ny, target", "line 1: this line may be a header"},
		{"aag", blifHead, "line 1: an AIGER file starts"},
		{"aag", "aag 1 1 0 1\n", "line 1: expected the counts"},
		{"aag", "aag 1 1 0 1 0\n2\n4\n", "line 3: literal 4 is past"},
		{"aag", "aag 2 1 0 1 0\n2\n4\n", "line 3: literal 4 is used but"},
		{"aag", "aag 2 1 0 1 1\n2\n2\n2 2 2\n", "line 4: literal 2 cannot be defined"},
		{"aag", "aag 2 1 0 1 0\n2\n2\n4 2 2\n", `line 4: "4 2 2" is not the symbol`},
		{"aag", "aag 1 1 0 1 0\n2\n2\ni1 a\n", `line 4: "i1 a" is not the symbol`},
		{"aag", "aag 1 1 0 0 0 0 0 1\n2\n", "line 1: justice"},
		{"aig", "aig 3 2 0 1 1\n6\n\x02\x82", "byte offset 17: the file ends"},
		{"aig", "aig 3 2 0 1 1\n6\n\x00\x02", "byte offset 16: a gate's operand"},
		{"aig", "aig 9 2 0 1 1\n6\n\x02\x02", "line 1: the header has 9 variables"},
		{"pla", "11 1\n", "line 1: expected .i and .o"},
		{"pla", ".i 2\n.o 1\n1 1\n11 1\n", "line 3: a row must have"},
		{"pla", ".i 5\n.o 1\n11 1\n00 1\n", "line 3: a row must have"},
		{"pla", ".i 2\n.o 1\n1 11\n", "line 3: a row must have"},
		{"pla", ".i 2\n.o 1\n1~ 1\n", "line 3: a row cannot have"},
		{"pla", ".i 2\n.o 1\n.p 2\n11 1\n", "line 4: .p promises 2 rows"},
		{"pla", ".i 2\n.o 1\n.ilb a\n11 1\n", "line 3: there are 1 names"},
		{"pla", ".mv 3 2 4\n", "line 1: .mv is not supported"},
		{"sbml", "<sbml>\n<model></sbml>", "line 2: the XML is malformed"},
		{"sbml", "<sbml><model><listOfSpecies/></model></sbml>", "only the qual package"},
		{"sbml", sbmlModel("a a"), `line 2: "a" is already defined`},
		{"sbml", sbmlModel("a y", transition("y", 0, term(1, "<ci>b</ci>"))), `line 4: "b" is not the id`},
		{"sbml", sbmlModel("a y:1", transition("y", 2)), "line 4: a transition sets"},
		{"sbml", sbmlModel("a y", transition("y", 0), transition("y", 1)), `line 5: "y" is the output of two`},
		{"sbml", sbmlModel("a y", transition("y", 0, "<q:functionterm/>")), "line 4: expected functionTerm"},
		{"sbml", sbmlModel("a y", transition("y", 0, term(1, apply("plus", "a", 1)))), `line 4: the operator "plus"`},
		{"sbml", sbmlModel("a y", transition("y", 0, term(1, apply("eq", "a", 0.5)))), "line 4: a number must be a whole"},
		{"sbml", sbmlModel("a y", transition("y", 0, term(1, apply("eq", "a", 2)))), "line 4: \"a\" is compared with 2"},
		{"v", "module m;", "not read"},
		{"verilog", "", "unknown format"},
	} {
		_, err := Read(strings.NewReader(c.text), c.format)
		if !errors.Is(err, fault.ErrInvalid) || !strings.Contains(err.Error(), c.want) {
			t.Errorf("got %v, want ErrInvalid with %q", err, c.want)
		}
	}
}

// allocated returns the bytes that some work allocates.
func allocated(work func()) uint64 {
	samples := [2][]metrics.Sample{{{Name: "/gc/heap/allocs:bytes"}}, {{Name: "/gc/heap/allocs:bytes"}}}
	metrics.Read(samples[0])
	work()
	metrics.Read(samples[1])
	return samples[1][0].Value.Uint64() - samples[0][0].Value.Uint64()
}

func TestOversizedFilesAreRefusedInLittleMemory(t *testing.T) {
	doubling := ""
	for i := range 60 {
		doubling += fmt.Sprintf(".model m%d\n.subckt m%d\n.subckt m%[2]d\n", i, i+1)
	}
	for _, c := range []struct {
		format Format
		text   string
		want   error // ErrLimit if nil
	}{
		{"blif", doubling + ".model m60\n.names t\n", nil},
		{"bnet", "y, " + strings.Repeat("(", 2*maxNesting), nil},
		{"aig", "aig 99999999999999999999 1 0 1 1\n", nil},
		{"aig", "aig 4000000 4000000 0 1 0\n2\n", nil},
		{"aig", "aig 8000000 1 0 1 7999999\n2\n\x02\x00", fault.ErrInvalid},
		{"aag", "aag 8000000 1000000 0 8000000 0\n2\n", fault.ErrInvalid},
		{"pla", ".i 2000000000\n.o 1\n", nil},
		{"pla", ".i 60000\n.o 60000\n.p 8000000\n1 1\n", fault.ErrInvalid},
		{"sbml", sbmlModel("a:2000000000"), nil},
		{"sbml", "<notes>" + strings.Repeat("<a>", 2*maxNesting), nil},
		{"sbml", `<!DOCTYPE sbml [<!ENTITY a "aaaa"><!ENTITY b "&a;&a;">]><sbml>&b;</sbml>`, fault.ErrInvalid},
	} {
		var err error
		bytes := allocated(func() { _, err = Read(strings.NewReader(c.text), c.format) })
		if !errors.Is(err, cmp.Or(c.want, fault.ErrLimit)) || bytes > 1<<20+100*uint64(len(c.text)) {
			t.Errorf("%.40q took %d bytes and gave %v", c.text, bytes, err)
		}
	}
}

func TestDeepRulesLoad(t *testing.T) {
	const depth = 20_001
	for format, text := range map[Format]string{
		"bnet": "y, " + strings.Repeat("!(", depth) + "a" + strings.Repeat(")", depth),
		"sbml": sbmlModel("a y", transition("y", 0, term(1, strings.Repeat("<apply><not/>", depth)+"<ci>a</ci>"+strings.Repeat("</apply>", depth)))),
	} {
		if got := summary(t, mustRead(t, format, text)); got != "a y=10" {
			t.Errorf("%s gave %s", format, got)
		}
	}
}

func TestPLAKeepsItsDontCares(t *testing.T) {
	for kind, want := range map[string]string{"fd": "0010", "fdr": "0010", "fr": "0110", "dr": "0010"} {
		n := mustRead(t, "pla", ".type "+kind+"\n.i 2\n.o 1\n11 1\n01 -\n00 0\n")
		w, err := n.Find("z0_dc")
		if err != nil || tables(t, n, w)[0] != want {
			t.Errorf("type %s: got %v and %v, want %s", kind, tables(t, n, w), err, want)
		}
	}
}

func TestEveryWireIsFoundByItsName(t *testing.T) {
	for _, sample := range samples {
		n := mustRead(t, sample.format, sample.text)
		for w := range n.Wires() {
			if found, err := n.Find(n.Name(w)); found != w || err != nil {
				t.Errorf("%q is wire %d, but Find gave %d, %v", n.Name(w), w, found, err)
			}
		}
		if _, err := n.Find(n.Name(n.Wires())); err == nil {
			t.Errorf("found %q, which is past the last wire", n.Name(n.Wires()))
		}
	}
}

func TestUnrollRunsClockCycles(t *testing.T) {
	n := mustRead(t, "bench", "INPUT(a)\nOUTPUT(y)\nq = DFF1(d)\nd = XOR(a, q)\ny = AND(a, q)\n")
	for cycles, want := range []string{
		"q_0 q_0=01",
		"a_0 q_0 y_0=0001 q_1=0110",
		"a_0 a_1 q_0 y_0=00000101 y_1=00010010 q_2=01101001",
	} {
		u, err := n.Unroll(cycles)
		if err != nil {
			t.Fatal(err)
		}
		latch := Latch{u.Inputs[cycles], u.Outputs[cycles], 1}
		if got := summary(t, u); got != want || len(u.Latches) != 1 || u.Latches[0] != latch {
			t.Errorf("%d cycles gave %s and %v, want %s", cycles, got, u.Latches, want)
		}
	}
}
