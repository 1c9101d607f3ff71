package verify

import (
	"context"
	"fmt"
	"io"
	"slices"
	"strings"

	"flow/hygiene"
	"flow/internal/gate"
	"flow/internal/git"
	"flow/internal/task"
	"flow/internal/text"
	"flow/internal/workspace"
	"flow/ledger"
)

// conflictStep fails work that adds conflict markers to a file. It comes before the gates, which would fail
// for a reason that is harder to see, or not at all. No setting turns it off; a person may excuse a file.
var conflictStep = step{
	name: "conflicts", kind: ledger.BuiltInCheck, occasional: true, atCheckpoint: true,
	plan: planConflict, findings: markerFindings,
}

func planConflict(ctx context.Context, r *run) []gate.Step {
	findings, err := markerFindings(ctx, r.session, r.change)
	if err == nil && len(findings) == 0 {
		return nil
	}
	return judgedBy(func(_ context.Context, log io.Writer) (gate.Result, error) {
		result := gate.Result{Status: ledger.Passed, Summary: "a person has excused the conflict markers"}
		for _, finding := range findings {
			finding.Waived = r.session.Record.History.Waiver(finding.Fingerprint) != nil
			result.Findings = append(result.Findings, finding)
			fmt.Fprintln(log, finding)
			if !finding.Waived && result.Status == ledger.Passed {
				result.Status, result.Summary = ledger.Failed, finding.Place()+": "+finding.Message
				result.NextAction = remedyOrWaiver(r.session.ID, "Make both changes hold, and remove the markers.", finding.Fingerprint)
			}
		}
		result.Findings = gate.FirstFindings(result.Findings)
		return result, err
	})
}

// markerFindings returns a finding for each file that has more conflict markers than it had on the base.
func markerFindings(ctx context.Context, t *task.Session, change Change) ([]ledger.Finding, error) {
	markers, err := t.Project.Main.ConflictMarkers(ctx, change.Files.Sides())
	if err != nil {
		return nil, fmt.Errorf("look for conflict markers: %w", err)
	}
	var findings []ledger.Finding
	for _, file := range change.Files {
		if file.After == nil {
			continue
		}
		var before git.Markers
		if file.Before != nil {
			before = markers[file.Before.Hash]
		}
		after := markers[file.After.Hash]
		var lines []int
		switch {
		case len(after.Ends) > len(before.Ends):
			lines = after.Ends
		case len(after.Dividers) > len(before.Dividers) && slices.Contains(t.Record.History.Conflicted, file.After.Path):
			lines = after.Dividers // anywhere else it is more likely a rule under a heading
		default:
			continue
		}
		finding := gate.NewFinding("conflict-marker", hygiene.Error, file.After.Path, "a conflict marker is left in the file", string(file.After.Hash))
		finding.Line = lines[0]
		findings = append(findings, finding)
	}
	return findings, nil
}

// finishUpdate completes an update whose conflict has been resolved. One that has not been is a failed verification,
// so that an agent which leaves it runs out of attempts.
func finishUpdate(ctx context.Context, t *task.Session) error {
	unresolved, err := workspace.FinishUpdate(ctx, t)
	if err != nil || len(unresolved) == 0 {
		return err
	}
	summary := "still in conflict with the base, in " + text.List(unresolved)
	check, err := workspace.ConflictCheck(ctx, t, "verify", summary, strings.Join(unresolved, "\n")+"\n", workspace.HowToResolve(t.Task()))
	if err != nil {
		return err
	}
	return t.RecordUnpassed(ctx, ledger.VerifyFailed{GateRun: ledger.GateRun{Checks: []ledger.Check{check}, Files: task.FirstFiles(unresolved)}})
}
