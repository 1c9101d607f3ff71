package terms

import (
	"flow/contract"
	"flow/internal/project"
	"flow/ledger"
)

// Revised are the terms that Redraft would leave if every check were kept.
type Revised struct {
	Terms
	Outdated  []string // the checks that were written for what their requirements used to say
	Unwritten []string // the requirements that have no check
}

// ReadRevised returns a task's edited terms, and changes nothing.
func ReadRevised(p *project.Project, record *ledger.Record) (Revised, error) {
	r, err := readRevision(p, record)
	if err != nil {
		return Revised{}, err
	}
	spec, source, err := ReadSpec(p, &record.Task, Quiet)
	if err != nil {
		return Revised{}, err
	}
	files, err := ReadCheckFiles(record.Dir)
	if err != nil {
		return Revised{}, err
	}
	written := append(InFolders(files), contract.File{Path: ledger.ContractFile, Content: r.source})
	if err := refuseSecrets(p.Redactor(record.Worktree), written...); err != nil {
		return Revised{}, err
	}
	revised := Revised{Terms: Terms{Spec: spec, SpecSource: source, Contract: r.draft, Files: files}}
	revised.Outdated, revised.Unwritten = r.undecided(nil)
	return revised, nil
}
