// Package journal keeps an oracle's answers in an append-only file, so that a
// run can be replayed after a crash. docs/formats.md describes the file.
package journal

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/querylearn/querylearn/internal/base/fault"
)

// A Journal is an open file that no other run can use.
type Journal struct {
	file   *os.File
	header []byte

	mu       sync.Mutex
	whole    int64 // bytes of sound records
	repaired bool  // a torn tail is gone and the header is there
	synced   time.Time
	buffer   []byte
	err      error // the first failed write; later ones would follow a torn record
}

// Open locks the journal at path, creating it if need be, and passes each of
// its records to visit. The file is not changed until the first Append.
func Open(path string, id Identity, visit func(Record) error) (*Journal, error) {
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return nil, fault.Invalid("journal %s is not a regular file", path)
	}
	// Answers may be confidential, so only their owner can read a new file.
	file, err := os.OpenFile(path, os.O_RDWR|os.O_CREATE, 0o600)
	if err != nil {
		return nil, fault.Errorf("journal: %w", err)
	}
	j := &Journal{file: file, header: id.header(), synced: time.Now()}
	err = lock(file)
	if err == nil {
		j.whole, err = Scan(file, id, visit)
	}
	if err != nil {
		file.Close()
		return nil, fmt.Errorf("%w (journal %s)", err, path)
	}
	return j, nil
}

var errInUse = fault.Invalid("the file is in use by another run")

// maxLine is above the longest query that any domain has.
const maxLine = 1 << 29

// Scan passes each record to visit and returns the length of the sound part of
// the journal, which is all of it but a torn last record.
func Scan(r io.Reader, id Identity, visit func(Record) error) (whole int64, err error) {
	lines := bufio.NewScanner(r)
	lines.Buffer(nil, maxLine)
	lines.Split(withNewline)
	torn := 0 // the number of a bad line
	for number := 1; lines.Scan(); number++ {
		line := lines.Bytes()
		fields, sound := unseal(line)
		switch {
		case torn != 0:
			return 0, fault.Invalid("line %d is damaged", torn)
		case number == 1 && !sound && bytes.HasPrefix(id.header(), line):
			return 0, lines.Err() // a crash came before the header was whole
		case number == 1:
			err = id.check(line)
		case !sound:
			torn = number
			continue
		default:
			err = visitLine(fields, number, visit)
		}
		if err != nil {
			return 0, err
		}
		whole += int64(len(line))
	}
	if errors.Is(lines.Err(), bufio.ErrTooLong) {
		return 0, fault.Limit("a line has more than %d bytes", maxLine)
	}
	return whole, lines.Err()
}

func visitLine(fields []byte, number int, visit func(Record) error) error {
	record, ok := parseRecord(fields)
	if !ok {
		return fault.Invalid("line %d is not a record", number)
	}
	if err := visit(record); err != nil {
		return fmt.Errorf("%w (line %d)", err, number)
	}
	return nil
}

// withNewline splits lines and keeps their ends, which a torn one lacks.
func withNewline(data []byte, atEOF bool) (advance int, line []byte, err error) {
	end := bytes.IndexByte(data, '\n') + 1
	if end == 0 && atEOF {
		end = len(data)
	}
	if end == 0 {
		return 0, nil, nil
	}
	return end, data[:end], nil
}

// A record survives the death of the process at once, and that of the machine
// once it is synced. Syncing each one would cost more than most oracles do.
const syncInterval = time.Second

// Append writes records with one system call. It is safe for concurrent use.
func (j *Journal) Append(records ...Record) error {
	j.mu.Lock()
	defer j.mu.Unlock()
	if j.err == nil {
		if err := j.write(records); err != nil {
			j.err = fault.Errorf("journal: %w", err)
		}
	}
	return j.err
}

func (j *Journal) write(records []Record) error {
	j.buffer = j.buffer[:0]
	if !j.repaired {
		if err := j.file.Truncate(j.whole); err != nil {
			return err
		}
		j.repaired = true
		if j.whole == 0 {
			// A crash of the machine could otherwise lose the new file's name.
			if err := syncDirectory(filepath.Dir(j.file.Name())); err != nil {
				return err
			}
			j.buffer = append(j.buffer, j.header...)
		}
	}
	for _, r := range records {
		j.buffer = r.append(j.buffer)
	}
	n, err := j.file.WriteAt(j.buffer, j.whole)
	j.whole += int64(n)
	if err != nil || time.Since(j.synced) < syncInterval {
		return err
	}
	j.synced = time.Now()
	return j.file.Sync()
}

// Close syncs the file and releases it.
func (j *Journal) Close() error {
	var err error
	if j.repaired {
		err = j.file.Sync()
	}
	err = errors.Join(err, j.file.Close())
	if err != nil {
		return fault.Errorf("journal: %w", err)
	}
	return nil
}
