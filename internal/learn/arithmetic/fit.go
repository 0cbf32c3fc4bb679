// Package arithmetic finds formulas for the output ports of a device.
package arithmetic

import (
	"math/rand/v2"

	"github.com/querylearn/querylearn/internal/base/packed"
	"github.com/querylearn/querylearn/internal/model/device"
)

// An Oracle is a device behind a cache. Its methods are those of a session.
type Oracle interface {
	AskAll(qs []packed.Bits) []packed.Bits
	Asked() int
	Answer(i int) (x, y packed.Bits)
	Rand() *rand.Rand
	Spend(work int64, advice string)
	MaxWork() float64
	Effort() int64
}

// Fit returns formulas for some of the wanted output bits. It knows no class yet.
func Fit(o Oracle, inputs, outputs []device.Port, wanted packed.Vector) []device.Driver { return nil }
