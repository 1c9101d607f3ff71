package verify

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"flow/hygiene"
	"flow/internal/git"
	"flow/internal/task"
	"flow/internal/text"
	"flow/internal/workspace"
	sm "flow/statemachine"
)

// completedMessages returns the messages that CompleteMessages will give to commits that do not name the task.
// Hygiene judges these in place of the author's, so that what flow can mend costs no attempt.
func completedMessages(ctx context.Context, t *task.Session, change Change) (map[git.Hash]string, error) {
	p := t.Project
	isAskedFor := cmp.Or(p.Config.Hygiene.Rules[hygiene.TicketRef], hygiene.Error) == hygiene.Error
	isTooLate := !t.Record.State.Before(sm.Committed) || p.Source() != p.Main // or the commits are a pull request's
	if !isAskedFor || isTooLate || slices.Contains(change.Base.Tips, change.Head) {
		return nil, nil
	}
	own, err := p.Main.Commits(ctx, change.Head, change.Base.Tips...)
	if err != nil {
		return nil, fmt.Errorf("list the commits: %w", err)
	}
	lacking := slices.DeleteFunc(own, func(commit git.Commit) bool {
		return len(commit.Parents) > 1 || hygiene.NamesTask(commit.Message, string(t.ID))
	})
	if len(lacking) == 0 {
		return nil, nil
	}
	rewordable, err := p.Main.Rewordable(ctx, git.Branch(t.Record.Branch), change.Head)
	if err != nil {
		return nil, fmt.Errorf("list the commits that only the task has: %w", err)
	}
	messages := map[git.Hash]string{}
	for _, commit := range lacking {
		if slices.ContainsFunc(rewordable, func(other git.Commit) bool { return other.Hash == commit.Hash }) {
			messages[commit.Hash] = workspace.WithReference(commit.Message, t.ID)
		}
	}
	return messages, nil
}

// CompleteMessages adds the task's id to those of its commits that lack it and that nobody else has.
// It returns the branch's head, whose tree is as it was.
func CompleteMessages(ctx context.Context, t *task.Session, verified Work) (git.Hash, error) {
	change, err := ChangeOf(ctx, t.Project, t.Record, verified)
	if err != nil {
		return "", err
	}
	messages, err := completedMessages(ctx, t, change)
	if err != nil || len(messages) == 0 {
		return verified.Head, err
	}
	head, err := t.Worktree().Checkout().Reword(ctx, git.Branch(t.Record.Branch), verified.Head, messages)
	if err != nil {
		return "", fmt.Errorf("add %s to the commits' messages: %w", t.ID, err)
	}
	t.Remarkf("%s was added to the message of %s. The branch was at %s before.", t.ID, text.Count(len(messages), "commit"), verified.Head.Short())
	return head, nil
}
