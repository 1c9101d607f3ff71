package guard

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"flow/contract"
	"flow/internal/config"
	"flow/internal/git"
	"flow/internal/guard/shell"
	"flow/internal/host"
	"flow/internal/problem"
	"flow/internal/project"
	"flow/internal/text"
	"flow/ledger"
)

// denyGuard refuses some runs, or some uses of files. Each function returns why and
// what to do instead, or "" if it has no objection.
type denyGuard struct {
	name config.Guard
	run  func(*trial, context.Context, shell.Run) string
	file func(*trial, context.Context, target) string
	asks bool // the user, rather than refuse
}

// denyGuards is in order of rank: the first that objects gives the answer.
var denyGuards = []denyGuard{
	{name: "push-base", run: (*trial).pushesBase},
	{name: "self-merge", run: (*trial).mergesOwnRequest},
	{name: "force-push", run: (*trial).forcesPush},
	{name: "no-verify", run: (*trial).skipsGitHooks},
	{name: "person-step", run: (*trial).takesPersonsStep},
	{name: "secrets", file: (*trial).readsSecret},
	{name: "held-back", run: (*trial).looksAtHeldBack, file: (*trial).readsHeldBack},
	{name: "ledger", run: (*trial).rewritesTrace, file: (*trial).writesLedger},
	{name: "settings", run: (*trial).uninstallsHooks, file: (*trial).writesSettings},
	{name: "plan-mode", file: (*trial).editsInPlanMode},
	{name: "other-worktree", run: (*trial).changesOtherWorktree, file: (*trial).editsOtherWorktree},
	{name: "unfrozen", file: (*trial).editsUnfrozen},
	{name: "move-base", run: (*trial).movesBase, file: (*trial).writesBaseRef},
	{name: "base-branch", run: (*trial).changesMainCheckout, file: (*trial).editsBase},
	{name: "stash", run: (*trial).takesOthersStash},
	{name: "protected", file: (*trial).editsProtected},
	{name: "scope", file: (*trial).editsOutOfScope},
	{name: "ask", file: (*trial).editsSensitive, asks: true},
}

// trial is one tool call before the guards. It looks things up only when a guard asks, and then once.
type trial struct {
	*scene
	runs    []shell.Run
	past    []shell.Run // those before the one that is being judged
	targets []target
	damage  error    // of the log of the task that the agent is at work on
	notes   []string // for the user

	places    map[string]project.Location
	contracts map[ledger.TaskID]*contract.Contract
	tracked   map[string][]string
	base      git.Branch
	open      []*ledger.Record
}

// judge applies the guards that deny or ask.
func (s *scene) judge(ctx context.Context) host.Answer {
	t := s.newTrial()
	for _, guard := range denyGuards {
		if !s.settings.On(guard.name) {
			continue
		}
		reason, owner := t.objection(ctx, guard)
		if reason == "" {
			continue
		}
		reason = fmt.Sprintf("flow (%s): %s", guard.name, reason)
		if guard.asks {
			return host.Answer{Ask: reason, ForUser: t.notes}
		}
		t.log(ctx, guard.name, cmp.Or(s.task, owner))
		return host.Answer{Deny: reason, ForUser: t.notes}
	}
	return host.Answer{ForUser: t.notes}
}

func (s *scene) newTrial() *trial {
	t := &trial{scene: s, places: map[string]project.Location{}, contracts: map[ledger.TaskID]*contract.Contract{}, tracked: map[string][]string{}}
	actions := s.actions()
	if actions.Unread != nil {
		t.note("flow's guards checked this command only as far as they could read it: " + text.Line(actions.Unread.Error()))
	}
	t.runs = actions.Runs
	if len(actions.Lasting.Values) > 0 { // whatever a later line runs will inherit them
		t.runs = append(t.runs, shell.Run{Program: "flow", Dir: s.Dir, Env: actions.Lasting})
	}
	for _, path := range s.Writes {
		actions.Files = append(actions.Files, shell.Access{Use: shell.Write, Path: shell.Join(s.Dir, path)})
	}
	for _, path := range s.Reads {
		actions.Files = append(actions.Files, shell.Access{Use: shell.Read, Path: shell.Join(s.Dir, path)})
	}
	for _, access := range actions.Files {
		t.targets = append(t.targets, t.locate(access))
	}
	if t.damage = s.here.Damage; s.task != nil && s.here.Task == nil { // named by FLOW_TASK
		_, t.damage = s.project.Load(s.task.ID)
	}
	if t.damage != nil {
		t.taskGuardsDown(t.damage)
	}
	return t
}

func (t *trial) objection(ctx context.Context, guard denyGuard) (reason string, owner *ledger.Record) {
	for i := 0; guard.run != nil && i < len(t.runs); i++ {
		t.past = t.runs[:i]
		if reason := guard.run(t, ctx, t.runs[i]); reason != "" {
			return reason, nil
		}
	}
	for i := 0; guard.file != nil && i < len(t.targets); i++ {
		if reason := guard.file(t, ctx, t.targets[i]); reason != "" {
			return reason, t.targets[i].Task
		}
	}
	return "", nil
}

// log falls back on the file beside the tasks if the task's own log cannot take the denial.
func (t *trial) log(ctx context.Context, guard config.Guard, task *ledger.Record) {
	if t.Session == ProbeSession {
		return
	}
	action := cmp.Or(t.Command, strings.Join(slices.Concat(t.Writes, t.Reads), " "))
	denied := denialOf(t.project.World.Env, string(guard), action)
	if task != nil && logDenial(ctx, t.store, task.ID, denied) == nil {
		return
	}
	if err := logDenialOutsideTasks(ctx, t.project, denied); err != nil {
		t.note("flow denied this call, but could not log that: " + problem.Explain(err).Message)
	}
}

func (t *trial) note(message string) {
	if !slices.Contains(t.notes, message) {
		t.notes = append(t.notes, message)
	}
}

func (t *trial) taskGuardsDown(cause error) {
	t.note("flow's guards that need the task are down, and did not check this call: " + problem.Explain(cause).Message)
}

func (t *trial) baseBranch(ctx context.Context) git.Branch {
	if t.base == "" {
		var err error
		if t.base, err = t.project.BaseBranch(ctx); err != nil {
			t.note("flow's guards of the base branch are down, and did not check this call: " + problem.Explain(err).Message)
		}
	}
	return t.base
}
