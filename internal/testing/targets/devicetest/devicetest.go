// Package devicetest makes seeded devices for tests and benchmarks.
package devicetest

import (
	"fmt"
	"math/rand/v2"
	"strings"

	ql "github.com/querylearn/querylearn"
)

// A Shape describes devices whose outputs are random sums of products, as in a PAL.
type Shape struct {
	Inputs, Outputs int
	Support         int // the inputs that an output may read
	Terms, Literals int // an output has up to so many products, each of up to so many inputs
}

// Device draws a device of the shape. Its pins are x0, x1, … and y0, y1, ….
func (s Shape) Device(rng *rand.Rand) ql.Device {
	names := func(prefix string, numbers []int) (text string) {
		for _, i := range numbers {
			text += fmt.Sprint(" ", prefix, i)
		}
		return text
	}
	var blif strings.Builder
	for i := range s.Inputs {
		fmt.Fprintf(&blif, ".inputs x%d\n", i)
	}
	for bit := range s.Outputs {
		fmt.Fprintf(&blif, ".outputs y%d\n.names%s y%[1]d\n", bit, names("x", rng.Perm(s.Inputs)[:s.Support]))
		for range 1 + rng.IntN(s.Terms) {
			term := []byte(strings.Repeat("-", s.Support))
			for _, k := range rng.Perm(s.Support)[:1+rng.IntN(s.Literals)] {
				term[k] = "01"[rng.IntN(2)]
			}
			fmt.Fprintf(&blif, "%s 1\n", term)
		}
	}
	netlist, err := ql.ReadNetlist(strings.NewReader(blif.String()), ql.BLIF)
	if err != nil {
		panic(err)
	}
	d, err := netlist.Device()
	if err != nil {
		panic(err)
	}
	return d
}

// Learner returns a learner with the ports of d.
func Learner(d ql.Device, s ql.Settings) *ql.Learner[ql.Bits, ql.Bits, ql.Device] {
	l := ql.NewDeviceLearner(d.Inputs(), d.Outputs())
	l.Settings = s
	return l
}
