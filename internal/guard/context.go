package guard

import (
	"context"
	"fmt"
	"io"
	"strings"
	"time"

	"flow/internal/handler/status"
	"flow/internal/host"
	"flow/internal/proc"
	"flow/internal/terms"
	"flow/internal/text"
)

const healthTimeout = 10 * time.Second

// greet puts the warnings first, since a long brief is cut short.
func (s *scene) greet(ctx context.Context) (said host.Answer) {
	s.forgetOldSessions()
	var warnings []string
	if s.settings.On("probe") && s.Session != ProbeSession {
		if faults := s.hook.Probe(ctx, s.project, s.hook.Host); len(faults) > 0 {
			warnings = append(warnings, fmt.Sprintf("flow's guards are not working: %s. See: flow hooks probe %s", faults[0], s.hook.Host))
		}
	}
	if s.settings.On("health") {
		for _, command := range s.settings.Health {
			if failure := s.runConfigured(ctx, command, s.project.Main.Dir, nil, healthTimeout); failure != "" {
				warnings = append(warnings, fmt.Sprintf("flow: the health command `%s` failed (%s), so what it checks may be unavailable.", command, failure))
			}
		}
	}
	said.ForUser, said.Context = warnings, warnings
	if s.task != nil && s.settings.On("brief") && !s.isUnderRun() { // flow run has given it already
		if brief, err := status.BriefFor(ctx, s.project, s.task.ID); err == nil {
			said.Context = append(said.Context, fmt.Sprintf("This is your task's brief; `flow next %s` prints it whole.", s.task.ID), s.hook.Render(brief))
		}
	}
	return said
}

func (s *scene) remind() host.Answer {
	if s.task == nil || s.here.Damage != nil || !s.settings.On("reminder") {
		return host.Answer{}
	}
	title := s.project.Redactor(s.task.Worktree).Document(s.task.Title)
	lines := []string{fmt.Sprintf("flow: the task is %s (%s): %s", s.task.ID, s.task.Standing(), text.Shorten(text.Line(title), 200))}
	if frozen, _ := terms.FrozenContract(&s.task.Task); frozen != nil {
		if len(frozen.Scope) > 0 {
			lines = append(lines, "Change only: "+text.List(frozen.Scope))
		}
		if len(frozen.OutOfScope) > 0 {
			lines = append(lines, "Do not change: "+text.List(frozen.OutOfScope))
		}
	}
	for _, rule := range s.settings.Rules {
		lines = append(lines, "Rule: "+rule)
	}
	return host.Answer{Context: []string{strings.Join(lines, "\n")}}
}

// runConfigured runs a command of the config's, and returns how it failed, or "".
func (s *scene) runConfigured(ctx context.Context, command, dir string, variables map[string]string, timeout time.Duration) string {
	code, err := proc.Run(ctx, proc.Command{
		Args: proc.Shell(command), Dir: dir, Env: s.hook.World.Env.With(variables), Stdout: io.Discard, Stderr: io.Discard, Timeout: timeout,
	})
	if err != nil {
		return err.Error()
	} else if code != 0 {
		return fmt.Sprintf("exit %d", code)
	}
	return ""
}
