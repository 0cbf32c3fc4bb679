package benchmarks

import (
	"context"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	ql "github.com/querylearn/querylearn"
	"github.com/querylearn/querylearn/internal/base/parallel"
	"github.com/querylearn/querylearn/internal/testing/testenv"
)

const (
	labWells = 96
	labSeeds = 3
)

// labTuned are the networks on which the learner's numbers were set.
var labTuned = []string{"bbm003", "bbm018", "bbm030", "bbm045", "bbm100", "davidich", "grieco", "remy", "zhang"}

// A labModel is a published network and a lab that can study it.
type labModel struct {
	name  string
	truth ql.Network
	lab   ql.Lab
}

func labMust[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// labModels returns the networks of up to 128 genes, and the one larger.
func labModels(b *testing.B) (models []labModel, large labModel) {
	for _, path := range labMust(filepath.Glob(filepath.Join(testenv.Corpus(b, "bnet"), "*.bnet"))) {
		file := labMust(ql.ReadNetlist(strings.NewReader(string(labMust(os.ReadFile(path)))), ql.BNet))
		name, _, _ := strings.Cut(filepath.Base(path), "_")
		m := labModel{name, labMust(file.Network()), ql.Lab{Genes: file.Wires(), MaxFixed: 3}}
		for _, input := range file.Inputs() {
			m.lab.Conditions = append(m.lab.Conditions, slices.Index(m.lab.Genes, input))
		}
		if len(m.lab.Genes) > 128 {
			large = m
		} else {
			models = append(models, m)
		}
	}
	return models, large
}

// A labCampaign is one simulated series of plates.
type labCampaign struct {
	labModel
	rng       *rand.Rand
	random    bool    // every plate is, and not just the first
	noise     float64 // the chance that a reading is flipped
	regulated []int   // in random order
	hidden    []int
	done      []ql.Observation
}

func newLabCampaign(m labModel, seed int, random bool) *labCampaign {
	c := &labCampaign{labModel: m, rng: rand.New(rand.NewPCG(uint64(seed), 100)), random: random}
	c.regulated = slices.DeleteFunc(c.rng.Perm(len(m.lab.Genes)), func(g int) bool { return slices.Contains(m.lab.Conditions, g) })
	return c
}

// randomExperiment fixes exactly MaxFixed genes, or half of them if there is no cap.
func (c *labCampaign) randomExperiment() ql.Experiment[int] {
	fixed, count := map[int]int{}, c.lab.MaxFixed
	if count == 0 {
		count = len(c.regulated) / 2
	}
	for _, gene := range c.lab.Conditions {
		fixed[gene] = c.rng.IntN(2)
	}
	for _, i := range c.rng.Perm(len(c.regulated))[:count] {
		fixed[c.regulated[i]] = c.rng.IntN(2)
		if slices.Contains(c.lab.KnockOutOnly, c.regulated[i]) {
			fixed[c.regulated[i]] = 0
		}
	}
	return ql.NewExperiment(fixed)
}

// fitAfter runs plates until there are so many, and fits them.
func (c *labCampaign) fitAfter(plates int) ql.Network {
	c.runUntil(plates * labWells)
	return labMust(c.lab.Fit(context.Background(), c.done))
}

func (c *labCampaign) runUntil(rows int) {
	for len(c.done) < rows {
		var plate []ql.Experiment[int]
		if !c.random && len(c.done) > 0 {
			plate = labMust(c.lab.Propose(context.Background(), c.done, labWells))
		}
		for len(plate) < min(labWells, rows-len(c.done)) {
			plate = append(plate, c.randomExperiment())
		}
		for _, e := range plate {
			levels := maps.Collect(c.truth.Eval(e).All())
			for _, gene := range c.regulated {
				_, steady := levels[gene]
				if steady && c.rng.Float64() < c.noise {
					levels[gene] ^= 1
				}
			}
			for _, gene := range c.hidden {
				delete(levels, gene)
			}
			c.done = append(c.done, ql.Observation{Fixed: e, Read: ql.NewReadout(levels)})
		}
	}
}

// signedEdgeSet counts an edge with both signs as two.
func signedEdgeSet(edges []ql.Edge, keep func(ql.Edge) bool) map[ql.Edge]bool {
	set := map[ql.Edge]bool{}
	for _, e := range edges {
		for _, sign := range []int{-1, 1} {
			if e.Sign != -sign && keep(e) {
				set[ql.Edge{From: e.From, To: e.To, Sign: sign}] = true
			}
		}
	}
	return set
}

// An edgeScore counts signed edges.
type edgeScore struct{ truth, reported, right int }

func (s edgeScore) String() string {
	if s.reported == 0 {
		return "none called"
	}
	return fmt.Sprintf("%.1f / %.1f", 100*float64(s.right)/float64(s.truth), 100*float64(s.right)/float64(s.reported))
}

func (s edgeScore) plus(t edgeScore) edgeScore {
	return edgeScore{s.truth + t.truth, s.reported + t.reported, s.right + t.right}
}

// score compares the chosen edges of a fit with the given true ones, between measured genes.
func (c *labCampaign) score(truth []ql.Edge, fitted ql.Network, chosen func(ql.Edge) bool) edgeScore {
	measured := func(e ql.Edge) bool { return !slices.Contains(c.hidden, e.From) && !slices.Contains(c.hidden, e.To) }
	want := signedEdgeSet(truth, measured)
	got := signedEdgeSet(fitted.Edges(), func(e ql.Edge) bool { return measured(e) && chosen(e) })
	s := edgeScore{truth: len(want), reported: len(got)}
	for e := range got {
		if want[e] {
			s.right++
		}
	}
	return s
}

func (c *labCampaign) edgeScores(plates int) []edgeScore {
	fitted := c.fitAfter(plates)
	return []edgeScore{
		c.score(c.truth.Edges(), fitted, func(ql.Edge) bool { return true }),
		c.score(c.truth.Edges(), fitted, func(e ql.Edge) bool { return e.Forced }),
	}
}

// throughHidden returns the true edges and the paths through hidden genes.
func (c *labCampaign) throughHidden() []ql.Edge {
	edges := c.truth.Edges()
	for _, gene := range c.hidden {
		for _, in := range edges {
			for _, out := range edges {
				if in.To == gene && out.From == gene && in.From != out.To {
					edges = append(edges, ql.Edge{From: in.From, To: out.To, Sign: in.Sign * out.Sign})
				}
			}
		}
	}
	return edges
}

// labSettings each run one campaign, and return a score for each of their rows.
var labSettings = []struct {
	rows []string
	run  func(c *labCampaign) []edgeScore
}{
	{[]string{"3 plates", "3 plates: forced", "10 plates", "10 plates: forced"}, func(c *labCampaign) []edgeScore {
		return append(c.edgeScores(3), c.edgeScores(10)...)
	}},
	{[]string{"5% of readings wrong", "5% wrong: forced"}, func(c *labCampaign) []edgeScore {
		c.noise = 0.05
		return c.edgeScores(10)
	}},
	{[]string{"a fifth unmeasured: forced", "a fifth unmeasured: `ViaUnmeasured`, against paths"}, func(c *labCampaign) []edgeScore {
		c.hidden = c.regulated[:len(c.regulated)/5]
		fitted := c.fitAfter(10)
		return []edgeScore{
			c.score(c.truth.Edges(), fitted, func(e ql.Edge) bool { return e.Forced }),
			c.score(c.throughHidden(), fitted, func(e ql.Edge) bool { return e.Forced || e.ViaUnmeasured }),
		}
	}},
	{[]string{"3 plates, knock-outs only"}, func(c *labCampaign) []edgeScore {
		c.lab.KnockOutOnly = c.regulated
		return c.edgeScores(3)[:1]
	}},
	{[]string{"3 plates, a third of `Candidates` true"}, func(c *labCampaign) []edgeScore {
		for _, e := range c.truth.Edges() {
			c.lab.Candidates = append(c.lab.Candidates, ql.Edge{From: e.From, To: e.To})
			for range 2 {
				c.lab.Candidates = append(c.lab.Candidates, ql.Edge{From: c.rng.IntN(len(c.lab.Genes)), To: c.regulated[c.rng.IntN(len(c.regulated))]})
			}
		}
		return c.edgeScores(3)[:1]
	}},
}

func BenchmarkLabEdges(b *testing.B) {
	models, _ := labModels(b)
	pooled := newTable(b, "lab-edges", "signed edges: recall / precision", "random plates", "planned", "planned: tuned on", "planned: the others")
	each := newTable(b, "lab-networks", append([]string{"network", "genes", "edges"}, slices.Concat(labSettings[0].rows, labSettings[1].rows[:1])...)...)
	cells := make([][]any, len(models))
	for _, setting := range labSettings {
		// By model, then seed, then planned or random:
		scores := make([][]edgeScore, len(models)*labSeeds*2)
		parallel.For(len(scores), func(i int) {
			scores[i] = setting.run(newLabCampaign(models[i/2/labSeeds], i/2%labSeeds, i%2 == 1))
		})
		for row, name := range setting.rows {
			var random, tuned, others edgeScore
			for m, model := range models {
				var planned edgeScore
				for seed := range labSeeds {
					runs := scores[2*(m*labSeeds+seed):]
					planned, random = planned.plus(runs[0][row]), random.plus(runs[1][row])
				}
				if slices.Contains(labTuned, model.name) {
					tuned = tuned.plus(planned)
				} else {
					others = others.plus(planned)
				}
				cells[m] = append(cells[m], planned)
			}
			pooled.row(name, random, tuned.plus(others), tuned, others)
		}
	}
	for m, model := range models {
		name := model.name
		if slices.Contains(labTuned, name) {
			name += " (tuned on)"
		}
		each.row(append([]any{name, len(model.lab.Genes), cells[m][0].(edgeScore).truth / labSeeds}, cells[m][:5]...)...)
	}
}

// exactRules reports whether a fit has the true rule of every gene without a self-loop.
func exactRules(truth, fitted ql.Network) bool {
	got := fitted.Genes()
	for gene, want := range truth.Genes() {
		if want.Rule == "" || want.SelfLoop {
			continue
		}
		both := labMust(ql.ReadNetlist(strings.NewReader("_want, "+want.Rule+"\n_got, "+got[gene].Rule), ql.BNet))
		if !labMust(ql.Compare(context.Background(), labMust(both.Function("_got")), labMust(both.Function("_want")))).Proved {
			return false
		}
	}
	return true
}

func BenchmarkLabExact(b *testing.B) {
	const mostPlates = 6
	models, _ := labModels(b)
	t := newTable(b, "lab-exact", "experiments until every rule is exact, by seed", "random plates", "planned")
	needed := make([]int, len(models)*2*labSeeds)
	parallel.For(len(needed), func(i int) {
		c := newLabCampaign(models[i/2/labSeeds], i%labSeeds, i/labSeeds%2 == 0)
		c.lab.MaxFixed = 0
		plates := 1
		for plates <= mostPlates && !exactRules(c.truth, c.fitAfter(plates)) {
			plates++
		}
		needed[i] = plates * labWells
	})
	text := func(counts ...int) string {
		var parts []string
		for _, count := range counts {
			parts = append(parts, map[bool]string{true: fmt.Sprint("over ", mostPlates*labWells), false: fmt.Sprint(count)}[count > mostPlates*labWells])
		}
		return strings.Join(parts, ", ")
	}
	var random, planned []int
	for m, model := range models {
		counts := needed[2*labSeeds*m:][:2*labSeeds]
		t.row(model.name, text(counts[:labSeeds]...), text(counts[labSeeds:]...))
		random, planned = append(random, median(counts[:labSeeds])), append(planned, median(counts[labSeeds:]))
	}
	t.row("**median network**", text(median(random)), text(median(planned)))
}

func BenchmarkLabTime(b *testing.B) {
	models, large := labModels(b)
	t := newTable(b, "lab-time", "1,000 random rows", "genes", "wrong readings", "`Fit`", "`Propose`, 96 wells")
	for _, m := range append(slices.DeleteFunc(models, func(m labModel) bool { return len(m.lab.Genes) < 60 }), large) {
		for _, noise := range []float64{0, 0.05} {
			c := newLabCampaign(m, 0, true)
			c.noise = noise
			c.runUntil(1000)
			start := time.Now()
			labMust(c.lab.Fit(b.Context(), c.done))
			fitted := time.Now()
			labMust(c.lab.Propose(b.Context(), c.done, labWells))
			t.row(m.name, len(m.lab.Genes), fmt.Sprint(100*noise, "%"), fitted.Sub(start), time.Since(fitted))
		}
	}
}
