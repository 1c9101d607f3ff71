package sync

import (
	"context"

	"flow/internal/git"
	"flow/internal/problem"
	"flow/internal/task"
	"flow/internal/text"
	"flow/ledger"
)

// Receive takes in what a remote has added to the task of a session, which holds that task's lock.
// It sends nothing, and returns an error if Send would. The session is out of date afterwards.
func Receive(ctx context.Context, s *task.Store, t *task.Session, remote git.Remote) error {
	hold := func(ledger.TaskID) (release func(), err error) { return func() {}, nil }
	return syncOne(ctx, s, ledger.SyncRequest{Remote: string(remote), Only: t.ID, Hold: hold, SendsNothing: true})
}

// Send pushes the trace of a session's task, and no other. It takes nothing in, since the session acts on what it has read.
func Send(ctx context.Context, s *task.Store, t *task.Session, remote git.Remote) error {
	hold := func(ledger.TaskID) (release func(), err error) {
		return nil, problem.Refused.Errorf("another clone has added to it meanwhile")
	}
	return syncOne(ctx, s, ledger.SyncRequest{Remote: string(remote), Only: t.ID, Hold: hold})
}

// syncOne returns an error if a sync of one task leaves the two sides apart, unless a person has chosen that.
func syncOne(ctx context.Context, s *task.Store, request ledger.SyncRequest) error {
	report, err := exchange(ctx, s, request)
	if err != nil {
		return err
	}
	for _, one := range report.Tasks {
		for _, kept := range one.Copies {
			s.Project.Warnf("%s: the remote has another %s; yours is kept in %s", one.Task, kept.File, kept.Copy)
		}
		switch {
		case one.Secret != "":
			return problem.Blocked.Errorf("the ledger of %s cannot be sent: a secret is in %s", one.Task, one.Secret).
				WithHint("%s", report.secretChoices(one.Task))
		case one.Trouble != "":
			return problem.CannotRun.Errorf("the ledger of %s cannot be sent: %s", one.Task, one.Trouble).
				WithHint("Remove that cause, then run the command again. `flow sync %s` names the ways.", text.ShellWord(report.Remote))
		}
	}
	return report.verdict(ledger.Choice{})
}
