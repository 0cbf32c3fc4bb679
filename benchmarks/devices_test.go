package benchmarks

import (
	"bytes"
	"errors"
	"fmt"
	"hash/maphash"
	"math"
	"math/rand/v2"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	ql "github.com/querylearn/querylearn"
	"github.com/querylearn/querylearn/internal/testing/targets/devicetest"
	"github.com/querylearn/querylearn/internal/testing/testenv"
)

// tunedDevices are the circuits on which the device learner's constants were set.
var tunedDevices = []string{"apex6", "b9", "c2670", "c880", "example2", "k2", "my_adder", "priority", "router"}

// A deviceRun is one run of the device learner with no teacher.
type deviceRun struct {
	ql.Result[ql.Device]
	usage        // the time leaves out the oracle's
	distinct int // calls
	inexact  int // outputs, the unfinished among them
}

func learnDevice(b *testing.B, target ql.Device, settings ql.Settings) (r deviceRun) {
	seed, seen := maphash.MakeSeed(), map[uint64]bool{}
	var inOracle time.Duration
	oracle := ql.Func(func(x ql.Bits) ql.Bits {
		defer func(start time.Time) { inOracle += time.Since(start) }(time.Now())
		seen[maphash.Comparable(seed, x)] = true
		return target.Eval(x)
	})
	r.usage = measureUsage(b, func() (err error) {
		r.Result, err = devicetest.Learner(target, settings).Learn(b.Context(), oracle)
		if errors.Is(err, ql.ErrLimit) {
			b.Log(err)
			return nil
		}
		return err
	})
	r.time, r.distinct = r.time-inOracle, len(seen)
	for bit := range outputBits(target) {
		if slices.Contains(r.Model.Unfinished(), bit) {
			r.inexact++
			continue
		}
		v, err := ql.Compare(b.Context(), r.Model.Function(bit), target.Function(bit))
		if err != nil {
			b.Fatal(err)
		}
		if !v.Proved {
			r.inexact++
		}
	}
	return r
}

func outputBits(d ql.Device) int { return d.Eval(ql.NewBits(d.Vars())).Len() }

// readDevice returns a circuit of the corpus and its name, marked if it was tuned on.
func readDevice(b *testing.B, file string) (d ql.Device, name string) {
	netlist, err := ql.ReadNetlist(strings.NewReader(readCorpus(b, file)), ql.Format(path.Ext(file)))
	if err == nil {
		d, err = netlist.Device()
	}
	if err != nil {
		b.Fatal(err)
	}
	if name = stem(file); slices.Contains(tunedDevices, name) {
		name += " †"
	}
	return d, name
}

func stem(file string) string { return strings.TrimSuffix(path.Base(file), path.Ext(file)) }

// optimizedAnds returns the AND gates of a netlist file after ABC's strash and dc2.
func optimizedAnds(b *testing.B, file string) float64 {
	out, err := exec.Command(testenv.ABC(b), "-c", `read "`+file+`"; strash; dc2; print_stats`).CombinedOutput()
	match := regexp.MustCompile(`and =\s*(\d+)`).FindSubmatch(out)
	if err != nil || match == nil {
		b.Fatalf("ABC on %s: %v\n%s", file, err, out)
	}
	ands, _ := strconv.ParseFloat(string(match[1]), 64)
	return ands
}

// writtenAnds is optimizedAnds of what WriteDevice writes, and the time that it takes.
func writtenAnds(b *testing.B, d ql.Device) (float64, time.Duration) {
	var blif bytes.Buffer
	file, start := filepath.Join(b.TempDir(), "learned.blif"), time.Now()
	err := ql.WriteDevice(&blif, ql.BLIF, d)
	elapsed := time.Since(start)
	if err == nil {
		err = os.WriteFile(file, blif.Bytes(), 0o600)
	}
	if err != nil {
		b.Fatal(err)
	}
	return optimizedAnds(b, file), elapsed
}

// A series has a figure for each circuit.
type series []float64

func (s series) sum() (sum float64) {
	for _, value := range s {
		sum += value
	}
	return sum
}

// over describes the ratios of two series.
func (s series) over(other series) string {
	ratios, logs := make([]float64, len(s)), 0.0
	for i := range s {
		ratios[i] = s[i] / other[i]
		logs += math.Log(ratios[i])
	}
	return fmt.Sprintf("%.2f× (median %.2f×, from %.2f× to %.1f×)",
		math.Exp(logs/float64(len(s))), median(ratios), slices.Min(ratios), slices.Max(ratios))
}

// BenchmarkDevices learns the circuits for which the corpus has the figures of learning
// one output at a time, and of the peer.
func BenchmarkDevices(b *testing.B) {
	summary := newTable(b, "devices-summary", "Measure", "Default", "Negative `Effort`", "One output at a time", "Peer")
	calls := newTable(b, "devices-calls", "Circuit", "Inputs", "Outputs", "Default: calls", "not exact",
		"Negative `Effort`: calls", "not exact", "waits", "One at a time: calls", "not exact", "Peer: calls", "not exact")
	sizes := newTable(b, "devices-sizes", "Circuit", "Original ANDs", "Learned", "Ratio", "One at a time", "Peer", "Learning", "Peak memory", "Writing")
	peers := map[string]peerRow{}
	for _, row := range readPeers(b, "peers-devices.tsv") {
		peers[row["circuit"]] = row
	}
	// The columns of the summary, in order.
	var methods [4]struct{ calls, inexact, ands series }
	var original, repeated series
	var slowest time.Duration
	var peak megabytes
	for _, alone := range readPeers(b, "devices.tsv") {
		target, name := readDevice(b, alone["circuit"])
		peer, outputs := peers[stem(alone["circuit"])], alone.number("outputs")
		full, short := learnDevice(b, target, ql.Settings{}), learnDevice(b, target, ql.Settings{Effort: -1})
		ands, writing := writtenAnds(b, full.Model)
		row := [4][3]float64{
			{float64(full.distinct), float64(full.inexact), ands},
			{float64(short.distinct), float64(short.inexact), 0},
			{alone.number("calls"), outputs - alone.number("exact"), alone.number("ands")},
			{peer.number("distinct"), outputs - peer.number("exact_outputs"), peer.number("ands")},
		}
		for i, r := range row {
			m := &methods[i]
			m.calls, m.inexact, m.ands = append(m.calls, r[0]), append(m.inexact, r[1]), append(m.ands, r[2])
		}
		original, repeated = append(original, alone.number("original_ands")), append(repeated, float64(full.Stats.Queries))
		slowest, peak = max(slowest, full.time+writing), max(peak, full.peak)
		calls.row(name, target.Vars(), outputBits(target), row[0][0], row[0][1], row[1][0], row[1][1], short.Stats.Batches, row[2][0], row[2][1], row[3][0], row[3][1])
		sizes.row(name, alone.number("original_ands"), ands, ands/alone.number("original_ands"), row[2][2], row[3][2], full.time, full.peak, writing)
	}
	full, short, alone, peer := methods[0], methods[1], methods[2], methods[3]
	dearer := func(calls series) (count int) {
		for i := range calls {
			if calls[i] > alone.calls[i] {
				count++
			}
		}
		return count
	}
	saving := func(calls series) string { return fmt.Sprintf("%.2f×", alone.calls.sum()/calls.sum()) }
	summary.row("Outputs not exact", full.inexact.sum(), short.inexact.sum(), alone.inexact.sum(), peer.inexact.sum())
	summary.row("Distinct calls in total", full.calls.sum(), short.calls.sum(), alone.calls.sum(), peer.calls.sum())
	summary.row("Fewer calls in total", saving(full.calls), saving(short.calls), "1×", saving(peer.calls))
	summary.row("The same, with our repeated calls", saving(repeated), "", "", "")
	summary.row("Fewer calls, by circuit", alone.calls.over(full.calls), alone.calls.over(short.calls), "1×", alone.calls.over(peer.calls))
	summary.row("Circuits with more calls", dearer(full.calls), dearer(short.calls), 0, dearer(peer.calls))
	summary.row("ANDs over the original's", full.ands.over(original), "", alone.ands.over(original), peer.ands.over(original))
	summary.row("Most time and memory", fmt.Sprint(format(slowest), ", ", peak), "", "", "")
}

// BenchmarkOtherDevices learns circuits that were not used in tuning.
func BenchmarkOtherDevices(b *testing.B) {
	t := newTable(b, "devices-other", "Circuit", "Inputs", "Outputs", "Default: calls", "not exact", "Negative `Effort`: calls", "not exact", "Original ANDs", "Learned", "Learning")
	for _, file := range []string{
		"mcnc/apex2.blif", "mcnc/comp.blif", "mcnc/cordic.blif", "mcnc/frg1.blif", "mcnc/i2.blif", "pla/e64.pla",
		"iscas89/s382.bench", "iscas89/s820.bench", "epfl/adder.blif",
	} {
		target, name := readDevice(b, file)
		full, short := learnDevice(b, target, ql.Settings{}), learnDevice(b, target, ql.Settings{Effort: -1})
		ands, _ := writtenAnds(b, full.Model)
		t.row(name, target.Vars(), outputBits(target), full.distinct, full.inexact, short.distinct, short.inexact, optimizedAnds(b, testenv.Corpus(b, file)), ands, full.time)
	}
}

// BenchmarkDeviceShapes learns random devices.
func BenchmarkDeviceShapes(b *testing.B) {
	t := newTable(b, "devices-shapes", "Inputs", "Outputs", "Support", "`Effort`", "Ends", "Not exact", "Distinct calls", "Learning", "Peak memory")
	pal := devicetest.Shape{Inputs: 16, Outputs: 8, Support: 16, Terms: 8, Literals: 16}
	sparse := func(size int) devicetest.Shape {
		return devicetest.Shape{Inputs: size, Outputs: size, Support: 6, Terms: 4, Literals: 4}
	}
	for _, shape := range []devicetest.Shape{pal, sparse(100), sparse(300), sparse(1000)} {
		for _, effort := range []int64{0, -1} {
			r := learnDevice(b, shape.Device(rand.New(rand.NewPCG(2, 2))), ql.Settings{Effort: effort})
			t.row(shape.Inputs, shape.Outputs, shape.Support, effort, r.Guarantee, r.inexact, r.distinct, r.time, r.peak)
		}
	}
}
