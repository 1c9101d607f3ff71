package main

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/urfave/cli/v2"

	"flow/internal/guard"
	"flow/internal/handler/setup"
	"flow/internal/hooks"
	"flow/internal/host"
	"flow/internal/problem"
	"flow/internal/project"
	"flow/internal/task"
	"flow/internal/text"
)

func joinHosts(names []host.Name, separator string) string {
	words := make([]string, len(names))
	for i, name := range names {
		words[i] = string(name)
	}
	return strings.Join(words, separator)
}

func (a *app) hooksCommand() *cli.Command {
	hookHosts := joinHosts(hooks.Hosts(), "|")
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

func (a *app) onHost(action func(context.Context, *project.Project, host.Name) error) cli.ActionFunc {
	return func(c *cli.Context) error {
		args, err := positional(c, 1)
		if err != nil {
			return err
		}
		name, err := problem.OneOf(cmp.Or(args...), "the host", hooks.Hosts())
		if err != nil {
			return err
		}
		p, err := a.open(c)
		if err != nil {
			return err
		}
		return action(c.Context, p, name)
	}
}

func (a *app) changeHooks(do func(context.Context, *task.Store, host.Name) (*hooks.Change, error)) cli.ActionFunc {
	return a.onHost(func(ctx context.Context, p *project.Project, name host.Name) error {
		change, err := do(ctx, task.NewStore(p), name)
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

func (a *app) probeHooks(ctx context.Context, p *project.Project, name host.Name) error {
	report, err := setup.ProbeHooks(ctx, p, name, guard.ProbeSession)
	if err != nil {
		return err
	}
	document := probeDocument{"armed", report}
	var verdict error
	if len(report.Faults) > 0 {
		document.Status = "down"
		verdict = &problem.Error{Kind: problem.Failed, Message: fmt.Sprintf("flow's hooks for %s have %s", name, text.Count(len(report.Faults), "fault"))}
	}
	return cmp.Or(answer(a, document, func(probeDocument) { a.out.HookReport(report) }), verdict)
}

func (a *app) probeAtStart(ctx context.Context, p *project.Project, name host.Name) (problems []string) {
	faults, err := setup.QuickProbe(ctx, p, name, guard.ProbeSession)
	if err != nil {
		return []string{problem.Explain(err).Message}
	}
	for _, fault := range faults {
		problems = append(problems, fault.Problem)
	}
	return problems
}
