package querylearn

import (
	"fmt"

	"github.com/querylearn/querylearn/internal/base/fault"
	"github.com/querylearn/querylearn/internal/base/packed"
)

// deviceDomain returns the assignments to vars variables, whose answers have the
// given number of bits.
func deviceDomain(vars, outputs int) domain[Bits, Bits] {
	d := assignments[Bits](vars)
	d.Name += fmt.Sprintf(" to %d", outputs)
	d.AnswerBytes = 16 + 8*int64(packed.Words(outputs))
	d.CheckAnswer = func(y Bits) error {
		if y.n != outputs {
			return fault.Invalid("the answer has %d bits, but the output ports have %d", y.n, outputs)
		}
		return nil
	}
	d.Marshal = func(y Bits) string { return string(y.ones) }
	d.Unmarshal = func(data string) (Bits, bool) {
		return Bits{outputs, packed.Bits(data)}, packed.Bits(data).Valid(outputs)
	}
	d.Tally = func(ballots []Bits, votes int) (Bits, int) { return tallyBits(ballots, votes, outputs) }
	return d
}

// tallyBits takes the majority of each bit, since a noisy device with many outputs
// may never give one whole answer twice. The closest bit says how many ballots lack.
func tallyBits(ballots []Bits, votes, outputs int) (leader Bits, lacking int) {
	ones := make([]int, outputs)
	for _, y := range ballots {
		for bit := range y.Ones() {
			ones[bit]++
		}
	}
	majority := packed.NewVector(outputs)
	for bit, count := range ones {
		majority.Set(bit, 2*count > len(ballots))
		lacking = max(lacking, votes/2+1-max(count, len(ballots)-count))
	}
	return Bits{outputs, packed.Pack(majority)}, lacking
}
