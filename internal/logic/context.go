package logic

import "context"

// Context returns the context of the graph, for long work that adds no gates.
func (g *Graph) Context() context.Context { return g.ctx }
