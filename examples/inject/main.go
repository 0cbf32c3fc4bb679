// Inject hides a network behind an oracle that fixes wires and reports one
// output, learns it back, and compares the result with the original.
//
// Usage:
//
//	inject [flags] [FILE]
//
// FILE is a .bench, .blif, .aig, .aag, .pla, .bnet or .sbml network. Without one,
// inject learns a small gene network of its own. It writes a drawing for Graphviz
// to learned.dot.
package main

import (
	"context"
	_ "embed"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"os/signal"
	"path/filepath"
	"slices"
	"strings"

	"github.com/querylearn/querylearn"
)

//go:embed stress.bnet
var builtIn string

// maxPrinted is the most rules that are worth printing.
const maxPrinted = 40

type options struct {
	file, output, drawing  string
	steps, fanIn, maxFixed int
}

func main() {
	var o options
	flag.StringVar(&o.output, "output", "", "the `wire` to watch (default: the output with the most wires behind it)")
	flag.IntVar(&o.steps, "steps", 0, "unroll a network with feedback for this many steps")
	flag.IntVar(&o.fanIn, "fanin", 0, "promise that no gate has more inputs than this")
	flag.IntVar(&o.maxFixed, "maxfixed", 0, "fix at most this many wires in one experiment")
	flag.StringVar(&o.drawing, "dot", "learned.dot", "write the drawing to this `file`, unless it is empty")
	flag.Usage = func() {
		fmt.Fprintln(os.Stderr, "usage: inject [flags] [FILE]")
		flag.PrintDefaults()
	}
	if flag.Parse(); flag.NArg() > 1 {
		flag.Usage()
		os.Exit(2)
	}
	o.file = flag.Arg(0)

	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	err := run(ctx, o, os.Stdout, os.Stderr)
	if stop(); err != nil {
		fmt.Fprintln(os.Stderr, "inject:", err)
		os.Exit(1)
	}
}

func run(ctx context.Context, o options, out, progress io.Writer) error {
	target, names, err := load(o)
	if err != nil {
		return err
	}
	fmt.Fprintf(out, "target: %s, %d wires, depth %d, shortcut width %d\n",
		names[target.Output()], target.Vars(), target.Depth(), target.ShortcutWidth())

	top := querylearn.Topology{Wires: target.Vars(), Output: target.Output(), Levels: target.Levels(), FanIn: o.fanIn, MaxFixed: o.maxFixed}
	learner := querylearn.NewInjectionLearner(top, target.Values())
	learner.Progress = func(s querylearn.Stats) {
		fmt.Fprintf(progress, "%.1f s: %d experiments\n", s.Elapsed.Seconds(), s.Queries)
	}
	// Func passes on only the answers. Simulate would also give counterexamples.
	res, stopped := learner.Learn(ctx, querylearn.Func(target.Eval))
	if res.Model == nil {
		return stopped
	}
	fmt.Fprintf(out, "experiments: %d (%.1f a wire)\n", res.Stats.Queries, float64(res.Stats.Queries)/float64(target.Vars()))
	fmt.Fprintf(out, "guarantee: %s\n", res.Guarantee)
	reportEdges(out, target, res.Model, names)
	if len(names) <= maxPrinted {
		if err := res.Model.WriteRules(out, names...); err != nil {
			return err
		}
	}
	if o.drawing != "" {
		if err := draw(o.drawing, res.Model, names); err != nil {
			return errors.Join(stopped, err)
		}
		fmt.Fprintf(out, "drawing: %s\n", o.drawing)
	}
	if stopped != nil {
		return stopped
	}

	verdict, err := querylearn.Compare(ctx, res.Model, target)
	switch {
	case err != nil:
		return err
	case verdict.Found:
		return fmt.Errorf("the model is wrong on the experiment %v", verdict.Query)
	case verdict.Proved:
		fmt.Fprintln(out, "check: the model answers every experiment as the target does")
	}
	return nil
}

// load returns the cone of the wire to watch, and the names of its wires.
func load(o options) (target querylearn.Circuit[int], names []string, err error) {
	net, err := read(o.file)
	if err == nil && o.steps != 0 {
		net, err = net.Unroll(o.steps)
	}
	if err != nil {
		return nil, nil, err
	}
	outputs := net.Outputs()
	if len(outputs) == 0 { // every gene feeds another
		outputs = net.Wires()
	}
	if last := fmt.Sprint(o.output, "_", o.steps); o.steps != 0 && slices.Contains(net.Wires(), last) {
		outputs = []string{last}
	} else if o.output != "" {
		outputs = []string{o.output}
	}
	for _, output := range outputs {
		c, wires, err := net.Circuit(output)
		if err != nil && o.steps == 0 && slices.Contains(net.Wires(), output) {
			return nil, nil, fmt.Errorf("%w (the flag -steps does that)", err)
		} else if err != nil {
			return nil, nil, err
		}
		if len(wires) > len(names) {
			target, names = c, wires
		}
	}
	if target == nil {
		return nil, nil, errors.New("the network has no wires")
	}
	return target, names, nil
}

func read(path string) (*querylearn.Netlist, error) {
	if path == "" {
		return querylearn.ReadNetlist(strings.NewReader(builtIn), querylearn.BNet)
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	net, err := querylearn.ReadNetlist(file, querylearn.Format(filepath.Ext(path)))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return net, nil
}

// reportEdges compares the graphs. They can differ when the behavior does not,
// since some edges have no effect that any experiment can show.
func reportEdges(out io.Writer, target, model querylearn.Circuit[int], names []string) {
	actual, learned := edges(target, names), edges(model, names)
	missed, extra := without(actual, learned), without(learned, actual)
	fmt.Fprintf(out, "edges: %d of %d found, %d extra\n", len(actual)-len(missed), len(actual), len(extra))
	list := func(label string, edges []string) {
		const shown = 8
		if len(edges) > shown {
			edges = append(edges[:shown], "…")
		}
		if len(edges) > 0 {
			fmt.Fprintf(out, "  %s: %s\n", label, strings.Join(edges, ", "))
		}
	}
	list("not found", missed)
	list("extra", extra)
}

// edges lists the edges of c in order.
func edges(c querylearn.Circuit[int], names []string) (list []string) {
	for wire, name := range names {
		for _, input := range c.Gate(wire).Inputs() {
			list = append(list, names[input]+" → "+name)
		}
	}
	slices.Sort(list)
	return slices.Compact(list)
}

func without(list, sorted []string) []string {
	return slices.DeleteFunc(slices.Clone(list), func(edge string) bool {
		_, found := slices.BinarySearch(sorted, edge)
		return found
	})
}

func draw(path string, model querylearn.Circuit[int], names []string) error {
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	return errors.Join(model.WriteDOT(file, names...), file.Close())
}
