package main

import (
	"bytes"
	"fmt"
	"html"
	"math"

	ql "github.com/querylearn/querylearn"
)

// A canvas collects the elements of an SVG picture.
type canvas struct{ bytes.Buffer }

func (c *canvas) draw(format string, args ...any) { fmt.Fprintf(c, format+"\n", args...) }

func (c *canvas) text(x, y float64, anchor, color, text string) {
	c.draw(`<text x="%.1f" y="%.1f" text-anchor="%s" fill="%s">%s</text>`, x, y, anchor, color, html.EscapeString(text))
}

const (
	ink, faint = "#222", "#888"
	width      = 900
)

func picture(model, target ql.Circuit[float64], summary string) []byte {
	var c canvas
	c.draw(`<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 %d 600" font-family="sans-serif" font-size="14">`, width)
	c.draw(`<marker id="tip" viewBox="0 0 10 10" refX="10" refY="5" markerWidth="7" markerHeight="7" orient="auto"><path d="M0 0L10 5L0 10z" fill="%s"/></marker>`, ink)
	c.draw(`<rect width="100%%" height="100%%" fill="white"/>`)
	c.text(width/2, 28, "middle", ink, "Learned network: "+summary)
	c.network(model)
	c.text(width/2, 268, "middle", ink, "Reporter level: true (lines) and learned (dots)")
	for i, sweep := range [][2]int{{signal, inducer}, {inducer, signal}, {repressor, activator}} {
		c.draw(`<g transform="translate(%d 290)">`, 55+290*i)
		c.responses(model, target, sweep[0], sweep[1])
		c.draw(`</g>`)
	}
	c.draw(`</svg>`)
	return c.Bytes()
}

// network draws each wire in the column of its longest path to the output. Those
// with no path go in the output's column, dashed.
func (c *canvas) network(model ql.Circuit[float64]) {
	depths := map[int]int{}
	var descend func(wire, depth int)
	descend = func(wire, depth int) {
		depths[wire] = max(depths[wire], depth)
		for _, input := range model.Gate(wire).Inputs() {
			descend(input, depth+1)
		}
	}
	descend(model.Output(), 0)

	const halfWidth, halfHeight = 50, 16
	type point struct{ x, y float64 }
	places, filled := make([]point, model.Vars()), map[int]int{}
	for i := range places {
		wire := (model.Output() + i) % len(places)
		depth := depths[wire]
		row := filled[depth]
		if filled[depth]++; depth == 1 {
			row++ // leaves the top row clear for a shortcut
		}
		places[wire] = point{width - 130 - 640*float64(depth)/float64(max(1, model.Depth())), 85 + 100*float64(row)}
	}
	for wire, to := range places {
		for _, input := range model.Gate(wire).Inputs() {
			from := places[input]
			bend := math.Max(-8, math.Min(8, from.y-to.y))
			c.draw(`<line x1="%.1f" y1="%.1f" x2="%.1f" y2="%.1f" stroke="%s" stroke-width="1.5" marker-end="url(#tip)"/>`,
				from.x+halfWidth, from.y, to.x-halfWidth, to.y+bend, ink)
		}
		color, dashes := ink, "none"
		if _, connected := depths[wire]; !connected {
			color, dashes = faint, "4"
		}
		c.draw(`<rect x="%.1f" y="%.1f" width="%d" height="%d" rx="8" fill="none" stroke="%s" stroke-dasharray="%s"/>`,
			to.x-halfWidth, to.y-halfHeight, 2*halfWidth, 2*halfHeight, color, dashes)
		c.text(to.x, to.y+5, "middle", color, names[wire])
	}
}

// responses plots the output against one wire, for a few levels of another.
func (c *canvas) responses(model, target ql.Circuit[float64], swept, held int) {
	const size = 230.0
	c.draw(`<rect width="%v" height="%[1]v" fill="none" stroke="%s"/>`, size, faint)
	for _, tick := range []float64{0, 0.5, 1} {
		c.text(size*tick, size+18, "middle", faint, fmt.Sprint(tick))
		c.text(-6, size*(1-tick)+5, "end", faint, fmt.Sprint(tick))
	}
	c.text(size/2, size+38, "middle", ink, names[swept])
	c.text(60, size+62, "end", ink, names[held]+":")
	for i, color := range []string{"#0072b2", "#009e73", "#d55e00"} {
		level := []float64{0.25, 0.5, 1}[i]
		height := func(circuit ql.Circuit[float64], x float64) float64 {
			return size * (1 - circuit.Eval(ql.NewExperiment(map[int]float64{swept: x, held: level})))
		}
		c.text(72+55*float64(i), size+62, "start", color, fmt.Sprint("● ", level))
		var line bytes.Buffer
		for step := range 101 {
			x := float64(step) / 100
			fmt.Fprintf(&line, "%.1f,%.1f ", size*x, height(target, x))
			if step%4 == 0 {
				c.draw(`<circle cx="%.1f" cy="%.1f" r="2.8" fill="%s"/>`, size*x, height(model, x), color)
			}
		}
		c.draw(`<polyline points="%s" fill="none" stroke="%s"/>`, &line, color)
	}
}
