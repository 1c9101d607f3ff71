// Package demo has `flow do` drive two tasks at once through the real engine, in
// a temporary repository. The agents, the reviewer and their owner are scripted stand-ins.
package demo

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"flow/internal/handler/intake"
	"flow/internal/handler/land"
	"flow/internal/handler/setup"
	"flow/internal/handler/status"
	"flow/internal/kickoff"
	"flow/internal/problem"
	"flow/internal/project"
	"flow/internal/runner"
	"flow/internal/task"
	"flow/internal/text"
	"flow/internal/ui"
)

const settings = `version: 1
gates: [{name: tests, run: %q}]
agents:
  developer: {command: sh ../cast/developer.sh, actor: "script:stand-in-developer"}
  reviewer: {command: sh ../cast/reviewer.sh, actor: "script:stand-in-reviewer"}
`

// stage is the demo's repository, as its owner sees it.
type stage struct {
	sample sample
	store  *task.Store
	screen ui.Screen
	live   *ui.Live
}

// Run plays the demo in the empty folder dir, and returns the board that it ends on.
func Run(ctx context.Context, world project.World, dir string, screen ui.Screen) (*status.Board, error) {
	at := slices.IndexFunc(samples, func(s sample) bool { return world.Env.Has(s.program) })
	if at < 0 {
		return nil, &problem.Error{Kind: problem.CannotRun, Message: "the demo's sample needs go, python3 or node, and none is on the PATH", Hint: "Install one, then run it again."}
	}
	s := &stage{sample: samples[at], screen: screen, live: &ui.Live{Screen: screen}}
	world.Dir, world.Env = filepath.Join(dir, "shop"), world.Env.With(map[string]string{"GOWORK": "off"})
	world.Actor, world.Observer, world.Warn = "human:stand-in", s.live, s.live.Warning
	if err := s.build(ctx, world, dir); err != nil {
		return nil, err
	}
	fmt.Fprintf(screen.Out, "A small %s project is in %s.\n"+
		"The agent, the reviewer and the owner are scripted stand-ins: no model is involved.\n"+
		"The gates, the worktrees and the ledger are real.\n"+
		"On DEMO-1 the agent will hand in a stub, with a test too weak to tell.\n"+
		"On DEMO-2 it will break a test, then delete it. Each time it will say that all tests pass.\n", s.sample.name, world.Dir)
	for _, scene := range []func(context.Context) error{s.do, s.report, s.land} {
		if err := scene(ctx); err != nil {
			return nil, err
		}
	}
	s.announce("flow board --all")
	board, err := status.BoardOf(ctx, s.store.Project)
	if err == nil {
		screen.Board(board, true)
		fmt.Fprint(screen.Out, "\nThe agent's word counted for nothing: only its second try at DEMO-1 passed, and its third at DEMO-2.\n"+
			"To start in a repository of your own: flow init\n")
	}
	return board, err
}

func (s *stage) build(ctx context.Context, world project.World, dir string) error {
	name, cast := strings.ToLower(s.sample.name), filepath.Join(dir, "cast")
	err := errors.Join(
		unpack(name, "base", world.Dir),
		unpack("cast", "cast", cast),
		unpack(name, "base", filepath.Join(cast, "DEMO-2", "3")), // the last turn puts the test back
		unpack(name, "DEMO-1", filepath.Join(cast, "DEMO-1")),
		unpack(name, "DEMO-2", filepath.Join(cast, "DEMO-2")),
	)
	if err == nil {
		s.store, err = setup.Throwaway(ctx, world, fmt.Sprintf(settings, s.sample.tests))
	}
	return err
}

func (s *stage) announce(command string) { fmt.Fprintf(s.screen.Out, "\n$ %s\n", command) }

// do gives each task its `flow do`, both at once.
func (s *stage) do(ctx context.Context) error {
	var commands []string
	for i, task := range tasks {
		commands = append(commands, fmt.Sprintf("flow do %s --id %s --check %s &",
			text.ShellWord(task.title), task.id, text.ShellWord(s.sample.checks[i])))
		s.live.Tasks = append(s.live.Tasks, task.id)
	}
	s.announce(strings.Join(commands, "\n$ "))
	defer s.live.Start()()
	run := runner.Runner{
		Store: s.store, Limits: runner.LimitsOf(s.store.Project.Config), Render: s.screen.BriefText, Report: s.live.Report, Output: s.live,
	}
	var running sync.WaitGroup
	var stops [len(tasks)]error
	for i, task := range tasks {
		request := kickoff.Request{Ticket: intake.Ticket{ID: string(task.id), Title: task.title}, Checks: []string{s.sample.checks[i]}}
		running.Go(func() { _, stops[i] = kickoff.Do(ctx, run, request, kickoff.Person{}) })
	}
	running.Wait()
	return errors.Join(stops[:]...)
}

func (s *stage) report(ctx context.Context) error {
	s.announce("flow report DEMO-2")
	evidence, err := status.Evidence(ctx, s.store.Project, "DEMO-2")
	if err == nil {
		fmt.Fprint(s.screen.Out, evidence.Markdown())
	}
	return err
}

func (s *stage) land(ctx context.Context) error {
	s.announce("flow land --all")
	ready, err := land.Ready(ctx, s.store.Project)
	if err != nil {
		return err
	}
	defer s.live.Start()()
	for _, id := range ready {
		outcome, err := land.Finish(ctx, s.store, id, land.Review{})
		s.live.Report(outcome)
		if err != nil {
			return err
		}
	}
	return nil
}
