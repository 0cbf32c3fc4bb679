package netlist

func (w *writer) blifHead() (tail string) {
	w.comments("# ")
	w.write(".model network\n")
	w.list(".inputs", w.inputs)
	w.list(".outputs", w.outputs)
	return ".end\n"
}

func (w *writer) blifNode(wire int, reads []int, c cover) {
	w.list(".names", append(append(make([]int, 0, 8), reads...), wire))
	end := " 1\n"
	if c.negated {
		end = " 0\n"
	}
	for _, cube := range c.cubes {
		row := w.out.AvailableBuffer()
		for range reads {
			row = append(row, '-')
		}
		markCube(row, cube)
		w.out.Write(append(row, end...))
	}
}
