package benchmarks

import (
	"context"
	"encoding/csv"
	"errors"
	"flag"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	ql "github.com/querylearn/querylearn"
	"github.com/querylearn/querylearn/internal/testing/testenv"
)

var coneTimeout = flag.Duration("cone-timeout", 30*time.Second, "limit on each run of BenchmarkCones; raise it on a busy machine")

// Every run on a cone has this limit on calls, and is repeated with this many seeds.
const (
	coneCalls = 1_000_000
	coneSeeds = 3

	shortRule = -1 // the Effort of a caller whose oracle is costly

	missedRatio = 0.25 // stands for a target that the peer learns and we do not
)

// A peerRow is a row of one of the corpus's tables of peers, by column name.
type peerRow map[string]string

// number returns a figure, or zero if the peer did not finish.
func (r peerRow) number(column string) float64 {
	value, _ := strconv.ParseFloat(r[column], 64)
	return value
}

// cell returns a figure for printing.
func (r peerRow) cell(column string) any {
	if r.number(column) == 0 {
		return "–"
	}
	return r.number(column)
}

func readPeers(b *testing.B, name string) (rows []peerRow) {
	reader := csv.NewReader(strings.NewReader(readCorpus(b, name)))
	reader.Comma = '\t'
	records, err := reader.ReadAll()
	if err != nil {
		b.Fatal(err)
	}
	for _, record := range records[1:] {
		row := peerRow{}
		for i, column := range records[0] {
			row[column] = record[i]
		}
		rows = append(rows, row)
	}
	return rows
}

func readCorpus(b *testing.B, elem ...string) string {
	data, err := os.ReadFile(testenv.Corpus(b, elem...))
	if err != nil {
		b.Fatal(err)
	}
	return string(data)
}

// readCone returns the only output of a BLIF file. If arrange is not nil, it
// gives the list of inputs that replaces the file's.
func readCone(b *testing.B, folder, name string, arrange func(inputs []string) []string) ql.Function {
	text := readCorpus(b, folder, name+".blif")
	netlist, err := ql.ReadNetlist(strings.NewReader(text), ql.BLIF)
	if err == nil && arrange != nil {
		lines := strings.Split(strings.ReplaceAll(text, "\\\n", " "), "\n")
		isInputs := func(line string) bool { return strings.HasPrefix(line, ".inputs") }
		first := slices.IndexFunc(lines, isInputs)
		lines = slices.Insert(slices.DeleteFunc(lines, isInputs), first, ".inputs "+strings.Join(arrange(netlist.Inputs()), " "))
		netlist, err = ql.ReadNetlist(strings.NewReader(strings.Join(lines, "\n")), ql.BLIF)
	}
	if err != nil {
		b.Fatal(err)
	}
	f, err := netlist.Function(netlist.Outputs()[0])
	if err != nil {
		b.Fatal(err)
	}
	return f
}

// A coneRun is the outcome of one run, or the medians of several.
type coneRun struct {
	exact, wrong  bool // a wrong run returned a wrong model and no error
	calls, rounds int64
	elapsed       time.Duration
	wrongRuns     int // of several
}

func (r coneRun) String() string {
	switch {
	case r.wrongRuns > 0 && !r.wrong:
		return fmt.Sprint(coneRun{exact: r.exact}, " (one seed **wrong**)")
	case r.exact:
		return "exact"
	case r.wrong:
		return "**wrong**"
	}
	return "stopped"
}

func learnCone(o ql.Oracle[ql.Bits, bool], vars int, seed uint64, effort int64, timeout time.Duration) (ql.Result[ql.Function], error) {
	ctx, cancel := context.WithTimeout(context.Background(), timeout)
	defer cancel()
	l := ql.NewFunctionLearner(vars)
	l.Seed, l.MaxQueries, l.Effort = seed, coneCalls, effort
	return l.Learn(ctx, o)
}

func sameFunction(b *testing.B, model, target ql.Function) bool {
	verdict, err := ql.Compare(b.Context(), model, target)
	if err != nil {
		b.Fatal(err)
	}
	return verdict.Proved
}

// blindRun learns the target without a teacher.
func blindRun(b *testing.B, target ql.Function, seed uint64, effort int64) coneRun {
	result, err := learnCone(ql.Func(target.Eval), target.Vars(), seed, effort, *coneTimeout)
	exact := err == nil && sameFunction(b, result.Model, target)
	return coneRun{exact: exact, wrong: err == nil && !exact, calls: result.Stats.Queries, elapsed: result.Stats.Elapsed}
}

// callsUntilExact finds, to within 1%, the fewest calls after which a run that
// is stopped returns an exact model.
func callsUntilExact(b *testing.B, target ql.Function, seed uint64, enough int64) int64 {
	for tooFew := int64(0); enough-tooFew > 1+enough/100; {
		allowed := (tooFew + enough) / 2
		left := allowed
		result, _ := learnCone(ql.FuncContext(func(_ context.Context, x ql.Bits) (bool, error) {
			if left--; left < 0 {
				return false, errors.New("out of calls")
			}
			return target.Eval(x), nil
		}), target.Vars(), seed, shortRule, *coneTimeout)
		if sameFunction(b, result.Model, target) {
			enough = allowed
		} else {
			tooFew = allowed
		}
	}
	return enough
}

// A tape is an exact teacher with uniformly random counterexamples. It records
// what it says, so that a second run can be timed without it and the oracle.
type tape struct {
	target    ql.Function
	rng       *rand.Rand
	answers   []bool
	verdicts  []ql.Verdict[ql.Bits, bool]
	replaying bool
}

func (t *tape) Query(_ context.Context, x ql.Bits) (answer bool, err error) {
	if t.replaying {
		answer, t.answers = t.answers[0], t.answers[1:]
		return answer, nil
	}
	t.answers = append(t.answers, t.target.Eval(x))
	return t.answers[len(t.answers)-1], nil
}

func (t *tape) Counterexample(ctx context.Context, h ql.Model[ql.Bits, bool]) (v ql.Verdict[ql.Bits, bool], err error) {
	if t.replaying {
		v, t.verdicts = t.verdicts[0], t.verdicts[1:]
		return v, nil
	}
	defer func() { t.verdicts = append(t.verdicts, v) }()
	// Sampling is much faster than an exact comparison, unless errors are very rare.
	for i, vars := 0, t.target.Vars(); vars <= 64 && i < 1<<15; i++ {
		if x := ql.BitsFromUint64(vars, t.rng.Uint64()); h.Eval(x) != t.target.Eval(x) {
			return ql.Verdict[ql.Bits, bool]{Found: true, Query: x, Answer: t.target.Eval(x)}, nil
		}
	}
	return ql.Compare(ctx, h, t.target) // samples the diagram of the difference uniformly
}

// taughtRun learns the target from a teacher. The time is the learner's alone,
// and only that is limited.
func taughtRun(target ql.Function, seed uint64) coneRun {
	t := &tape{target: target, rng: rand.New(rand.NewPCG(seed, 1))}
	result, err := learnCone(t, target.Vars(), seed, shortRule, time.Hour)
	if t.replaying = true; err == nil {
		result, err = learnCone(t, target.Vars(), seed, shortRule, *coneTimeout)
	}
	return coneRun{exact: err == nil, calls: result.Stats.Queries, rounds: int64(result.Stats.Rounds), elapsed: result.Stats.Elapsed}
}

// medianRun returns the outcome of most seeds, and the median of each figure.
func medianRun(run func(seed uint64) coneRun) coneRun {
	var calls, rounds []int64
	var elapsed []time.Duration
	exact, wrong := 0, 0
	for seed := range uint64(coneSeeds) {
		if 2*(int(seed)-exact-wrong) > coneSeeds { // most have stopped, which takes long
			break
		}
		r := run(seed)
		calls, rounds, elapsed = append(calls, r.calls), append(rounds, r.rounds), append(elapsed, r.elapsed)
		if r.exact {
			exact++
		} else if r.wrong {
			wrong++
		}
	}
	return coneRun{2*exact > coneSeeds, 2*wrong > coneSeeds, median(calls), median(rounds), median(elapsed), wrong}
}

// ratios are a peer's costs divided by ours.
type ratios []float64

func (r *ratios) add(peer, ours float64, learned bool) float64 {
	ratio := missedRatio
	if learned {
		ratio = peer / ours
	}
	*r = append(*r, ratio)
	return ratio
}

func (r ratios) String() string {
	sum, losses, heavy := 0.0, 0, 0
	for _, ratio := range r {
		sum += math.Log(ratio)
		if ratio < 1 {
			losses++
		}
		if ratio < 0.8 {
			heavy++
		}
	}
	return fmt.Sprintf("median %.2f×; %d of %d below 1×, %d below 0.8×; least %.2f×, mean %.2f×",
		median(r), losses, len(r), heavy, slices.Min(r), math.Exp(sum/float64(len(r))))
}

// An outcomes counts how the runs on a set of cones ended.
type outcomes struct{ cones, exact, wrongCones, wrongRuns int }

func (o *outcomes) add(r coneRun) {
	o.cones, o.wrongRuns = o.cones+1, o.wrongRuns+r.wrongRuns
	if r.exact {
		o.exact++
	} else if r.wrong {
		o.wrongCones++
	}
}

func (o outcomes) String() string {
	return fmt.Sprintf("%d of %d exact, %d wrong; %d wrong runs", o.exact, o.cones, o.wrongCones, o.wrongRuns)
}

// BenchmarkCones compares the function learner with LearnLib, on outputs of real
// circuits and on synthetic targets, with a teacher and without.
func BenchmarkCones(b *testing.B) {
	// That cone is the same function as apex2_o0.
	peers := slices.DeleteFunc(readPeers(b, "peers-cones.tsv"), func(r peerRow) bool { return r["cone"] == "too_large_o0" })
	summary := newTable(b, "cones-summary", "Measure", "Result", "Peer")
	b.Run("blind", func(b *testing.B) { blindCones(b, peers, summary) })
	b.Run("shuffled", func(b *testing.B) { shuffledCones(b, peers, summary) })
	b.Run("rare", func(b *testing.B) { rareCases(b, summary) })
	b.Run("taught", func(b *testing.B) { taughtCones(b, peers, summary) })
	b.Run("synthetic", func(b *testing.B) { syntheticTargets(b, summary) })
}

// withEffort repeats the first of some runs under the default Effort. That is spent after
// the short rule has ended, so runs that stopped before then are not repeated.
func withEffort(short coneRun, run func(effort int64) coneRun) coneRun {
	if !short.exact && short.wrongRuns == 0 {
		return short
	}
	r := run(0)
	if r.wrong {
		r.wrongRuns = 1
	}
	return r
}

func blindCones(b *testing.B, peers []peerRow, summary *table) {
	t := newTable(b, "cones-blind", "Cone", "Inputs", "Short rule", "Calls", "Time", "Default `Effort`", "Calls", "Calls until exact", "Peer: until exact", "Peer: calls")
	var shortEnds, defaultEnds outcomes
	var untilExact, untilStopped ratios
	for _, peer := range peers {
		target, peerExact := readCone(b, "cones", peer["cone"], nil), peer["blackbox_exact"] == "yes"
		var corrections []int64
		short := medianRun(func(seed uint64) coneRun {
			r := blindRun(b, target, seed, shortRule)
			if peerExact {
				corrections = append(corrections, callsUntilExact(b, target, seed, r.calls))
			}
			return r
		})
		long := withEffort(short, func(effort int64) coneRun { return blindRun(b, target, 0, effort) })
		shortEnds.add(short)
		defaultEnds.add(long)
		var ours, theirs any = "", "not exact"
		if peerExact {
			ours, theirs = median(corrections), peer.cell("blackbox_last_correction")
			untilExact.add(peer.number("blackbox_last_correction"), float64(median(corrections)), short.exact)
			untilStopped.add(peer.number("blackbox_queries"), float64(short.calls), short.exact)
		}
		t.row(peer["cone"], target.Vars(), short, short.calls, short.elapsed, long, long.calls, ours, theirs, peer.cell("blackbox_queries"))
	}
	summary.row("No teacher, short rule", shortEnds, fmt.Sprint(len(untilExact), " exact"))
	summary.row("No teacher, default `Effort`", defaultEnds, "")
	summary.row("No teacher: fewer calls until exact", untilExact, "1×")
	summary.row("No teacher, short rule: fewer calls in all", untilStopped, "1×")
}

// shuffledRun learns a cone whose inputs come in an order that depends on the seed.
func shuffledRun(b *testing.B, name string, seed uint64, effort int64) coneRun {
	return blindRun(b, readCone(b, "cones", name, func(inputs []string) []string {
		rand.New(rand.NewPCG(seed, 2)).Shuffle(len(inputs), func(i, j int) { inputs[i], inputs[j] = inputs[j], inputs[i] })
		return inputs
	}), seed, effort)
}

func shuffledCones(b *testing.B, peers []peerRow, summary *table) {
	t := newTable(b, "cones-shuffled", "Cone, inputs shuffled", "Short rule", "Calls", "Time", "Default `Effort`", "Calls")
	var shortEnds, defaultEnds outcomes
	for _, peer := range peers {
		short := medianRun(func(seed uint64) coneRun { return shuffledRun(b, peer["cone"], seed, shortRule) })
		long := withEffort(short, func(effort int64) coneRun { return shuffledRun(b, peer["cone"], 0, effort) })
		shortEnds.add(short)
		defaultEnds.add(long)
		t.row(peer["cone"], short, short.calls, short.elapsed, long, long.calls)
	}
	summary.row("Inputs shuffled, short rule", shortEnds, "not run")
	summary.row("Inputs shuffled, default `Effort`", defaultEnds, "not run")
}

// rareCases counts wrong models on the cheap cones whose errors hide best.
func rareCases(b *testing.B, summary *table) {
	const firstSeed, seeds = 5000, 150
	for _, name := range []string{"cordic_o0", "router_o1"} {
		wrong, stillWrong := 0, 0
		for seed := range uint64(seeds) {
			if shuffledRun(b, name, firstSeed+seed, shortRule).wrong {
				wrong++
				if shuffledRun(b, name, firstSeed+seed, 0).wrong {
					stillWrong++
				}
			}
		}
		summary.row("More shuffles of "+name, fmt.Sprintf("%d of %d wrong by the short rule, %d by default", wrong, seeds, stillWrong), "not run")
	}
}

func taughtCones(b *testing.B, peers []peerRow, summary *table) {
	t := newTable(b, "cones-taught", "Cone", "Outcome", "Queries", "Peer", "Ratio", "Rounds", "Peer", "Learner time", "Peer")
	var queries, times ratios
	var rounds, peerRounds float64
	for _, peer := range peers {
		if peer.number("mq") == 0 {
			continue
		}
		b.Run(peer["cone"], func(b *testing.B) {
			target := readCone(b, "cones", peer["cone"], nil)
			run := medianRun(func(seed uint64) coneRun { return taughtRun(target, seed) })
			peerTime := time.Duration(peer.number("fastest_cpu_ms") * 1e6)
			times.add(peerTime.Seconds(), run.elapsed.Seconds(), run.exact)
			rounds, peerRounds = rounds+float64(run.rounds), peerRounds+peer.number("eq")
			t.row(peer["cone"], run, run.calls, peer.number("mq"), queries.add(peer.number("mq"), float64(run.calls), run.exact),
				run.rounds, peer.number("eq"), run.elapsed, peerTime)
		})
	}
	summary.row("Teacher: fewer queries", queries, "1×")
	summary.row("Teacher: rounds in all", rounds, peerRounds)
	summary.row("Teacher: less learner time", times, "1×")
}

func syntheticTargets(b *testing.B, summary *table) {
	var best []peerRow // the rows of a target are adjacent
	for _, peer := range readPeers(b, "peers-synthetic.tsv") {
		switch last := len(best) - 1; {
		case peer.number("MQ") == 0:
		case last < 0 || best[last]["target"] != peer["target"]:
			best = append(best, peer)
		case peer.number("MQ") < best[last].number("MQ"):
			best[last] = peer
		}
	}
	t := newTable(b, "synthetic-taught", "Target", "Outcome", "Queries", "Best peer", "Its queries", "Ratio", "Rounds", "Its rounds")
	var queries ratios
	for _, peer := range best {
		target := readCone(b, "synthetic", peer["target"], nil)
		run := medianRun(func(seed uint64) coneRun { return taughtRun(target, seed) })
		t.row(peer["target"], run, run.calls, peer["learner"], peer.number("MQ"), queries.add(peer.number("MQ"), float64(run.calls), run.exact),
			run.rounds, peer.number("EQ"))
	}
	summary.row("Teacher, synthetic targets: fewer queries", queries, "1×")
}

// BenchmarkIrrelevantInputs scatters the inputs of a cone, in order, among many
// that do not matter.
func BenchmarkIrrelevantInputs(b *testing.B) {
	const padding = 10_000
	t := newTable(b, "irrelevant-inputs", "Cone", "Inputs r", "Calls until exact", "With 10,000 more inputs", "Floor: bits that name the r")
	for _, name := range []string{"comp_o0", "cordic_o0", "mux_o0"} {
		plain := readCone(b, "cones", name, nil)
		var calls [2][]int64
		for seed := range uint64(coneSeeds) {
			padded := readCone(b, "cones", name, func(inputs []string) (all []string) {
				rng := rand.New(rand.NewPCG(seed, 3))
				for left := padding + len(inputs); left > 0; left-- {
					if rng.IntN(left) < len(inputs) {
						all, inputs = append(all, inputs[0]), inputs[1:]
					} else {
						all = append(all, fmt.Sprint("unused", left))
					}
				}
				return all
			})
			for i, target := range []ql.Function{plain, padded} {
				run := blindRun(b, target, seed, shortRule)
				if !run.exact {
					b.Errorf("%s with %d inputs, seed %d: %v", name, target.Vars(), seed, run)
				}
				calls[i] = append(calls[i], callsUntilExact(b, target, seed, run.calls))
			}
		}
		without, with, r := median(calls[0]), median(calls[1]), plain.Vars()
		t.row(name, r, without, with, int(bitsToChoose(padding+r, r)))
	}
}
