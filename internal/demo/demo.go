// Package demo has `flow run` drive two tasks at once through the real engine, in
// a temporary repository. The agents, the reviewer and their owner are scripted stand-ins.
package demo

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"flow/internal/handler/intake"
	"flow/internal/handler/land"
	"flow/internal/handler/setup"
	"flow/internal/handler/status"
	"flow/internal/problem"
	"flow/internal/project"
	"flow/internal/runner"
	"flow/internal/task"
	"flow/internal/ui"
	"flow/ledger"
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
	for _, scene := range []func(context.Context) error{s.specify, s.run, s.report, s.land} {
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

// specify is the owner's part: a ticket, a spec and a contract for each task.
func (s *stage) specify(ctx context.Context) error {
	s.announce("flow ingest ...; flow triage ...; and a spec and a contract for each")
	for i, task := range tasks {
		ingested, err := intake.Ingest(ctx, s.store, intake.Ticket{ID: string(task.id), Title: task.title})
		if err != nil {
			return err
		}
		s.screen.Events(ingested.Events)
		_, err = intake.Triage(ctx, s.store, task.id, "feature", "small", intake.OrderChange{})
		if err := errors.Join(err,
			write(ingested.Task.Path(ledger.SpecFile), fmt.Sprintf("### R1: %s\n#### Scenario: an example\n%s\n", task.requirement, task.scenario)),
			write(ingested.Task.Path(ledger.ContractFile), fmt.Sprintf(
				`{"version": 1, "task": %q, "requirements": [{"id": "R1", "statement": %q, "command": %q}]}`, task.id, task.requirement, s.sample.checks[i])),
		); err != nil {
			return err
		}
		s.live.Tasks = append(s.live.Tasks, task.id)
	}
	return nil
}

func (s *stage) run(ctx context.Context) error {
	s.announce("flow run DEMO-1 DEMO-2")
	defer s.live.Start()()
	run := runner.Runner{Store: s.store, Limits: runner.LimitsOf(s.store.Project.Config), Render: s.screen.BriefText, Report: s.live.Report, Output: s.live}
	results, err := run.Run(ctx, s.live.Tasks)
	if stopped := runner.Verdict(results); stopped != nil {
		return stopped
	}
	return err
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
	defer s.live.Start()()
	for _, task := range tasks {
		s.announce("flow land " + string(task.id))
		outcome, err := land.Land(ctx, s.store, task.id)
		if s.live.Report(outcome); err != nil {
			return err
		}
	}
	return nil
}
