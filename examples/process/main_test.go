package main

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"strings"
	"testing"
	"time"

	ql "github.com/querylearn/querylearn"
)

// The test binary is also the black box.
func TestMain(m *testing.M) {
	switch mode := os.Args[len(os.Args)-1]; mode {
	case "years":
		serveYears()
	case "chatty":
		os.Stdout.WriteString("hello\n")
		serveYears()
	case "third", "ragged":
		for scanner := bufio.NewScanner(os.Stdin); scanner.Scan(); {
			if mode == "ragged" && scanner.Text()[0] == '1' {
				fmt.Print(0)
			}
			fmt.Println(scanner.Text()[2:3])
		}
	default:
		m.Run()
	}
}

func TestPrintsWhatTheProgramComputes(t *testing.T) {
	for mode, want := range map[string]string{"years": "%100 == 0", "third": "x2"} {
		var report strings.Builder
		err := learn(t.Context(), &report, []string{os.Args[0], mode}, 12, time.Minute, ql.Settings{Effort: 1 << 12})
		if text := report.String(); err != nil || !strings.HasPrefix(text, "proved") || !strings.Contains(text, want) {
			t.Errorf("%s: %v; want %q in\n%s", mode, err, want, text)
		}
	}
}

func TestNamesABadAnswer(t *testing.T) {
	for mode, want := range map[string]string{"chatty": `answered "hello"`, "ragged": `answered "0`} {
		err := learn(t.Context(), io.Discard, []string{os.Args[0], mode}, 13, time.Minute, ql.Settings{})
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v", mode, err)
		}
	}
}
