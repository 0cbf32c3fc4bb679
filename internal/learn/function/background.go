package function

import "github.com/querylearn/querylearn/internal/base/packed"

// A background is a point, and for each state a prefix that is near to it.
type background struct {
	*graph
	point   packed.Vector
	nearest []route
	corners []route // nil until the second pass
}

// A route is the best prefix found for a state.
type route struct {
	entry edge
	cost  int32 // bits that depart from the background, less the worth of any flips
	plain bool  // before its entry it is the nearest prefix
}

func (r *route) improve(to route) bool {
	better := r.entry == noEdge || to.cost < r.cost
	if better {
		*r = to
	}
	return better
}

func (g *graph) newBackground(point packed.Vector) *background {
	b := &background{graph: g, point: point, nearest: make([]route, len(g.nodes))}
	for e := range g.edgesDown {
		b.nearest[g.target(e)].improve(route{e, b.nearest[e.source()].cost + b.departure(e), true})
	}
	return b
}

func (b *background) departure(e edge) int32 {
	return int32(e.bit() ^ b.point.Bit(b.variable(e.source())))
}

// findCorners finds prefixes in which many flips matter. A later bit may undo
// those flips, so at each edge a prefix may also start afresh from the nearest.
func (b *background) findCorners() {
	b.corners = make([]route, len(b.nodes))
	trails := make([]trail, len(b.nodes))
	trails[b.root].state = b.root
	for e := range b.edgesDown {
		extend := func(from route, t trail, plain bool) {
			before := t.flips
			b.advance(&t, e.bit())
			if b.corners[t.state].improve(route{e, from.cost + b.departure(e) - flipWorth*(t.flips-before), plain}) {
				trails[t.state] = t
			}
		}
		r := e.source()
		extend(b.nearest[r], trail{state: r}, true)
		extend(b.corners[r], trails[r], false)
	}
}

// lead overwrites the start of x so that it takes e.
func (b *background) lead(x packed.Vector, e edge) {
	for r := (route{entry: e, plain: b.corners == nil}); r.entry != noEdge; {
		from := r.entry.source()
		if x.Set(b.variable(from), r.entry.bit() == 1); r.plain {
			r = b.nearest[from]
		} else {
			r = b.corners[from]
		}
	}
}
