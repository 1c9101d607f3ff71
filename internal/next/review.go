package next

import (
	"strings"

	"flow/internal/project"
	"flow/internal/text"
	"flow/ledger"
	sm "flow/statemachine"
)

// inVerifying leaves the review to the configured reviewer, unless these files have had one.
func inVerifying(p *project.Project, task *ledger.Task) Step {
	byHand := ReviewByHand(task.ID)
	record, err := p.Ledger.Load(task.ID)
	if err != nil {
		return byHand
	}
	last := record.History.LastReview(*task.Verdict)
	switch {
	case record.History.StandingReview(*task.Verdict) != nil:
		return byAnyone("The review of these files still holds; go on", "flow advance "+string(task.ID))
	case last == nil && p.Config.Agents.Reviewer != nil && !record.History.IsLeftToPerson(*task.Verdict):
		return byAnyone("Have the reviewer judge the change", ReviewCommand(task.ID, ""))
	case last != nil && last.Name == sm.ReviewFailed:
		byHand.Action = "These very files have failed their review (" + last.Summary + "). " +
			"Change them, or a person overrules that"
	case len(task.Objections) > 0:
		byHand.Action += ", and sees that this is met: " + Objections(task)
	}
	return byHand
}

// Objections quotes a task's open objections on one line.
func Objections(task *ledger.Task) string {
	var quotes []string
	for _, objection := range task.Objections {
		quotes = append(quotes, `"`+text.Shorten(text.Line(objection.Text), 200)+`"`)
	}
	return strings.Join(quotes, ", ")
}

// ReviewByHand returns the step in which a person gives the review.
func ReviewByHand(id ledger.TaskID) Step {
	return Review.step("A person reviews the change", ReviewCommand(id, "--pass"), ReviewCommand(id, "--fail --reason REASON"))
}

// ReviewCommand returns `flow review` for a task, with flags. It sets off an id that would be read as a subcommand.
func ReviewCommand(id ledger.TaskID, flags string) string {
	if id == "miss" || id == "replay" {
		return strings.TrimSpace("flow review "+flags) + " -- " + string(id)
	}
	return strings.TrimSpace("flow review " + string(id) + " " + flags)
}
