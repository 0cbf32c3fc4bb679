package querylearn_test

import (
	"fmt"
	"log"
	"os"
	"strings"

	ql "github.com/querylearn/querylearn"
)

// A latch is cut into an input and an output, and Unroll runs the clock.
func ExampleNetlist_Latches() {
	toggle, err := ql.ReadNetlist(strings.NewReader(`
		INPUT(press)
		OUTPUT(lamp)
		lamp = DFF(flip)
		flip = XOR(lamp, press)`), ql.Bench)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%v %v %+v\n", toggle.Inputs(), toggle.Outputs(), toggle.Latches())

	twice, err := toggle.Unroll(2)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(twice.Inputs(), twice.Outputs())
	// Output:
	// [press lamp] [lamp flip] [{State:lamp Next:flip Initial:-1}]
	// [press_0 press_1 lamp_0] [lamp_0 lamp_1 lamp_2]
}

// In Verilog, pins such as a[0] and a[1] become a bus.
func ExampleWriteFunction_verilog() {
	table, err := ql.ReadNetlist(strings.NewReader(".i 2\n.o 1\n.ilb a[0] a[1]\n.ob two\n01 1\n.e"), ql.PLA)
	if err != nil {
		log.Fatal(err)
	}
	two, err := table.Function("two")
	if err != nil {
		log.Fatal(err)
	}
	if err := ql.WriteFunction(os.Stdout, ql.Verilog, two, "two", table.Inputs()...); err != nil {
		log.Fatal(err)
	}
	// Output:
	// module network(a, two);
	//   input [1:0] a;
	//   output two;
	//   wire n1;
	//   assign n1 = ~a[0] & a[1];
	//   assign two = n1;
	// endmodule
}
