package main

import (
	"os"
	"strings"
	"testing"
	"time"

	ql "github.com/querylearn/querylearn"
)

// The test binary is also the black box.
func TestMain(m *testing.M) {
	switch os.Args[len(os.Args)-1] {
	case "leap":
		serveLeapYears()
	case "chatty":
		os.Stdout.WriteString("hello\n")
		serveLeapYears()
	default:
		m.Run()
	}
}

func TestLearnsLeapYears(t *testing.T) {
	res, err := learn(t.Context(), []string{os.Args[0], "leap"}, 13, "", time.Minute)
	if err != nil {
		t.Fatal(err)
	}
	for year := range 1 << 13 {
		leap := time.Date(year, 12, 31, 0, 0, 0, 0, time.UTC).YearDay() == 366
		if res.Model.Eval(ql.BitsFromUint64(13, uint64(year))) != leap {
			t.Fatalf("the model is wrong about %d", year)
		}
	}
}

func TestNamesABadAnswer(t *testing.T) {
	_, err := learn(t.Context(), []string{os.Args[0], "chatty"}, 13, "", time.Minute)
	if err == nil || !strings.Contains(err.Error(), `answered "hello"`) {
		t.Errorf("got %v", err)
	}
}
