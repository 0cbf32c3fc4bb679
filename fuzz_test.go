package querylearn_test

import (
	"errors"
	"io"
	"os"
	"runtime/metrics"
	"testing"

	ql "github.com/querylearn/querylearn"
)

// inProportion fails if parse allocates far more than its input warrants.
func inProportion(t *testing.T, input []byte, parse func()) {
	t.Helper()
	allocated := func() uint64 {
		sample := []metrics.Sample{{Name: "/gc/heap/allocs:bytes"}}
		metrics.Read(sample)
		return sample[0].Value.Uint64()
	}
	before := allocated()
	parse()
	if used := allocated() - before; used > 16<<20+2000*uint64(len(input)) {
		t.Errorf("%d bytes of input took %d bytes", len(input), used)
	}
}

func refused(t *testing.T, err error) bool {
	t.Helper()
	if err != nil && !errors.Is(err, ql.ErrInvalid) && !errors.Is(err, ql.ErrLimit) {
		t.Errorf("unclassified error %v", err)
	}
	return err != nil
}

func FuzzUnmarshal(f *testing.F) {
	for _, path := range goldenModels(f) {
		data, err := os.ReadFile(path)
		if err != nil {
			f.Fatal(err)
		}
		f.Add(data)
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		var model savedModel
		var err error
		inProportion(t, data, func() { model, err = loadAnyModel(data) })
		if refused(t, err) || model.Vars() > 1000 {
			return
		}
		evalSomewhere(model)
		if err := model.WriteDOT(io.Discard); model.String() == "" {
			t.Errorf("no description; drawing gave %v", err)
		}
		again, err := model.MarshalJSON()
		if err == nil {
			_, err = loadAnyModel(again)
		}
		if err != nil {
			t.Errorf("a loaded model does not save and load: %v", err)
		}
	})
}
