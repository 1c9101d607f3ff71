package verify

import (
	"context"
	"fmt"
	"strings"

	"flow/internal/problem"
	"flow/internal/task"
	"flow/internal/terms"
	"flow/ledger"
	sm "flow/statemachine"
)

// Waive records a person's excuse for one finding.
func Waive(ctx context.Context, s *task.Store, id ledger.TaskID, fingerprint, reason string) (task.Outcome, error) {
	if err := task.RequireWords(reason, "--reason"); err != nil {
		return task.Outcome{}, err
	}
	return s.WithLock(ctx, id, func(t *task.Session) error {
		if err := t.May(sm.FindingWaived); err != nil {
			return err
		}
		finding, err := findFinding(ctx, t, strings.ToLower(strings.Trim(fingerprint, "[] ")))
		if err != nil {
			return err
		}
		summary := fmt.Sprintf("%s %s: %s", finding.Rule, finding.Fingerprint, reason)
		return t.Append(ctx, t.Decision(summary, ledger.FindingWaived{Finding: finding, Reason: reason}))
	})
}

// findFinding looks for a fingerprint in the recorded runs, and then in today's change. Nothing is waived unseen.
func findFinding(ctx context.Context, t *task.Session, fingerprint string) (ledger.Finding, error) {
	if recorded := t.Record.History.Finding(fingerprint); recorded != nil {
		return *recorded, nil
	}
	frozen, err := terms.FrozenOrRefuse(t.Record)
	if err != nil {
		return ledger.Finding{}, err
	}
	change, err := CurrentChange(ctx, t, frozen)
	if err != nil {
		return ledger.Finding{}, err
	}
	for _, s := range steps {
		if s.findings == nil {
			continue
		}
		findings, err := s.findings(ctx, t, change)
		if err != nil {
			return ledger.Finding{}, err
		}
		for _, finding := range findings {
			if finding.Fingerprint == fingerprint {
				return finding, nil
			}
		}
	}
	return ledger.Finding{}, problem.BadInput.Errorf("%s has no finding with the fingerprint %q", t.ID, fingerprint).
		WithHint("`flow verify %s --no-record` prints each finding with its fingerprint in brackets.", t.ID)
}

// remedyOrWaiver returns the next action for a finding that blocks: its remedy, and how a person excuses it.
func remedyOrWaiver(id ledger.TaskID, remedy, fingerprint string) string {
	return fmt.Sprintf("%s\nOnly a person can excuse it: flow waive %s %s --reason REASON", remedy, id, fingerprint)
}
