package wordautomaton

// This file turns a DFA into a regular expression by eliminating its states (Brzozowski
// and McCluskey), the lightest first (Delgado and Morais). The order matters much, so it
// tries several, and also the DFA of the reversed words, which may be far smaller.

import (
	"context"
	"maps"
	"math/rand/v2"
	"regexp/syntax"
	"slices"

	"github.com/querylearn/querylearn/internal/base/fault"
)

const (
	// MaxRegexpStates is the most states that are eliminated.
	MaxRegexpStates = 1 << 12

	// MaxRegexpBytes is the longest expression that is written.
	MaxRegexpBytes = 1 << 16

	orders      = 16  // that are tried, while the work lasts
	workPerByte = 256 // bytes of text that may be built for each that the result may have
)

// Regexp returns an expression of at most maxBytes for the words whose value is not zero.
func (d *DFA) Regexp(ctx context.Context, maxBytes int) (string, error) {
	accepts := make([]int, d.States())
	for state, value := range d.Values {
		accepts[state] = min(value, 1)
	}
	forward := NewDFA(d.Alphabet, d.Classes, accepts, d.next).Minimal()
	if forward.IsDead(0) {
		return `[^\s\S]`, nil
	}
	backward := forward.reversed(min(forward.States(), MaxRegexpStates))
	var best *expression
	rng, work := rand.New(rand.NewPCG(1, 1)), workPerByte*maxBytes
	for try := 0; try < orders && work > 0; try++ {
		source, isBackward := forward, backward != nil && (try%2 == 0 || forward.States() > MaxRegexpStates)
		if isBackward {
			source = backward
		}
		if source.States() > MaxRegexpStates {
			break
		}
		g := newGraph(source, isBackward)
		e := g.eliminateAll(ctx, maxBytes, &work, func() float64 { return 1 + float64(try/2)*rng.Float64()/2 })
		if e != nil && (best == nil || len(e.text) < len(best.text)) {
			best = e
		}
	}
	if err := ctx.Err(); err != nil {
		return "", err
	}
	if best == nil {
		return "", fault.Limit("found no expression of at most %d bytes for these %d states; use the deterministic automaton instead", maxBytes, forward.States())
	}
	if _, err := syntax.Parse(best.text, syntax.Perl); err != nil {
		return "", fault.Limit("the expression is beyond package regexp (%.80v); use the deterministic automaton instead", err)
	}
	if best.text == "" {
		return "()", nil
	}
	return best.text, nil
}

// reversed returns the DFA of the accepted words read backward, whose states are sets of
// those of d, or nil if it has more than maxStates.
func (d *DFA) reversed(maxStates int) *DFA {
	const maxBytes = 1 << 26
	first := make([]byte, d.States())
	for state, value := range d.Values {
		first[state] = byte(value)
	}
	sets, numbers := []string{string(first)}, map[string]int32{string(first): 0}
	var values []int
	var next []int32
	before := make([]byte, d.States())
	for i := 0; i < len(sets); i++ {
		if len(sets) > maxStates || len(sets) > maxBytes/len(d.next) {
			return nil
		}
		values = append(values, int(sets[i][0]))
		for class := range d.Classes {
			for state := range before {
				before[state] = sets[i][d.Next(state, class)]
			}
			to, known := numbers[string(before)]
			if !known {
				to, sets = int32(len(sets)), append(sets, string(before))
				numbers[sets[to]] = to
			}
			next = append(next, to)
		}
	}
	return NewDFA(d.Alphabet, d.Classes, values, next)
}

// A graph has expressions on its edges. Its last two nodes are the source and the sink.
type graph struct {
	out, in []map[int]*expression
}

func newGraph(d *DFA, backward bool) *graph {
	g := &graph{}
	for range d.States() + 2 {
		g.out, g.in = append(g.out, map[int]*expression{}), append(g.in, map[int]*expression{})
	}
	start, end := d.States(), d.States()+1
	add := g.add
	if backward {
		start, end = end, start
		add = func(from, to int, e *expression) { g.add(to, from, e) }
	}
	add(start, 0, emptyWord)
	for state, value := range d.Values {
		if value != 0 {
			add(state, end, emptyWord)
		}
		for to, runes := range d.Arrows(state) {
			add(state, to, class(runes))
		}
	}
	return g
}

func (g *graph) add(from, to int, e *expression) {
	e = choice(g.out[from][to], e)
	g.out[from][to], g.in[to][from] = e, e
}

// eliminateAll returns the expression from the source to the sink, or nil if that grows
// too long or the work runs out. Each node's weight is multiplied by a jitter.
func (g *graph) eliminateAll(ctx context.Context, maxBytes int, work *int, jitter func() float64) *expression {
	source, sink := len(g.out)-2, len(g.out)-1
	weights := make([]float64, source)
	var left []int
	for node := range weights {
		weights[node], left = g.weight(node)*jitter(), append(left, node)
	}
	for len(left) > 0 {
		lightest := 0
		for i, node := range left {
			if weights[node] <= weights[left[lightest]] {
				lightest = i
			}
		}
		node := left[lightest]
		left = slices.Delete(left, lightest, lightest+1)
		*work -= len(left) / 8

		loop := repeat(g.out[node][node], 0, unbounded)
		delete(g.out[node], node)
		delete(g.in[node], node)
		froms, tos := slices.Sorted(maps.Keys(g.in[node])), slices.Sorted(maps.Keys(g.out[node]))
		for _, from := range froms {
			delete(g.out[from], node)
			for _, to := range tos {
				g.add(from, to, sequence(g.in[node][from], loop, g.out[node][to]))
				size := len(g.out[from][to].text)
				*work -= size + 16
				if size > maxBytes || *work < 0 || ctx.Err() != nil {
					return nil
				}
			}
		}
		for _, to := range tos {
			delete(g.in[to], node)
		}
		for _, neighbour := range slices.Concat(froms, tos) {
			if neighbour < source {
				weights[neighbour] = g.weight(neighbour) * jitter()
			}
		}
	}
	return g.out[source][sink]
}

// weight returns about how much longer the graph's text grows if a node is eliminated.
func (g *graph) weight(node int) float64 {
	tally := func(edges map[int]*expression) (count, size float64) {
		for other, e := range edges {
			if other != node {
				count, size = count+1, size+float64(len(e.text)+1)
			}
		}
		return count, size
	}
	ins, inSize := tally(g.in[node])
	outs, outSize := tally(g.out[node])
	weight := 1 + inSize*(outs-1) + outSize*(ins-1)
	if loop := g.out[node][node]; loop != nil {
		weight += float64(len(loop.text)) * (ins*outs - 1)
	}
	return weight
}
