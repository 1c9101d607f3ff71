package stack

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"
)

// Up builds what has changed in the model that was saved, starts it and waits until it is healthy.
func (s *Stack) Up(ctx context.Context, model *Model, timeout time.Duration, log io.Writer) error {
	known, err := s.readRoles(cmp.Or(s.Twin, s.Project))
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	err = s.up(ctx, watch{model: model, known: known}, log)
	if err != nil && errors.Is(ctx.Err(), context.DeadlineExceeded) {
		err = machineFault(fmt.Sprintf("the stack was not healthy after %s", timeout),
			"Find what hangs, or raise stack.timeout in .flow/config.yaml.")
	}
	return cmp.Or(err, s.writeRoles(known))
}

func (s *Stack) up(ctx context.Context, w watch, log io.Writer) error {
	compose := func(args ...string) error {
		return s.runCompose(ctx, w.model.source, []string{s.File()}, nil, log, args...)
	}
	// Building comes first, since one service may run the image that another builds.
	err := compose("build", "--force-rm")
	for try := 1; errors.Is(err, errLostLayer) && try < 3; try++ {
		err = compose("build", "--force-rm")
	}
	if err != nil {
		return err
	}
	earlier, err := s.Containers(ctx)
	if err != nil {
		return err
	}
	w.known.learnJobs(earlier)
	w.known.learnServers(earlier)
	if err := s.dropOutdated(ctx, earlier); err != nil {
		return err
	}
	if err := compose("up", "--detach", "--no-build", "--remove-orphans"); err != nil && !errors.Is(err, errNoService) {
		containers, _ := s.Containers(ctx) // Compose's own error says more than these would
		_ = s.blame(ctx, containers, w.isFaulty, log)
		return err
	}
	return s.await(ctx, w, log)
}

// dropOutdated removes the containers that have anonymous volumes from an image since
// rebuilt. Compose would hand those on, and with them the old node_modules.
func (s *Stack) dropOutdated(ctx context.Context, containers []Container) error {
	return s.remove(ctx, slices.DeleteFunc(containers, func(c Container) bool {
		if !slices.ContainsFunc(c.volumes, isAnonymous) {
			return true
		}
		built, err := s.docker(ctx, "image", "inspect", "--format", "{{.Id}}", c.tag)
		return err != nil || strings.TrimSpace(built) == c.image
	}))
}
