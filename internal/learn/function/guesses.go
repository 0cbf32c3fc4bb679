package function

// This file settles the edges that are guesses. Most are right, so sorting them
// all at once would be a waste while tests find errors quickly. But a wrong one in
// a wide cut can hide from many thousands of tests, and sorting is sure to find it.

// scheduleConfirmation lets tests go on until they have cost about as much as
// sorting every edge would. A teacher finds wrong guesses for nothing.
func (l *grower) scheduleConfirmation() {
	if l.HasTeacher() {
		return
	}
	var cost func(b branch, depth int) int
	cost = func(b branch, depth int) int {
		if b.isState() {
			return depth * max(len(l.states[b.state()].parents)-1, 0)
		}
		return cost(l.forks[b].side[0], depth+1) + cost(l.forks[b].side[1], depth+1)
	}
	l.guessing, l.confirmAt = true, l.tested
	for _, c := range l.cuts {
		l.confirmAt += cost(c.tree, 0)
	}
}

// confirmGuesses sorts every edge that is a guess.
func (l *grower) confirmGuesses() {
	var guesses []edge
	for e := range l.edgesDown {
		if l.isGuess(e) {
			guesses = append(guesses, e)
		}
	}
	l.sort(guesses...)
	l.guessing = false
}

func (g *graph) isGuess(e edge) bool { return !g.states[e.source()].sorted[e.bit()] && !g.isEntry(e) }
