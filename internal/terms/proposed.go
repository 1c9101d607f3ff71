package terms

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"

	"flow/contract"
	"flow/internal/problem"
	"flow/internal/project"
	"flow/internal/text"
	"flow/ledger"
)

// Warn hears of what is doubtful in a spec or a contract.
type Warn func(message string)

// Quiet is the Warn of a first look, whose warnings the real step will give.
func Quiet(string) {}

func (warn Warn) of(path string, warnings []contract.Problem) {
	for _, warning := range warnings {
		warn(path + ": " + warning.String())
	}
}

const specForm = `### R1: What must be true
#### Scenario: A case that shows it
What happens in that case.`

// ReadSpec reads a task's spec as it is now, and returns it with its source.
func ReadSpec(p *project.Project, owner *ledger.Task, warn Warn) (*contract.Spec, []byte, error) {
	path := owner.Path(ledger.SpecFile)
	source, err := text.ReadDocument(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil, problem.Refused.Errorf("%s has no spec: %s is missing", owner.ID, path).
			WithHint("Write it in this form, then run `flow advance %s`:\n%s", owner.ID, specForm)
	}
	if err != nil {
		return nil, nil, fmt.Errorf("read the spec: %w", err)
	}
	if contract.IsTemplate(source) {
		return nil, nil, problem.Refused.Errorf("%s has no spec yet: %s is still the template", owner.ID, path).
			WithHint("Open it in an editor and fill it in. When it is written, run: flow advance %s", owner.ID)
	}
	if err := refuseSecrets(p.Redactor(owner.Worktree), contract.File{Path: path, Content: source}); err != nil {
		return nil, nil, err
	}
	spec, err := parseSpecOf(owner, source)
	if err != nil {
		return nil, nil, problem.Refused.InFile(path, err).WithHint("Correct it, then run: flow advance %s", owner.ID)
	}
	warn.of(path, spec.Warnings)
	return spec, source, nil
}

// ReadProposed reads a task's terms as they are now, and checks that the spec and the contract fit each other.
func ReadProposed(p *project.Project, owner *ledger.Task, warn Warn) (Terms, error) {
	spec, specSource, err := ReadSpec(p, owner, warn)
	if err != nil {
		return Terms{}, err
	}
	path := owner.Path(ledger.ContractFile)
	proposed, source, err := readContract(owner)
	if errors.Is(err, fs.ErrNotExist) {
		return Terms{}, problem.Refused.Errorf("%s has no contract: %s is missing", owner.ID, path).
			WithHint("Start one with: flow contract draft %s", owner.ID)
	}
	if err != nil {
		return Terms{}, err
	}
	warnings, err := proposed.Validate(string(owner.ID), spec)
	if errors.Is(err, contract.ErrOtherSpec) {
		return Terms{}, problem.Refused.Errorf("%s: its spec_sha is that of another version of the spec", path).
			WithHint("Bring it up to date, keeping its commands, with: flow contract draft %s", owner.ID)
	}
	if err != nil {
		return Terms{}, problem.BadInput.InFile(path, err).WithHint("Correct it, then run: flow contract check %s", owner.ID)
	}
	warn.of(path, warnings)
	files, err := ReadCheckFiles(owner.Dir)
	if err != nil {
		return Terms{}, err
	}
	written := []contract.File{{Path: path, Content: source}}
	for _, file := range InFolders(files) {
		written = append(written, contract.File{Path: owner.Path(file.Path), Content: file.Content})
	}
	if err := refuseSecrets(p.Redactor(owner.Worktree), written...); err != nil {
		return Terms{}, err
	}
	if len(files.Held) > 0 && !proposed.HoldsBack() {
		warn(owner.Path(ledger.HeldFolder) + `: no requirement has "held_back": true, so these files will never run`)
	}
	proposed.Attach(files)
	return Terms{Spec: spec, SpecSource: specSource, Contract: proposed, Files: files}, nil
}

// WouldFreezeAs reports whether the task's files, as they are now, give this frozen contract.
// That takes in the hashes of the spec and the check files.
func WouldFreezeAs(p *project.Project, owner *ledger.Task, contractSource []byte) bool {
	now, err := ReadProposed(p, owner, Quiet)
	if err != nil {
		return false
	}
	source, err := now.FrozenSource()
	return err == nil && bytes.Equal(source, contractSource)
}

// readContract returns a task's contract with its source. If there is none, the error is fs.ErrNotExist.
func readContract(owner *ledger.Task) (*contract.Contract, []byte, error) {
	path := owner.Path(ledger.ContractFile)
	source, err := text.ReadDocument(path)
	if err != nil {
		return nil, nil, fmt.Errorf("read the contract: %w", err)
	}
	parsed, err := contract.Parse(source)
	if err != nil {
		return nil, nil, problem.BadInput.InFile(path, err).
			WithHint("Correct it, or delete it and run: flow contract draft %s", owner.ID)
	}
	return parsed, source, nil
}

// ContractCheck is a contract that was found valid.
type ContractCheck struct {
	Task         ledger.TaskID    `json:"task"`
	Path         string           `json:"path"`
	Valid        bool             `json:"valid"`
	Frozen       bool             `json:"frozen"`
	Requirements []contract.Check `json:"requirements"`
	Files        []string         `json:"check_files,omitempty"`  // from the task's folder
	NeedsPerson  string           `json:"needs_person,omitempty"` // why only a person may freeze it
}

// CheckContract validates a task's contract against its spec. Once the task has an author, only a person sees all of it.
func CheckContract(ctx context.Context, p *project.Project, id ledger.TaskID) (*ContractCheck, error) {
	record, err := p.Load(id)
	if err != nil {
		return nil, err
	}
	if err := keepDrafts(p, &record.Task); err != nil {
		p.Warnf("no spare copy of the spec and the contract was kept: %v", err)
	}
	proposed, err := ReadProposed(p, &record.Task, p.World.Warn)
	if err != nil {
		return nil, err
	}
	check := &ContractCheck{
		Task: id, Path: record.Path(ledger.ContractFile), Valid: true,
		Frozen: record.ContractSHA != "", Requirements: proposed.Contract.Requirements, Files: PathsInFolders(proposed.Files),
	}
	hasSecrets := proposed.Contract.HoldsBack() || len(proposed.Files.Held) > 0
	if hasSecrets && IsWithAuthor(&record.Task) && !IsPersonAsking(ctx, p) {
		check.Requirements = proposed.Contract.ForAuthor().Requirements
		check.Files = PathsInFolders(contract.Files{Open: proposed.Files.Open})
	}
	if check.Frozen {
		_, err = FrozenOrRefuse(record)
	} else {
		check.NeedsPerson, err = WhyPersonMustFreeze(p.Config, record, proposed)
	}
	if err != nil {
		return nil, err
	}
	return check, nil
}
