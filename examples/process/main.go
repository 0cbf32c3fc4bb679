// Process learns an external program over its standard input and output.
//
// Usage:
//
//	process [-bits N] [-journal FILE] [-timeout D] [COMMAND [ARG...]]
//
// The program is sent one line for each query: N characters 0 or 1, variable 0
// first. It answers each with a line that says 0 or 1, and flushes it. With no
// command, process starts a copy of itself that tells leap years.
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
func (p *process) Query(ctx context.Context, x ql.Bits) (bool, error) {
	if _, err := fmt.Fprintln(p.in, x); err != nil {
		return false, fmt.Errorf("the program has stopped reading: %w", err)
	}
	select {
	case <-ctx.Done():
		return false, ctx.Err()
	case <-time.After(p.timeout):
		return false, fmt.Errorf("no answer in %v; does the program flush each line?", p.timeout)
	case line, ok := <-p.lines:
		if !ok {
			return false, fmt.Errorf("the program ended without answering: %w", io.ErrUnexpectedEOF)
		}
		if line != "0" && line != "1" {
			return false, fmt.Errorf("the program answered %q, not 0 or 1", line)
		}
		return line == "1", nil
	}
}

// serveLeapYears is the default black box.
func serveLeapYears() {
	for scanner := bufio.NewScanner(os.Stdin); scanner.Scan(); {
		x, err := ql.ParseBits(scanner.Text())
		switch year := x.Uint64(0); {
		case err != nil:
			fmt.Println(err)
		case year%4 == 0 && (year%100 != 0 || year%400 == 0):
			fmt.Println(1)
		default:
			fmt.Println(0)
		}
	}
}

func learn(ctx context.Context, command []string, bits int, journal string, timeout time.Duration) (ql.Result[ql.Function], error) {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	oracle, err := start(ctx, command, timeout)
	if err != nil {
		return ql.Result[ql.Function]{}, err
	}
	learner := ql.NewFunctionLearner(bits)
	learner.Journal, learner.Target = journal, fmt.Sprint(filepath.Base(command[0]), command[1:])
	if err := learner.Check(ctx, oracle); err != nil {
		return ql.Result[ql.Function]{}, err
	}
	return learner.Learn(ctx, oracle)
}

func main() {
	bits := flag.Int("bits", 20, "the number of input bits")
	journal := flag.String("journal", "", "keep the answers in this `file`, and resume from it")
	timeout := flag.Duration("timeout", 10*time.Second, "how long to wait for one answer")
	serve := flag.Bool("serve", false, "be the default black box")
	flag.Parse()
	if *serve {
		serveLeapYears()
		return
	}
	command := flag.Args()
	if len(command) == 0 {
		command = []string{os.Args[0], "-serve"}
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	res, err := learn(ctx, command, *bits, *journal, *timeout)
	if err != nil {
		fmt.Fprintln(os.Stderr, "process:", err)
		os.Exit(1)
	}
	fmt.Printf("%s after %d calls:\n%v\n", res.Guarantee, res.Stats.Queries, res.Model)
}
