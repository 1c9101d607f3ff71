package intake

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"

	"flow/internal/agentrun"
	"flow/internal/localmodel"
	"flow/internal/problem"
	"flow/internal/task"
	"flow/internal/terms"
	"flow/ledger"
	sm "flow/statemachine"
)

// Triage records a task's type and complexity, its place in the queue, or both. A task that is further on stays where it is.
func Triage(
	ctx context.Context, s *task.Store, id ledger.TaskID, typeWord, complexityWord string, order OrderChange,
) (task.Outcome, error) {
	if typeWord == "" && complexityWord == "" && !order.isEmpty() {
		return s.WithoutLock(ctx, id, func(t *task.Session) error { return appendWithOrder(ctx, t, order) })
	}
	taskType, err := problem.OneOf(typeWord, "--type", ledger.TaskTypes())
	if err != nil {
		return task.Outcome{}, err
	}
	complexity, err := problem.OneOf(complexityWord, "--complexity", ledger.Complexities())
	if err != nil {
		return task.Outcome{}, err
	}
	return s.WithLock(ctx, id, func(t *task.Session) error {
		summary := fmt.Sprintf("%s, %s", taskType, complexity)
		return recordTriage(ctx, t, order, t.Decision(summary, ledger.Triaged{Type: taskType, Complexity: complexity}))
	})
}

// AcceptSuggestion makes the local model's latest suggestion the caller's own decision.
func AcceptSuggestion(ctx context.Context, s *task.Store, id ledger.TaskID, order OrderChange) (task.Outcome, error) {
	return s.WithLock(ctx, id, func(t *task.Session) error {
		suggested := t.Record.History.Suggestion
		if suggested == nil {
			return problem.Refused.Errorf("%s has no suggestion for its ticket as that now stands", id).
				WithHint("Ask for one with: flow triage %s --suggest", id)
		}
		triaged := ledger.Triaged{Type: suggested.Detail.Type, Complexity: suggested.Detail.Complexity, Suggestion: suggested.ID}
		summary := fmt.Sprintf("%s, %s, as %s suggested", triaged.Type, triaged.Complexity, suggested.Actor)
		return recordTriage(ctx, t, order, t.Decision(summary, triaged))
	})
}

// recordTriage appends a triage. A task whose next step is then its spec gets a start for that.
func recordTriage(ctx context.Context, t *task.Session, order OrderChange, triage ledger.Entry) error {
	if err := appendWithOrder(ctx, t, order, triage); err != nil {
		return err
	}
	if t.Record.State != sm.Triaged {
		return nil
	}
	ticket, err := ticketText(t.Task())
	if err != nil {
		return err
	}
	return terms.StartSpec(t, ticket)
}

// Suggestion is a triage that nobody has accepted yet.
type Suggestion struct {
	Task  ledger.TaskID `json:"task"`
	Actor sm.Actor      `json:"actor"`
	localmodel.Triage
	Accept []string `json:"accept"` // commands, either of which does
}

// Suggest records what the local model makes of a task's ticket. It moves nothing.
func Suggest(ctx context.Context, s *task.Store, id ledger.TaskID, tell func(news string)) (*Suggestion, error) {
	model, err := agentrun.Local(s.Project, tell)
	if err != nil {
		return nil, err
	}
	var suggestion *Suggestion
	_, err = s.WithoutLock(ctx, id, func(t *task.Session) error {
		if err := t.Record.May(sm.Move{Event: sm.TriageSuggested, Actor: model.Actor, By: t.Caller}); err != nil {
			return t.Explain(err)
		}
		ticket, err := ticketText(t.Task())
		if err != nil {
			return err
		}
		triage, err := model.Client.Triage(ctx, ticket)
		if err != nil {
			return model.Explain(err)
		}
		suggestion = &Suggestion{Task: id, Actor: model.Actor, Triage: triage, Accept: []string{
			fmt.Sprintf("flow triage %s --accept", id),
			fmt.Sprintf("flow triage %s --type %s --complexity %s", id, triage.Type, triage.Complexity),
		}}
		suggested := ledger.TriageSuggested{
			Type: triage.Type, Complexity: triage.Complexity, Missing: triage.Missing, Agent: model.Run(ledger.SuggestTriage),
		}
		return t.Append(ctx, t.DecisionOf(model.Actor, fmt.Sprintf("%s, %s", triage.Type, triage.Complexity), suggested))
	})
	return suggestion, err
}

// ticketText returns a task's title and the latest text of its ticket, which it need not have.
func ticketText(owner *ledger.Task) (string, error) {
	body, err := os.ReadFile(owner.Path(cmp.Or(owner.Origin.File, ledger.TicketFile)))
	if errors.Is(err, fs.ErrNotExist) && owner.Origin.File == "" {
		return owner.Title, nil
	}
	if err != nil {
		return "", fmt.Errorf("read the ticket of %s: %w", owner.ID, err)
	}
	return owner.Title + "\n\n" + string(body), nil
}
