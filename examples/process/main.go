// Process learns an external program over its standard input and output.
//
// Usage:
//
//	process [-bits N] [-journal FILE] [-timeout D] [-effort N] [COMMAND [ARG...]]
//
// The program is sent one line for each query: N characters 0 or 1, variable 0
// first. It answers each with a line of 0s and 1s, one for each of its outputs, and
// flushes it. With no command, process starts a copy of itself that tells whether
// a year is a leap year and whether it ends a century.
package main

import (
	"bufio"
	"context"
	"flag"
	"fmt"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"strings"
	"time"

	ql "github.com/querylearn/querylearn"
)

// A process is an oracle that is another program.
type process struct {
	in      io.Writer
	lines   <-chan string // closed when the program's output ends
	timeout time.Duration
}

// start runs a command until ctx ends.
func start(ctx context.Context, command []string, timeout time.Duration) (*process, error) {
	cmd := exec.CommandContext(ctx, command[0], command[1:]...)
	cmd.Stderr = os.Stderr
	in, err := cmd.StdinPipe()
	if err != nil {
		return nil, err
	}
	out, err := cmd.StdoutPipe()
	if err != nil {
		return nil, err
	}
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	lines := make(chan string)
	go func() {
		defer cmd.Wait()
		defer close(lines)
		for scanner := bufio.NewScanner(out); scanner.Scan(); {
			select {
			case lines <- strings.TrimSpace(scanner.Text()):
			case <-ctx.Done():
				return
			}
		}
	}()
	return &process{in, lines, timeout}, nil
}

// Query makes a process a [ql.Oracle].
func (p *process) Query(ctx context.Context, x ql.Bits) (ql.Bits, error) {
	if _, err := fmt.Fprintln(p.in, x); err != nil {
		return ql.Bits{}, fmt.Errorf("the program has stopped reading: %w", err)
	}
	select {
	case <-ctx.Done():
		return ql.Bits{}, ctx.Err()
	case <-time.After(p.timeout):
		return ql.Bits{}, fmt.Errorf("no answer in %v; does the program flush each line?", p.timeout)
	case line, ok := <-p.lines:
		if !ok {
			return ql.Bits{}, fmt.Errorf("the program ended without answering: %w", io.ErrUnexpectedEOF)
		}
		y, err := ql.ParseBits(line)
		if err != nil || line == "" {
			return y, fmt.Errorf("the program answered %q, not 0s and 1s", line)
		}
		return y, nil
	}
}

// serveYears is the default black box.
func serveYears() {
	digit := map[bool]string{false: "0", true: "1"}
	for scanner := bufio.NewScanner(os.Stdin); scanner.Scan(); {
		x, err := ql.ParseBits(scanner.Text())
		if err != nil {
			fmt.Println(err)
			continue
		}
		year := x.Uint64(0)
		fmt.Println(digit[year%4 == 0 && (year%100 != 0 || year%400 == 0)] + digit[year%100 == 0])
	}
}

// learn prints what a command computes from the given number of bits.
func learn(ctx context.Context, report io.Writer, command []string, bits int, timeout time.Duration, settings ql.Settings) error {
	if bits < 1 {
		return fmt.Errorf("-bits is %d; it must be positive", bits)
	}
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	program, err := start(ctx, command, timeout)
	if err != nil {
		return err
	}
	first, err := program.Query(ctx, ql.NewBits(bits)) // to count the outputs
	if err != nil {
		return err
	}
	settings.Target = fmt.Sprint(filepath.Base(command[0]), command[1:])
	if first.Len() > 1 {
		learner := ql.NewDeviceLearner([]ql.Port{{Name: "x", Bits: bits}}, []ql.Port{{Name: "y", Bits: first.Len()}})
		return run(ctx, report, learner, program, settings)
	}
	// One output is a function, whose journal any function learner can resume.
	return run(ctx, report, ql.NewFunctionLearner(bits), ql.FuncContext(func(ctx context.Context, x ql.Bits) (bool, error) {
		y, err := program.Query(ctx, x)
		if err == nil && y.Len() != 1 {
			err = fmt.Errorf("the program answered %q, not 0 or 1", y)
		}
		return y.Uint64(0) == 1, err
	}), settings)
}

func run[A comparable, H ql.Hypothesis[ql.Bits, A]](ctx context.Context, report io.Writer, learner *ql.Learner[ql.Bits, A, H], oracle ql.Oracle[ql.Bits, A], settings ql.Settings) error {
	learner.Settings = settings
	if err := learner.Check(ctx, oracle); err != nil {
		return err
	}
	res, err := learner.Learn(ctx, oracle)
	if err == nil {
		_, err = fmt.Fprintf(report, "%s after %d calls:\n%v\n", res.Guarantee, res.Stats.Queries, res.Model)
	}
	return err
}

func main() {
	var settings ql.Settings
	bits := flag.Int("bits", 20, "the number of input bits")
	flag.StringVar(&settings.Journal, "journal", "", "keep the answers in this `file`, and resume from it")
	flag.Int64Var(&settings.Effort, "effort", 0, "`calls` spent on testing the result; 0 is the default, and negative the fewest")
	timeout := flag.Duration("timeout", 10*time.Second, "how long to wait for one answer")
	serve := flag.Bool("serve", false, "be the default black box")
	flag.Parse()
	if *serve {
		serveYears()
		return
	}
	command := flag.Args()
	if len(command) == 0 {
		command = []string{os.Args[0], "-serve"}
	}
	if info, err := os.Stderr.Stat(); err == nil && info.Mode()&os.ModeCharDevice != 0 {
		// The cursor goes back to the start, so that the result overwrites the count.
		settings.Progress = func(s ql.Stats) { fmt.Fprintf(os.Stderr, "\x1b[K%d calls\r", s.Queries) }
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	if err := learn(ctx, os.Stdout, command, *bits, *timeout, settings); err != nil {
		fmt.Fprintln(os.Stderr, "process:", err)
		os.Exit(1)
	}
}
