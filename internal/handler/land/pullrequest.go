package land

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"flow/internal/git"
	"flow/internal/problem"
	"flow/internal/project"
	"flow/internal/task"
	"flow/internal/text"
	"flow/internal/tracker"
	"flow/internal/verify"
	"flow/ledger"
	sm "flow/statemachine"
)

// maxPullRequestBody is GitHub's limit, in characters, less room for a note of the cut.
const maxPullRequestBody = 65_000

// Confirm shows a page to a person, asks a question, and reports whether the answer is yes.
type Confirm func(page, question string) bool

// OpenPullRequest takes a task's steps up to the commit, pushes its branch and opens a pull
// request with its evidence, once a person has seen that page. The task stays committed.
func OpenPullRequest(ctx context.Context, s *task.Store, id ledger.TaskID, given Review, confirm Confirm) (task.Outcome, error) {
	return s.WithLock(ctx, id, func(t *task.Session) error {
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
		to, err := forgeOf(ctx, t.Project, t.Task(), base.Branch)
		if err != nil {
			return err
		}
		if err := refuseUnpushedBase(ctx, t, verified.Head, base, to.remote); err != nil {
			return err
		}
		url, err := pushAndOpen(ctx, t, verified.Head, base.Branch, to, confirm)
		if err != nil {
			return err
		}
		opened := ledger.PullRequestOpened{URL: url, Commit: string(verified.Head), Binding: verified.Binding}
		return t.Append(ctx, t.Decision(url, opened))
	})
}

// forge is where a pull request goes.
type forge struct {
	remote     string
	repository string // on GitHub, as OWNER/REPO
}

func pushAndOpen(
	ctx context.Context, t *task.Session, head git.Hash, base git.Branch, to forge, confirm Confirm,
) (url string, err error) {
	client, branch := t.Project.Trackers(t.Project.World.Warn), t.Record.Branch
	if err := client.CheckPullRequest(ctx, to.repository); err != nil {
		return "", err
	}
	evidence, err := verify.EvidenceOf(ctx, t.Project, t.Record, "")
	if err != nil {
		return "", err
	}
	page := text.Shorten(ledger.Redacted(evidence, t.Redactor().Document).Markdown(), maxPullRequestBody)
	question := fmt.Sprintf("Push %s to %s, and open a pull request on %s with this page?",
		branch, to.remote, to.repository)
	if !confirm(page, question) {
		return "", problem.Refused.Errorf("nothing was pushed").WithHint("Land it here instead with: flow land %s", t.ID)
	}
	if err := t.Project.Main.PushCommit(ctx, to.remote, head, git.Branch(branch)); err != nil {
		return "", problem.CannotRun.Errorf("%s: %w", t.ID, err).WithHint(
			"No pull request was opened, and flow never forces a push. Put right what git names, then run the command again.")
	}
	url, err = client.OpenPullRequest(ctx, to.repository, branch, string(base), subjectOf(t), page)
	if err != nil {
		trouble := problem.Explain(err)
		return "", trouble.WithHint(
			"%s\nThe branch is pushed. Running the command again opens no second pull request.", trouble.Hint)
	}
	return url, nil
}

// refuseUnpushedBase keeps commits of the base, which the evidence does not cover, out of the pull request.
func refuseUnpushedBase(ctx context.Context, t *task.Session, head git.Hash, base project.Base, remote string) error {
	main := t.Project.Main
	pushed, err := main.Resolve(ctx, git.Ref("refs/remotes/"+remote+"/"+string(base.Branch)))
	if err != nil {
		return fmt.Errorf("resolve %s/%s: %w", remote, base.Branch, err)
	}
	if pushed == "" {
		return nil
	}
	fork, err := base.ForkPoint(ctx, main.Checkout, head)
	if err != nil {
		return err
	}
	unpushed, err := main.Commits(ctx, fork, pushed)
	if err != nil {
		return fmt.Errorf("list the unpushed commits of %s: %w", base.Branch, err)
	}
	if len(unpushed) == 0 {
		return nil
	}
	return problem.Refused.Errorf("%s: the pull request would carry %s of %s that %s lacks, and that the evidence does not cover",
		t.ID, text.Count(len(unpushed), "commit"), base.Branch, remote,
	).WithHint("Nothing was pushed. First run: git push %s %s", remote, base.Branch)
}

// forgeOf returns the remote that the base follows, and its repository on GitHub.
// That is the config's, or else the one in the remote's address, or else that of the task's ticket.
func forgeOf(ctx context.Context, p *project.Project, owner *ledger.Task, base git.Branch) (forge, error) {
	remote, address, err := p.Main.RemoteOf(ctx, base)
	if err != nil {
		return forge{}, fmt.Errorf("find the remote of %s: %w", base, err)
	}
	if address == "" {
		return forge{}, problem.BadInput.Errorf("there is no remote %s to push to", remote).
			WithHint("Add it with `git remote add %s URL`, or land the task here without --pr.", remote)
	}
	ofAddress, _ := tracker.RepositoryOf(address)
	if strings.Contains(p.Config.Trackers.GitHubURL, "github.com") && !strings.Contains(strings.ToLower(address), "github") {
		ofAddress = "" // another forge's, whose namesake on GitHub may be a stranger's
	}
	ofTicket := ""
	if issue, found := strings.CutPrefix(owner.Origin.Source, "github:"); found {
		ofTicket, _, _ = strings.Cut(issue, "#")
	}
	repository := cmp.Or(p.Config.Trackers.GitHubRepository, ofAddress, ofTicket)
	if repository == "" {
		return forge{}, problem.BadInput.Errorf("the address of the remote %s names no repository on GitHub", remote).
			WithHint("Set trackers.github.repository to OWNER/REPO in %s.", project.ConfigFile)
	}
	return forge{remote: remote, repository: repository}, nil
}
