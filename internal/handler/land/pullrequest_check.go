package land

import (
	"context"
	"fmt"

	"flow/internal/git"
	"flow/internal/handler/sync"
	"flow/internal/problem"
	"flow/internal/project"
	"flow/internal/task"
	"flow/internal/text"
)

// survey finds what would stop a pull request, whatever its commit. It takes in what
// the remote has added to the task's ledger, such as a colleague's review, and pushes nothing.
func survey(ctx context.Context, s *task.Store, t *task.Session) (*proposing, error) {
	base, err := t.Project.Base(ctx)
	if err != nil {
		return nil, err
	}
	way, err := routeOf(ctx, t, base.Branch)
	if err != nil {
		return nil, err
	}
	p := &proposing{route: way, store: s, session: t}
	for _, check := range []func(context.Context) error{p.checkRepository, p.findBase, p.receiveLedger} {
		if err := check(ctx); err != nil {
			return nil, withProgress(err, "Nothing was pushed.")
		}
	}
	return p, nil
}

// checkRepository makes sure of the token and the repository, and looks for a pull request that is open already.
func (p *proposing) checkRepository(ctx context.Context) (err error) {
	if err := p.forge.RequireToken(); err != nil {
		return err
	}
	if p.Into.IsArchived {
		return problem.Refused.Errorf("%s is archived, and takes no pull request", p.Into.Current).
			WithHint("Set trackers.github.repository in %s, if the project goes on elsewhere.", project.ConfigFile)
	}
	p.open, err = p.forge.FindOpen(ctx, p.Proposal)
	return err
}

// findBase fetches the base as the forge has it, or asks the forge if no remote leads there.
func (p *proposing) findBase(ctx context.Context) (err error) {
	if p.target != "" {
		p.baseTip, err = p.session.Project.Main.FetchTip(ctx, p.target, git.Branch(p.Base).Ref())
		if err != nil {
			return fmt.Errorf("fetch %s of %s: %w", p.Base, p.Into.Current, err)
		}
	}
	if p.baseTip != "" || p.target == "" && !p.forge.LacksBase(ctx, p.Proposal) {
		return nil
	}
	return problem.Refused.Errorf("%s has no branch %s to merge into", p.Into.Current, p.Base).
		WithHint("Push %s there first, or correct `base` in %s.", p.Base, project.ConfigFile)
}

func (p *proposing) receiveLedger(ctx context.Context) error {
	return sync.Receive(ctx, p.store, p.session, p.ledger)
}

// checkCommit finds what would stop a pull request of this commit.
func (p *proposing) checkCommit(ctx context.Context, head git.Hash, base project.Base) error {
	for _, check := range []func(context.Context, git.Hash, project.Base) error{p.refuseMerged, p.refuseUnpushedBase, p.refuseDiverged} {
		if err := check(ctx, head, base); err != nil {
			return withProgress(err, "Nothing was pushed.")
		}
	}
	return nil
}

// refuseMerged keeps work that the forge has merged from being proposed again.
func (p *proposing) refuseMerged(ctx context.Context, head git.Hash, _ project.Base) error {
	t := p.session
	fate, err := fateIn(ctx, t, p.baseTip, head)
	if err != nil {
		return err
	}
	isMerged := fate.IsCurrent()
	if last := t.Record.History.LastPullRequest; last != nil && p.open == nil && fate == git.Unmerged {
		earlier, err := p.forge.StandingOf(ctx, last.URL)
		isMerged = err == nil && p.hasMerged(ctx, t, earlier, head)
	}
	if !isMerged {
		return nil
	}
	return problem.Refused.Errorf("%s: %s of %s has this work already", t.ID, p.Base, p.Into.Current).
		WithHint("Close the task with: flow advance %s", t.ID)
}

// refuseUnpushedBase keeps commits of the local base, which the evidence does not cover, out of the pull request.
func (p *proposing) refuseUnpushedBase(ctx context.Context, head git.Hash, base project.Base) error {
	fork, err := base.ForkPoint(ctx, p.session.Project.Main.Checkout, head)
	if err != nil {
		return err
	}
	lacking, err := p.countLacking(ctx, fork)
	if err != nil {
		return fmt.Errorf("count the unpushed commits of %s: %w", base.Branch, err)
	}
	if lacking == 0 {
		return nil
	}
	holder := p.Into.Current
	hint := fmt.Sprintf("Get them into %s first, or rebase %s so that it leaves them out.", holder, p.Branch)
	if p.From.Is(p.Into) {
		holder, hint = string(p.push), fmt.Sprintf("First run: git push %s %s", p.push, base.Branch)
	}
	return problem.Refused.Errorf("%s: the pull request would carry %s of %s that %s lacks, and that the evidence does not cover",
		p.session.ID, text.Count(lacking, "commit"), base.Branch, holder).WithHint("%s", hint)
}

// countLacking returns how many commits of a commit's history the base of the pull request lacks.
func (p *proposing) countLacking(ctx context.Context, commit git.Hash) (int, error) {
	main := p.session.Project.Main
	if p.baseTip != "" {
		return main.CountCommits(ctx, commit, p.baseTip)
	}
	if lacking, isKnown := p.forge.CountLacking(ctx, p.Proposal, string(commit)); isKnown {
		return lacking, nil
	}
	// The forge cannot compare a commit that was never pushed, and the fork's base lacks such a commit too.
	tip, err := main.FetchTip(ctx, p.ledger, git.Branch(p.Base).Ref())
	if tip == "" {
		return 0, err
	}
	return main.CountCommits(ctx, commit, tip)
}

// refuseDiverged tries the push of the branch without sending anything.
func (p *proposing) refuseDiverged(ctx context.Context, head git.Hash, _ project.Base) error {
	t := p.session
	canPush, err := t.Project.Main.CanFastForward(ctx, p.push, head, git.Branch(p.Branch))
	if err != nil {
		return fmt.Errorf("try the push to %s: %w", p.push, err)
	}
	if canPush {
		return nil
	}
	return problem.Refused.Errorf("%s: %s on %s has commits that the task's branch lacks", t.ID, p.Branch, p.push).WithHint(
		"flow never forces a push. Take them in, and then run the command again:\n  git -C %s pull --no-rebase %s %s\n"+
			"If you rewrote them on purpose, replace them: git push --force-with-lease %[4]s %[3]s",
		text.ShellWord(t.Record.Worktree), text.ShellWord(string(p.ledger)), p.Branch, p.push)
}

// warnOfUnsigned names the signatures that a check in CI will miss. They stop nothing, since a colleague may add them.
func warnOfUnsigned(ctx context.Context, t *task.Session) error {
	signatures, err := t.Project.Signatures(ctx, t.Record)
	if err != nil {
		return fmt.Errorf("check the signatures: %w", err)
	}
	for _, lack := range signatures.Lacks() {
		t.Project.Warnf("%s will not pass in CI yet: %s. %s", t.ID, lack.Cause, lack.Remedy)
	}
	return nil
}
