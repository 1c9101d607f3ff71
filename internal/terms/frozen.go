package terms

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path"

	"flow/contract"
	"flow/internal/problem"
	"flow/internal/task"
	"flow/internal/text"
	"flow/ledger"
	sm "flow/statemachine"
)

// Drift is a frozen file that is no longer what was frozen.
type Drift struct {
	Summary string

	file   string // from the task's folder
	detail ledger.Detail
}

var (
	specDrift     = Drift{"the spec changed after the freeze", ledger.SpecFile, ledger.SpecChanged{}}
	contractDrift = Drift{"the contract changed after the freeze", ledger.ContractFile, ledger.ContractChanged{}}
	filesDrift    = Drift{"the check files changed after the freeze", ledger.CheckFilesCopy, ledger.ContractChanged{}}
)

// ReadFrozen returns a task's frozen terms, or else how they have drifted. It parses the very bytes that it hashed.
func ReadFrozen(owner *ledger.Task) (Terms, *Drift, error) {
	specSource, changed, err := readUnchanged(owner, ledger.SpecFile, owner.SpecSHA)
	if err != nil {
		return Terms{}, nil, err
	}
	if changed {
		return Terms{}, &specDrift, nil
	}
	contractSource, changed, err := readUnchanged(owner, ledger.ContractFile, owner.ContractSHA)
	if err != nil {
		return Terms{}, nil, err
	}
	if changed {
		return Terms{}, &contractDrift, nil
	}
	spec, err := parseSpecOf(owner, specSource)
	if err != nil {
		return Terms{}, nil, problem.CannotRun.InFile(owner.Path(ledger.SpecFile), err)
	}
	frozen, err := contract.Parse(contractSource)
	if err != nil {
		return Terms{}, nil, problem.CannotRun.InFile(owner.Path(ledger.ContractFile), err)
	}
	files, err := ReadCheckFiles(owner.Dir)
	if err != nil && problem.Explain(err).Kind != problem.BadInput {
		return Terms{}, nil, err
	}
	wasRefused := err != nil // so it was not there at the freeze
	if wasRefused || files.Hash() != frozen.FilesSHA {
		return Terms{}, &filesDrift, nil
	}
	frozen.Attach(files)
	return Terms{Spec: spec, SpecSource: specSource, Contract: frozen, Files: files}, nil, nil
}

// parseSpecOf reads a task's spec. While that is the frozen one, it has the requirements that were frozen.
func parseSpecOf(owner *ledger.Task, source []byte) (*contract.Spec, error) {
	if owner.ContractSHA == "" || ledger.Digest(contract.Hash(source)) != owner.SpecSHA {
		return contract.ParseSpec(source)
	}
	var frozen []contract.RequirementID
	for _, requirement := range owner.Requirements {
		frozen = append(frozen, contract.RequirementID(requirement.ID))
	}
	return contract.ParseFrozenSpec(source, frozen)
}

// readUnchanged reads a frozen file. One that is missing, or has outgrown its limit, has changed.
func readUnchanged(owner *ledger.Task, name string, frozen ledger.Digest) (source []byte, changed bool, err error) {
	source, err = text.ReadDocument(owner.Path(name))
	if errors.Is(err, fs.ErrNotExist) || len(source) > text.MaxDocument {
		return nil, true, nil
	}
	if err != nil {
		return nil, false, fmt.Errorf("read the frozen %s: %w", path.Base(name), err)
	}
	return source, ledger.Digest(contract.Hash(source)) != frozen, nil
}

// FrozenContract returns a task's contract, or nil if it is not frozen or has drifted.
func FrozenContract(owner *ledger.Task) (*contract.Contract, error) {
	if owner.ContractSHA == "" {
		return nil, nil
	}
	frozen, _, err := ReadFrozen(owner)
	return frozen.Contract, err
}

// FrozenOrRefuse returns a task's frozen terms. If they have drifted, it refuses and records nothing.
func FrozenOrRefuse(record *ledger.Record) (Terms, error) {
	frozen, drift, err := ReadFrozen(&record.Task)
	if drift != nil {
		return Terms{}, problem.Refused.Errorf("%s: %s", record.ID, drift.Summary).
			WithHint("Undo that, or the next step returns the task to specified.\n%s", drift.howToCompare(record))
	}
	return frozen, err
}

// FrozenOrSendBack returns a task's frozen terms. If they have drifted, it sends the task back to specified and refuses.
func FrozenOrSendBack(ctx context.Context, t *task.Session) (Terms, error) {
	frozen, drift, err := ReadFrozen(t.Task())
	if drift == nil {
		return frozen, err
	}
	if err := drift.sendBack(ctx, t); err != nil {
		return Terms{}, err
	}
	kept := ""
	if t.Record.Worktree != "" {
		kept = "; its worktree is kept"
	}
	return Terms{}, problem.Refused.Errorf("%s: %s, so the task is back at specified%s", t.ID, drift.Summary, kept).
		WithHint("%s\n%s", drift.howToCompare(t.Record), t.Next())
}

func (d *Drift) sendBack(ctx context.Context, t *task.Session) error {
	return t.Append(ctx, t.DecisionOf(sm.Bookkeeper, d.Summary, d.detail))
}

// howToCompare returns the command that shows the change, or "" if the freeze kept no copy.
func (d *Drift) howToCompare(record *ledger.Record) string {
	frozenCopy := record.History.FrozenCopy(d.file)
	if frozenCopy == "" {
		return ""
	}
	if d.file == ledger.CheckFilesCopy {
		return "Those that were frozen are kept in " + record.Path(frozenCopy)
	}
	return fmt.Sprintf("See the change with: diff %s %s",
		text.ShellWord(record.Path(frozenCopy)), text.ShellWord(record.Path(d.file)))
}
