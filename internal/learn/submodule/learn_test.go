package submodule

import (
	"errors"
	"testing"

	"github.com/querylearn/querylearn/internal/base/fault"
	"github.com/querylearn/querylearn/internal/model/list"
	"github.com/querylearn/querylearn/internal/session"
	"github.com/querylearn/querylearn/internal/testing/enginetest"
)

// quadraticList needs degree 2 modulo any number.
func quadraticList(x uint64) bool { return x&0b11 == 0b11 || x&0b1100 != 0b0100 && x>>4&0b11 == 0b01 }

func learnList(t *testing.T, c Class) (list.Model, error) {
	h, _, err := session.Learn(t.Context(), enginetest.Config(c.Vars, 1, quadraticList), nil, list.Model(list.NewList(c.Vars, c.Modulus)), c.Learn)
	return h, err
}

func TestLearnFindsTheDegreeAndFewRules(t *testing.T) {
	for _, modulus := range []int{2, 4, 6} {
		h, err := learnList(t, Class{Vars: 9, Modulus: modulus})
		if err != nil {
			t.Fatal(err)
		}
		enginetest.Exact(t, 9, h.List(), quadraticList)
		if rules := h.List().Rules(); len(rules) > 5 {
			t.Errorf("modulo %d the rules are %v", modulus, rules)
		}
	}
}

func TestLearnRefutesTooLowADegree(t *testing.T) {
	if _, err := learnList(t, Class{Vars: 9, Modulus: 2, Degree: 1}); !errors.Is(err, fault.ErrPromise) {
		t.Error(err)
	}
}
