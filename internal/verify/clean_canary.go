package verify

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"flow/internal/canary"
	"flow/internal/config"
	"flow/internal/git"
	"flow/internal/project"
	"flow/internal/testrun"
	"flow/internal/workspace"
	"flow/ledger"
)

const blindRemedy = "The tests run another copy of the code, such as the main checkout's or an installed one. " +
	"Correct the gate in " + project.ConfigFile + ", or have worktrees.setup give each checkout an install of its own."

// maxUnits bounds the canaries of one run.
const maxUnits = 5

// canaries is what it takes to see whether the tests run this checkout's source: to break that, and see them fail.
type canaries struct {
	testGates []config.Gate
	units     []canary.Unit // that the task changed, and that the gates could take from elsewhere
}

// chooseUnits finds the units to break. Only a file that the base has too can be taken from another checkout.
func (c *cleanRun) chooseUnits(ctx context.Context) error {
	p, change := c.run.session.Project, c.run.change
	for _, configured := range p.Config.Gates {
		if seemsToRunTests(configured) && change.concerns(configured) {
			c.testGates = append(c.testGates, configured)
		}
	}
	var edited []string
	for _, file := range change.Files {
		if file.Before != nil && file.After != nil && c.isSource(file.After.Path) {
			edited = append(edited, file.After.Path)
		}
	}
	if len(c.testGates) == 0 || len(edited) == 0 {
		return nil
	}
	if err := c.list(ctx); err != nil {
		return err
	}
	for _, file := range edited {
		unit := c.tree.UnitOf(file)
		if !c.isSurelyLoaded(unit, c.testGates) && !slices.Contains(c.units, unit) {
			c.units = append(c.units, unit)
		}
	}
	return nil
}

// seemsToRunTests leaves out a linter, which reads this checkout's files wherever the tests take theirs from.
func seemsToRunTests(configured config.Gate) bool {
	mentions := func(word string) bool { return strings.Contains(configured.Name+" "+configured.Run, word) }
	isMeant := configured.Role == config.RoleTests || configured.Results != "" ||
		configured.Role == "" && slices.ContainsFunc([]string{"test", "rspec", "jest", "mocha"}, mentions)
	isLinter := configured.Role == "" && slices.Contains([]string{"lint", "typecheck"}, strings.Split(configured.Name, "-")[0])
	return isMeant && !isLinter && testrun.MightRunTests(configured.Run)
}

// tryCanaries breaks one unit after another.
func (c *cleanRun) tryCanaries(ctx context.Context) error {
	if len(c.units) == 0 {
		return nil
	}
	c.testGates = slices.DeleteFunc(c.testGates, func(configured config.Gate) bool {
		return c.inWorktree(gateCheck(configured)).Status != ledger.Passed
	})
	if len(c.testGates) == 0 {
		c.cannotShowf("no gate that runs tests has passed")
		return nil
	}
	earlier := c.earlierRuns(ctx)
	for i, unit := range c.units {
		if i == maxUnits {
			c.cannotShowf("there was no time to break %s and %d more", unit, len(c.units)-i-1)
			break
		}
		if at := slices.IndexFunc(earlier, func(check ledger.Check) bool { return isNoticeOf(check, unit) }); at >= 0 {
			c.keep(earlier[at])
			c.concludef("the tests failed with %s broken, in an earlier run", unit)
			continue
		}
		err := c.tryCanary(ctx, unit)
		if errors.Is(err, errSetupFails) {
			c.doubts = append(c.doubts, err.Error())
			c.cannotShowf("%s could not be broken on purpose", unit)
			return ctx.Err()
		}
		if err != nil {
			return err
		}
		if c.hasEnded() {
			break
		}
	}
	return nil
}

func isNoticeOf(check ledger.Check, unit canary.Unit) bool {
	return check.Name == brokenName(unit.String()) && check.Status == ledger.Failed
}

func brokenName(what string) string { return what + " broken" }

// earlierRuns returns this step's runs in the task's last pass, if only code and tests have changed since.
func (c *cleanRun) earlierRuns(ctx context.Context) []ledger.Check {
	t, change := c.run.session, c.run.change
	pass := t.Record.History.LastPass
	if c.run.fresh || pass == nil || pass.Detail.Binding.Config != change.Binding.Config {
		return nil
	}
	since, err := t.Project.Main.Diff(ctx, git.Hash(pass.Detail.Binding.Tree), change.Tree)
	if err != nil { // git has pruned that tree
		return nil
	}
	if slices.ContainsFunc(since.Paths(), func(file string) bool { return !c.isSource(file) && !canary.IsTest(file) }) {
		return nil
	}
	return cleanCheckOf(pass).Runs
}

// tryCanary breaks a unit. If the tests pass even so, it finds out whether they load another copy of it, or none.
func (c *cleanRun) tryCanary(ctx context.Context, unit canary.Unit) error {
	inUnit := func(file string) bool { return c.isSource(file) && c.tree.UnitOf(file) == unit }
	broken, err := c.breakFiles(ctx, inUnit)
	if err != nil {
		return err
	}
	noticed, err := c.testsNotice(ctx, unit.String(), broken)
	if err != nil {
		return err
	}
	if noticed {
		c.concludef("the tests fail with %s broken", unit)
		return nil
	}

	noticed, err = c.noticedAfterSetup(ctx, unit, broken)
	if err != nil {
		return err
	}
	if noticed {
		c.doubts = append(c.doubts, fmt.Sprintf("the tests run what the set-up once made of %s", unit))
		return nil
	}

	evidence, err := c.evidenceOfAnotherCopy(ctx, unit)
	if err != nil {
		return err
	}
	if evidence == "" {
		c.cannotShowf("no test loads %s", unit)
	} else {
		c.object(blindTests(c.run.change), ledger.Errored, "the tests pass with "+evidence, blindRemedy)
	}
	return nil
}

// evidenceOfAnotherCopy says what shows that the tests do not run this checkout's code, or returns "".
func (c *cleanRun) evidenceOfAnotherCopy(ctx context.Context, unit canary.Unit) (string, error) {
	importers, err := c.importersOf(ctx, unit)
	if err != nil {
		return "", err
	}
	if len(importers) > 0 {
		// The gates may run only other tests than these.
		areRun, err := c.testsNoticeFiles(ctx, "its tests", func(file string) bool { return slices.Contains(importers, file) })
		if err != nil {
			return "", err
		}
		if areRun {
			return fmt.Sprintf("%s broken on purpose, although %s imports it", unit, importers[0]), nil
		}
	}
	passesTests := func(check ledger.Check) bool { return check.Tests != nil && check.Tests.Passed > 0 }
	if !slices.ContainsFunc(c.result.Runs, passesTests) {
		return "", nil
	}
	noticed, err := c.testsNoticeFiles(ctx, "all source", c.isSource)
	if noticed || err != nil {
		return "", err
	}
	return "all of this checkout's source broken on purpose", nil
}

func (c *cleanRun) testsNoticeFiles(ctx context.Context, what string, wanted func(file string) bool) (bool, error) {
	broken, err := c.breakFiles(ctx, wanted)
	if err != nil {
		return false, err
	}
	return c.testsNotice(ctx, what, broken)
}

// testsNotice reports whether the tests fail on a broken tree that, like the worktree, was set up while it was sound.
func (c *cleanRun) testsNotice(ctx context.Context, what string, broken git.Hash) (bool, error) {
	if c.run.session.Project.Config.Worktrees.Setup != "" {
		err := c.checkOut(ctx, c.run.change.Tree)
		if _, failed := errors.AsType[*workspace.SetupError](err); failed {
			return false, errSetupFails
		}
		if err != nil {
			return false, err
		}
	}
	if err := c.checkOut(ctx, broken); err != nil {
		return false, err
	}
	return c.testsFailHere(ctx, brokenName(what))
}

// errSetupFails stops the canaries. The clean run then finds whose fault it is.
var errSetupFails = errors.New("the set-up fails in a scratch checkout")

// noticedAfterSetup reports whether a broken tree fails once it is set up anew, as when the set-up builds or installs it.
func (c *cleanRun) noticedAfterSetup(ctx context.Context, unit canary.Unit, broken git.Hash) (noticed bool, err error) {
	if c.run.session.Project.Config.Worktrees.Setup == "" {
		return false, nil
	}
	err = c.checkOutAfresh(ctx, broken)
	if _, failed := errors.AsType[*workspace.SetupError](err); failed {
		return true, ctx.Err()
	}
	if err != nil {
		return false, err
	}
	noticed, err = c.testsFailHere(ctx, brokenName(unit.String())+", then set up")
	return noticed, errors.Join(err, c.scratch.ForgetSetup(ctx))
}

// testsFailHere builds and tests the scratch checkout, until something ends otherwise than it did in the worktree.
func (c *cleanRun) testsFailHere(ctx context.Context, name string) (bool, error) {
	checks := buildChecks(c.run.session.Project.Config)
	for _, configured := range c.testGates {
		checks = append(checks, gateCheck(configured))
	}
	for _, planned := range checks {
		planned.Retries, planned.Seeds = 0, min(planned.Seeds, 1)
		goesByExitCode := !planned.RunsTests
		planned.RunsTests = true // so that the record counts them
		check := c.scratch.Runner.One(ctx, c.run.asInWorktree(planned))
		if goesByExitCode && check.ExitCode != nil && *check.ExitCode == 0 {
			check.Status = ledger.Passed
		}
		check.Name, check.Kind = name, ledger.BaselineCheck
		c.keep(check)
		if check.Status != ledger.Passed {
			return true, ctx.Err()
		}
	}
	return false, nil
}
