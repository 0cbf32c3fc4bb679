package search

import (
	"iter"
	"math"

	"github.com/querylearn/querylearn/internal/base/packed"
	"github.com/querylearn/querylearn/internal/session"
)

// This file tests a promise where it can break. The check that earns a promise is
// enough only for a target in the class, and its tests may seldom or never meet the
// rarer answer: a checksum that also rejects one value of a field would pass.

// testsPerAnswer miss an error on 1% of the inputs with one answer about once in
// 8,000 times.
const testsPerAnswer = 900

// AnswersCost returns the most queries that [Judge.BothAnswers] asks, given the
// session's Checks.
func AnswersCost(checks int) float64 { return float64(2 * testsPerAnswer * min(checks, 1)) }

// A Draw returns a roughly uniform input to which a hypothesis gives an answer. It
// reports false if it can find none.
type Draw func(answer bool) (x packed.Bits, ok bool)

// Passed counts uniform tests by the hypothesis's answers to them.
type Passed struct{ Rejected, Accepted int }

// A counting model records its answers.
type counting struct {
	model  session.Model[packed.Bits, bool]
	passed *Passed
}

func (c counting) Eval(x packed.Bits) bool {
	answer := c.model.Eval(x)
	if answer {
		c.passed.Accepted++
	} else {
		c.passed.Rejected++
	}
	return answer
}

// BothAnswers tests h on inputs that it accepts and on inputs that it rejects, as
// far as the uniform tests that it has passed did not. It leaves half of what
// MaxQueries still allows.
func (j *Judge[M]) BothAnswers(h M, passed Passed, draw Draw) (packed.Bits, bool) {
	each := int(min(int64(AnswersCost(j.Run.Checks()))/2, j.Run.Spare()/4))
	return j.FirstError(h, draw.Tests(each-passed.Rejected, each-passed.Accepted))
}

// Tests yields up to the given numbers of inputs with each answer, in turns.
func (draw Draw) Tests(rejected, accepted int) iter.Seq[packed.Bits] {
	return func(yield func(packed.Bits) bool) {
		left := [2]int{rejected, accepted}
		last := [2]packed.Bits{"?", "?"} // no input is so spelled
		for side := 0; max(left[0], left[1]) > 0; side = 1 - side {
			if left[side] <= 0 {
				continue
			}
			left[side]--
			x, ok := draw(side == 1)
			switch {
			case !ok:
				left[side] = 0
			case x == last[side]: // perhaps the only input with its answer
			case !yield(x):
				return
			}
			last[side] = x
		}
	}
}

// maxWalkSteps bounds the evaluations for one draw of [Judge.Walk].
const maxWalkSteps = 256

// Walk returns a Draw that needs only Eval. It runs a Metropolis chain on the inputs
// with each answer, which starts at a known one and tends to the uniform distribution.
// Every other step tries a fresh uniform input, which serves unless the answer is
// rare. The others flip fewer variables, and so move about inside a narrow subcube.
func (j *Judge[M]) Walk(h M) Draw {
	rng, current := j.Run.Rand(), map[bool]packed.Bits{}
	var arena packed.Arena
	var next packed.Vector
	return func(answer bool) (packed.Bits, bool) {
		x, ok := current[answer]
		if !ok {
			x, ok = j.example(h, answer)
		}
		if next == nil {
			next = packed.NewVector(j.Vars)
		}
		// A draw is done once the flips add up to those of a fresh input.
		for step, flipped := 0, 0.0; step < maxWalkSteps && flipped < 0.5; step++ {
			j.Run.Poll()
			halvings := 1 + step%2*(1+step/2%5)
			x.Unpack(next)
			for w := range next {
				next[w] ^= SparseWord(rng, halvings)
			}
			next.Trim(j.Vars)
			if y := arena.Pack(next); h.Eval(y) == answer {
				x, ok, flipped = y, true, flipped+math.Ldexp(1, -halvings)
			}
		}
		current[answer] = x
		return x, ok
	}
}

// example returns the latest cached input to which h rightly gives an answer.
func (j *Judge[M]) example(h M, answer bool) (packed.Bits, bool) {
	for i := j.Run.Asked() - 1; i >= 0; i-- {
		j.Run.Poll()
		if x, known := j.Run.Answer(i); known == answer && h.Eval(x) == answer {
			return x, true
		}
	}
	return "", false
}
