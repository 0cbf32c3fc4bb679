// Blackbox hides a netlist behind an oracle that only answers queries, learns all
// its outputs back, and checks the result against the file.
//
// Usage:
//
//	blackbox [-o OUT] [-effort N] [FILE]
//
// FILE and OUT are netlists whose extensions name their formats. FILE defaults
// to a 12-bit comparator. The exit status is 1 if some output differs from the file's.
package main

import (
	"bytes"
	"context"
	_ "embed"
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

type options struct {
	path, outPath string
	effort        int64
}

func main() {
	var o options
	flag.StringVar(&o.outPath, "o", "", "write the learned device to this `file`, whose extension names its format")
	flag.Int64Var(&o.effort, "effort", 0, "`calls` spent on testing the result; 0 is the default, and negative the fewest")
	flag.Parse()
	if flag.NArg() > 1 {
		fmt.Fprintln(os.Stderr, "usage: blackbox [-o OUT] [-effort N] [FILE]")
		os.Exit(2)
	}
	o.path = flag.Arg(0)
	progress := io.Discard
	if info, err := os.Stderr.Stat(); err == nil && info.Mode()&os.ModeCharDevice != 0 {
		progress = os.Stderr
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	if err := run(ctx, os.Stdout, progress, o); err != nil {
		fmt.Fprintln(os.Stderr, "blackbox:", err)
		os.Exit(1)
	}
}

func run(ctx context.Context, report, progress io.Writer, o options) error {
	netlist, err := read(o.path)
	if err != nil {
		return err
	}
	if err := checkOutput(o.path, o.outPath); err != nil {
		return err
	}
	target, err := netlist.Device()
	if err != nil {
		return err
	}

	learner := ql.NewDeviceLearner(target.Inputs(), target.Outputs())
	learner.Effort = o.effort
	learner.Progress = func(s ql.Stats) {
		fmt.Fprintf(progress, "\r\x1b[K%d calls, %d of them tests", s.Queries, s.Tests)
	}
	// The learner gets only Eval. It cannot see the circuit or ask for counterexamples.
	res, stopped := learner.Learn(ctx, ql.Func(target.Eval))
	fmt.Fprint(progress, "\r\x1b[K")
	if res.Model == nil || ctx.Err() != nil {
		return stopped
	}
	fmt.Fprintf(report, "%s after %d calls: %v\n\n", res.Guarantee, res.Stats.Queries, res.Model)
	if stopped != nil {
		fmt.Fprintf(report, "The run stopped early: %v\n\n", stopped)
	}

	if o.outPath != "" {
		var text bytes.Buffer
		if err := ql.WriteDevice(&text, ql.Format(filepath.Ext(o.outPath)), res.Model); err != nil {
			return err
		}
		if err := os.WriteFile(o.outPath, text.Bytes(), 0o666); err != nil {
			return err
		}
	}
	return check(ctx, report, netlist.Outputs(), res.Model, target)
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
