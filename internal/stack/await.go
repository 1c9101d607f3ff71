package stack

import (
	"context"
	"fmt"
	"io"
	"slices"
	"time"

	"flow/internal/proc"
)

const (
	pollEvery   = 250 * time.Millisecond
	maxRestarts = 3
	logLines    = "20"

	// patience is how long a service that only looks like a job is waited for. After that it counts as a server.
	patience = time.Minute
)

// watch judges a stack's containers while they start.
type watch struct {
	model *Model
	known roles
}

// isFaulty adds to Container.isFaulty the server that has ended with 0.
func (w watch) isFaulty(c Container) bool {
	return c.isFaulty() || c.hasFinished() && len(c.Ports) > 0 && w.known[c.Service] == server
}

// isPending reports whether a container is still starting, or is a job that has not ended.
func (w watch) isPending(c Container) bool {
	return c.isStarting() || c.isRunning() && c.mayEnd() && w.known[c.Service] == job || w.isUndecided(c)
}

// isUndecided reports whether a running container looks like a job, and has not yet shown what it is.
func (w watch) isUndecided(c Container) bool {
	return c.isRunning() && c.mayEnd() && w.known[c.Service] == "" && w.model.looksLikeJob(c.Service)
}

// losePatience takes the containers that are still undecided for servers.
func (w watch) losePatience(containers []Container, log io.Writer) {
	for _, c := range containers {
		if w.isUndecided(c) {
			fmt.Fprintf(log, "The service %s has not ended after %s, so it is taken for one that keeps running.\n", c.Service, patience)
			w.known[c.Service] = server
		}
	}
}

// await does what `up --wait` does not: it works with Compose 1, and judges a job when it ends.
func (s *Stack) await(ctx context.Context, w watch, log io.Writer) error {
	started := time.Now()
	// A service without a health check must be seen running twice, or one that dies at once would pass.
	for readyPolls := 0; ; {
		containers, err := s.Containers(ctx)
		if err != nil {
			return err
		}
		if err := s.blame(ctx, containers, w.isFaulty, log); err != nil {
			return err
		}
		if time.Since(started) > patience {
			w.losePatience(containers, log)
		}
		readyPolls++
		if slices.ContainsFunc(containers, w.isPending) {
			readyPolls = 0
		}
		if readyPolls == 2 {
			w.known.learnJobs(containers)
			return nil
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(pollEvery):
		}
	}
}

// LookAgain returns an error if a service without a port has failed since the stack came up.
// That finds the jobs which nothing marked as such.
func (s *Stack) LookAgain(ctx context.Context, log io.Writer) error {
	containers, err := s.Containers(ctx)
	if err != nil {
		return err
	}
	return s.blame(ctx, containers, Container.hasFailedAlone, log)
}

// blame returns an error that names the first faulty container, if there is one.
// It copies the last words of each, as far as the engine gives them.
func (s *Stack) blame(ctx context.Context, containers []Container, isFaulty func(Container) bool, log io.Writer) error {
	var first error
	for _, c := range containers {
		if !isFaulty(c) {
			continue
		}
		if first == nil {
			first = &ProjectError{fmt.Sprintf("the service %s is %s", c.Service, c.Standing())}
		}
		fmt.Fprintf(log, "Error: the service %s is %s. Its last output:\n", c.Service, c.Standing())
		_, _ = proc.Run(ctx, proc.Command{
			Args: []string{"docker", "logs", "--tail", logLines, c.id}, Env: s.Env, Stdout: log, Stderr: log, Timeout: queryTimeout,
		})
		fmt.Fprint(log, c.lastProbe)
	}
	return first
}
