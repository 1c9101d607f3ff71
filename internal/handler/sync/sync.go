// Package sync exchanges a project's ledger with a git remote.
package sync

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"maps"
	"os"
	"strings"

	"flow/internal/lock"
	"flow/internal/next"
	"flow/internal/problem"
	"flow/internal/project"
	"flow/internal/task"
	"flow/internal/terms"
	"flow/internal/text"
	"flow/ledger"
	sm "flow/statemachine"
)

// Request is what a user asks of a sync. Each field is as it was typed, and may be empty.
type Request struct {
	Remote string
	// Keep and Task together are a person's choice of the line that goes on, for a task that has two.
	Keep, Task string
	// Secret and Task together are a person's choice for a task that holds a secret.
	Secret string
}

// Report is what a sync did. It may come with an error.
type Report struct {
	Remote     string          `json:"remote"`
	Tasks      []ledger.Synced `json:"tasks"`
	Unapproved []ledger.TaskID `json:"unapproved"`         // those of Tasks whose commands wait for a person here
	InDoubt    []ledger.TaskID `json:"in_doubt,omitempty"` // those with decisions that wait for a signer
}

// Sync fetches the remote's tasks and pushes this clone's.
func Sync(ctx context.Context, s *task.Store, request Request) (*Report, error) {
	p := s.Project
	var choice ledger.Choice
	var cleared ledger.TaskID
	var err error
	if request.Secret != "" {
		cleared, err = chooseForSecret(ctx, s, request)
	} else {
		choice, err = parseChoice(ctx, s, request)
	}
	if err != nil {
		return nil, err
	}
	remote, err := findRemote(ctx, p, request.Remote)
	if err != nil {
		return nil, err
	}
	hold := func(id ledger.TaskID) (release func(), err error) {
		release, err = s.TryLock(id)
		if errors.Is(err, lock.ErrBusy) {
			return nil, errors.New("another flow command is at work on it; sync again when that has ended")
		}
		return release, err
	}
	result, err := exchange(ctx, s, ledger.SyncRequest{Remote: remote, Choice: choice, Cleared: cleared, Hold: hold})
	if err != nil {
		return result, err
	}
	return result, cmp.Or(result.refuseSecrets(), result.verdict(choice))
}

// exchange runs a sync, and remembers the tasks that it found to have two lines.
func exchange(ctx context.Context, s *task.Store, request ledger.SyncRequest) (*Report, error) {
	p, remote := s.Project, request.Remote
	request.Commands = terms.DigestCommandsIn
	request.StaysHere = func(id ledger.TaskID) bool { return StaysHere(p, id) }
	var err error
	request.Signers, err = p.Signers(ctx)
	if err != nil {
		return nil, err
	}
	synced, err := s.Ledger.Sync(ctx, request)

	redactor := p.Redactor("") // a URL may hold a password
	result := &Report{Remote: redactor.Output(remote), Tasks: append([]ledger.Synced{}, synced...), Unapproved: []ledger.TaskID{}}
	for _, one := range synced {
		if one.Change == "" || one.Change == ledger.Diverged {
			continue
		}
		if terms.AwaitsConsent(p, one.Task) {
			result.Unapproved = append(result.Unapproved, one.Task)
		}
		if request.Signers != nil && isInDoubt(ctx, p, one.Task) {
			result.InDoubt = append(result.InDoubt, one.Task)
		}
	}
	if ctx.Err() != nil {
		return result.afterInterruption(), ctx.Err()
	}
	if failed, ok := errors.AsType[*ledger.RemoteError](err); ok {
		return result, problem.CannotRun.Errorf("cannot sync with %s: %s", result.Remote, redactor.Output(failed.Error())).
			WithHint("Check that it can be reached and written to, and that `flow audit` passes here. Then run the command again.")
	}
	if err != nil {
		return result, err
	}
	rememberDiverged(p, result, request.Only)
	return result, nil
}

// isInDoubt reports whether a task has decisions that no signer stands behind.
// It is for display, and returns false on any error: the task's next step tells of that.
func isInDoubt(ctx context.Context, p *project.Project, id ledger.TaskID) bool {
	record, err := p.Load(id)
	if err != nil {
		return false
	}
	doubts, _ := p.Doubts(ctx, record)
	return len(doubts) > 0
}

func parseChoice(ctx context.Context, s *task.Store, request Request) (ledger.Choice, error) {
	if request.Keep == "" && request.Task == "" {
		return ledger.Choice{}, nil
	}
	if request.Keep == "" || request.Task == "" {
		return ledger.Choice{}, problem.BadInput.Errorf("--keep and --task go together").
			WithHint("For example: flow sync --keep theirs --task UP-412")
	}
	keep, err := problem.OneOf(request.Keep, "--keep", []ledger.Side{ledger.Ours, ledger.Theirs})
	if err != nil {
		return ledger.Choice{}, err
	}
	id, err := s.Project.TaskID(request.Task)
	if err != nil {
		return ledger.Choice{}, err
	}
	choice := ledger.Choice{Task: id, Keep: keep}
	_, err = s.WithoutLock(ctx, id, func(t *task.Session) error {
		if sm.MayChooseLine(t.Caller) != nil {
			return t.NeedsPerson("the choice between two lines")
		}
		choice.By = t.Caller
		return nil
	})
	return choice, err
}

// verdict returns an error if the sync has left anything undone.
func (r *Report) verdict(choice ledger.Choice) error {
	var skipped, diverged []ledger.TaskID
	chosen := false
	for _, one := range r.Tasks {
		switch {
		case one.Trouble != "":
			skipped = append(skipped, one.Task)
		case one.Change == ledger.Diverged:
			diverged = append(diverged, one.Task)
		case one.Change == ledger.KeptOurs, one.Change == ledger.KeptTheirs:
			chosen = true
		}
	}
	switch {
	case len(skipped) > 0:
		return problem.CannotRun.Errorf("not synced: %s", text.List(skipped)).WithHint(
			"The other tasks were. Remove the cause that is named for each, then sync again.\n"+
				"For a damaged log here: flow doctor --repair\n"+
				"For a file here: rename or remove it, then run `flow note ID TEXT`.\n"+
				"For a damaged trace on the remote, or an id that clashes: "+
				"a person deletes the trace there, and a clone that has a sound one syncs.\n"+
				"  git push %s :refs/flow/tasks/ID", text.ShellWord(r.Remote))
	case len(diverged) > 0:
		return problem.Blocked.Errorf("both sides have added to %s", text.List(diverged)).
			WithHint("Nothing was overwritten. A person reads the two lines, and chooses the one that goes on:\n  %s",
				strings.Join(next.ChooseLine(diverged[0], r.Remote).Commands, "\n  "))
	case choice.Task != "" && !chosen:
		return problem.Refused.Errorf("%s has only one line, so there was nothing to choose", choice.Task).
			WithHint("The sync itself is done.")
	}
	return nil
}

// rememberDiverged keeps the tasks that have two lines with this remote, for the board to show.
// If only one task was synced, the others stay as they were. A failure is passed over, since the next sync names them again.
func rememberDiverged(p *project.Project, result *Report, only ledger.TaskID) {
	before := p.Diverged()
	now := project.Diverged{}
	for id, remote := range before {
		if remote != result.Remote || only != "" && id != only {
			now[id] = remote
		}
	}
	for _, one := range result.Tasks {
		stillUnknown := one.Trouble != "" && before[one.Task] == result.Remote
		if one.Change == ledger.Diverged || stillUnknown {
			now[one.Task] = result.Remote
		}
	}
	if content, err := json.Marshal(now); err == nil && !maps.Equal(now, before) {
		_ = os.WriteFile(p.DivergedPath(), content, 0o666)
	}
}
