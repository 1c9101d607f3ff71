package inbox

import (
	"context"
	"fmt"

	"flow/internal/git"
	"flow/internal/next"
	"flow/internal/problem"
	"flow/internal/task"
	"flow/ledger"
	sm "flow/statemachine"
)

// ErrChanged refuses a decision on a task that is no longer as its page showed it.
var ErrChanged = problem.Sentinel(problem.Refused,
	"it has changed since it was shown, so nothing was decided", "Read it again in: flow inbox")

// subject is what a page puts to a person. Two are equal if a decision on one is a decision on the other.
type subject struct {
	kind    next.Need
	asked   string // the item's words and commands, and its spec, questions, findings and objections
	tree    git.Hash
	terms   ledger.Digest // of the contract, which holds the hashes of the spec and the check files
	verdict ledger.Binding
}

func subjectOf(page *Page) subject {
	record := page.Record
	shown := subject{
		kind: page.Need, terms: record.ContractSHA,
		asked: fmt.Sprintf("%q %q %q %v %v %v", page.Summary, page.Commands, page.Spec, record.Questions, page.Findings, record.Objections),
	}
	if page.Change != nil {
		shown.tree = page.Change.Tree
	}
	if page.Terms != nil {
		freeze, _ := page.Terms.Freeze() // terms that cannot be written out cannot be approved either
		shown.terms = freeze.Contract
	}
	if record.Verdict != nil {
		shown.verdict = *record.Verdict
	}
	return shown
}

// asShown is the task.Condition that a task's page would be the same now.
type asShown struct{ *Page }

// Holds implements task.Condition.
func (shown asShown) Holds(ctx context.Context, t *task.Session) error {
	now, err := readPage(ctx, t.Project, t.Record)
	if err != nil {
		return err
	}
	if now == nil || now.subject != shown.subject || now.Trouble != shown.Trouble {
		return ErrChanged
	}
	return nil
}

// Covers implements task.Condition, for the decisions that read the files once more.
func (shown asShown) Covers(detail ledger.Detail) error {
	switch detail := detail.(type) {
	case ledger.RequirementAttested:
		if detail.Binding.Tree != string(shown.subject.tree) {
			return ErrChanged
		}
	case ledger.Approved:
		for _, approval := range detail.Approvals {
			if approval.Requirement == "" && approval.SHA256 != shown.subject.terms {
				return ErrChanged
			}
		}
	}
	return nil
}

// onlyCovered is asShown for the second half of a decision whose first half has changed the page.
type onlyCovered struct{ asShown }

// Holds implements task.Condition.
func (onlyCovered) Holds(context.Context, *task.Session) error { return nil }

// committedAs is the task.Condition that a task is committed with the files and the contract of a verdict.
type committedAs ledger.Binding

// Holds implements task.Condition.
func (shown committedAs) Holds(_ context.Context, t *task.Session) error {
	if t.Record.State != sm.Committed || !t.Record.Verdict.SameWork(ledger.Binding(shown)) {
		return ErrChanged
	}
	return nil
}

// Covers implements task.Condition. A landing itself refuses files that are not those of the verdict.
func (committedAs) Covers(ledger.Detail) error { return nil }
