package querylearn

// This file holds the envelope of a saved model. Each kind of model defines
// what goes inside it.

import (
	"bytes"
	"encoding/json"
	"errors"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/querylearn/querylearn/internal/base/fault"
)

const (
	modelFormat   = "querylearn"
	modelVersion  = 1
	maxModelBytes = 1 << 30
)

var errModelSize = fault.Limit("a saved model may have at most %d bytes", maxModelBytes)

type envelope[T any] struct {
	Format  string `json:"format"`
	Version int    `json:"version"`
	Kind    string `json:"kind"`
	Model   T      `json:"model"`
}

// marshalModel saves body as a model of the given kind.
func marshalModel(kind string, body any) ([]byte, error) {
	data, err := json.Marshal(envelope[any]{modelFormat, modelVersion, kind, body})
	if len(data) > maxModelBytes {
		return nil, errModelSize // rather than a file that would not load
	}
	return data, err
}

var loaders = map[string]func(body []byte) (any, error){}

// registerKind tells [Unmarshal] how to turn the body of a saved model into the
// model. The load function must validate it, and allocate only in proportion to
// its size.
func registerKind[T, H any](kind string, load func(T) (H, error)) {
	loaders[kind] = func(data []byte) (any, error) {
		var body T
		decoder := json.NewDecoder(bytes.NewReader(data))
		decoder.DisallowUnknownFields() // a misspelt field would silently be zero
		if err := decoder.Decode(&body); err != nil {
			return nil, fault.Invalid("saved %s: %w", kind, err)
		}
		return load(body)
	}
}

// Unmarshal validates and decodes a saved model into *dst. It returns
// [ErrInvalid] if the data is malformed or holds another kind of model, and
// [ErrLimit] if there is more than 1 GiB of it.
func Unmarshal[H Hypothesis[Q, A], Q, A comparable](data []byte, dst *H) error {
	if dst == nil {
		return fault.Invalid("cannot unmarshal into a nil pointer")
	}
	if len(data) > maxModelBytes {
		return errModelSize
	}
	var saved envelope[json.RawMessage]
	text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	if err == nil {
		err = json.Unmarshal(text, &saved)
	}
	if err != nil {
		return fault.Invalid("saved model: %w", err)
	}
	load, known := loaders[saved.Kind]
	switch {
	case saved.Format != modelFormat:
		return fault.Invalid("not a saved model: its format is %.40q, not %q", saved.Format, modelFormat)
	case saved.Version != modelVersion:
		return fault.Invalid("saved model has version %d; this release reads version %d", saved.Version, modelVersion)
	case !known:
		return fault.Invalid("saved model is of unknown kind %.40q", saved.Kind)
	case len(saved.Model) == 0 || string(saved.Model) == "null":
		return fault.Invalid("saved %s has no \"model\" field", saved.Kind)
	}
	model, err := load(saved.Model)
	if err != nil {
		if !errors.Is(err, ErrInvalid) && !errors.Is(err, ErrLimit) {
			err = fault.Invalid("saved %s: %w", saved.Kind, err)
		}
		return err
	}
	h, ok := model.(H)
	if !ok {
		return fault.Invalid("the saved model is of kind %q, which does not fit a %T", saved.Kind, dst)
	}
	*dst = h
	return nil
}
