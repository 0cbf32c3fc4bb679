package conformance

import (
	"hash/crc32"
	"maps"
	"math/rand/v2"
	"strings"

	ql "github.com/querylearn/querylearn"
	"github.com/querylearn/querylearn/internal/testing/testenv"
)

// feedback has a loop that oscillates and one that latches.
const feedback = `
a, a
b, a & !d
c, b | f
d, c
e, !d | g
f, e & a
g, f & !b
h, (c | g) & !a
`

func networkSubject() Subject {
	file := testenv.Must(ql.ReadNetlist(strings.NewReader(feedback), ql.BNet))
	genes := len(file.Wires())
	return spec[ql.Experiment[int], ql.Readout, ql.Network]{
		learner: func() *ql.Learner[ql.Experiment[int], ql.Readout, ql.Network] {
			return ql.NewNetworkLearner(ql.Lab{Genes: file.Wires(), Conditions: []int{0}, Wells: 32})
		},
		target: testenv.Must(file.Network()),
		sample: func(rng *rand.Rand) ql.Experiment[int] {
			return ql.NewExperiment(map[int]int{0: rng.IntN(2), 1 + rng.IntN(genes-1): rng.IntN(2)})
		},
		wrong: func(r ql.Readout) ql.Readout {
			levels := maps.Collect(r.All())
			for gene := range genes {
				levels[gene] = 1 - levels[gene]
			}
			return ql.NewReadout(levels)
		},
		malformed:  ql.NewExperiment(map[int]int{genes: 0}),
		outOfRange: ql.NewReadout(map[int]int{1: 2}),
		hash:       func(e ql.Experiment[int]) uint64 { return uint64(crc32.ChecksumIEEE([]byte(e.String()))) },
	}.subject("network")
}
