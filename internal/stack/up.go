package stack

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"flow/internal/proc"
)

const (
	pollEvery   = 250 * time.Millisecond
	maxRestarts = 3
	logLines    = "20"
)

// Up builds what has changed in the model that was saved, starts it and waits until it is healthy.
func (s *Stack) Up(ctx context.Context, model *Model, timeout time.Duration, log io.Writer) error {
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	err := s.up(ctx, model, log)
	if err != nil && errors.Is(ctx.Err(), context.DeadlineExceeded) {
		return machineFault(fmt.Sprintf("the stack was not healthy after %s", timeout),
			"Find what hangs, or raise stack.timeout in .flow/config.yaml.")
	}
	return err
}

func (s *Stack) up(ctx context.Context, model *Model, log io.Writer) error {
	compose := func(args ...string) error {
		return s.runCompose(ctx, model.source, []string{s.File()}, nil, log, args...)
	}
	// Building comes first, since one service may run the image that another builds.
	if err := compose("build", "--force-rm"); err != nil {
		return err
	}
	if err := s.dropOutdated(ctx); err != nil {
		return err
	}
	if err := compose("up", "--detach", "--no-build", "--remove-orphans"); err != nil && !errors.Is(err, errNoService) {
		s.quoteFaulty(ctx, log)
		return err
	}
	return s.await(ctx, log)
}

// dropOutdated removes the containers that have anonymous volumes from an image since
// rebuilt. Compose would hand those on, and with them the old node_modules.
func (s *Stack) dropOutdated(ctx context.Context) error {
	containers, err := s.Containers(ctx)
	if err != nil {
		return err
	}
	return s.remove(ctx, slices.DeleteFunc(containers, func(c Container) bool {
		if !slices.ContainsFunc(c.volumes, isAnonymous) {
			return true
		}
		built, err := s.docker(ctx, "image", "inspect", "--format", "{{.Id}}", c.tag)
		return err != nil || strings.TrimSpace(built) == c.image
	}))
}

// await does what `up --wait` does not: it works with Compose 1, and lets a one-shot service finish.
func (s *Stack) await(ctx context.Context, log io.Writer) error {
	// A service without a health check must be seen running twice, or one that dies at once would pass.
	for readyPolls := 0; ; {
		containers, err := s.Containers(ctx)
		if err != nil {
			return err
		}
		if at := slices.IndexFunc(containers, Container.isFaulty); at >= 0 {
			s.quoteFaulty(ctx, log)
			return &ProjectError{fmt.Sprintf("the service %s is %s", containers[at].Service, containers[at].Standing())}
		}
		if readyPolls++; slices.ContainsFunc(containers, Container.isStarting) {
			readyPolls = 0
		} else if readyPolls == 2 {
			return nil
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(pollEvery):
		}
	}
}

// quoteFaulty copies the last words of each service that went wrong, as far as the engine gives them.
func (s *Stack) quoteFaulty(ctx context.Context, log io.Writer) {
	containers, _ := s.Containers(ctx)
	for _, container := range containers {
		if container.isFaulty() {
			fmt.Fprintf(log, "Error: the service %s is %s. Its last output:\n", container.Service, container.Standing())
			_, _ = proc.Run(ctx, proc.Command{
				Args: []string{"docker", "logs", "--tail", logLines, container.id}, Env: s.Env, Stdout: log, Stderr: log, Timeout: queryTimeout,
			})
			fmt.Fprint(log, container.lastProbe)
		}
	}
}
