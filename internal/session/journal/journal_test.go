package journal

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/querylearn/querylearn/internal/base/fault"
)

var (
	testID      = Identity{"bits 8", "a \"b\"\nc"}
	testRecords = []Record{{Query: "", Answer: "1"}, {Query: "\x00\n\xff", Answer: "9223372036854775808"}, {Counterexample: true, Query: "q"}}
)

func testText() []byte {
	text := testID.header()
	for _, r := range testRecords {
		text = r.append(text)
	}
	return text
}

func load(path string, id Identity) (j *Journal, records []Record, err error) {
	j, err = Open(path, id, func(r Record) error {
		records = append(records, r)
		return nil
	})
	return j, records, err
}

func save(t *testing.T, text []byte) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "journal")
	if err := os.WriteFile(path, text, 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestEveryPrefixResumes(t *testing.T) {
	text := testText()
	for cut := range len(text) + 1 {
		path := save(t, text[:cut])
		j, got, err := load(path, testID)
		whole := max(bytes.Count(text[:cut], []byte("\n"))-1, 0)
		if err != nil || !slices.Equal(got, testRecords[:whole]) {
			t.Fatalf("cut at %d: got %v, %v", cut, got, err)
		}
		err = errors.Join(j.Append(testRecords[whole:]...), j.Close())
		if after, _ := os.ReadFile(path); err != nil || !bytes.Equal(after, text) {
			t.Fatalf("cut at %d: %v, and the file is\n%s", cut, err, after)
		}
	}
}

func TestDamageBeforeTheLastRecordIsRefused(t *testing.T) {
	text := testText()
	for i := range len(text) - len(testRecords[2].append(nil)) - 1 {
		damaged := slices.Clone(text)
		damaged[i] ^= 4
		path := save(t, damaged)
		_, _, err := load(path, testID)
		if after, _ := os.ReadFile(path); !errors.Is(err, fault.ErrInvalid) || !bytes.Equal(after, damaged) {
			t.Fatalf("byte %d: got %v", i, err)
		}
	}
}

func TestOtherFilesAreRefused(t *testing.T) {
	for want, text := range map[string][]byte{
		"not a journal": []byte("my only copy of the results"),
		"version 2":     []byte(magic + "2 whatever comes next\n"),
		"from target":   Identity{testID.Domain, "other"}.header(),
		"of the kind":   Identity{"bits 9", testID.Target}.header(),
	} {
		if _, _, err := load(save(t, text), testID); !errors.Is(err, fault.ErrInvalid) || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestOneRunAtATime(t *testing.T) {
	path := save(t, bytes.ReplaceAll(testText(), []byte("\n"), []byte("\r\n")))
	first, records, err := load(path, testID)
	if err != nil || !slices.Equal(records, testRecords) {
		t.Fatal(records, err)
	}
	if _, _, err := load(path, testID); !errors.Is(err, errInUse) {
		t.Errorf("a second run got %v", err)
	}
	first.Close()
	second, _, err := load(path, testID)
	if err != nil {
		t.Fatal(err)
	}
	second.Close()
}

// The fuzzer cannot forge checksums, so its lines are also tried sealed.
func FuzzScan(f *testing.F) {
	f.Add(testText())
	f.Add([]byte("a AQ 1\nc _w 18446744073709551615\n"))
	f.Fuzz(func(t *testing.T, text []byte) {
		sealed := testID.header()
		for line := range bytes.SplitSeq(text, []byte("\n")) {
			sealed = seal(append(sealed, line...), len(sealed))
		}
		for _, text := range [][]byte{text, sealed} {
			held := 0
			whole, err := Scan(bytes.NewReader(text), testID, func(r Record) error {
				held += len(r.Query)
				fields, _ := unseal(r.append(nil))
				if again, ok := parseRecord(fields); !ok || again != r {
					t.Errorf("%v reads back as %v", r, again)
				}
				return nil
			})
			if held > len(text) || whole > int64(len(text)) || err != nil && !errors.Is(err, fault.ErrInvalid) {
				t.Errorf("%d bytes gave %d of queries, %d whole, and %v", len(text), held, whole, err)
			}
		}
	})
}
