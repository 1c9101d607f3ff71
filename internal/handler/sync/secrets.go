package sync

import (
	"context"
	"fmt"
	"os"

	"flow/internal/problem"
	"flow/internal/project"
	"flow/internal/task"
	"flow/internal/text"
	"flow/ledger"
	sm "flow/statemachine"
)

// secretChoice is a person's word on a task whose trace holds a secret.
type secretChoice string

const (
	keepHere secretChoice = "keep" // the task stays on this machine, and stops no sync
	sendIt   secretChoice = "send" // the secret is revoked, or never was one
)

// chooseForSecret takes in --secret, and returns the task that may be sent as it is, if any.
func chooseForSecret(ctx context.Context, s *task.Store, request Request) (cleared ledger.TaskID, err error) {
	if request.Task == "" || request.Keep != "" {
		return "", problem.BadInput.Errorf("--secret needs --task, and does not go with --keep").
			WithHint("For example: flow sync --task UP-412 --secret keep")
	}
	choice, err := problem.OneOf(request.Secret, "--secret", []secretChoice{keepHere, sendIt})
	if err != nil {
		return "", err
	}
	id, err := s.Project.TaskID(request.Task)
	if err != nil {
		return "", err
	}
	_, err = s.WithoutLock(ctx, id, func(t *task.Session) error {
		if sm.MayChooseLine(t.Caller) != nil {
			return t.NeedsPerson("the choice about a secret")
		}
		return nil
	})
	switch {
	case err != nil:
		return "", err
	case choice == keepHere:
		return "", project.CreateFile(keptHerePath(s.Project, id), nil)
	}
	if err := os.RemoveAll(keptHerePath(s.Project, id)); err != nil {
		return "", fmt.Errorf("withdraw the choice to keep %s here: %w", id, err)
	}
	return id, nil
}

// StaysHere reports whether a person has chosen to keep a task on this machine.
func StaysHere(p *project.Project, id ledger.TaskID) bool {
	_, err := os.Stat(keptHerePath(p, id))
	return err == nil
}

// keptHerePath returns the file whose presence says that a person has chosen to keep a task on this machine.
func keptHerePath(p *project.Project, id ledger.TaskID) string {
	return p.LocalPath("unsent", string(id))
}

// refuseSecrets returns an error that names the tasks which were held back for a secret.
func (r *Report) refuseSecrets() error {
	var unsent []ledger.TaskID
	for _, one := range r.Tasks {
		if one.Secret != "" {
			unsent = append(unsent, one.Task)
		}
	}
	if len(unsent) == 0 {
		return nil
	}
	return problem.Blocked.Errorf("not sent, because the record holds a secret: %s", text.List(unsent)).
		WithHint("The other tasks were synced. %s", r.secretChoices(unsent[0]))
}

// secretChoices tells a person what can be done about a task that holds a secret.
func (r *Report) secretChoices(id ledger.TaskID) string {
	return fmt.Sprintf("A record cannot be edited, so a person chooses for each task.\n"+
		"To keep it on this machine, where work on it can go on:\n  flow sync %[1]s --task %[2]s --secret keep\n"+
		"To send it as it is, once the secret is revoked or if it is none:\n  flow sync %[1]s --task %[2]s --secret send",
		text.ShellWord(r.Remote), id)
}
