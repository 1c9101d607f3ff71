package verify

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path"
	"slices"
	"strings"

	"flow/internal/canary"
	"flow/internal/config"
	"flow/internal/gate"
	"flow/internal/git"
	"flow/internal/regression"
	"flow/internal/shell"
	"flow/internal/task"
	"flow/internal/testrun"
	"flow/internal/workspace"
	"flow/ledger"
)

// Sensitivity is what a gate does when the source is broken.
type Sensitivity string

// The sensitivities.
const (
	CanFail       Sensitivity = "can_fail"
	AfterSetup    Sensitivity = "can_fail_after_setup" // it runs what the set-up made of the source
	CannotFail    Sensitivity = "cannot_fail"
	OtherCheckout Sensitivity = "other_checkout" // it runs another copy of the source, or none
	NotShown      Sensitivity = "not_shown"
)

// GateTrial is what became of one gate, on the base and with the source broken.
type GateTrial struct {
	Name     string      `json:"name"`
	Passes   bool        `json:"passes"`
	Changed  []string    `json:"changed_files,omitempty"`
	Broken   Sensitivity `json:"when_broken"`
	Evidence string      `json:"evidence"` // for Broken

	OnBase ledger.Check `json:"-"`
	Known  string       `json:"-"` // the tests that fail on the base, if nothing else is wrong with the gate
	gate   config.Gate
}

// Trial is what TryGates found.
type Trial struct {
	FailedSetup  *ledger.Check // if it is set, no gate ran
	SetupChanged []string
	Gates        []GateTrial
	UntriedUnits []string // that were not broken one by one, for lack of time
}

// trial is one run of TryGates.
type trial struct {
	Trial
	sourceTree
	scratch *workspace.Scratch
	commit  git.Hash
}

// TryGates runs the set-up and the gates on a commit in a scratch checkout, and then with its source broken.
// It appends nothing, and removes the checkout and the logs.
func TryGates(ctx context.Context, t *task.Session, commit git.Hash) (Trial, error) {
	tree, err := t.Project.TreeOf(ctx, commit)
	if err != nil {
		return Trial{}, err
	}
	logs := t.Project.LocalPath("doctor")
	if err := errors.Join(os.RemoveAll(logs), os.MkdirAll(logs, 0o777)); err != nil { // a killed run leaves its own
		return Trial{}, fmt.Errorf("make a folder for the logs: %w", err)
	}
	defer func() { _ = os.RemoveAll(logs) }() // or else the next run does

	if err := workspace.RemoveScratch(ctx, t); err != nil {
		return Trial{}, err
	}
	defer workspace.DiscardScratch(ctx, t)
	world := t.Project.World
	scratch, err := workspace.OpenScratchWithin(ctx, t, &gate.Runner{Task: t.ID, LogRoot: logs, Version: world.Version, Now: world.Now})
	if err != nil {
		return Trial{}, err
	}
	scratch.Runner.Observer = progressOnly{world.Observer}

	r := &trial{sourceTree: sourceTree{project: t.Project, hash: tree}, scratch: scratch, commit: commit}
	err = scratch.CheckOut(ctx, commit)
	if failed, ok := errors.AsType[*workspace.SetupError](err); ok {
		return Trial{FailedSetup: &failed.Check}, ctx.Err()
	}
	if err != nil {
		return Trial{}, err
	}
	r.SetupChanged = scratch.SetupChanged
	for _, stage := range []func(context.Context) error{r.list, r.runOnBase, r.breakSource, r.breakUnits, r.explainPasses} {
		if err := errors.Join(stage(ctx), ctx.Err()); err != nil {
			return Trial{}, err
		}
	}
	return r.Trial, nil
}

// progressOnly shows what is running but not how it ended, since most of a trial's runs are meant to fail.
type progressOnly struct{ gate.Observer }

func (o progressOnly) Finished(id ledger.TaskID, _ ledger.Check) {
	o.Observer.Finished(id, ledger.Check{Status: ledger.NotRun})
}

func (r *trial) runOnBase(ctx context.Context) error {
	settings, checkout := r.project.Config, r.project.Main.At(r.scratch.Runner.Dir)
	before, err := checkout.Snapshot(ctx, git.KeepObjects)
	if err != nil {
		return fmt.Errorf("read the files before the gates: %w", err)
	}
	for _, configured := range settings.Gates {
		check := r.scratch.Runner.One(ctx, gateCheck(configured))
		after, err := checkout.Snapshot(ctx, git.KeepObjects)
		if err != nil {
			return fmt.Errorf("read the files after the gate %s: %w", configured.Name, err)
		}
		changes, err := r.project.Main.Diff(ctx, before, after)
		if err != nil {
			return fmt.Errorf("list what the gate %s changed: %w", configured.Name, err)
		}
		before = after
		isCoverage := func(file string) bool {
			return settings.Hygiene.Coverage != nil && file == settings.Hygiene.Coverage.Report
		}
		r.Gates = append(r.Gates, GateTrial{
			Name: configured.Name, Passes: check.Status == ledger.Passed, Changed: slices.DeleteFunc(changes.Paths(), isCoverage),
			Broken: NotShown, OnBase: check, Known: r.knownFailuresOf(check), gate: configured,
		})
	}
	return r.scratch.StackError()
}

// knownFailuresOf lists the failed tests of a run that a task would be excused for, or returns "".
func (r *trial) knownFailuresOf(check ledger.Check) string {
	results := r.scratch.Runner.ResultsOf(check)
	if check.Status != ledger.Failed || regression.Doubt(results) != "" {
		return ""
	}
	return r.scratch.Runner.Redactor.Text(listTests(results.With(testrun.Failed)))
}

// open returns the gates that pass on the base, and have yet to fail.
func (r *trial) open() (gates []*GateTrial) {
	for i, tried := range r.Gates {
		if tried.Passes && tried.Broken == NotShown {
			gates = append(gates, &r.Gates[i])
		}
	}
	return gates
}

func (g *GateTrial) runsTests() bool { return seemsToRunTests(g.gate) || g.OnBase.Tests != nil }

func testGatesOf(gates []*GateTrial) []*GateTrial {
	return slices.DeleteFunc(slices.Clone(gates), func(g *GateTrial) bool { return !g.runsTests() })
}

// failing returns those of some gates that fail once the wanted files are edited.
// The other gates run too, as far as the last of them, since one may build what the next needs.
func (r *trial) failing(
	ctx context.Context, gates []*GateTrial, wanted func(file string) bool, edit func(string, []byte) []byte,
) (failed []*GateTrial, err error) {
	entries := r.entriesOf(wanted)
	if len(gates) == 0 || len(entries) == 0 {
		return nil, nil
	}
	broken, err := r.rewrite(ctx, entries, edit)
	if err != nil {
		return nil, err
	}
	if err := r.scratch.CheckOutTree(ctx, broken, r.commit); err != nil {
		return nil, err
	}
	for i := range r.Gates {
		tried := &r.Gates[i]
		isAsked := slices.Contains(gates, tried)
		if !isAsked && (!tried.Passes || tried.runsTests()) {
			continue
		}
		planned := gateCheck(tried.gate)
		planned.Name += ", source broken"
		planned.Retries, planned.Seeds = 0, min(planned.Seeds, 1)
		if check := r.scratch.Runner.One(ctx, planned); isAsked && check.Status != ledger.Passed {
			failed = append(failed, tried)
		}
		if tried == gates[len(gates)-1] {
			break
		}
	}
	return failed, ctx.Err()
}

func conclude(gates []*GateTrial, found Sensitivity, evidence string) {
	for _, tried := range gates {
		tried.Broken, tried.Evidence = found, evidence
	}
}

// breakSource makes all of the source fail to load, and then, for the linters, to parse.
func (r *trial) breakSource(ctx context.Context) error {
	failed, err := r.failing(ctx, r.open(), r.isSource, canary.Break)
	if err != nil {
		return err
	}
	conclude(failed, CanFail, "it fails with the source broken")
	failed, err = r.failing(ctx, slices.DeleteFunc(r.open(), (*GateTrial).runsTests), r.isCode, canary.Garble)
	conclude(failed, CanFail, "it fails with a syntax error in the source")
	return err
}

func (r *trial) isCode(file string) bool {
	return r.isSource(file) || canary.IsTest(file) && !slices.Contains(r.calledScripts(), file)
}

// breakUnits breaks one unit at a time, since tests that load one from this checkout may load the next from another.
func (r *trial) breakUnits(ctx context.Context) error {
	var gates []*GateTrial
	var configured []config.Gate
	for i, tried := range r.Gates {
		if tried.Broken == CanFail && tried.runsTests() {
			gates, configured = append(gates, &r.Gates[i]), append(configured, tried.gate)
		}
	}
	var units []canary.Unit
	for _, file := range r.tree {
		if r.isSource(file) && !slices.Contains(units, r.tree.UnitOf(file)) {
			units = append(units, r.tree.UnitOf(file))
		}
	}
	if len(gates) == 0 || len(units) < 2 {
		return nil
	}
	tried := 0
	for _, unit := range slices.DeleteFunc(units, func(unit canary.Unit) bool { return r.isSurelyLoaded(unit, configured) }) {
		importers, err := r.importersOf(ctx, unit)
		if err != nil {
			return err
		}
		if len(importers) == 0 {
			continue
		}
		if tried++; tried > maxUnits {
			r.UntriedUnits = append(r.UntriedUnits, unit.String())
			continue
		}
		if err := r.breakUnit(ctx, unit, importers, gates); err != nil {
			return err
		}
	}
	return nil
}

// breakUnit finds the gates that run tests which import a unit, and pass with that broken.
func (r *trial) breakUnit(ctx context.Context, unit canary.Unit, importers []string, gates []*GateTrial) error {
	inUnit := func(file string) bool { return r.isSource(file) && r.tree.UnitOf(file) == unit }
	failed, err := r.failing(ctx, gates, inUnit, canary.Break)
	if err != nil || len(failed) > 0 {
		return err
	}
	blind, err := r.failing(ctx, gates, func(file string) bool { return slices.Contains(importers, file) }, canary.Break)
	if err != nil {
		return err
	}
	conclude(blind, OtherCheckout, fmt.Sprintf("it passes with %s broken, although %s imports that", unit, importers[0]))
	return r.setUpBroken(ctx, blind, inUnit)
}

// setUpBroken finds those of some gates that notice broken source if the set-up runs after it was broken.
func (r *trial) setUpBroken(ctx context.Context, gates []*GateTrial, wanted func(file string) bool) error {
	if len(gates) == 0 || r.project.Config.Worktrees.Setup == "" {
		return nil
	}
	if err := r.scratch.ForgetSetup(ctx); err != nil {
		return err
	}
	failed, err := r.failing(ctx, gates, wanted, canary.Break)
	if _, setupFails := errors.AsType[*workspace.SetupError](err); setupFails {
		failed, err = gates, nil
	}
	if err != nil {
		return err
	}
	conclude(failed, AfterSetup, "it fails with the source broken only if the set-up runs again")
	if err := r.scratch.ForgetSetup(ctx); err != nil {
		return err
	}
	return r.scratch.CheckOut(ctx, r.commit)
}

// explainPasses finds out why some gates have passed with all of the source broken.
func (r *trial) explainPasses(ctx context.Context) error {
	for _, tried := range r.open() {
		switch {
		case alwaysPasses(tried.gate.Run):
			conclude([]*GateTrial{tried}, CannotFail, "its command exits with 0 whatever happens")
		case strings.Contains(tried.gate.Run+"/", r.project.Main.Dir+"/") || strings.Contains(tried.gate.Run, r.project.Main.Dir+" "):
			conclude([]*GateTrial{tried}, OtherCheckout, "it names the main checkout, and passes with the source broken")
		}
	}
	if err := r.setUpBroken(ctx, testGatesOf(r.open()), r.isSource); err != nil {
		return err
	}
	failed, err := r.failing(ctx, testGatesOf(r.open()), canary.IsTest, canary.Break)
	if err != nil {
		return err
	}
	for _, tried := range r.open() {
		runsOwnTests := slices.Contains(failed, tried)
		switch hasSource := r.hasSourceFor(tried.gate); {
		case runsOwnTests && hasSource:
			tried.Broken, tried.Evidence = OtherCheckout, "it runs this checkout's tests, and they pass with all of its source broken"
		case runsOwnTests:
			tried.Evidence = "it fails with its tests broken, but flow found no source in their language to break"
		case tried.runsTests() && hasSource:
			tried.Broken, tried.Evidence = CannotFail, "it passes with all source and tests broken, so it hides failures or tests another checkout"
		case slices.ContainsFunc(r.tree, r.isSource):
			tried.Evidence = "it passes with the source broken, and may check other files"
		default:
			tried.Evidence = "flow found no source in a language that it can break"
		}
	}
	for i, tried := range r.Gates {
		if !tried.Passes {
			r.Gates[i].Evidence = "it does not pass on the base"
		}
	}
	return nil
}

// hasSourceFor reports whether a gate's folder holds tests, and source in their language that can be broken.
func (r *trial) hasSourceFor(configured config.Gate) bool {
	inDir := func(file string) bool { return configured.Dir == "" || strings.HasPrefix(file, configured.Dir+"/") }
	tests := slices.DeleteFunc(slices.Clone(r.tree), func(file string) bool { return !inDir(file) || !canary.IsTest(file) })
	asked := map[string]bool{}
	return slices.ContainsFunc(r.tree, func(file string) bool {
		if asked[path.Ext(file)] || !inDir(file) || !r.isSource(file) {
			return false
		}
		asked[path.Ext(file)] = true
		return slices.ContainsFunc(tests, r.tree.UnitOf(file).IsTestedBy)
	})
}

// alwaysPasses reports whether a command line ends in something that cannot fail, as `true` and `lint || true` do.
func alwaysPasses(line string) bool {
	script, err := shell.Parse(line)
	if err != nil || len(script) == 0 {
		return false
	}
	last := script[len(script)-1]
	for last.Kind == shell.Or {
		last = last.Right
	}
	mayLeaveEarly := script[:len(script)-1].Contains(func(s *shell.Statement) bool {
		return len(s.Args) > 0 && slices.Contains([]string{"set", "exit", "exec"}, s.Args[0].Value)
	})
	words := last.Call().Words
	return !mayLeaveEarly && !last.Negated && len(words) > 0 &&
		(slices.Contains([]string{"true", ":", "echo"}, words[0]) || slices.Equal(words, []string{"exit", "0"}))
}
