package status

import (
	"context"

	"flow/internal/host"
	"flow/internal/project"
	"flow/internal/terms"
	"flow/internal/text"
	"flow/ledger"
)

// longestLastLine is more than a wide terminal shows.
const longestLastLine = 300

// Working is what is being done for a task at this moment.
type Working struct {
	project.Activity
	LastLine string `json:"last_line,omitempty"` // of the agent's output
}

// workingOn returns what is being done for each task now.
func workingOn(ctx context.Context, p *project.Project) map[ledger.TaskID]Working {
	working := map[ledger.TaskID]Working{}
	for id, activity := range p.Activities() {
		working[id] = Working{Activity: activity, LastLine: lastLineOf(ctx, p, activity)}
	}
	return working
}

// lastLineOf returns what an agent last printed, less any secrets.
// An agent that has seen held-back checks may speak of them, and so only a person hears it.
func lastLineOf(ctx context.Context, p *project.Project, activity project.Activity) string {
	if activity.Log == "" {
		return ""
	}
	owner, err := p.Ledger.Task(activity.Task)
	if err != nil {
		return ""
	}
	isAuthor := activity.Step == ledger.Develop || activity.Step == ledger.Repair
	if !isAuthor && terms.HoldsBack(owner) && !terms.IsPersonAsking(ctx, p) {
		return ""
	}
	redactor := p.Redactor(owner.Worktree)
	words := host.LastWords(redactor.Output(text.Tail(activity.Log)))
	return text.Shorten(text.Line(redactor.Output(words)), longestLastLine) // JSON's escapes may have hidden a secret
}
