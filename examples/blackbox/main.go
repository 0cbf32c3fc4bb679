// Blackbox hides each output of a netlist behind an oracle that only answers
// queries, learns it back, and checks the result against the file.
//
// Usage:
//
//	blackbox [-o OUT.blif] [FILE]
//
// FILE ends in .blif, .bench or .bnet. The default is a 12-bit comparator. The
// exit status is 1 unless every model equals the file's function.
package main

import (
	"bytes"
	"context"
	_ "embed"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"os/signal"
	"path/filepath"
	"strings"

	ql "github.com/querylearn/querylearn"
)

//go:embed comparator.bench
var comparator string

func main() {
	out := flag.String("o", "", "write the learned models to this BLIF `file`")
	flag.Parse()
	if flag.NArg() > 1 {
		fmt.Fprintln(os.Stderr, "usage: blackbox [-o OUT.blif] [FILE]")
		os.Exit(2)
	}
	progress := io.Discard
	if info, err := os.Stderr.Stat(); err == nil && info.Mode()&os.ModeCharDevice != 0 {
		progress = os.Stderr
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	if err := run(ctx, os.Stdout, progress, flag.Arg(0), *out); err != nil {
		fmt.Fprintln(os.Stderr, "blackbox:", err)
		os.Exit(1)
	}
}

func run(ctx context.Context, report, progress io.Writer, path, outPath string) error {
	netlist, err := read(path)
	if err != nil {
		return err
	}
	if err := checkOutput(path, outPath); err != nil {
		return err
	}
	outputs := netlist.Outputs()
	if len(outputs) == 0 {
		return errors.New("the network has no outputs")
	}
	width := len("output")
	for _, name := range outputs {
		width = max(width, len(name))
	}
	const columns = "%-*s %7v %7v %10v  %-10v %v\n"
	fmt.Fprintf(report, columns, width, "output", "inputs", "states", "calls", "guarantee", "equals the file")

	var models []ql.Function
	wrong := 0
	for _, name := range outputs {
		target, err := netlist.Function(name)
		if err != nil {
			return err
		}
		r, err := recoverOutput(ctx, target, func(s ql.Stats) {
			fmt.Fprintf(progress, "\r\x1b[K%s: %d calls, %d hypotheses", name, s.Queries, s.Rounds)
		})
		fmt.Fprint(progress, "\r\x1b[K")
		if err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
		verdict := "yes"
		if !r.exact {
			verdict = "NO"
			wrong++
		}
		if r.stopped != nil {
			verdict += " (" + r.stopped.Error() + ")"
		}
		fmt.Fprintf(report, columns, width, name, r.inputs, r.states, r.Stats.Queries, r.Guarantee, verdict)
		models = append(models, r.Model)
	}

	if outPath != "" {
		var blif bytes.Buffer
		if err := ql.WriteFunctions(&blif, ql.BLIF, models, outputs, netlist.Inputs()...); err != nil {
			return err
		}
		if err := os.WriteFile(outPath, blif.Bytes(), 0o666); err != nil {
			return err
		}
	}
	if wrong > 0 {
		return fmt.Errorf("%d of %d models differ from the file", wrong, len(outputs))
	}
	return nil
}

// A recovery is what was learned about one output.
type recovery struct {
	ql.Result[ql.Function]
	stopped        error // why the model is partial
	inputs, states int
	exact          bool
}

func recoverOutput(ctx context.Context, target ql.Function, progress func(ql.Stats)) (r recovery, err error) {
	learner := ql.NewFunctionLearner(target.Vars())
	learner.Progress = progress
	// The learner gets only Eval. It cannot see the circuit or ask for counterexamples.
	r.Result, r.stopped = learner.Learn(ctx, ql.Func(target.Eval))
	if r.Model == nil || ctx.Err() != nil {
		return r, r.stopped
	}
	if a, ok := r.Model.(ql.Automaton[ql.Bits, bool]); ok {
		r.states = len(a.Final())
	}
	support, err := ql.Support(ctx, r.Model)
	if err != nil {
		return r, err
	}
	verdict, err := ql.Compare(ctx, r.Model, target)
	r.inputs, r.exact = len(support), verdict.Proved
	return r, err
}

func read(path string) (*ql.Netlist, error) {
	if path == "" {
		return ql.ReadNetlist(strings.NewReader(comparator), ql.Bench)
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	netlist, err := ql.ReadNetlist(file, ql.Format(filepath.Ext(path)))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return netlist, nil
}

// checkOutput finds a bad output path before the work rather than after it.
func checkOutput(path, outPath string) error {
	if outPath == "" {
		return nil
	}
	in, _ := os.Stat(path)
	if out, err := os.Stat(outPath); err == nil && os.SameFile(in, out) {
		return fmt.Errorf("-o %s would overwrite the input", outPath)
	}
	_, err := os.Stat(filepath.Dir(outPath))
	return err
}
