package guard

import (
	"context"
	"slices"

	"flow/internal/host"
	"flow/internal/task"
	"flow/ledger"
)

// stop takes the ledger for its witness. Whatever goes wrong, it lets the agent go.
func (s *scene) stop(ctx context.Context) (said host.Answer) {
	claimed := s.LastMessage != nil && claimsSuccess(*s.LastMessage)
	demanding := s.settings.Strict || s.LastMessage == nil
	if !s.guardsStop() || !claimed && !demanding {
		return said
	}
	for _, id := range s.tasksWorkedOn() {
		var ruling stopRuling
		_, _ = s.store.WithoutLock(ctx, id, func(t *task.Session) (err error) {
			ruling, err = ruleOnStop(ctx, t, claimed)
			return err
		})
		if ruling.blocked != "" {
			said.ForUser = append(said.ForUser, "flow: "+ruling.blocked)
		}
		if ruling.owed != "" {
			said.HoldBack = "flow: " + ruling.owed
			break
		}
	}
	return said
}

// guardsStop reports whether this end of a turn may be refused at all.
// flow run judges its own agents, also on a part of the plan, which no verdict could pass.
func (s *scene) guardsStop() bool { return s.settings.On("stop") && !s.Failed && !s.isUnderRun() }

// tasksWorkedOn returns the task at hand, and then the others that the session has changed.
func (s *scene) tasksWorkedOn() []ledger.TaskID {
	tasks := s.recall().Tasks
	if s.task == nil {
		return tasks
	}
	others := slices.DeleteFunc(tasks, func(id ledger.TaskID) bool { return id == s.task.ID })
	return append([]ledger.TaskID{s.task.ID}, others...)
}
