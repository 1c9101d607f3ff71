package report

import (
	"slices"

	"flow/internal/text"
	"flow/ledger"
	sm "flow/statemachine"
)

// AgentRuns counts a task's runs of one role that were confined, or were not for one reason.
type AgentRuns struct {
	Role     string `json:"role"`
	Runs     int    `json:"runs"`
	Confined bool   `json:"confined"`
	WhyNot   string `json:"why_unconfined,omitempty"`
}

// agentRunsOf counts a developer's run by its start, since one that was killed has no end.
func agentRunsOf(task *ledger.Record) (counted []AgentRuns) {
	for _, event := range task.Events {
		run, _ := ledger.AgentOf(event.Detail)
		kind := AgentRuns{Confined: run.Confined, WhyNot: run.WhyNot}
		switch {
		case run.Remark() == "":
			continue
		case event.Name == sm.AgentStarted:
			kind.Role = "developer"
		case run.Step == ledger.ReviewWork:
			kind.Role = "reviewer"
		default:
			continue
		}
		i := slices.IndexFunc(counted, func(other AgentRuns) bool { return other.Role == kind.Role && other.WhyNot == kind.WhyNot })
		if i < 0 {
			i, counted = len(counted), append(counted, kind)
		}
		counted[i].Runs++
	}
	return counted
}

func (e *Evidence) writeAgents(s *section) {
	var sentences []phrase
	for _, group := range e.Agents {
		role, runs := own(plain, group.Role), own(plain, text.Count(group.Runs, "run"))
		if group.Confined {
			sentences = append(sentences, say("The %s was confined in %s.", role, runs))
		} else {
			sentences = append(sentences, say("The %s was %s in %s: %s.", role, own(caution, "not confined"), runs, quote(group.WhyNot)))
		}
	}
	if len(sentences) > 0 {
		s.paragraph("%s", joined(" ", sentences...))
	}
}
