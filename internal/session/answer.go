package session

// This file gives answers the form that they have in a journal.

import (
	"encoding/base64"
	"math"
	"strconv"
)

// encodeAnswer writes a scalar as the decimal form of its bits, and any other
// answer in base64.
func (d *Domain[A]) encodeAnswer(a A) string {
	if d.Marshal != nil {
		return base64.RawURLEncoding.EncodeToString([]byte(d.Marshal(a)))
	}
	return strconv.FormatUint(scalarBits(a), 10)
}

func (d *Domain[A]) decodeAnswer(text string) (a A, ok bool) {
	if d.Unmarshal != nil {
		data, err := base64.RawURLEncoding.DecodeString(text)
		if err != nil {
			return a, false
		}
		return d.Unmarshal(string(data))
	}
	code, err := strconv.ParseUint(text, 10, 64)
	a = scalarOf[A](code)
	return a, err == nil && scalarBits(a) == code
}

func scalarBits[A any](a A) uint64 {
	switch v := any(&a).(type) {
	case *bool:
		if *v {
			return 1
		}
	case *int:
		return uint64(*v)
	case *float64:
		return math.Float64bits(*v)
	}
	return 0
}

func scalarOf[A any](code uint64) (a A) {
	switch v := any(&a).(type) {
	case *bool:
		*v = code == 1
	case *int:
		*v = int(code)
	case *float64:
		*v = math.Float64frombits(code)
	}
	return a
}
