package abelian

import (
	"slices"

	"github.com/querylearn/querylearn/internal/base/fault"
	"github.com/querylearn/querylearn/internal/base/packed"
)

// A label is an answer, or the lack of one.
type label uint8

const (
	unlabeled label = iota
	rejected
	accepted
)

func labelOf(answer bool) label {
	if answer {
		return accepted
	}
	return rejected
}

func (l label) opposite() label { return rejected + accepted - l }

// A sample is a subset of the core and the target's answer to it.
type sample struct {
	set   subset
	label label
}

// A core is a few variables whose coefficients are found together, by a search
// for a program that explains every sample of them.
type core struct {
	run   *Run
	group *Group

	vars       int
	origin     packed.Vector
	originOnes []int
	variables  []int
	position   map[int]int // of each of them

	samples []sample
	sampled map[subset]bool
	byWidth [][]int32 // the samples whose last member is each variable
	counts  [accepted + 1]int

	arena   packed.Arena
	scratch packed.Vector
	flips   []int
	queries []packed.Bits
	answers []bool
}

func newCore(r *Run, g *Group, vars int, origin packed.Vector) *core {
	c := &core{
		run: r, group: g, vars: vars,
		origin: origin, originOnes: slices.Collect(origin.Ones()), scratch: slices.Clone(origin),
		position: map[int]int{}, sampled: map[subset]bool{}, byWidth: make([][]int32, 1),
	}
	c.sample([]subset{{}})
	return c
}

func (c *core) holds(v int) bool {
	_, in := c.position[v]
	return in
}

// query returns the origin with a subset of the core and other variables flipped.
func (c *core) query(u subset, rest ...int) packed.Bits {
	flips := append(c.flips[:0], rest...)
	for k := range u.members() {
		flips = append(flips, c.variables[k])
	}
	defer func() { c.flips = flips }()
	if 16*(len(flips)+len(c.originOnes)) > len(c.origin) {
		copy(c.scratch, c.origin)
		for _, v := range flips {
			c.scratch.Flip(v)
		}
		return c.arena.Pack(c.scratch)
	}
	flips = append(flips, c.originOnes...)
	slices.Sort(flips)
	ones := flips[:0]
	for _, v := range flips {
		if last := len(ones) - 1; last >= 0 && ones[last] == v {
			ones = ones[:last]
		} else {
			ones = append(ones, v)
		}
	}
	return c.arena.PackOnes(ones)
}

// flipsOf returns where q differs from the origin, until the next query is made.
func (c *core) flipsOf(q packed.Bits) packed.Vector {
	q.Unpack(c.scratch)
	c.scratch.Xor(c.origin)
	return c.scratch
}

// locate is the inverse of query.
func (c *core) locate(q packed.Bits) (u subset, rest []int) {
	flips := c.flipsOf(q)
	for k, v := range c.variables {
		if flips.At(v) {
			u = u.toggle(k)
			flips.Flip(v)
		}
	}
	return u, slices.AppendSeq(make([]int, 0, flips.Weight()), flips.Ones())
}

// signed converts between a variable's coefficient as seen from the origin and
// as seen from the input of all zeros.
func (c *core) signed(v int, a element) element {
	if a != none && c.origin.At(v) {
		return c.group.negative[a]
	}
	return a
}

// Queries wait to be sent together until they take this many bytes.
const maxWaiting = 4 << 20

// askEach returns the answers to count queries, until it is called again. It
// calls nth for each index in turn.
func (c *core) askEach(count int, nth func(i int) packed.Bits) []bool {
	c.answers = c.answers[:0]
	for len(c.answers) < count {
		c.queries = c.queries[:0]
		for i, bytes := len(c.answers), 0; i < count && bytes < maxWaiting && len(c.queries) < 1<<14; i++ {
			q := nth(i)
			c.queries, bytes = append(c.queries, q), bytes+len(q)
		}
		c.answers = c.run.AskAll(c.answers, c.queries)
	}
	return c.answers
}

// sample asks about subsets of the core and records the answers.
func (c *core) sample(sets []subset) {
	answers := c.askEach(len(sets), func(i int) packed.Bits { return c.query(sets[i]) })
	for i, u := range sets {
		if !c.sampled[u] {
			c.sampled[u] = true
			c.byWidth[u.width()] = append(c.byWidth[u.width()], int32(len(c.samples)))
			c.samples = append(c.samples, sample{u, labelOf(answers[i])})
			c.counts[labelOf(answers[i])]++
		}
	}
}

// rarer returns the label that fewer samples have, or else the origin's.
func (c *core) rarer() label {
	first := c.samples[0].label
	if c.counts[first.opposite()] < c.counts[first] && c.counts[first.opposite()] > 0 {
		return first.opposite()
	}
	return first
}

// admit adds a variable and samples it with the given subsets of the others. It
// goes on to all subsets while those are about as few as the group's elements,
// and after that to the smallest.
func (c *core) admit(v int, contexts []subset) {
	k := len(c.variables)
	if k == maxCore {
		c.run.Fail(fault.Limit("%d variables do not reach all the sums that the target tells apart; it may not be a program over %v",
			maxCore, c.group.monoid))
	}
	c.variables, c.position[v], c.byWidth = append(c.variables, v), k, append(c.byWidth, nil)
	if k <= c.group.bits() {
		for u := range uint64(1) << k {
			contexts = append(contexts, subset{u})
		}
	} else {
		contexts = append(contexts, subset{})
		for j := range k {
			contexts = append(contexts, subset{}.toggle(j))
		}
	}
	for i := range contexts {
		contexts[i] = contexts[i].toggle(k)
	}
	c.sample(contexts)
}

// tabulated reports whether every subset of the core has been sampled.
func (c *core) tabulated() bool {
	return len(c.variables) < 30 && len(c.samples) == 1<<len(c.variables)
}
