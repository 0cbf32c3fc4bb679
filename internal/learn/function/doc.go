// Package function learns a Boolean function about which nothing is known, as an
// automaton that reads the variables in an order of the learner's choice.
//
// A portfolio shares the queries among three methods, and the first hypothesis to survive
// its tests is the result.
//
//  1. It picks a base point with the rarer answer (base.go).
//  2. A Kearns–Vazirani learner does most of the work (kv.go). It keeps a deterministic
//     automaton (graph.go) with a discrimination tree for each cut (tree.go), and finds
//     the edge to blame for a counterexample by Rivest and Schapire's bisection
//     (repair.go). It skips the queries whose outcome it can foresee (priors.go).
//  3. That learner first tries the given order. If the graph gets wide it starts again on
//     a subcube, frees variables as counterexamples need them (subcube.go), and between
//     stages looks for a better order by Rudell's sifting (reorder.go).
//  4. Beside it, a search for a period finds weighted sums modulo a number (residue.go).
//  5. Hankel tables, after Beimel, Bergadano, Bshouty, Kushilevitz and Varricchio, learn an
//     automaton of least rank (hankel.go). One in the given order gets a fixed share of a
//     long run, which gives the whole a polynomial bound. One in the learned order gets
//     most of the queries while the graph has low rank (portfolio.go).
//  6. With no teacher, a tester (tester.go) tries random inputs that follow the hypothesis
//     (random.go, walk.go, corner.go) and a systematic sweep of its edges (sweep.go). On
//     a small domain it tries every input instead.
//
// Package hankel is the table of step 5. oracle.go wraps the session, guide.go lets the device
// engine steer the learner, and tuning.go holds the tuned numbers.
//
// # Terms
//
// A level reads one variable, and a cut is the set of states between two levels. The
// width is the size of the largest cut. A state is idle if both its edges lead to one
// state. Its access is a prefix that leads the target to it, and its entry is the last
// edge of that prefix.
//
// A discriminator is a suffix that tells states apart. To sort an edge is to send its
// prefix down the tree of the next cut, with a query for each discriminator on the way.
// An edge that is neither sorted nor an entry is a guess.
//
// The subcube holds the inputs that equal the base point but for the free variables. A
// direct learner has them all free from the start.
package function
