package setup

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"

	"flow/internal/git"
	"flow/internal/problem"
	"flow/internal/project"
	"flow/internal/signers"
	"flow/internal/task"
	"flow/internal/text"
	"flow/ledger"
)

// doctor is one check-up of a project.
type doctor struct {
	project      *project.Project
	configErr    error // if it is set, the project has the default config
	probeSession string
	repaired     bool
	signers      *signers.List // once checkSigning has found any
}

// examination checks one thing. An error that it returns is a fault in its area.
type examination struct {
	area        string
	needsConfig bool
	run         func(*doctor, context.Context, area) error
}

var examinations = []examination{
	{area: "git", run: (*doctor).checkIdentity},
	{area: "git", run: (*doctor).checkBase, needsConfig: true},
	{area: "config", run: (*doctor).checkConfig},
	{area: "gates", run: (*doctor).checkGates, needsConfig: true},
	{area: "compose", run: (*doctor).checkCompose, needsConfig: true},
	{area: "agents", run: (*doctor).checkAgents, needsConfig: true},
	{area: "confine", run: (*doctor).checkConfinement, needsConfig: true},
	{area: "hooks", run: (*doctor).checkHooks, needsConfig: true},
	{area: "signing", run: (*doctor).checkSigning, needsConfig: true},
	{area: "ledger", run: (*doctor).checkLedger},
	{area: "worktrees", run: (*doctor).checkWorkspaces, needsConfig: true},
}

// Doctor checks all that flow relies on, after restoring the ledger if asked to. probeSession marks the hooks' probes.
func Doctor(ctx context.Context, world project.World, repair bool, probeSession string) (*Checkup, error) {
	checkup := &Checkup{Repairs: []ledger.Restoration{}}
	gitArea := area{"git", checkup}
	version, err := git.At(world.Dir, world.Env).Version(ctx)
	if err != nil {
		gitArea.faultf("Install git 2.38 or newer.", "%v", err)
		return checkup, ctx.Err()
	}
	gitArea.okf("version %s", version)

	p, err := project.OpenWithDefaults(ctx, world)
	if p == nil {
		gitArea.faultIf(err)
		return checkup, ctx.Err()
	}
	d := &doctor{project: p, configErr: err, probeSession: probeSession, repaired: repair}
	if repair {
		results := area{"repair", checkup}
		results.faultIf(d.repair(ctx, results))
		results.faultIf(d.finishInterrupted(ctx, results))
	}
	for _, e := range examinations {
		if e.needsConfig && d.configErr != nil {
			continue
		}
		results := area{e.area, checkup}
		results.faultIf(e.run(d, ctx, results))
	}
	return checkup, ctx.Err()
}

// repair restores the ledger from the git trace, and opens the project again, since the config may be back too.
func (d *doctor) repair(ctx context.Context, results area) error {
	lost, err := d.project.Ledger.Lost(ctx)
	if err != nil {
		return fmt.Errorf("list the tasks that only git has: %w", err)
	}
	repairs, err := task.NewStore(d.project).Ledger.Restore(ctx)
	results.checkup.Repairs = append(results.checkup.Repairs, repairs...)
	for _, repair := range repairs {
		if repair.Failed {
			results.faultf("Remove that cause, or bring the task's folder back from a backup. "+
				"Move a folder that is no task out of .flow/tasks.", "%s", repair)
		}
	}
	if err != nil {
		return fmt.Errorf("restore the ledger: %w", err)
	}
	d.restoreDrafts(lost, results)
	if len(repairs) == 0 {
		return nil
	}
	if reopened, configErr := project.OpenWithDefaults(ctx, d.project.World); reopened != nil {
		d.project, d.configErr = reopened, configErr
	}
	return project.IgnoreLedger(d.project.Main)
}

func (d *doctor) checkIdentity(ctx context.Context, results area) error {
	committer, err := d.project.Main.Committer(ctx)
	switch {
	case err != nil:
		return fmt.Errorf("ask git who commits: %w", err)
	case committer == "":
		results.faultf("Set user.name and user.email with git config.", "git does not know who commits")
	default:
		results.okf("commits are made as %s", committer)
	}
	return nil
}

func (d *doctor) checkBase(ctx context.Context, results area) error {
	base, err := d.project.Base(ctx)
	if err != nil {
		return err
	}
	results.okf("the base is %s", base.Branch)
	return nil
}

func (d *doctor) checkConfig(_ context.Context, results area) error {
	switch {
	case errors.Is(d.configErr, fs.ErrNotExist):
		results.faultf(project.NotSetUp(d.project.Main).Hint, "there is no %s", project.ConfigFile)
	case d.configErr != nil:
		results.faultf("Correct the file. Until then gates, agents, hooks and worktrees go unchecked.",
			"%s", problem.Explain(d.configErr).Message)
	default:
		results.okf("%s is valid", project.ConfigFile)
	}
	return nil
}

func (d *doctor) checkHooks(ctx context.Context, results area) error {
	for _, name := range d.project.Hooks().Installed() {
		probed, err := ProbeHooks(ctx, d.project, name, d.probeSession)
		if err != nil {
			results.faultIf(err)
			continue
		}
		for _, fault := range probed.Faults {
			results.faultf(fault.Remedy, "%s: %s", name, fault.Problem)
		}
		if len(probed.Faults) == 0 {
			results.okf("%s: the hooks answer as they should", name)
		}
		if missing := probed.NoServer; missing != nil {
			results.notef(missing.Remedy, "%s: %s", name, missing.Problem)
		}
	}
	results.okIfSilent("none is installed; `flow hooks install HOST` adds them")
	return nil
}

func (d *doctor) checkLedger(ctx context.Context, results area) error {
	audit, err := d.project.Ledger.Audit(ctx, ledger.AuditScope{AnyPrefix: d.configErr != nil, Signers: d.signers})
	if err != nil {
		return fmt.Errorf("audit the ledger: %w", err)
	}
	remedy := "Run: flow doctor --repair"
	if d.repaired {
		remedy = "The trace has no sound copy of this. Bring one back from a backup or another clone."
	}
	for _, damage := range audit.Damage {
		results.faultf(cmp.Or(damage.Remedy, remedy), "%s", damage)
	}
	results.okIfSilent(text.Count(audit.Tasks, "task") + ", " + text.Count(audit.Events, "event") + ", no damage")
	if len(audit.Notes) > 0 {
		results.notef("Read them with: flow audit", "the audit has %s", text.Count(len(audit.Notes), "note"))
	}
	return nil
}
