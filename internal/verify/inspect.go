package verify

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"

	"flow/hygiene"
	"flow/internal/config"
	"flow/internal/git"
	"flow/internal/problem"
	"flow/internal/project"
)

// Inspect runs hygiene on any repository, with no task and no need of `flow init`.
// It judges what head has gained since it left base. An empty head is the working tree.
func Inspect(ctx context.Context, world project.World, baseRevision, headRevision string) (hygiene.Report, error) {
	repo, checkout, err := openToInspect(ctx, world, headRevision == "")
	if err != nil {
		return hygiene.Report{}, err
	}
	baseCommit, err := resolveRevision(ctx, checkout, baseRevision)
	if err != nil {
		return hygiene.Report{}, err
	}
	head, err := resolveRevision(ctx, checkout, cmp.Or(headRevision, string(git.Head)))
	if err != nil {
		return hygiene.Report{}, err
	}
	base := project.Base{Branch: git.Branch(baseRevision), Tips: []git.Hash{baseCommit}}
	fork, err := base.ForkPoint(ctx, checkout, head)
	if err != nil {
		return hygiene.Report{}, err
	}
	work := Work{Head: head, Tree: head}
	if headRevision == "" {
		// The snapshot's objects are temporary, and only the snapshotter's own view of the checkout has them.
		snapshots, err := checkout.Snapshotter(ctx, git.DiscardObjects)
		if err != nil {
			return hygiene.Report{}, fmt.Errorf("read the working tree: %w", err)
		}
		defer snapshots.Close()
		work.Tree, err = snapshots.Snapshot(ctx)
		if err != nil {
			return hygiene.Report{}, fmt.Errorf("read the working tree: %w", err)
		}
		checkout = snapshots.Checkout()
	}
	change, err := Change{Base: base, Fork: fork}.withWork(ctx, checkout, work)
	if err != nil {
		return hygiene.Report{}, err
	}
	diff, err := readDiff(ctx, checkout, change)
	if err != nil {
		return hygiene.Report{}, err
	}
	settings, err := trustedConfig(ctx, repo, diff)
	if err != nil {
		return hygiene.Report{}, err
	}
	redactor := project.RedactorOf(world, settings, "", checkout.Dir)
	return hygiene.Check(diff, hygiene.Options{Severities: settings.Hygiene.Rules, Redactor: redactor}), nil
}

// InspectCommit is Inspect for a project whose config is the one to go by.
func InspectCommit(ctx context.Context, p *project.Project, fork, head git.Hash) (hygiene.Report, error) {
	change, err := Change{Fork: fork}.withWork(ctx, p.Main.Checkout, Work{Head: head, Tree: head})
	if err != nil {
		return hygiene.Report{}, err
	}
	diff, err := readDiff(ctx, p.Main.Checkout, change)
	if err != nil {
		return hygiene.Report{}, err
	}
	return hygiene.Check(diff, hygiene.Options{Severities: p.Config.Hygiene.Rules, Redactor: p.Redactor("")}), nil
}

// openToInspect returns the repository around the command's folder. A bare one will do
// unless the working tree is to be judged, and is returned as a checkout alone.
func openToInspect(ctx context.Context, world project.World, needsWorkingTree bool) (*git.Repo, git.Checkout, error) {
	repo, err := git.Open(ctx, world.Dir, world.Env)
	if errors.Is(err, git.ErrBare) && !needsWorkingTree {
		return nil, git.At(world.Dir, world.Env), nil
	}
	if err != nil {
		return nil, git.Checkout{}, err
	}
	return repo, repo.Checkout, nil
}

func resolveRevision(ctx context.Context, checkout git.Checkout, revision string) (git.Hash, error) {
	commit, err := checkout.Resolve(ctx, git.Ref(revision))
	if err != nil {
		return "", fmt.Errorf("resolve %q: %w", revision, err)
	}
	if commit == "" {
		return "", problem.BadInput.Errorf("%q is no commit of this repository", revision).
			WithHint("Give a branch, tag or commit. A shallow clone may need: git fetch --unshallow")
	}
	return commit, nil
}

// trustedConfig returns the main checkout's config, or the base's if the commits under judgement changed it.
// In CI those commits are what is checked out, and could turn rules off. repo is nil for a bare repository.
func trustedConfig(ctx context.Context, repo *git.Repo, diff hygiene.Diff) (*config.Config, error) {
	mayEditConfig := func(commit hygiene.Commit) bool { return commit.Merge || slices.ContainsFunc(commit.Files, isConfig) }
	at := slices.IndexFunc(diff.Files, isConfig)
	if at >= 0 && slices.ContainsFunc(diff.Commits, mayEditConfig) {
		return configOrDefaults(diff.Files[at].Before), nil
	}
	if repo == nil {
		return &config.Config{}, nil
	}
	main, err := repo.Main(ctx)
	if err != nil {
		main = repo
	}
	settings, err := project.ReadConfig(main)
	if errors.Is(err, fs.ErrNotExist) {
		return &config.Config{}, nil
	}
	return settings, err
}

func isConfig(file hygiene.File) bool {
	return file.Before != nil && file.Before.Path == project.ConfigFile ||
		file.After != nil && file.After.Path == project.ConfigFile
}

// configOrDefaults parses the base's side of a change to the config. If that is no valid config, every rule is on.
func configOrDefaults(before *hygiene.Version) *config.Config {
	if before == nil || before.Path != project.ConfigFile {
		return &config.Config{}
	}
	settings, err := config.Parse(before.Content)
	if err != nil {
		return &config.Config{}
	}
	return settings
}
