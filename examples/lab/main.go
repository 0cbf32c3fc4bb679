// Lab learns a gene network from plates of experiments.
//
// Usage:
//
//	lab [flags] [MODEL.bnet]
//	lab [flags] TABLE.csv...
//
// Given a model, or none for its own, it simulates a campaign and scores each plate.
// Given tables of experiments, it prints the rules that they show and writes the next
// plate, to be filled in and passed with them next time. A table with only its row of
// gene names gives the first plate. Either way it draws the network for Graphviz.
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
	"slices"
	"strings"

	"github.com/querylearn/querylearn"
)

//go:embed growth.bnet
var builtIn []byte

type options struct {
	files                               []string
	conditions, unfixable, knockOutOnly string
	next, drawing, rules                string
	maxFixed, wells, plates             int
}

func main() {
	var o options
	flag.StringVar(&o.conditions, "conditions", "", "the `columns` of a table that nothing regulates, separated by commas")
	flag.StringVar(&o.unfixable, "unfixable", "", "the `genes` that cannot be fixed")
	flag.StringVar(&o.knockOutOnly, "ko", "", "the `genes` that can only be knocked out, or \"all\"")
	flag.IntVar(&o.maxFixed, "maxfixed", 3, "fix at most this many genes in a well; 0 for no limit")
	flag.IntVar(&o.wells, "wells", 96, "experiments on a plate")
	flag.IntVar(&o.plates, "plates", 3, "plates in a simulated campaign")
	flag.StringVar(&o.next, "next", "next.csv", "write the next plate to this new `file`, unless it is empty")
	flag.StringVar(&o.drawing, "dot", "network.dot", "write the drawing to this `file`, unless it is empty")
	flag.StringVar(&o.rules, "bnet", "", "write the rules to this new `file`")
	flag.Usage = func() {
		fmt.Fprintln(os.Stderr, "usage: lab [flags] [MODEL.bnet | TABLE.csv...]")
		flag.PrintDefaults()
	}
	flag.Parse()
	o.files = flag.Args()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	if err := run(ctx, os.Stdout, o); err != nil {
		fmt.Fprintln(os.Stderr, "lab:", err)
		os.Exit(1)
	}
}

func run(ctx context.Context, out io.Writer, o options) error {
	// The drawing is the one file that is overwritten.
	if drawing, err := os.Stat(o.drawing); err == nil {
		for _, file := range o.files {
			if input, err := os.Stat(file); err == nil && os.SameFile(input, drawing) {
				return fmt.Errorf("-dot would overwrite the input %s", file)
			}
		}
	}
	study := advise
	if len(o.files) == 0 || len(o.files) == 1 && slices.Contains([]string{".bnet", ".sbml"}, strings.ToLower(filepath.Ext(o.files[0]))) {
		study = simulate
	}
	network, err := study(ctx, out, o)
	if err != nil {
		return err
	}
	return errors.Join(
		write(out, o.drawing, os.O_TRUNC, func(w io.Writer) error { return network.WriteDOT(w) }),
		write(out, o.rules, os.O_EXCL, func(w io.Writer) error { return querylearn.WriteNetwork(w, querylearn.BNet, network) }))
}

// advise fits real tables and plans the next plate.
func advise(ctx context.Context, out io.Writer, o options) (querylearn.Network, error) {
	var genes []string
	var tables [][]byte
	for _, file := range o.files {
		text, err := os.ReadFile(file)
		if err != nil {
			return nil, err
		}
		names, err := querylearn.TableGenes(bytes.NewReader(text))
		if err != nil {
			return nil, fmt.Errorf("%s: %w", file, err)
		}
		if genes == nil {
			genes = names
		}
		tables = append(tables, text)
	}
	lab, err := o.lab(genes, split(o.conditions))
	if err != nil {
		return nil, err
	}
	var done []querylearn.Observation
	for i, text := range tables {
		rows, err := lab.ReadTable(bytes.NewReader(text))
		if err != nil {
			return nil, fmt.Errorf("%s: %w", o.files[i], err)
		}
		done = append(done, rows...)
	}

	network, err := lab.Fit(ctx, done)
	if err != nil {
		return nil, err
	}
	fmt.Fprintf(out, "%d experiments, with about %.1f%% of readings wrong\n\n%v\n\n", countRead(done), 100*network.Noise(), network)
	experiments, err := lab.Propose(ctx, done, o.wells)
	if err != nil {
		return nil, err
	}
	plate := make([]querylearn.Observation, len(experiments))
	for i, e := range experiments {
		plate[i].Fixed = e
	}
	// The file must be new, since last time's may have been filled in.
	return network, write(out, o.next, os.O_EXCL, func(w io.Writer) error { return lab.WriteTable(w, plate) })
}

// countRead counts the wells that have been filled in.
func countRead(done []querylearn.Observation) (count int) {
	for _, o := range done {
		for gene := range o.Read.All() {
			if _, fixed := o.Fixed.At(gene); !fixed {
				count++
				break
			}
		}
	}
	return count
}

// simulate runs a campaign on a known model.
func simulate(ctx context.Context, out io.Writer, o options) (querylearn.Network, error) {
	model, err := readModel(o.files)
	if err != nil {
		return nil, err
	}
	truth, err := model.Network()
	if err != nil {
		return nil, err
	}
	lab, err := o.lab(model.Wires(), model.Inputs())
	if err != nil {
		return nil, err
	}
	var done []querylearn.Observation
	var network querylearn.Network
	for plate := range max(o.plates, 1) {
		experiments, err := lab.Propose(ctx, done, o.wells)
		if err != nil {
			return nil, err
		}
		for _, e := range experiments {
			done = append(done, querylearn.Observation{Fixed: e, Read: truth.Eval(e)})
		}
		if network, err = lab.Fit(ctx, done); err != nil {
			return nil, err
		}
		fmt.Fprintf(out, "plate %d: %s\n", plate+1, score(network.Edges(), truth.Edges()))
	}
	fmt.Fprintf(out, "\n%v\n\n", network)
	return network, nil
}

func readModel(files []string) (*querylearn.Netlist, error) {
	if len(files) == 0 {
		return querylearn.ReadNetlist(bytes.NewReader(builtIn), querylearn.BNet)
	}
	file, err := os.Open(files[0])
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return querylearn.ReadNetlist(file, querylearn.Format(filepath.Ext(files[0])))
}

func score(found, truth []querylearn.Edge) string {
	right, forced := 0, 0
	for _, e := range found {
		if slices.ContainsFunc(truth, func(t querylearn.Edge) bool { return t.From == e.From && t.To == e.To && t.Sign == e.Sign }) {
			right++
		}
		if e.Forced {
			forced++
		}
	}
	return fmt.Sprintf("%d of %d edges found, %d false, %d forced", right, len(truth), len(found)-right, forced)
}

// lab describes the laboratory that the flags do.
func (o options) lab(genes, conditions []string) (querylearn.Lab, error) {
	var unknown error
	numbers := func(names []string) (found []int) {
		for _, name := range names {
			found = append(found, slices.Index(genes, name))
			if !slices.Contains(genes, name) {
				unknown = fmt.Errorf("a flag names %q, which is not one of the genes", name)
			}
		}
		return found
	}
	knockOutOnly := split(o.knockOutOnly)
	if o.knockOutOnly == "all" {
		knockOutOnly = slices.DeleteFunc(slices.Clone(genes), func(name string) bool { return slices.Contains(conditions, name) })
	}
	lab := querylearn.Lab{
		Genes:        genes,
		Conditions:   numbers(conditions),
		MaxFixed:     o.maxFixed,
		Unfixable:    numbers(split(o.unfixable)),
		KnockOutOnly: numbers(knockOutOnly),
	}
	return lab, unknown
}

func split(list string) (names []string) {
	for name := range strings.SplitSeq(list, ",") {
		if name = strings.TrimSpace(name); name != "" {
			names = append(names, name)
		}
	}
	return names
}

// write creates a file, unless its path is empty. The mode says what to do if it exists.
func write(out io.Writer, path string, mode int, fill func(io.Writer) error) error {
	if path == "" {
		return nil
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|mode, 0o666)
	if errors.Is(err, os.ErrExist) {
		return fmt.Errorf("%s already exists; rename it, or name another file", path)
	} else if err != nil {
		return err
	}
	if err := errors.Join(fill(file), file.Close()); err != nil {
		return err
	}
	fmt.Fprintln(out, "wrote", path)
	return nil
}
