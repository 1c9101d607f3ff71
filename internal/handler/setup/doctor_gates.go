package setup

import (
	"context"
	"errors"
	"slices"
	"strings"

	"flow/internal/lock"
	"flow/internal/problem"
	"flow/internal/project"
	"flow/internal/task"
	"flow/internal/text"
	"flow/internal/verify"
	"flow/ledger"
)

// trialName names the scratch checkout of TryGates. No task's id starts with _.
const trialName ledger.TaskID = "_doctor"

// TryGates shows whether the gates pass on the base, leave its files alone and can fail. It records nothing.
func TryGates(ctx context.Context, world project.World) (*Checkup, error) {
	p, err := project.Open(ctx, world)
	if err != nil {
		return nil, err
	}
	base, err := p.Base(ctx)
	if err != nil {
		return nil, err
	}
	checkup := &Checkup{Repairs: []ledger.Restoration{}}
	results := area{"gates", checkup}
	if len(p.Config.Gates) == 0 {
		results.faultf("Add the project's tests under `gates` in "+project.ConfigFile+".", "none is configured")
		return checkup, nil
	}
	var trial verify.Trial
	err = task.NewStore(p).WithoutTask(trialName, func(t *task.Session) (err error) {
		trial, err = verify.TryGates(ctx, t, base.Tip())
		return err
	})
	if errors.Is(err, lock.ErrBusy) {
		return nil, problem.Refused.Errorf("another flow doctor --gates is running").WithHint("Wait for it to end, or stop it.")
	}
	if err != nil {
		return nil, err
	}

	checkup.Gates = trial.Gates
	diagnoseSetup(area{"setup", checkup}, p, trial)
	for _, tried := range trial.Gates {
		diagnoseGate(results, tried, string(base.Branch))
	}
	if len(trial.UntriedUnits) > 0 {
		results.notef("flow verify tries those that a task changes.",
			"not shown: that the tests take these from the worktree too: %s", text.List(trial.UntriedUnits))
	}
	anyCanFail := slices.ContainsFunc(trial.Gates, func(tried verify.GateTrial) bool { return tried.Broken != verify.NotShown })
	if checkup.Faults == 0 && !anyCanFail {
		results.faultf("Break the code by hand, and see that a gate fails.", "no gate was shown to be able to fail")
	}
	return checkup, nil
}

func diagnoseSetup(results area, p *project.Project, trial verify.Trial) {
	switch {
	case trial.FailedSetup != nil:
		results.faultf(withOutput(*trial.FailedSetup, "Remove the cause, or correct worktrees.setup in "+project.ConfigFile+"."),
			"it does not succeed, so no gate ran: %s", trial.FailedSetup.Summary)
	case len(trial.SetupChanged) > 0:
		results.faultf("Commit what it changes, or ignore that in .gitignore.", "it leaves the tree dirty: %s", text.List(trial.SetupChanged))
	case p.Config.Worktrees.Setup != "":
		results.okf("it succeeds, and leaves the tree clean")
	}
}

func diagnoseGate(results area, tried verify.GateTrial, base string) {
	const correct = "Correct the gate in " + project.ConfigFile
	if len(tried.Changed) > 0 {
		results.faultf("That voids every verdict. Ignore generated files in .gitignore, or have the command only check.",
			"%s leaves the tree dirty: %s", tried.Name, text.List(tried.Changed))
	}
	passes := tried.Name + " passes on " + base
	switch {
	case !tried.Passes:
		remedy := "If it passes for you: a worktree has only committed files, what worktrees.setup makes and what .worktreeinclude names."
		if tried.Known != "" {
			remedy += "\nTasks can go on meanwhile, since what fails on " + base + " too does not count against them: " + tried.Known
		}
		results.faultf(withOutput(tried.OnBase, remedy), "%s does not pass on %s: %s", tried.Name, base, tried.OnBase.Summary)
	case tried.Broken == verify.CannotFail:
		results.faultf(correct+", so that it checks the folder that it starts in, and exits with that result.",
			"%s, but cannot fail: %s", passes, tried.Evidence)
	case tried.Broken == verify.OtherCheckout:
		results.faultf(correct+", or have worktrees.setup give each checkout an install of its own.",
			"%s, but tests another checkout or an installed copy, if any: %s", passes, tried.Evidence)
	case tried.Broken == verify.AfterSetup:
		results.notef("Move the build from worktrees.setup to a gate with `role: build`, so that each run meets the latest code.",
			"%s, but tests what the set-up built: %s", passes, tried.Evidence)
	case tried.Broken == verify.NotShown:
		results.notef("Break what it checks by hand, and see that it fails.", "%s, but that it can fail is not shown: %s", passes, tried.Evidence)
	case len(tried.Changed) > 0:
		results.notef("", "%s, and can fail: %s", passes, tried.Evidence)
	default:
		results.okf("%s, and can fail: %s", passes, tried.Evidence)
	}
}

// withOutput puts a check's output before a remedy, since its log is not kept.
func withOutput(check ledger.Check, remedy string) string {
	if strings.TrimSpace(check.Excerpt) == "" {
		return remedy
	}
	return "It printed:\n" + text.Indent(strings.TrimRight(check.Excerpt, "\n"), "  ") + "\n" + remedy
}
