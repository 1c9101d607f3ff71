package main

import (
	"slices"

	"github.com/urfave/cli/v2"

	"flow/internal/project"
	"flow/internal/runner"
	"flow/internal/task"
	"flow/internal/ui"
	"flow/ledger"
)

// tasksDocument is the JSON of a command on several tasks.
type tasksDocument[T any] struct {
	Tasks []T `json:"tasks"`
}

func (a *app) runCommand() *cli.Command {
	return &cli.Command{
		Name:      "run",
		Usage:     "have agents take tasks along, up to the commit or a person",
		ArgsUsage: "[ID...]",
		Description: "Each step is a fresh agent, believed only as far as the gates and git agree. It never lands or pushes.\n" +
			"With no id it takes the tasks that are ready, in the queue's order; in a task's worktree, that task.\n" +
			"The exit code is 0 if all are committed, and 4 if one waits for a person.\n\n  flow run\n  flow run UP-412 UP-413\n  flow run UP-412 --dry-run",
		Flags: []cli.Flag{
			&cli.BoolFlag{Name: "dry-run", Usage: "print the first agent's command and brief, and change nothing"},
			&cli.DurationFlag{Name: "max-time", Usage: "block a task after this `DURATION`", DefaultText: "run.max_time"},
			&cli.Float64Flag{Name: "max-cost", Usage: "block a task once its agents have cost these `DOLLARS`", DefaultText: "run.max_cost"},
		},
		Action: a.runTasks,
	}
}

// runDocument is the JSON of a run. Only a run of the queue leaves tasks out.
type runDocument struct {
	Tasks   []runner.Result  `json:"tasks"`
	LeftOut []runner.LeftOut `json:"left_out,omitempty"`
}

// openRunner opens the project for a command that shows its agents' progress on standard error.
func (a *app) openRunner(c *cli.Context) (*runner.Runner, *ui.Live, error) {
	world, err := a.world(c)
	if err != nil {
		return nil, nil, err
	}
	live := &ui.Live{Screen: a.err}
	world.Observer, world.Warn = live, live.Warning
	p, err := a.openIn(c, world)
	if err != nil {
		return nil, nil, err
	}
	return &runner.Runner{
		Store: task.NewStore(p), Limits: runner.LimitsOf(p.Config), Render: a.out.BriefText, Report: live.Report, Output: live,
	}, live, nil
}

func (a *app) runTasks(c *cli.Context) error {
	run, live, err := a.openRunner(c)
	if err != nil {
		return err
	}
	p := run.Store.Project
	named, _ := positional(c, c.NArg())
	ofQueue := len(named) == 0 && p.TaskHere() == ""
	if ofQueue {
		live.Tasks, err = runner.ReadyIn(c.Context, p)
	} else {
		live.Tasks, err = taskIDs(c, p)
	}
	if err != nil {
		return err
	}
	if c.Bool("dry-run") {
		return a.preview(c, p, live.Tasks)
	}
	if c.IsSet("max-time") {
		run.Limits.Time = c.Duration("max-time")
	}
	if c.IsSet("max-cost") {
		run.Limits.Cost = c.Float64("max-cost")
	}
	if run.Limits.Time <= 0 || run.Limits.Cost < 0 {
		return usage(c, "a limit must be above 0")
	}

	var ran runDocument
	stop := live.Start()
	if ofQueue {
		ran.Tasks, ran.LeftOut, err = run.RunQueue(c.Context)
	} else {
		ran.Tasks, err = run.Run(c.Context, live.Tasks)
	}
	stop()
	if err != nil {
		return err
	}
	ran = ledger.Redacted(ran, a.redactor.Document)
	if err := answer(a, ran, func(runDocument) { a.out.Results(ran.Tasks, ran.LeftOut) }); err != nil {
		return err
	}
	if verdict := runner.Verdict(ran.Tasks); verdict != nil {
		return verdict
	}
	return nil
}

func (a *app) preview(c *cli.Context, p *project.Project, ids []ledger.TaskID) error {
	previews := []*runner.Preview{}
	for _, id := range ids {
		preview, err := runner.PreviewOf(c.Context, p, id, a.out.BriefText)
		if err != nil {
			return err
		}
		previews = append(previews, preview)
	}
	return answer(a, tasksDocument[*runner.Preview]{previews}, func(tasksDocument[*runner.Preview]) { a.out.Previews(previews) })
}

// taskIDs returns the tasks that a command names, each once; with none, that of the worktree.
func taskIDs(c *cli.Context, p *project.Project) (ids []ledger.TaskID, err error) {
	words, _ := positional(c, c.NArg())
	if len(words) == 0 {
		words = []string{""}
	}
	for _, word := range words {
		id, err := p.TaskID(word)
		if err != nil {
			return nil, err
		}
		if !slices.Contains(ids, id) {
			ids = append(ids, id)
		}
	}
	return ids, nil
}
