package report

import (
	"slices"

	"flow/internal/problem"
	"flow/internal/text"
	"flow/ledger"
)

// statement is an in-toto Statement, version 1, with the test-result predicate.
type statement struct {
	Type          string     `json:"_type"`
	Subject       []resource `json:"subject"`
	PredicateType string     `json:"predicateType"`
	Predicate     testResult `json:"predicate"`
}

type resource struct {
	Name   string            `json:"name"`
	Digest map[string]string `json:"digest"`
}

type testResult struct {
	Result        string     `json:"result"`
	Configuration []resource `json:"configuration"`
	Passed        []string   `json:"passedTests"`
	Warned        []string   `json:"warnedTests"`
	Failed        []string   `json:"failedTests"`
}

// InToto returns a Statement about the tree that passed or, where no pass stands, about the work as it is now.
// Its tests are the names of gates and the ids of requirements, so it holds nothing of a held-back check.
func (e *Evidence) InToto() (string, error) {
	about := e.present
	if e.Verdict.Passes() || about.Tree == "" && e.Binding != nil {
		about = *e.Binding
	}
	if about.Tree == "" || about.Contract == "" {
		return "", problem.Refused.Errorf("%s has no work under a frozen contract to make a statement about", e.ID).
			WithHint("See its next step with: flow next %s", e.ID)
	}
	result := testResult{
		Configuration: []resource{
			{Name: "contract", Digest: map[string]string{"sha256": string(about.Contract)}},
			{Name: "config", Digest: map[string]string{"sha256": string(about.Config)}},
		},
		Passed: []string{}, Warned: []string{}, Failed: []string{},
	}
	if e.Verdict != Stale && e.Binding != nil && *e.Binding == about {
		for _, gate := range e.Gates {
			result.add(gate)
		}
		for _, requirement := range e.Requirements {
			if requirement.After != nil {
				result.add(*requirement.After)
			}
		}
	}
	switch {
	case !e.Verdict.Passes():
		result.Result = "FAILED"
	case len(result.Warned) > 0:
		result.Result = "WARNED"
	default:
		result.Result = "PASSED"
	}
	document, err := text.JSON(statement{
		Type: "https://in-toto.io/Statement/v1", PredicateType: "https://in-toto.io/attestation/test-result/v0.1",
		Subject: []resource{{Name: string(e.ID), Digest: map[string]string{"gitTree": about.Tree}}}, Predicate: result,
	}, "  ")
	return string(document), err
}

// add lists a check. One that passed by a waiver or with known failures is warned, and one that gave no verdict is in no list.
func (r *testResult) add(check ledger.Check) {
	isExcused := len(check.Known) > 0 || slices.ContainsFunc(check.Findings, func(f ledger.Finding) bool { return f.Waived })
	switch {
	case check.Status == ledger.Failed, check.Status == ledger.Flaky:
		r.Failed = append(r.Failed, check.Name)
	case isExcused:
		r.Warned = append(r.Warned, check.Name)
	case check.Status == ledger.Passed:
		r.Passed = append(r.Passed, check.Name)
	}
}
