package querylearn_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	ql "github.com/querylearn/querylearn"
	"github.com/querylearn/querylearn/internal/testing/testenv"
)

// loops has feedback that oscillates, through b, c and d.
const loops = "a, a\ns, s\nb, a & !d\nc, b | s\nd, c\ne, !d & s | b\nf, e & a\ng, f | !c\n"

// labFor returns a lab that fixes three genes of a model, and the model.
func labFor(t *testing.T, bnet string) (ql.Lab, ql.Network) {
	t.Helper()
	file := mustNetlist(t, ql.BNet, bnet)
	truth, err := file.Network()
	if err != nil {
		t.Fatal(err)
	}
	lab := ql.Lab{Genes: file.Wires(), MaxFixed: 3}
	for _, name := range file.Inputs() {
		lab.Conditions = append(lab.Conditions, slices.Index(lab.Genes, name))
	}
	return lab, truth
}

// runPlates proposes and reads plates of 48. The readings pass through spoil, if not nil.
func runPlates(t *testing.T, lab ql.Lab, truth ql.Network, plates int, spoil func(levels map[int]int)) ([]ql.Observation, ql.Network) {
	t.Helper()
	var done []ql.Observation
	for range plates {
		plate, err := lab.Propose(t.Context(), done, 48)
		if err != nil {
			t.Fatal(err)
		}
		for _, e := range plate {
			levels := maps.Collect(truth.Eval(e).All())
			if spoil != nil {
				spoil(levels)
			}
			done = append(done, ql.Observation{Fixed: e, Read: ql.NewReadout(levels)})
		}
	}
	fitted, err := lab.Fit(t.Context(), done)
	if err != nil {
		t.Fatal(err)
	}
	return done, fitted
}

func signedEdges(n ql.Network) (edges [][3]int) {
	for _, e := range n.Edges() {
		edges = append(edges, [3]int{e.From, e.To, e.Sign})
	}
	return edges
}

// A tableNetwork gives each gene an arbitrary truth table on other genes.
type tableNetwork struct {
	reads  [][]int
	tables []uint
}

func randomTableNetwork(rng *rand.Rand, genes int) (n tableNetwork) {
	for gene := range genes {
		others := slices.DeleteFunc(rng.Perm(genes), func(g int) bool { return g == gene })
		n.reads, n.tables = append(n.reads, others[:1+rng.IntN(3)]), append(n.tables, uint(rng.IntN(256)))
	}
	return n
}

func (n tableNetwork) next(gene int, state uint) uint {
	row := uint(0)
	for i, r := range n.reads[gene] {
		row |= state >> r & 1 << i
	}
	return n.tables[gene] >> row & 1
}

func (n tableNetwork) bnet() string {
	var text strings.Builder
	for gene := range n.reads { // this line puts the genes in order
		fmt.Fprintf(&text, "%sg%d", map[bool]string{true: "g0, 0 & ", false: " & "}[gene == 0], gene)
	}
	for gene, reads := range n.reads {
		if gene > 0 {
			fmt.Fprintf(&text, "\ng%d, 0", gene)
		}
		for row := range 1 << len(reads) {
			fmt.Fprint(&text, " | ", n.tables[gene]>>row&1)
			for i, r := range reads {
				fmt.Fprintf(&text, " & %sg%d", "!"[row>>i&1:], r)
			}
		}
	}
	return text.String()
}

// run finds the attractor by keeping every state.
func (n tableNetwork) run(e ql.Experiment[int]) ql.Readout {
	step := func(state uint, started bool) (next uint) {
		for gene := range n.reads {
			if level, fixed := e.At(gene); fixed {
				next |= uint(level) << gene
			} else if started {
				next |= n.next(gene, state) << gene
			}
		}
		return next
	}
	var states []uint
	state := step(0, false)
	for ; !slices.Contains(states, state); state = step(state, true) {
		states = append(states, state)
	}
	levels := map[int]int{}
	for gene := range n.reads {
		if !slices.ContainsFunc(states[slices.Index(states, state):], func(s uint) bool { return (s^state)>>gene&1 != 0 }) {
			levels[gene] = int(state >> gene & 1)
		}
	}
	return ql.NewReadout(levels)
}

// regulates reports whether raising one gene moves another in a direction, in some state.
func (n tableNetwork) regulates(from, to, direction int) bool {
	for state := range uint(1) << len(n.reads) {
		if int(n.next(to, state|1<<from))-int(n.next(to, state)) == direction {
			return true
		}
	}
	return false
}

func TestForcedEdgesOfRandomNetworksAreTrue(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	forced := 0
	for trial := range testenv.Trials(25, 1000) {
		n := randomTableNetwork(rng, 4+rng.IntN(5))
		lab, truth := labFor(t, n.bnet())
		lab.MaxFixed = rng.IntN(4)
		done, fitted := runPlates(t, lab, truth, 1+rng.IntN(3), nil)
		read := map[ql.Experiment[int]]ql.Readout{}
		for _, o := range done {
			read[o.Fixed] = o.Read
			if want := n.run(o.Fixed); o.Read != want {
				t.Fatalf("trial %d: %v reads %v, want %v", trial, o.Fixed, o.Read, want)
			}
		}
		for _, e := range slices.Concat(fitted.Edges(), truth.Edges()) {
			if e.Forced && (e.Sign >= 0 && !n.regulates(e.From, e.To, 1) || e.Sign <= 0 && !n.regulates(e.From, e.To, -1)) {
				t.Errorf("trial %d: %+v is false", trial, e)
			}
		}
		for _, e := range fitted.Edges() {
			pairs := fitted.Witnesses(e.From, e.To)
			forced += min(len(pairs), 1)
			if e.Forced != (len(pairs) > 0) {
				t.Errorf("trial %d: %+v has %d witnesses", trial, e, len(pairs))
			}
			for _, pair := range pairs {
				for gene := range lab.Genes {
					off, _ := read[pair[0]].At(gene)
					on, known := read[pair[1]].At(gene)
					if !known || (off != on) != (gene == e.From || gene == e.To) {
						t.Errorf("trial %d: %v is no witness of %+v", trial, pair, e)
					}
				}
			}
		}
	}
	if forced < 50 {
		t.Errorf("only %d edges were forced", forced)
	}
}

func TestFitToleratesWrongAndMissingReadings(t *testing.T) {
	lab, truth := labFor(t, loops)
	for _, c := range []struct{ wrong, missing float64 }{{0, 0}, {0.005, 0}, {0.05, 0}, {0, 0.1}, {0.03, 0.05}} {
		rng := rand.New(rand.NewPCG(2, 2))
		_, fitted := runPlates(t, lab, truth, 8, func(levels map[int]int) {
			for _, gene := range slices.Sorted(maps.Keys(levels)) {
				if rng.Float64() < c.wrong {
					levels[gene] ^= 1
				}
				if rng.Float64() < c.missing {
					delete(levels, gene)
				}
			}
		})
		if !slices.Equal(signedEdges(fitted), signedEdges(truth)) || fitted.Noise() < c.wrong/3 || fitted.Noise() > 2*c.wrong {
			t.Errorf("%+v: noise %v in\n%v", c, fitted.Noise(), fitted)
		}
	}
}

func TestNoEdgeIsDirectPastAnUnmeasuredGene(t *testing.T) {
	lab, truth := labFor(t, "a, a\nb, a\nh, b\nc, !h")
	const a, b, h, c = 0, 1, 2, 3
	hide := func(levels map[int]int) { delete(levels, h) }
	lab.Unfixable = []int{h}
	_, fitted := runPlates(t, lab, truth, 1, hide)
	want := []ql.Edge{{From: a, To: b, Sign: 1, ViaUnmeasured: true}, {From: b, To: c, Sign: -1, ViaUnmeasured: true}}
	if diff := cmp.Diff(want, fitted.Edges()); diff != "" || !fitted.Genes()[h].Unmeasured {
		t.Errorf("%s\n%v", diff, fitted)
	}
	if _, known := fitted.Eval(ql.Experiment[int]{}).At(h); known {
		t.Error("an unmeasured gene is predicted")
	}

	// A list that rules h out as a regulator of b makes that edge direct.
	lab.Candidates = []ql.Edge{{From: a, To: b}, {From: b, To: c}, {From: h, To: c}}
	want[0].Forced, want[0].ViaUnmeasured = true, false
	_, fitted = runPlates(t, lab, truth, 1, hide)
	if diff := cmp.Diff(want, fitted.Edges()); diff != "" {
		t.Error(diff)
	}
}

func TestKnockingOutAnUnreadGeneShowsItsTargets(t *testing.T) {
	lab, truth := labFor(t, "a, a\nh, 1\nb, a & h")
	lab.KnockOutOnly = []int{1}
	_, fitted := runPlates(t, lab, truth, 1, func(levels map[int]int) { delete(levels, 1) })
	if !slices.Equal(signedEdges(fitted), signedEdges(truth)) {
		t.Errorf("got\n%v", fitted)
	}
}

func TestSelfLoopIsFlagged(t *testing.T) {
	// A pulse from a sets the latch, unless b is fixed on.
	lab, truth := labFor(t, "a, a\nr, r\nb, a\npulse, a & !b\nlatch, (pulse | latch) & !r\nout, latch")
	_, fitted := runPlates(t, lab, truth, 4, nil)
	for gene, g := range fitted.Genes() {
		if g.SelfLoop != (g.Name == "latch") {
			t.Errorf("gene %d is %+v", gene, g)
		}
	}
	for _, e := range fitted.Edges() {
		if e.Forced == (lab.Genes[e.To] == "latch") {
			t.Errorf("%+v in\n%v", e, fitted)
		}
	}
}

func TestProposeObeysTheLab(t *testing.T) {
	lab, truth := labFor(t, loops)
	lab.MaxFixed, lab.Unfixable, lab.KnockOutOnly = 2, []int{2}, []int{3, 4}
	lab.Candidates = append(truth.Edges(), ql.Edge{From: 0, To: 7})
	lab.Candidates[0].Sign *= -1
	done, fitted := runPlates(t, lab, truth, 3, nil)
	seen := map[ql.Experiment[int]]bool{}
	for _, o := range done {
		fixed := maps.Collect(o.Fixed.All())
		_, a := fixed[0]
		_, s := fixed[1]
		_, unfixable := fixed[2]
		if !a || !s || unfixable || len(fixed) > 4 || fixed[3]+fixed[4] > 0 || seen[o.Fixed] && len(seen) < 130 {
			t.Errorf("proposed %v", o.Fixed)
		}
		seen[o.Fixed] = true
	}
	for _, e := range fitted.Edges() {
		if !slices.ContainsFunc(lab.Candidates, func(c ql.Edge) bool { return c.From == e.From && c.To == e.To && (c.Sign == 0 || c.Sign == e.Sign) }) {
			t.Errorf("%+v is no candidate", e)
		}
	}
	again, _ := runPlates(t, lab, truth, 3, nil)
	if len(done) != 3*48 || !slices.Equal(done, again) {
		t.Errorf("%d experiments, or others the second time", len(done))
	}

	plate, err := ql.Lab{Genes: []string{"a", "b"}, Conditions: []int{0}}.Propose(t.Context(), nil, 96)
	if err != nil || len(plate) != 6 {
		t.Errorf("a lab with six experiments proposed %v, %v", plate, err)
	}
}

func TestLabRefusesBadInput(t *testing.T) {
	two := []string{"a", "b"}
	many := make([]string, 1001)
	for want, c := range map[string]struct {
		lab  ql.Lab
		done []ql.Observation
	}{
		"no Genes":            {},
		`two genes are named`: {lab: ql.Lab{Genes: []string{"a", "a"}}},
		`are named "b"`:       {lab: ql.Lab{Genes: []string{"b", " b"}}},
		"gene 1 has no name":  {lab: ql.Lab{Genes: []string{"a", " "}}},
		"Conditions has gene": {lab: ql.Lab{Genes: two, Conditions: []int{2}}},
		"Candidates has gene": {lab: ql.Lab{Genes: two, Candidates: []ql.Edge{{From: -1}}}},
		"Sign 2":              {lab: ql.Lab{Genes: two, Candidates: []ql.Edge{{Sign: 2}}}},
		"is a condition":      {lab: ql.Lab{Genes: two, Conditions: []int{0}, Unfixable: []int{0}}},
		"MaxFixed is -1":      {lab: ql.Lab{Genes: two, MaxFixed: -1}},
		"1001 genes":          {lab: ql.Lab{Genes: many}},
		"reads gene 1 at":     {ql.Lab{Genes: two}, []ql.Observation{{Read: ql.NewReadout(map[int]int{1: 2})}}},
		"observation 1:":      {ql.Lab{Genes: two}, []ql.Observation{{}, {Fixed: ql.NewExperiment(map[int]int{-1: 0})}}},
	} {
		_, fitErr := c.lab.Fit(t.Context(), c.done)
		_, proposeErr := c.lab.Propose(t.Context(), c.done, 1)
		for _, err := range []error{fitErr, proposeErr} {
			if !errors.Is(err, ql.ErrInvalid) && !errors.Is(err, ql.ErrLimit) || !strings.Contains(err.Error(), want) {
				t.Errorf("got %v, want %q", err, want)
			}
		}
	}
}

// A countdown is a context that ends after it has been consulted so often.
type countdown struct {
	context.Context
	left int
}

func (c *countdown) Err() error {
	if c.left--; c.left < 0 {
		return context.Canceled
	}
	return nil
}

func TestFitAndProposeStopMidway(t *testing.T) {
	lab, truth := labFor(t, loops)
	done, _ := runPlates(t, lab, truth, 1, nil)
	fit, propose := &countdown{t.Context(), 20}, &countdown{t.Context(), 20}
	n, fitErr := lab.Fit(fit, done)
	plate, proposeErr := lab.Propose(propose, done, 96)
	if n != nil || plate != nil || fitErr != context.Canceled || proposeErr != context.Canceled || fit.left != -1 || propose.left != -1 {
		t.Errorf("got %v and %v, after %d and %d more polls", fitErr, proposeErr, -1-fit.left, -1-propose.left)
	}
}

// A plateReader answers in batches, and does not report the genes that it fixed.
type plateReader struct {
	truth ql.Network
	sizes []int
}

func (r *plateReader) Query(ctx context.Context, e ql.Experiment[int]) (ql.Readout, error) {
	answers := make([]ql.Readout, 1)
	_, err := r.QueryBatch(ctx, []ql.Experiment[int]{e}, answers)
	return answers[0], err
}

func (r *plateReader) QueryBatch(_ context.Context, plate []ql.Experiment[int], answers []ql.Readout) (int, error) {
	r.sizes = append(r.sizes, len(plate))
	for i, e := range plate {
		levels := maps.Collect(r.truth.Eval(e).All())
		for gene := range e.All() {
			delete(levels, gene)
		}
		answers[i] = ql.NewReadout(levels)
	}
	return len(plate), nil
}

func TestNetworkLearnerAsksFullPlates(t *testing.T) {
	lab, truth := labFor(t, loops)
	lab.Wells = 40
	reader := &plateReader{truth: truth}
	res, err := ql.NewNetworkLearner(lab).Learn(t.Context(), reader)
	if err != nil || res.Guarantee != ql.Unrefuted || !slices.Equal(res.Model.Edges(), truth.Edges()) {
		t.Fatalf("%q, %v:\n%v", res.Guarantee, err, res.Model)
	}
	if plates := len(reader.sizes) - 2; !slices.Equal(reader.sizes, append(slices.Repeat([]int{40}, plates), 32, 32)) {
		t.Errorf("batches of %v", reader.sizes)
	}
}

// Every answer has a wrong gene, so that no whole answer could win a vote.
func TestVotesAreCountedGeneByGene(t *testing.T) {
	lab, truth := labFor(t, loops)
	asked := map[ql.Experiment[int]]int{}
	l := ql.NewNetworkLearner(lab)
	l.Votes = 3
	res, err := l.Learn(t.Context(), ql.Func(func(e ql.Experiment[int]) ql.Readout {
		levels := maps.Collect(truth.Eval(e).All())
		levels[2+asked[e]%6] ^= 1
		asked[e]++
		return ql.NewReadout(levels)
	}))
	if err != nil || !slices.Equal(signedEdges(res.Model), signedEdges(truth)) {
		t.Errorf("%v:\n%v", err, res.Model)
	}
}

func TestGoldenNetworkJournalReplays(t *testing.T) {
	golden, err := os.ReadFile("testdata/journals/v1/network.journal")
	if err != nil {
		t.Fatal(err)
	}
	lab, truth := labFor(t, loops)
	l := ql.NewNetworkLearner(lab)
	l.Journal, l.Checks, l.MaxQueries = filepath.Join(t.TempDir(), "journal"), -1, 1
	l.Hints = []ql.Experiment[int]{ql.NewExperiment(map[int]int{0: 1, 1: 0}), ql.NewExperiment(map[int]int{0: 0, 1: 1, 4: 0})}
	if err := os.WriteFile(l.Journal, golden, 0o600); err != nil {
		t.Fatal(err)
	}
	res, _ := l.Learn(t.Context(), ql.Func(truth.Eval))
	if hint := l.Hints[1]; res.Stats.Reused < 2 || res.Model.Eval(hint) != truth.Eval(hint) {
		t.Errorf("%+v:\n%v", res.Stats, res.Model)
	}
}

func TestNetworkIsSavedAndWrittenWhole(t *testing.T) {
	lab, truth := labFor(t, loops)
	_, fitted := runPlates(t, lab, truth, 4, nil)
	var loaded ql.Network
	saved, err := fitted.MarshalJSON()
	if err = errors.Join(err, ql.Unmarshal(saved, &loaded)); err != nil {
		t.Fatal(err)
	}
	e := fitted.Edges()[0]
	if loaded.String() != fitted.String() || !slices.Equal(loaded.Edges(), fitted.Edges()) || !slices.Equal(loaded.Witnesses(e.From, e.To), fitted.Witnesses(e.From, e.To)) {
		t.Errorf("loaded\n%v", loaded)
	}
	if v, err := ql.Compare(t.Context(), loaded, truth); !v.Proved {
		t.Errorf("%+v, %v", v, err)
	}
	_, other := labFor(t, strings.Replace(loops, "f | !c", "f | !c & !s", 1))
	if v, err := ql.Compare(t.Context(), loaded, other); !v.Found || v.Answer != other.Eval(v.Query) || v.Answer == loaded.Eval(v.Query) {
		t.Errorf("%+v, %v", v, err)
	}

	var text strings.Builder
	if err := ql.WriteNetwork(&text, ql.BNet, fitted); err != nil || strings.Count(text.String(), "\n") != 1+len(lab.Genes) {
		t.Fatalf("%v:\n%s", err, &text)
	}
	_, reread := labFor(t, text.String())
	if v, err := ql.Compare(t.Context(), reread, truth); !v.Proved {
		t.Errorf("%+v, %v:\n%s", v, err, &text)
	}
}

func TestTablesReadAsSpreadsheetsSaveThem(t *testing.T) {
	lab := ql.Lab{Genes: []string{"EGF", "=ERK", "p 53"}, Conditions: []int{0}}
	want := []ql.Observation{
		{Fixed: ql.NewExperiment(map[int]int{0: 1, 1: 0}), Read: ql.NewReadout(map[int]int{0: 1, 1: 0, 2: 1})},
		{Fixed: ql.NewExperiment(map[int]int{0: 0}), Read: ql.NewReadout(map[int]int{0: 0, 1: 1})},
	}
	var written bytes.Buffer
	if err := lab.WriteTable(&written, want); err != nil || written.String() != "well,EGF,'=ERK,p 53\n1,1,KO,1\n2,0,1,\n" {
		t.Errorf("%v:\n%s", err, &written)
	}
	for _, text := range []string{
		written.String(),
		strings.ReplaceAll(written.String(), "\n", "\r"),
		"\ufeffScreen 4, March;;\r\n;;\r\np 53;EGF;=ERK;Notes\r\n1,0;1,0;ko;fine, really\r\n#N/A;0,0;1,0;\r\n;;;\r\n",
		"\tEGF\t=ERK\tp 53\n0\tTRUE\tKO\ton\n\tEGF\t=ERK\tp 53\n1\tFALSE\t 1 \n",
	} {
		got, err := lab.ReadTable(strings.NewReader(text))
		if err != nil || !slices.Equal(got, want) {
			t.Errorf("%q gave %v, %v", text, got, err)
		}
	}
	for text, cause := range map[string]string{
		"":                         "no row of gene names",
		"EGF,ERK\n1,1":             `row 1, column 2 ("ERK"): the lab has no such gene`,
		"EGF,p 53,EGF":             "column 3",
		"=ERK,p 53\n1,1":           `condition "EGF" has no column`,
		"EGF,p 53\n1,1\n\n0,0.7":   `row 4, column 2 ("p 53"): "0.7" is not`,
		"EGF,p 53\n,1":             "row 2, column 1",
		"EGF,p 53\n1,1,0":          "no heading",
		"EGF,p 53\n1,\"1\n1,1\n0,": "line 2",
	} {
		if _, err := lab.ReadTable(strings.NewReader(text)); !errors.Is(err, ql.ErrInvalid) || !strings.Contains(err.Error(), cause) {
			t.Errorf("%q gave %v, want %q", text, err, cause)
		}
	}
}

func TestReadingsAreNotTakenForHeadings(t *testing.T) {
	for text, want := range map[string][]string{
		"7157,4193,472\nKO,OE,NA\n":                       {"7157", "4193", "472"},
		"Plate;12\nwell;7157;4193;472\nA1;KO;on;off\n":    {"7157", "4193", "472"},
		"well,p53,4193,472,1026,596\nA1,KO,KO,OE,NA,NA\n": {"p53", "4193", "472", "1026", "596"},
	} {
		genes, err := ql.TableGenes(strings.NewReader(text))
		if !slices.Equal(genes, want) {
			t.Errorf("%q has the genes %q, %v", text, genes, err)
		}
		if done, err := (ql.Lab{Genes: want}).ReadTable(strings.NewReader(text)); len(done) != 1 {
			t.Errorf("%q gave %v, %v", text, done, err)
		}
	}
}
