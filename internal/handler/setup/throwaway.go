package setup

import (
	"context"
	"fmt"
	"os"
	"strings"

	"flow/internal/git"
	"flow/internal/host"
	"flow/internal/project"
	"flow/internal/task"
)

// Throwaway makes a repository of the files in the world's folder and a config,
// for the demo and the probe. The user's git settings and identity stay out of it.
func Throwaway(ctx context.Context, world project.World, settings string) (*task.Store, error) {
	world.Terminal = false
	world.Env = world.Env.Without(func(name string) bool {
		return host.IsMarker(name) || strings.HasPrefix(name, "GIT_") || strings.HasPrefix(name, "FLOW_")
	}).With(map[string]string{
		"GIT_CONFIG_GLOBAL": os.DevNull, "GIT_CONFIG_NOSYSTEM": "1",
		"GIT_AUTHOR_NAME": "stand-in", "GIT_AUTHOR_EMAIL": "stand-in@localhost",
		"GIT_COMMITTER_NAME": "stand-in", "GIT_COMMITTER_EMAIL": "stand-in@localhost",
	})
	if err := createRepository(ctx, &git.Repo{Checkout: git.At(world.Dir, world.Env)}, settings); err != nil {
		return nil, fmt.Errorf("make a throwaway repository: %w", err)
	}
	p, err := project.Open(ctx, world)
	if err != nil {
		return nil, err
	}
	return task.NewStore(p), nil
}

func createRepository(ctx context.Context, main *git.Repo, settings string) error {
	if err := project.CreateFile(project.ConfigPath(main), []byte(settings)); err != nil {
		return err
	}
	if err := project.IgnoreLedger(main); err != nil {
		return err
	}
	if err := main.Init(ctx, "main"); err != nil {
		return err
	}
	tree, err := main.Snapshot(ctx, git.KeepObjects)
	if err != nil {
		return err
	}
	return main.CommitTree(ctx, tree, "Start")
}
