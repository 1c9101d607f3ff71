package main

import (
	"cmp"
	"context"
	"fmt"

	"github.com/urfave/cli/v2"

	"flow/internal/guard"
	"flow/internal/handler/setup"
	"flow/internal/hooks"
	"flow/internal/problem"
	"flow/internal/project"
	"flow/internal/task"
	"flow/internal/text"
)

const hookHosts = "claude|cursor|codex|git"

func (a *app) hooksCommand() *cli.Command {
	return &cli.Command{
		Name:   "hooks",
		Usage:  "install, remove or probe the hooks of an agent's client or git",
		Action: func(c *cli.Context) error { return usage(c, "say what to do: install, uninstall or probe") },
		Subcommands: []*cli.Command{{
			Name:        "install",
			Usage:       "add flow's hooks to the settings, beside your own",
			ArgsUsage:   hookHosts,
			Description: "They reach every task's worktree, and are in no task's diff.\n\n  flow hooks install claude",
			Action:      a.changeHooks(setup.InstallHooks),
		}, {
			Name:        "uninstall",
			Usage:       "take flow's hooks out again",
			ArgsUsage:   hookHosts,
			Description: "Your own hooks and settings stay.\n\n  flow hooks uninstall git",
			Action:      a.changeHooks(setup.UninstallHooks),
		}, {
			Name:        "probe",
			Usage:       "prove that the hooks answer as the host expects",
			ArgsUsage:   hookHosts,
			Description: "It tries each guard in a throwaway repository, and exits with 1 on any fault.\n\n  flow hooks probe cursor",
			Action:      a.onHost(a.probeHooks),
		}},
	}
}

func (a *app) onHost(action func(context.Context, *project.Project, hooks.Host) error) cli.ActionFunc {
	return func(c *cli.Context) error {
		args, err := positional(c, 1)
		if err != nil {
			return err
		}
		host, err := problem.OneOf(cmp.Or(args...), "the host", hooks.Hosts())
		if err != nil {
			return err
		}
		p, err := a.open(c)
		if err != nil {
			return err
		}
		return action(c.Context, p, host)
	}
}

func (a *app) changeHooks(do func(context.Context, *task.Store, hooks.Host) (*hooks.Change, error)) cli.ActionFunc {
	return a.onHost(func(ctx context.Context, p *project.Project, host hooks.Host) error {
		change, err := do(ctx, task.NewStore(p), host)
		if err != nil {
			return err
		}
		return answer(a, change, a.out.HookChange)
	})
}

// probeDocument has a status rather than a boolean, so that no key spells the word that scripts look for.
type probeDocument struct {
	Status string `json:"status"`
	*hooks.Report
}

func (a *app) probeHooks(ctx context.Context, p *project.Project, host hooks.Host) error {
	report, err := setup.ProbeHooks(ctx, p, host, guard.ProbeSession)
	if err != nil {
		return err
	}
	document := probeDocument{"armed", report}
	var verdict error
	if len(report.Faults) > 0 {
		document.Status = "down"
		verdict = &problem.Error{Kind: problem.Failed, Message: fmt.Sprintf("flow's hooks for %s have %s", host, text.Count(len(report.Faults), "fault"))}
	}
	return cmp.Or(answer(a, document, func(probeDocument) { a.out.HookReport(report) }), verdict)
}

func (a *app) probeAtStart(ctx context.Context, p *project.Project, host guard.Host) (problems []string) {
	faults, err := setup.QuickProbe(ctx, p, hooks.Host(host), guard.ProbeSession)
	if err != nil {
		return []string{problem.Explain(err).Message}
	}
	for _, fault := range faults {
		problems = append(problems, fault.Problem)
	}
	return problems
}
