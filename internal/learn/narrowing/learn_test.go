package narrowing

import (
	"errors"
	"math/bits"
	"slices"
	"testing"

	"github.com/querylearn/querylearn/internal/base/fault"
	"github.com/querylearn/querylearn/internal/base/packed"
	"github.com/querylearn/querylearn/internal/session"
	"github.com/querylearn/querylearn/internal/testing/enginetest"
)

// A parity is true if an odd number of its variables are.
type parity uint64

func (p parity) of(x uint64) bool        { return bits.OnesCount64(x&uint64(p))%2 == 1 }
func (p parity) Eval(x packed.Bits) bool { return p.of(x.Word(0)) }

func learnParity(t *testing.T, weight int, target parity, candidates ...parity) (parity, session.Outcome, error) {
	return session.Learn(t.Context(), enginetest.Config(20, 1, target.of), nil, 0, func(r *session.Run[packed.Bits, bool, parity]) {
		Learn(r, 20, weight, slices.Values(candidates))
	})
}

func TestLearnAsksTheBallOnce(t *testing.T) {
	h, outcome, err := learnParity(t, 2, 0b1101, 0b1, 0b101, 0b1101, 0b1111)
	if h != 0b1101 || outcome.Guarantee != session.Promised || outcome.Stats.Queries != 1+20+190 || err != nil {
		t.Errorf("learned %b, %+v, %v", h, outcome, err)
	}
	if _, _, err := learnParity(t, 1, 0b1101, 0b1, 0b101); !errors.Is(err, fault.ErrPromise) {
		t.Errorf("with no right candidate: %v", err)
	}
}
