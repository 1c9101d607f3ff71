package land

import (
	"context"
	"errors"
	"fmt"
	"os"

	"flow/internal/git"
	"flow/internal/handler/sync"
	"flow/internal/problem"
	"flow/internal/project"
	"flow/internal/task"
	"flow/internal/text"
	"flow/internal/tracker"
	"flow/internal/verify"
	"flow/internal/workspace"
	"flow/ledger"
	sm "flow/statemachine"
)

// maxPullRequestBody is GitHub's limit, in characters, less room for a note of the cut.
const maxPullRequestBody = 65_000

// Confirm shows a page to a person, asks a question, and reports whether the answer is yes.
type Confirm func(page, question string) bool

// OpenPullRequest takes a task's steps up to the commit, pushes its ledger and its branch, and opens a pull
// request with its evidence, once a person has seen that page. The task stays committed.
func OpenPullRequest(ctx context.Context, s *task.Store, id ledger.TaskID, given Review, confirm Confirm) (task.Outcome, error) {
	// What is wrong with the remotes or the forge is found before the gates run.
	var p *proposing
	outcome, err := s.WithLock(ctx, id, func(t *task.Session) (err error) {
		if err := mayFinish(t); err != nil {
			return err
		}
		p, err = survey(ctx, s, t)
		return err
	})
	if err != nil {
		return outcome, err
	}
	// A new session reads what the survey has taken in, and checks it as it would after any sync.
	return s.WithLock(ctx, id, func(t *task.Session) error {
		p.session = t
		if err := takeStepsLeft(ctx, t, given); err != nil {
			return err
		}
		if err := t.May(sm.PullRequestOpened); err != nil {
			return err
		}
		verified, base, err := reread(ctx, t)
		if err != nil {
			return err
		}
		if err := verify.RecheckHygiene(ctx, t, verified); err != nil {
			return err
		}
		if err := p.checkCommit(ctx, verified.Head, base); err != nil {
			return err
		}
		evidence, err := verify.EvidenceOf(ctx, t.Project, t.Record, "")
		if err != nil {
			return err
		}
		page := text.Shorten(ledger.Redacted(evidence, t.Redactor().Document).Markdown(), maxPullRequestBody)
		if err := warnOfUnsigned(ctx, t); err != nil {
			return err
		}
		if !confirm(page, p.question()) {
			return problem.Refused.Errorf("nothing was pushed").WithHint("Land it here instead with: flow land %s", t.ID)
		}
		return p.publish(ctx, verified, page)
	})
}

// proposing is a task on its way to a pull request.
type proposing struct {
	route
	store   *task.Store
	session *task.Session

	open    *tracker.PullRequest // the one that the branch has already, or nil
	baseTip git.Hash             // of the base on the forge; "" if no remote has it
}

// question asks a person for consent to all that publish does.
func (p *proposing) question() string {
	pushed := fmt.Sprintf("%s and the task's ledger", p.Branch)
	switch {
	case sync.StaysHere(p.session.Project, p.session.ID):
		pushed = p.Branch + " without the task's ledger"
	case p.hasHeldBackChecks():
		pushed += ", with its held-back checks,"
	}
	if p.open != nil {
		return fmt.Sprintf("Push %s to %s, and make this page the body of %s?", pushed, p.push, p.open.URL)
	}
	return fmt.Sprintf("Push %s to %s, and open a pull request on %s with this page?", pushed, p.push, p.Into.Current)
}

// hasHeldBackChecks reports whether any contract that the task has had, and so its ledger, holds a held-back check.
func (p *proposing) hasHeldBackChecks() bool {
	for _, event := range p.session.Record.Events {
		frozen, _ := event.Detail.(ledger.ContractFrozen)
		for _, requirement := range frozen.Freeze.Requirements {
			if requirement.HeldBack {
				return true
			}
		}
	}
	return false
}

// publish pushes the ledger and the branch, opens the pull request and records it. Each step may be repeated.
// The ledger goes first, because CI starts with the push or the pull request, and looks for the review in it.
func (p *proposing) publish(ctx context.Context, verified verify.Work, page string) error {
	t := p.session
	if err := sync.Send(ctx, p.store, t, p.ledger); err != nil {
		return withProgress(err, "The branch was not pushed.")
	}
	if err := t.Project.Main.PushCommit(ctx, p.push, verified.Head, git.Branch(p.Branch)); err != nil {
		return withProgress(fmt.Errorf("push %s: %w", p.Branch, err), "No pull request was opened or changed.")
	}
	if err := p.openAndRecord(ctx, verified, page); err != nil {
		return withProgress(err, "The branch is pushed. Running the command again opens no second pull request.")
	}
	if err := sync.Send(ctx, p.store, t, p.ledger); err != nil {
		return withProgress(err, "The pull request is open, and only the record of that was not sent: "+t.Record.PullRequest)
	}
	switch {
	case sync.StaysHere(t.Project, t.ID):
		t.Remarkf("The ledger of %s stays on this machine, so a check in CI will not find the task.", t.ID)
	case p.hasHeldBackChecks():
		t.Remarkf("The ledger of %s is on %s, where any reader can see its held-back checks.", t.ID, p.push)
	default:
		t.Remarkf("The ledger of %s is on %s, with the branch.", t.ID, p.push)
	}
	return nil
}

// openAndRecord opens or updates the pull request, and records it unless the log says all that already.
func (p *proposing) openAndRecord(ctx context.Context, verified verify.Work, page string) error {
	t := p.session
	if err := project.CreateFile(unrecordedPath(t), nil); err != nil {
		return err
	}
	title, _ := t.Project.Config.CommitTemplate.Fill(workspace.CommitFacts(t))
	url, err := p.forge.Open(ctx, p.Proposal, title, page)
	if tracker.IsDeclined(err) {
		_ = os.Remove(unrecordedPath(t)) // if it stays, a close only asks the forge needlessly
	}
	if err != nil {
		return err
	}
	if t.Record.PullRequest == url && t.Record.History.LastPullRequest.Commit == string(verified.Head) {
		t.Remarkf("The pull request was open already: %s", text.Line(url))
	} else {
		opened := ledger.PullRequestOpened{URL: url, Commit: string(verified.Head), Binding: verified.Binding}
		if err := t.Append(ctx, t.Decision(url, opened)); err != nil {
			return err
		}
	}
	return os.Remove(unrecordedPath(t))
}

// unrecordedPath returns the file whose presence says that the task may have a pull request that its log lacks,
// because flow was stopped, or got no answer, as it opened one.
func unrecordedPath(t *task.Session) string { return t.Project.LocalPath("proposing", string(t.ID)) }

// withProgress adds to an error's hint how far the command got.
func withProgress(err error, progress string) error {
	if errors.Is(err, context.Canceled) {
		return err
	}
	trouble := problem.Explain(err)
	return trouble.WithHint("%s\n%s", trouble.Hint, progress)
}
