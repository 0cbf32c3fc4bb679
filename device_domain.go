package querylearn

import (
	"fmt"
	"iter"
	"math/rand/v2"

	"github.com/querylearn/querylearn/internal/base/fault"
	"github.com/querylearn/querylearn/internal/base/packed"
	"github.com/querylearn/querylearn/internal/learn/search"
	"github.com/querylearn/querylearn/internal/model/device"
)

// deviceDomain returns the queries and answers of a device.
func deviceDomain(ports *device.Device) domain[Bits, Bits] {
	vars, outputs := device.Width(ports.Inputs), device.Width(ports.Outputs)
	d := assignments[Bits](vars)
	if len(ports.Inputs) < vars { // pins say nothing of where the integers are
		fields := make([]int, len(ports.Inputs))
		for i, p := range ports.Inputs {
			fields[i] = p.Bits
		}
		d.Tests = func(rng *rand.Rand) iter.Seq[string] { return search.GeneralTests(vars, fields, rng) }
	}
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
