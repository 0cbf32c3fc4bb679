// Package netlist reads and writes networks in the files of logic synthesis
// (BLIF, ISCAS .bench, AIGER, PLA, Verilog) and of systems biology (BoolNet,
// SBML-qual). docs/formats.md says what each format may hold.
//
// # Reading
//
//  1. [Read] decodes the text and finds the format's dialect (format.go).
//  2. The format's parser (blif.go, bench.go, bnet.go, aiger.go, pla.go, sbml.go)
//     gives wires and their rules to a builder (builder.go), which keeps the first
//     error and its line (scanner.go). blif_models.go finds the models of a hierarchy,
//     and mathml.go reads SBML's conditions from the tree that xml.go makes.
//  3. The builder cuts the latches, and checks that the outputs are driven.
//  4. The [Netlist] (netlist.go) gives any wire as gates, or as a circuit
//     (circuit.go). unroll.go copies it for each step of time.
//
// # Writing
//
//  1. [WriteCone], [WriteCircuit] and [WriteRules] (write.go) choose the wires.
//  2. A writer (writer.go) respells their names (names.go), and turns each wire
//     into covers (cover.go).
//  3. The dialect (verilog.go, and the files that end in _write.go) prints those.
//     AIGER and PLA are printed whole, since they name no wire but the pins.
//
// # Terms
//
// A pin is an input or an output. A wire's reads are the distinct wires that it is
// computed from, and its rule (rule.go) is an expression on them. A helper is a
// wire with a made-up name, such as a gate of an AIGER file. A latch is cut by
// making its state an input and its next state an output.
package netlist
