package inbox

import (
	"context"

	"flow/internal/handler/status"
	"flow/internal/next"
	"flow/internal/problem"
	"flow/internal/project"
	"flow/internal/task"
	"flow/ledger"
)

// News is where a task stopped after a decision.
type News struct {
	task.Outcome
	ID      ledger.TaskID
	Stopped *problem.Error // nil if it went as far as it can
	Waits   next.Need      // the kind of item that it now is, if any
}

func newsOf(ctx context.Context, p *project.Project, id ledger.TaskID, outcome task.Outcome, err error) News {
	news := News{ID: id, Outcome: outcome}
	if err != nil {
		news.Stopped = problem.Explain(err)
	}
	if err != nil && ctx.Err() != nil { // the usual hint is to run the command again, and there was none
		news.Stopped = news.Stopped.WithHint("To go on: %s", commandToGoOn(p, id))
		return news
	}
	if outcome.Task == nil {
		return news
	}
	if item := status.ItemFor(ctx, p, outcome.Task); item != nil {
		news.Waits = item.Kind
	}
	return news
}

func commandToGoOn(p *project.Project, id ledger.TaskID) string {
	if p.Config.Agents.Developer != nil {
		return "flow run " + string(id)
	}
	return "flow advance " + string(id)
}
