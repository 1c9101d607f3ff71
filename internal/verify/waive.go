package verify

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"flow/internal/problem"
	"flow/internal/task"
	"flow/internal/terms"
	"flow/ledger"
	sm "flow/statemachine"
)

// Waive records a person's excuse for the findings with these fingerprints: for all of them, or for none.
func Waive(ctx context.Context, s *task.Store, id ledger.TaskID, fingerprints []string, reason string) (task.Outcome, error) {
	return waiveChosen(ctx, s, id, reason, func(t *task.Session) ([]ledger.Finding, error) {
		var findings []ledger.Finding
		for _, fingerprint := range fingerprints {
			finding, err := findFinding(ctx, t, strings.ToLower(strings.Trim(fingerprint, "[] ")))
			if err != nil {
				return nil, err
			}
			if !slices.ContainsFunc(findings, finding.Equal) {
				findings = append(findings, finding)
			}
		}
		return findings, nil
	})
}

// WaiveAll is Waive for the findings that kept the last recorded run from passing. It excuses none that came since.
func WaiveAll(ctx context.Context, s *task.Store, id ledger.TaskID, reason string) (task.Outcome, error) {
	return waiveChosen(ctx, s, id, reason, func(t *task.Session) ([]ledger.Finding, error) {
		return t.Record.History.OpenFindings(), nil
	})
}

func waiveChosen(
	ctx context.Context, s *task.Store, id ledger.TaskID, reason string, choose func(*task.Session) ([]ledger.Finding, error),
) (task.Outcome, error) {
	if err := task.RequireWords(reason, "--reason"); err != nil {
		return task.Outcome{}, err
	}
	return s.WithLock(ctx, id, func(t *task.Session) error {
		if err := t.May(sm.FindingWaived); err != nil {
			return err
		}
		findings, err := choose(t)
		if err != nil {
			return err
		}
		if len(findings) == 0 {
			return problem.Refused.Errorf("%s: the last recorded run left no finding to waive", id).
				WithHint("Run `flow verify %s`, or name the fingerprints that `flow verify %[1]s --no-record` prints.", id)
		}
		var waivers []ledger.Entry
		for _, finding := range findings {
			summary := fmt.Sprintf("%s %s: %s", finding.Rule, finding.Fingerprint, reason)
			waivers = append(waivers, t.Decision(summary, ledger.FindingWaived{Finding: finding, Reason: reason}))
		}
		return t.Append(ctx, waivers...)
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
