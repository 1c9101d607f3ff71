package terms

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"

	"flow/contract"
	"flow/internal/project"
	"flow/internal/task"
	"flow/internal/text"
	"flow/ledger"
)

// StartSpec gives a task that has no spec its ticket as one, if that lists acceptance criteria, and otherwise the template.
// The ticket's first line is its title.
func StartSpec(t *task.Session, ticket string) error {
	source := []byte("# " + strings.TrimSpace(ticket) + "\n")
	spec, err := contract.ParseSpec(source)
	if err != nil || spec.Format != contract.StoryFormat || HasSpec(t.Task()) {
		return saveIfMissing(t, ledger.SpecFile, []byte(contract.Template))
	}
	t.Remarkf("The spec is filled in from the ticket's acceptance criteria, with %s.", text.Count(len(spec.Requirements), "requirement"))
	return replace(t, ledger.SpecFile, source)
}

// StartContract gives a task that has no contract one whose commands are yet to be written.
// It has the spec's requirements, or a single one while there is no spec.
func StartContract(t *task.Session) error {
	started := contract.Request{Title: t.Record.Title, Commands: []string{""}}.Contract(string(t.ID))
	if spec, _, err := ReadSpec(t.Project, t.Task(), Quiet); err == nil {
		started = contract.Draft(string(t.ID), spec, nil)
	}
	source, err := started.Marshal()
	if err != nil {
		return fmt.Errorf("write the contract out: %w", err)
	}
	return saveIfMissing(t, ledger.ContractFile, source)
}

func saveIfMissing(t *task.Session, name string, content []byte) error {
	if _, err := os.Lstat(t.Record.Path(name)); !errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	_, err := t.Save(name, content)
	return err
}

// HasSpec reports whether somebody has begun a task's spec, so that it is neither missing nor the template.
func HasSpec(owner *ledger.Task) bool {
	source, err := text.ReadDocument(owner.Path(ledger.SpecFile))
	return !errors.Is(err, fs.ErrNotExist) && !contract.IsTemplate(source)
}

// WriteRequest writes the spec and the contract of a request. It keeps a copy of whatever they replace.
func WriteRequest(t *task.Session, request contract.Request) error {
	source, err := request.Contract(string(t.ID)).Marshal()
	if err != nil {
		return fmt.Errorf("write the contract out: %w", err)
	}
	if err := replace(t, ledger.SpecFile, request.Spec()); err != nil {
		return err
	}
	return replace(t, ledger.ContractFile, source)
}

// RefuseSecretsIn returns an error if a command that is meant for a contract holds a secret.
func RefuseSecretsIn(p *project.Project, source, command string) error {
	return refuseSecrets(p.Redactor(""), contract.File{Path: source, Content: []byte(command)})
}

// replace writes a file of the task. It keeps a copy of what was there, unless that is the template.
func replace(t *task.Session, name string, content []byte) error {
	if name == ledger.SpecFile && !HasSpec(t.Task()) {
		_, err := t.Save(name, content)
		return err
	}
	return t.ReplaceKeepingCopy(name, content)
}
