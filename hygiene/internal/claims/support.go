package claims

import (
	"slices"
	"strings"

	"flow/hygiene/internal/model"
	"flow/hygiene/internal/strs"
)

// as returns the frame for a callback or helper, given its name or that of the function that it is handed to.
// It supports the test, as a stub, a set-up or a clean-up does, if the test goes on to its own checks afterwards.
// Otherwise it holds what the test is about, and leaving it is as good as leaving the test.
func (f frame) as(name string) frame {
	f = f.function()
	f.supports = isSetUp(name) || f.followed && !runsChecks(name)
	f.followed = f.supports
	return f
}

func isSetUp(name string) bool {
	return startsWithAny(name, "setup set_up teardown tear_down before after cleanup addCleanup addfinalizer")
}

func runsChecks(name string) bool {
	return startsWithAny(name, promises+" test should then end waitFor eventually each forEach for_each")
}

// lastVerdict returns the index of the last statement that gives a verdict, or -1.
func lastVerdict(statements []*model.Node) int {
	for i, statement := range slices.Backward(statements) {
		if givesVerdict(statement) {
			return i
		}
	}
	return -1
}

// isOwnChoice reports whether supporting code that leaves on a condition only decides what it has to do.
// To leave always, or because of where the test runs, switches its checks off.
func (f frame) isOwnChoice(condition *model.Node) bool {
	if !f.supports || condition == nil {
		return false
	}
	for node := range f.resolve(condition).All() {
		if strs.Listed("env environ getenv lookupenv getproperty goos platform short ci isci is_ci", strings.ToLower(node.Word())) {
			return false
		}
	}
	return true
}

// exitsBefore returns the ways out that count against a claim: all but the own choices of supporting code.
// A choice to leave just when the claim is false counts too.
func (f frame) exitsBefore(written claim) []Exit {
	if !slices.ContainsFunc(*f.exits, func(exit Exit) bool { return exit.ownChoice }) {
		return *f.exits
	}
	return slices.DeleteFunc(slices.Clone(*f.exits), func(exit Exit) bool {
		return exit.ownChoice && newClaim(exit.When.Negated()).key != written.key
	})
}
