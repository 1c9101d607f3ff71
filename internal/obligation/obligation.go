// Package obligation follows what a task owes because of something that it did:
// steps that must pass after a command, and files that must change after an edit.
package obligation

import (
	"context"
	"fmt"

	"flow/internal/project"
	"flow/internal/text"
	"flow/ledger"
	sm "flow/statemachine"
)

// Debt is an obligation that is open.
type Debt struct {
	Name string `json:"name"`
	Owed string `json:"owed"`
}

// Debts lists a task's open obligations of both kinds.
func Debts(ctx context.Context, p *project.Project, record *ledger.Record) ([]Debt, error) {
	var debts []Debt
	for _, due := range DueAfterCommands(p.Config, record) {
		var steps []string
		for _, step := range due.Steps {
			steps = append(steps, step.Name)
		}
		owed := fmt.Sprintf("after `%s`, these must pass: %s", due.AfterCommand, text.List(steps))
		debts = append(debts, Debt{Name: due.Name, Owed: owed})
	}
	if len(p.Config.EditObligations()) == 0 || record.State != sm.Developing {
		return debts, nil
	}
	base, err := p.Base(ctx)
	if err != nil {
		return nil, err
	}
	changed, err := p.TouchedFiles(ctx, base, &record.Task)
	if err != nil {
		return nil, err
	}
	for _, finding := range UnmatchedEdits(p.Config, record, changed) {
		if !finding.Waived {
			debts = append(debts, Debt{Name: finding.Rule, Owed: DescribeEdit(finding)})
		}
	}
	return debts, nil
}
