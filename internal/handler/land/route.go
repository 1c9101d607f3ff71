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
	"flow/internal/tracker"
)

// The customary names of the remotes in the clone of a fork.
const (
	forkRemote   git.Remote = "origin"
	parentRemote git.Remote = "upstream"
)

// route is the way that a task takes to a pull request.
type route struct {
	tracker.Proposal
	forge tracker.Forge

	push   git.Remote // takes the branch
	ledger git.Remote // the same repository, for fetching too: a remote may fetch from another than it pushes to
	target git.Remote // fetches from the repository that the pull request is for; "" if no remote does
}

// remote is a configured remote, with the repositories on GitHub that its addresses name, if any.
type remote struct {
	name              git.Remote
	fetch, push       git.Address
	fetches, pushesTo string
}

// routeOf finds a task's route in the remotes and the config. It asks the forge only which names mean the same.
func routeOf(ctx context.Context, t *task.Session, base git.Branch) (route, error) {
	p := t.Project
	remotes, err := remotesOf(ctx, p)
	if err != nil {
		return route{}, err
	}
	followed, pushed, err := chooseRemotes(ctx, t, remotes, base)
	if err != nil {
		return route{}, err
	}
	parent := remoteNamed(remotes, parentRemote)
	configured := p.Config.Trackers.GitHubRepository
	into := cmp.Or(configured, followed.fetches, pushed.pushesTo, repositoryOfTicket(t))
	if into == "" {
		return route{}, problem.BadInput.Errorf("the address of the remote %s names no repository on GitHub", pushed.name).
			WithHint("Set trackers.github.repository to OWNER/REPO in %s.", project.ConfigFile)
	}
	r := route{push: pushed.name, ledger: pushed.name}
	if pushed.push.Expanded != pushed.fetch.Expanded {
		r.ledger = git.Remote(pushed.push.Expanded)
	}
	r.forge, err = p.Trackers(p.World.Warn).Forge(ctx)
	if err != nil {
		return route{}, err
	}
	r.Branch, r.Base = t.Record.Branch, string(base)
	r.From = r.forge.Repository(ctx, cmp.Or(pushed.pushesTo, into))
	r.Into = r.From
	// A private copy of a project has a remote named upstream too, and its work is not for that project.
	if configured == "" && strings.EqualFold(into, pushed.pushesTo) && !r.From.IsNoFork {
		into = cmp.Or(parent.fetches, into)
	}
	if !strings.EqualFold(into, r.From.Name) {
		r.Into = r.forge.Repository(ctx, into)
	}
	r.target = r.findTarget(remotes)
	return r, nil
}

// chooseRemotes returns the remote that the base follows, and the one that is to take the task's branch.
func chooseRemotes(ctx context.Context, t *task.Session, remotes []remote, base git.Branch) (followed, pushed remote, err error) {
	follows, err := t.Project.Main.RemoteOf(ctx, base)
	if err != nil {
		return followed, pushed, fmt.Errorf("find the remote of %s: %w", base, err)
	}
	pushes, err := t.Project.Main.PushRemoteOf(ctx, git.Branch(t.Record.Branch), base)
	if err != nil {
		return followed, pushed, fmt.Errorf("find the remote to push to: %w", err)
	}
	if follows == parentRemote && remoteNamed(remotes, forkRemote).pushesTo != "" {
		pushes = cmp.Or(pushes, forkRemote)
	}
	pushes = cmp.Or(pushes, follows)
	followed, pushed = remoteNamed(remotes, follows), remoteNamed(remotes, pushes)
	if pushed.name == "" {
		return followed, pushed, problem.BadInput.Errorf("there is no remote %s to push to", pushes).
			WithHint("Add it with `git remote add %s URL`, or land the task here without --pr.", pushes)
	}
	return followed, pushed, nil
}

// findTarget returns a remote from which the base of the pull request can be fetched, or "".
func (r route) findTarget(remotes []remote) git.Remote {
	if r.From.Is(r.Into) {
		return r.ledger
	}
	for _, one := range remotes {
		if strings.EqualFold(one.fetches, r.Into.Name) || strings.EqualFold(one.fetches, r.Into.Current) {
			return one.name
		}
	}
	return ""
}

func remotesOf(ctx context.Context, p *project.Project) ([]remote, error) {
	names, err := p.Main.Remotes(ctx)
	if err != nil {
		return nil, fmt.Errorf("list the remotes: %w", err)
	}
	var remotes []remote
	for _, name := range names {
		fetch, push, err := p.Main.AddressesOf(ctx, name)
		if err != nil {
			return nil, fmt.Errorf("read the addresses of %s: %w", name, err)
		}
		remotes = append(remotes, remote{
			name: name, fetch: fetch, push: push, fetches: repositoryAt(p, fetch), pushesTo: repositoryAt(p, push),
		})
	}
	return remotes, nil
}

// remoteNamed returns the zero remote if none has the name.
func remoteNamed(remotes []remote, name git.Remote) remote {
	for _, one := range remotes {
		if one.name == name {
			return one
		}
	}
	return remote{}
}

// repositoryAt returns the OWNER/REPO on GitHub that an address names, or "".
func repositoryAt(p *project.Project, address git.Address) string {
	isPublic := strings.Contains(p.Config.Trackers.GitHubURL, "github.com")
	for _, spelling := range []string{address.Configured, address.Expanded} {
		// The namesake on GitHub of another forge's repository may be a stranger's.
		isForeign := isPublic && !strings.Contains(strings.ToLower(spelling), "github")
		if repository, ok := tracker.RepositoryOf(spelling); ok && !isForeign {
			return repository
		}
	}
	return ""
}

// repositoryOfTicket returns the OWNER/REPO of the issue on GitHub that a task came from, or "".
func repositoryOfTicket(t *task.Session) string {
	issue, found := strings.CutPrefix(t.Record.Origin.Source, "github:")
	if !found {
		return ""
	}
	repository, _, _ := strings.Cut(issue, "#")
	return repository
}
