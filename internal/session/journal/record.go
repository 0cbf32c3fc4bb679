package journal

import (
	"bytes"
	"encoding/base64"
	"encoding/binary"
	"encoding/hex"
	"fmt"
	"hash/crc32"

	"github.com/querylearn/querylearn/internal/base/fault"
)

const (
	magic   = "querylearn journal "
	version = 1
)

// An Identity says whose answers a journal holds.
type Identity struct{ Domain, Target string }

func (id Identity) header() []byte {
	return seal(fmt.Appendf(nil, "%s%d %q %q", magic, version, id.Domain, id.Target), 0)
}

func (id Identity) check(line []byte) error {
	var found Identity
	var foundVersion int
	if _, err := fmt.Sscanf(string(line[:min(len(line), 64)]), magic+"%d", &foundVersion); err != nil {
		return fault.Invalid("the file is not a journal")
	}
	if foundVersion != version {
		return fault.Invalid("the file has version %d; this release reads version %d", foundVersion, version)
	}
	fields, _ := unseal(line)
	_, err := fmt.Sscanf(string(fields), magic+"%d %q %q", &foundVersion, &found.Domain, &found.Target)
	switch {
	case err != nil:
		return fault.Invalid("line 1 is damaged")
	case found.Target != id.Target:
		return fault.Invalid("the answers are from target %.80q, not %.80q", found.Target, id.Target)
	case found.Domain != id.Domain:
		return fault.Invalid("the queries are of the kind %.80q, not %.80q", found.Domain, id.Domain)
	}
	return nil
}

// A Record is one answer from the oracle or one counterexample from a teacher.
type Record struct {
	Counterexample bool
	Query          string
	Answer         string // printable, and without a space
}

func (r Record) append(b []byte) []byte {
	start, kind := len(b), "a "
	if r.Counterexample {
		kind = "c "
	}
	b = base64.RawURLEncoding.AppendEncode(append(b, kind...), []byte(r.Query))
	return seal(append(append(b, ' '), r.Answer...), start)
}

func parseRecord(fields []byte) (r Record, ok bool) {
	kind, fields, _ := bytes.Cut(fields, []byte(" "))
	encoded, answer, _ := bytes.Cut(fields, []byte(" "))
	var space [64]byte
	query, err := base64.RawURLEncoding.AppendDecode(space[:0], encoded)
	if err != nil {
		return r, false
	}
	r = Record{Counterexample: string(kind) == "c", Query: string(query), Answer: string(answer)}
	return r, r.Counterexample || string(kind) == "a"
}

// seal ends the line that starts at b[start] with its checksum.
func seal(b []byte, start int) []byte { return append(appendChecksum(b, b[start:]), '\n') }

const checksumLen = len(" 01234567")

func appendChecksum(b, fields []byte) []byte {
	var sum [4]byte
	binary.BigEndian.PutUint32(sum[:], crc32.ChecksumIEEE(fields))
	return hex.AppendEncode(append(b, ' '), sum[:])
}

// unseal returns a line without its checksum, and whether the line is sound.
func unseal(line []byte) (fields []byte, sound bool) {
	line, ended := bytes.CutSuffix(line, []byte("\n"))
	line = bytes.TrimSuffix(line, []byte("\r"))
	if !ended || len(line) < checksumLen {
		return nil, false
	}
	fields = line[:len(line)-checksumLen]
	var space [checksumLen]byte
	if !bytes.Equal(appendChecksum(space[:0], fields), line[len(fields):]) {
		return nil, false
	}
	return fields, true
}
