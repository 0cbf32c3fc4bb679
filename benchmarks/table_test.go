package benchmarks

import (
	"flag"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"
)

var update = flag.Bool("update", false, "rewrite the tables in "+pages)

const pages = "../docs/benchmarks/*.md"

// A table is one table of a page, where it stands between the comments
// <!-- NAME --> and <!-- end -->.
type table struct{ lines []string }

// newTable starts a table that is printed when b ends.
func newTable(b *testing.B, name string, columns ...string) *table {
	t := &table{[]string{
		"| " + strings.Join(columns, " | ") + " |",
		"|---|" + strings.Repeat("--:|", len(columns)-1),
	}}
	b.Cleanup(func() {
		text := strings.Join(t.lines, "\n") + "\n"
		fmt.Printf("\n<!-- %s -->\n%s<!-- end -->\n\n", name, text)
		if *update && !b.Failed() && !b.Skipped() {
			if err := rewrite(name, text); err != nil {
				b.Error(err)
			}
		}
	})
	return t
}

// row adds a row. Integers, floats and durations are formatted for reading.
func (t *table) row(cells ...any) {
	texts := make([]string, len(cells))
	for i, cell := range cells {
		texts[i] = format(cell)
	}
	t.lines = append(t.lines, "| "+strings.Join(texts, " | ")+" |")
}

func format(cell any) string {
	switch v := cell.(type) {
	case int:
		return format(int64(v))
	case int64:
		digits := strconv.FormatInt(v, 10)
		for i := len(digits) - 3; i > 0 && v > 0; i -= 3 {
			digits = digits[:i] + "," + digits[i:]
		}
		return digits
	case float64:
		if v >= 1000 && v < 1e15 {
			return format(int64(math.Round(v)))
		}
		return strconv.FormatFloat(v, 'g', 3, 64)
	case time.Duration:
		switch {
		case v >= time.Second:
			return format(v.Seconds()) + " s"
		case v >= time.Millisecond:
			return format(v.Seconds()*1e3) + " ms"
		case v >= time.Microsecond:
			return format(v.Seconds()*1e6) + " µs"
		}
		return format(v.Nanoseconds()) + " ns"
	}
	return fmt.Sprint(cell)
}

func rewrite(name, text string) error {
	files, err := filepath.Glob(pages)
	if err != nil {
		return err
	}
	start, end := "<!-- "+name+" -->\n", "<!-- end -->"
	for _, page := range files {
		old, err := os.ReadFile(page)
		if err != nil {
			return err
		}
		before, rest, _ := strings.Cut(string(old), start)
		if _, after, ok := strings.Cut(rest, end); ok {
			return os.WriteFile(page, []byte(before+start+text+end+after), 0o666)
		}
	}
	return fmt.Errorf("none of %s has a table %q", pages, name)
}

func median[T int | int64 | float64 | time.Duration](values []T) T {
	return slices.Sorted(slices.Values(values))[len(values)/2]
}
