package session

import (
	"fmt"
	"math"
	"slices"

	"github.com/querylearn/querylearn/internal/base/fault"
)

// maxBallots bounds the votes that are gathered at once.
const maxBallots = 1 << 16

// resolve stores the answers to queries, from the journal or the oracle.
func (l *line[A]) resolve(queries []string, answers []A) {
	if l.cfg.Votes == 1 {
		l.fetch(queries, answers)
	} else {
		for from, size := 0, maxBallots/l.cfg.Votes+1; from < len(queries); from += size {
			l.vote(queries[from:min(from+size, len(queries))], answers[from:])
		}
	}
	for i := 0; i < len(answers) && !l.variety; i++ {
		l.observe(answers[i])
	}
}

// observe notes whether the target has shown two different answers.
func (l *line[A]) observe(a A) {
	if !l.heard {
		l.firstAnswer, l.heard = a, true
	}
	l.variety = l.variety || !l.cfg.Domain.steady(a, l.firstAnswer)
}

// vote asks each query until the rest of its votes could not change the result.
func (l *line[A]) vote(queries []string, answers []A) {
	ballots := make([][]A, len(queries))
	wanted := make([]int, len(queries))
	for {
		most := 0
		for i, q := range queries {
			answers[i], wanted[i] = l.tally(ballots[i], l.cfg.Votes)
			if wanted[i] > 0 && len(ballots[i]) == l.cfg.Votes {
				l.Fail(queryError(q, fault.Wrap(fault.ErrInconsistent, "no answer won a majority of %d votes; raise Votes", l.cfg.Votes), ballots[i]...))
			}
			wanted[i] = min(wanted[i], l.cfg.Votes-len(ballots[i]))
			most = max(most, wanted[i])
		}
		if most == 0 {
			for i := range queries {
				l.noise.add(len(ballots[i]), len(ballots[i])-l.support(answers[i], ballots[i]))
			}
			return
		}
		// Copies of a query stay far apart, because a batch cannot hold two.
		var round []string
		var owners []int
		for pass := range most {
			for i, q := range queries {
				if wanted[i] > pass {
					round, owners = append(round, q), append(owners, i)
				}
			}
		}
		cast := make([]A, len(round))
		l.fetch(round, cast)
		for k, i := range owners {
			ballots[i] = append(ballots[i], cast[k])
		}
	}
}

// tally returns the leading answer and how many more ballots it needs. Real
// answers need every vote, and their median wins.
func (l *line[A]) tally(ballots []A, votes int) (leader A, lacking int) {
	if tally := l.cfg.Domain.Tally; tally != nil {
		return tally(ballots, votes)
	}
	if reals, ok := any(ballots).([]float64); ok && len(ballots) > 0 {
		middle := slices.Sorted(slices.Values(reals))[len(reals)/2]
		return any(middle).(A), max(votes-len(ballots), 0)
	}
	best := 0
	for _, a := range ballots {
		if best > 0 && a == leader {
			continue
		}
		count := 0
		for _, b := range ballots {
			if a == b {
				count++
			}
		}
		if count > best {
			leader, best = a, count
		}
	}
	return leader, max(votes/2+1-best, 0)
}

// support counts the ballots that may be true if a is.
func (l *line[A]) support(a A, ballots []A) (count int) {
	for _, b := range ballots {
		if l.cfg.Domain.steady(a, b) {
			count++
		}
	}
	return count
}

// noise counts the answers to queries that were asked more than once, and those among
// them that must be false.
type noise struct{ answers, wrong int64 }

func (n *noise) add(answers, wrong int) {
	n.answers += int64(answers)
	n.wrong += int64(wrong)
}

// advice says what noise was seen, and how many votes would settle so many queries
// rightly in all but one run in a thousand. By Chernoff's bound, a majority of v votes
// is wrong with a chance below (4p(1-p))^(v/2) if each is with the chance p.
func (n noise) advice(queries float64, votes int) string {
	wrong, answers := float64(n.wrong), float64(n.answers)
	seen := fmt.Sprintf("%d of %d repeated answers were false (%.2g%%)", n.wrong, n.answers, 100*wrong/answers)
	p := (wrong + 1 + math.Sqrt(wrong)) / answers // on the safe side
	if p > 0.45 {
		return seen + "; check that the target does not change, or raise Votes"
	}
	needed := int(math.Ceil(2 * math.Log(1000*queries) / -math.Log(4*p*(1-p))))
	return fmt.Sprintf("%s; if that is noise, set Votes to %d", seen, max(needed, votes+2)|1)
}
