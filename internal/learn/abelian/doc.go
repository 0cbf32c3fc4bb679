// Package abelian learns a program over an Abelian group from queries alone
// (Gavaldà and Thérien, theorem 8). Such a program adds up a coefficient for each true
// variable, and accepts some of the sums.
//
// The paper asks every input of small weight. This engine instead solves a few
// variables exactly and measures the others against them, which costs about log2 of
// the group's order for each.
//
//  1. Split the group into cyclic factors, and find an origin: an input with the
//     rarer answer. All queries are given by the variables flipped from there.
//  2. Fit the core, a few variables whose subsets are sampled, by a backtracking
//     search for their coefficients up to automorphism. Guessed relations among the
//     coefficients, kept in Hermite normal form, narrow that search.
//  3. Classify each other variable by partition refinement: ask it together with
//     subsets of the core, called contexts, until one coefficient is left. A variable
//     that no coefficient explains joins the core, and step 2 runs again.
//  4. If few variables matter, find them by adaptive group testing. Bisect any wrong
//     prediction down to one variable, and take that to step 3.
//  5. Try to show that no other program fits the answers. Failing that, run as many
//     uniform tests as the Davenport constant calls for, if that is affordable.
//
// A shift is a coefficient that a variable outside the core may have. A block is a
// set of variables that no answer has told apart.
//
// learn.go runs the steps. By step, the other files are:
//
//  1. group.go, subgroup.go and subset.go do arithmetic, and origin.go finds the origin.
//  2. core.go holds the samples, search.go is the search, and fit.go chooses its
//     assumptions. collision.go and partition.go guess relations, and lattice.go holds
//     them. corefit.go has what follows from a solution.
//  3. classify.go halves the shifts. Where no query can, scan.go tries them one at a
//     time, starting with those that predict.go expects.
//  4. explore.go, with the set of unseen variables in pool.go.
//  5. verify.go chooses the tests. certify.go looks for a proof, which table.go or
//     onesum.go plans. checks.go and wrap.go run the tests that need none.
//
// tuning.go holds the tuned numbers.
package abelian
