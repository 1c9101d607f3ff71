package review

import (
	"cmp"
	"context"
	"os"
	"strings"

	"flow/internal/agentrun"
	"flow/internal/git"
	"flow/internal/localmodel"
	"flow/internal/problem"
	"flow/internal/review"
	"flow/internal/task"
	"flow/internal/verify"
	"flow/ledger"
	sm "flow/statemachine"
)

// Summary is the local model's account of a task's diff.
type Summary struct {
	Task  ledger.TaskID `json:"task"`
	Actor sm.Actor      `json:"actor"`
	Tree  string        `json:"tree"`
	Lines []string      `json:"lines"`
}

// Summarize has the local model describe a task's diff in at most ten lines, and records that. It moves nothing.
func Summarize(ctx context.Context, s *task.Store, id ledger.TaskID, tell func(news string)) (*Summary, error) {
	model, err := agentrun.Local(s.Project, tell)
	if err != nil {
		return nil, err
	}
	var summary *Summary
	_, err = s.WithoutLock(ctx, id, func(t *task.Session) error {
		fork, binding, err := workToSummarize(ctx, t)
		if err != nil {
			return err
		}
		files, err := changedFiles(ctx, t.Project, t.Task(), fork, git.Hash(binding.Tree))
		if err != nil {
			return err
		}
		if len(files) == 0 {
			return t.Refusef("%s has changed no file, so there is nothing to summarize", id)
		}
		model.Redactor = t.Redactor()
		lines, err := model.Client.Summarize(ctx, itemsOf(files))
		if err != nil {
			return model.Explain(err)
		}
		words := model.Redactor.Text(strings.Join(lines, "\n"))
		summary = &Summary{Task: id, Actor: model.Actor, Tree: binding.Tree, Lines: strings.Split(words, "\n")}
		detail := ledger.Summarized{Text: words, Binding: binding, Agent: model.Run(ledger.Summarize)}
		return t.Append(ctx, t.DecisionOf(model.Actor, summary.Lines[0], detail))
	})
	return summary, err
}

// workToSummarize returns the worktree as it stands or, once that is merged or removed, what was last verified.
func workToSummarize(ctx context.Context, t *task.Session) (fork git.Hash, _ ledger.Binding, _ error) {
	state := t.Record.State
	if state.Before(sm.Developing) || state == sm.Closed && t.Record.Commit == "" {
		return "", ledger.Binding{}, t.Refusef("%s is %s, so there is no work to summarize", t.ID, state)
	}
	if state != sm.Closed {
		change, err := changeAsItStands(ctx, t)
		if err != nil {
			return "", ledger.Binding{}, err
		}
		if !change.Landed || len(change.Files) > 0 {
			return change.Fork, verify.BindingOf(t.Project.Config, t.Task(), change.Tree), nil
		}
	}
	pass := t.Record.History.LastPass
	if pass == nil { // it was abandoned first
		return "", ledger.Binding{}, t.Refusef(
			"%s is %s and never passed the gates, so there is no work to summarize", t.ID, state)
	}
	return git.Hash(pass.Detail.Base), pass.Detail.Binding, nil
}

// changeAsItStands returns the worktree's change. It repairs nothing, since the task's lock is not held.
func changeAsItStands(ctx context.Context, t *task.Session) (verify.Change, error) {
	if _, err := os.Stat(t.Record.Worktree); err != nil {
		return verify.Change{}, problem.Refused.Errorf("the worktree of %s is missing", t.ID).
			WithHint("Restore it with: flow verify %s --no-record", t.ID)
	}
	head, err := t.Worktree().Head(ctx)
	if err != nil {
		return verify.Change{}, err
	}
	tree, err := t.Worktree().Snapshot(ctx)
	if err != nil {
		return verify.Change{}, err
	}
	return verify.ChangeOf(ctx, t.Project, t.Record, verify.Work{Head: head, Tree: tree})
}

// itemsOf puts the files that a reviewer would see in the form that the local model reads.
func itemsOf(files []review.File) []localmodel.Item {
	items := make([]localmodel.Item, len(files))
	for i, file := range files {
		name := cmp.Or(file.After, file.Before).Path
		heading := "changed " + name
		switch {
		case file.Before == nil:
			heading = "added " + name
		case file.After == nil:
			heading = "deleted " + name
		case file.Before.Path != name:
			heading = "renamed " + file.Before.Path + " to " + name
		case file.Before.Mode != file.After.Mode:
			heading += " from mode " + file.Before.Mode + " to " + file.After.Mode
		}
		if file.Withheld != "" {
			heading += " (not shown: " + string(file.Withheld) + ")"
		}
		items[i] = localmodel.Item{Name: name, Text: heading + "\n" + file.Hunks}
	}
	return items
}
