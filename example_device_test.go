package querylearn_test

import (
	"context"
	"fmt"
	"log"

	ql "github.com/querylearn/querylearn"
)

// The chip selects of a memory map are learned from the address bus and one control line.
func ExampleNewDeviceLearner() {
	chip := func(x ql.Bits) ql.Bits {
		address, write := uint32(x.Uint64(0)), x.At(32)
		var high []int
		for pin, selected := range []bool{address < 0x8000 && !write, address >= 0xc000_0000} {
			if selected {
				high = append(high, pin)
			}
		}
		return ql.NewBits(3, high...)
	}
	learner := ql.NewDeviceLearner([]ql.Port{{Name: "address", Bits: 32}, {Name: "write", Bits: 1}}, ql.Pins("rom", "io", "spare"))
	res, err := learner.Learn(context.Background(), ql.Func(chip))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(res.Guarantee)
	fmt.Println(res.Model)
	// Output:
	// unrefuted
	// rom = address < 0x8000 && !write
	// io = address>>30 == 3
	// spare = false
}
