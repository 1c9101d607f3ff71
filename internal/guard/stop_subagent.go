package guard

import (
	"context"
	"os"

	"flow/internal/host"
)

// stopSubagent holds a sub-agent back only on a claim of success, since one that has only explored owes no verdict.
// Its refusals are counted apart from the task's, and never block the task: the agent that started it is still to stop.
func (s *scene) stopSubagent(ctx context.Context) host.Answer {
	counter := s.memoryFile() + "." + digestOf(s.Subagent)
	refusals, _ := os.ReadFile(counter) // one byte for each
	owed := ""
	if len(refusals) < s.settings.MaxBlocks {
		owed = s.owedBySubagent(ctx)
	}
	if owed == "" {
		_ = os.Remove(counter)
		return host.Answer{}
	}
	// An uncounted refusal could trap the sub-agent, so none is given unless it is recorded.
	if os.MkdirAll(s.sessionsDir(), 0o777) != nil || os.WriteFile(counter, append(refusals, '.'), 0o666) != nil {
		return host.Answer{}
	}
	return host.Answer{HoldBack: "flow: " + owed + " If that is not your part, say in your answer that the work is not verified."}
}

func (s *scene) owedBySubagent(ctx context.Context) string {
	if !s.guardsStop() || s.LastMessage == nil || !claimsSuccess(*s.LastMessage) {
		return ""
	}
	for _, id := range s.tasksWorkedOn() {
		record, err := s.project.Load(id)
		if err != nil || !canOwe(s.project, record) {
			continue
		}
		if owed, _ := owedAtStop(ctx, s.project, record, true); owed != "" { // an error lets it go
			return owed
		}
	}
	return ""
}
