package conformance

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"testing"
	"time"

	ql "github.com/querylearn/querylearn"
	"github.com/querylearn/querylearn/internal/testing/testenv"
)

// spotChecks is how many recorded answers a resumed run asks again by default.
const spotChecks = 16

func journaled(t *testing.T) ql.Settings {
	return ql.Settings{Journal: filepath.Join(t.TempDir(), "journal"), Target: "version 1"}
}

func readFile(t *testing.T, path string) []byte {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func TestPanicReachesTheCallerAndTheRunResumes(t *testing.T) {
	each(t, func(t *testing.T, s Subject, clean Report) {
		settings := journaled(t)
		settings.Workers = 4
		half := clean.Stats.Queries / 2
		func() {
			defer func() {
				if p := recover(); p != "oracle bug" {
					t.Errorf("recovered %v", p)
				}
			}()
			s.Start(Setup{Settings: settings, Before: at(half, func() error { panic("oracle bug") })}).Learn(t.Context())
		}()
		r := s.Start(Setup{Settings: settings}).Learn(t.Context())
		if most := clean.Stats.Queries - (half - 1) + spotChecks; r.Err != nil || r.Model() != clean.Model() || r.Stats.Queries > most {
			t.Errorf("resuming gave %v, or another model, after %d queries; want at most %d", r.Err, r.Stats.Queries, most)
		}
	})
}

func TestJournalReplaysCounterexamples(t *testing.T) {
	each(t, func(t *testing.T, s Subject, _ Report) {
		setup := Setup{Settings: journaled(t), Teacher: Honest}
		first := s.Start(setup).Learn(t.Context())
		before := readFile(t, setup.Journal)
		second := s.Start(setup).Learn(t.Context())
		if second.Err != nil || second.Model() != first.Model() || second.Stats.Queries > spotChecks || !bytes.Equal(readFile(t, setup.Journal), before) {
			t.Errorf("replaying gave %v, another model or new records, after %d queries", second.Err, second.Stats.Queries)
		}
		setup.Changed = true
		if wantPartial(t, s.Start(setup).Learn(t.Context()), ql.ErrInvalid); !bytes.Equal(readFile(t, setup.Journal), before) {
			t.Error("a changed target was written to the journal")
		}
	})
}

func TestJournalOfAnotherTargetIsLeftUntouched(t *testing.T) {
	each(t, func(t *testing.T, s Subject, _ Report) {
		settings := journaled(t)
		var busy error
		second := func() error { busy = s.Start(Setup{Settings: settings}).Learn(t.Context()).Err; return nil }
		s.Start(Setup{Settings: settings, Before: at(5, second)}).Learn(t.Context())
		if !errors.Is(busy, ql.ErrInvalid) {
			t.Errorf("a journal in use gave %v", busy)
		}

		torn := append(readFile(t, settings.Journal), "a AQ"...)
		damaged := slices.Clone(torn)
		damaged[len(damaged)/2] ^= 1
		renamed := settings
		renamed.Target = "version 2"
		for _, c := range []struct {
			text  []byte
			setup Setup
		}{{torn, Setup{Settings: renamed}}, {torn, Setup{Settings: settings, Changed: true}}, {damaged, Setup{Settings: settings}}} {
			if err := os.WriteFile(settings.Journal, c.text, 0o600); err != nil {
				t.Fatal(err)
			}
			wantPartial(t, s.Start(c.setup).Learn(t.Context()), ql.ErrInvalid)
			if !bytes.Equal(readFile(t, settings.Journal), c.text) {
				t.Error("a refused journal was changed")
			}
		}
	})
}

func TestRaisingVotesOutvotesOldAnswers(t *testing.T) {
	each(t, func(t *testing.T, s Subject, clean Report) {
		settings := journaled(t)
		s.Start(Setup{Settings: settings, Noise: 0.1}).Learn(t.Context())
		settings.Votes = 7
		if r := s.Start(Setup{Settings: settings}).Learn(t.Context()); r.Err != nil || !r.Right() {
			t.Errorf("a wrong model or %v", r.Err)
		}
	})
}

// Started with these variables, the test binary learns one subject and logs a
// byte for each call of the oracle. It asks to be killed at one of those calls.
const (
	childSubject = "CONFORMANCE_SUBJECT"
	childDir     = "CONFORMANCE_DIR"
	childCall    = "CONFORMANCE_CALL"
	childWorkers = 4
)

func TestMain(m *testing.M) {
	name, dir := os.Getenv(childSubject), os.Getenv(childDir)
	if name == "" {
		m.Run()
		return
	}
	calls := testenv.Must(os.Create(filepath.Join(dir, "calls")))
	signal := at(testenv.Must(strconv.ParseInt(os.Getenv(childCall), 10, 64)), func() error { fmt.Println(); return nil })
	s := subjects()[slices.IndexFunc(subjects(), func(s Subject) bool { return s.Name == name })]
	s.Start(Setup{
		Settings: ql.Settings{Journal: filepath.Join(dir, "journal"), Target: "version 1", Workers: childWorkers},
		Before: func(ctx context.Context, query any) error {
			testenv.Must(calls.WriteString("."))
			return signal(ctx, query)
		},
	}).Learn(context.Background())
	time.Sleep(time.Minute)
}

func TestKilledRunResumes(t *testing.T) {
	each(t, func(t *testing.T, s Subject, clean Report) {
		rng := rand.New(rand.NewPCG(1, 1))
		for range testenv.Trials(1, 100) {
			dir := t.TempDir()
			// The child runs on after its signal, so the kill lands at any instruction.
			child := exec.Command(os.Args[0])
			child.Env = append(os.Environ(), childSubject+"="+s.Name, childDir+"="+dir, fmt.Sprint(childCall, "=", 1+rng.Int64N(clean.Stats.Queries)))
			signal := testenv.Must(child.StdoutPipe())
			if err := child.Start(); err != nil {
				t.Fatal(err)
			}
			_, err := signal.Read(make([]byte, 1))
			if err = errors.Join(err, child.Process.Kill()); err != nil || child.Wait() == nil {
				t.Fatalf("the child was not killed: %v", err)
			}

			r := s.Start(Setup{Settings: ql.Settings{Journal: filepath.Join(dir, "journal"), Target: "version 1"}}).Learn(t.Context())
			repeated := int64(len(readFile(t, filepath.Join(dir, "calls")))) + r.Stats.Queries - clean.Stats.Queries
			if r.Err != nil || r.Model() != clean.Model() || repeated > childWorkers+spotChecks {
				t.Errorf("resuming gave %v, or another model, and repeated %d queries", r.Err, repeated)
			}
		}
	})
}
