package verify

import (
	"context"
	"io"

	"flow/hygiene"
	"flow/internal/config"
	"flow/internal/gate"
	"flow/internal/project"
	"flow/internal/task"
	"flow/ledger"
)

// proofStep runs the base's tests on the task's code, and the task's tests on the base's code.
var proofStep = step{name: ledger.ProofCheck, kind: ledger.BuiltInCheck, isOff: isProofOff, plan: planProof, findings: proofFindings}

func isProofOff(settings *config.Config) bool { return settings.Proof == hygiene.Off }

func planProof(_ context.Context, r *run) []gate.Step {
	t := r.session
	if isProofOff(t.Project.Config) {
		return []gate.Step{{Skip: "it is off in " + project.ConfigFile}}
	}
	return judgedBy(func(ctx context.Context, log io.Writer) (gate.Result, error) {
		p, err := newProof(ctx, t, r.change)
		if err != nil {
			return gate.Result{}, err
		}
		p.base, p.changesExpectations = r.base, r.changesExpectations()
		p.hygiene, p.basePassed = r.hygiene, r.hasPassed(baseStep)
		result, err := p.run(ctx, r.trees, log)
		result.Runs = r.trees.takeRuns()
		return result, err
	})
}

func proofFindings(ctx context.Context, t *task.Session, change Change) ([]ledger.Finding, error) {
	p, err := newProof(ctx, t, change)
	if err != nil {
		return nil, err
	}
	var findings []ledger.Finding
	for _, configured := range p.testGates() {
		findings = append(findings, p.bentExpectation(configured))
	}
	for _, requirement := range p.scriptedChecks() {
		findings = append(findings, p.bentScript(requirement))
	}
	for _, requirement := range change.Terms.ProvableChecks() {
		findings = append(findings, p.hollowTest(requirement), p.rewrittenRedTest(requirement))
	}
	return findings, nil
}
