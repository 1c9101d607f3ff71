package guard

import (
	"context"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"flow/internal/handler/status"
	"flow/internal/host"
	"flow/internal/proc"
	"flow/internal/terms"
	"flow/internal/text"
	"flow/ledger"
	sm "flow/statemachine"
)

const (
	healthTimeout = 10 * time.Second
	maxIntroduced = 10 // tasks, in a greeting
)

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
	if s.task == nil && s.here.IsMain() && s.settings.On("brief") {
		said.Context = append(said.Context, s.introduceTasks(ctx)...)
	}
	return said
}

// introduceTasks tells an agent that has no task which ones are open, and how to work on one.
func (s *scene) introduceTasks(ctx context.Context) []string {
	tasks, _ := s.loadOpenTasks(ctx) // a greeting is no place to report damage
	if len(tasks) == 0 {
		return nil
	}
	underWay := slices.DeleteFunc(slices.Clone(tasks), func(task *ledger.Record) bool { return task.Worktree == "" })
	queued := slices.DeleteFunc(tasks, func(task *ledger.Record) bool { return task.Worktree != "" })
	tasks = slices.Concat(underWay, queued) // a long queue is cut short
	lines := []string{"flow: this is the main checkout, and each task is worked on in a worktree of its own. Open tasks:"}
	for _, task := range tasks[:min(len(tasks), maxIntroduced)] {
		title := s.project.Redactor(task.Worktree).Document(task.Title)
		line := fmt.Sprintf("  %s (%s): %s", task.ID, task.Standing(), text.ShortenTitle(text.Line(title), 80))
		if task.Worktree != "" {
			line += ", in " + text.Line(task.Worktree)
		}
		lines = append(lines, line)
	}
	if more := len(tasks) - maxIntroduced; more > 0 {
		lines = append(lines, fmt.Sprintf("  and %d more, which `flow board` lists", more))
	}
	lines = append(lines, "To work on one, run `flow next ID` and follow it. Edit and commit only in the folder that `flow path ID` prints, "+
		"and run `flow verify ID` before you say that it is done. If you have flow's MCP tools, give them the id as task.")
	return []string{strings.Join(lines, "\n")}
}

// loadOpenTasks returns the tasks that are not closed, with the sound part of a damaged log.
func (s *scene) loadOpenTasks(ctx context.Context) ([]*ledger.Record, error) {
	rows, _, err := s.project.Rows(ctx)
	open := []*ledger.Record{}
	for _, row := range rows {
		if row.State == sm.Closed {
			continue
		}
		if task, _ := s.project.Ledger.Load(row.ID); task != nil {
			open = append(open, task)
		}
	}
	return open, err
}

func (s *scene) remind() host.Answer {
	if s.task == nil || s.here.Damage != nil || !s.settings.On("reminder") {
		return host.Answer{}
	}
	title := s.project.Redactor(s.task.Worktree).Document(s.task.Title)
	lines := []string{fmt.Sprintf("flow: the task is %s (%s): %s", s.task.ID, s.task.Standing(), text.ShortenTitle(text.Line(title), 200))}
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
