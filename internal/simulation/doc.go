// Package simulation holds only tests. They drive the real use cases on a real
// repository with seeded commands and disk faults, and check flow's invariants
// after every step.
//
// A seed gives a plan: commands and edits by six actors on up to three tasks, each
// perhaps with a fault. The clock, the ids and git's dates are fixed, so a seed gives
// the same logs byte for byte at the same path. Most plans are short, every fifth
// lands its tasks, and every tenth tries the ways of ending one.
//
// The faults come through internal/seam, which every disk step of the ledger passes:
// a failed or short write, a failed sync or rename, a full disk, and a crash. A command
// may also be given twice, or meet an edit while its gates run.
//
// The oracle reads the raw lines and files, without the state machine's table. It checks
// that no acknowledged event and no file of the user's is lost, that nothing is reviewed or
// landed without a pass, that slots, ports and attempts keep their limits, and that every
// task can still be finished.
//
// A failure prints the invariant and the steps that led to it. To replay seed 35:
//
//	go test ./internal/simulation -v -run 'TestSeeds$' -first 35 -seeds 1
//
// A crash keeps the page cache, so none of this tests a loss of power. There are no agents,
// stacks or proof, and git's own writes get no fault but that of a checkout filter.
package simulation
