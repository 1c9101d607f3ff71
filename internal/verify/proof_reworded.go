package verify

import (
	"context"
	"maps"
	"slices"

	"flow/hygiene"
	"flow/internal/config"
	"flow/internal/testrun"
	"flow/ledger"
)

// confirmRewordings fails for each doubt of hygiene's that no run has settled.
// Hygiene only warns of those because the old tests are run, so a doubt about any other test blocks.
func (p *proof) confirmRewordings(ctx context.Context) error {
	if len(p.hygiene.Unconfirmed(nil)) == 0 {
		return nil
	}
	held, err := p.heldTests(ctx)
	if err != nil {
		return err
	}
	for _, doubt := range p.hygiene.Unconfirmed(held) {
		doubt.Message += ", and no run of the old tests shows that nothing is lost"
		p.addFinding(findingsForRecord([]hygiene.Finding{doubt})[0], doubt.Remedy)
	}
	return nil
}

// heldTests names the tests that pass on the base, and are shown to pass on the new code both as they were and as they are.
func (p *proof) heldTests(ctx context.Context) ([]string, error) {
	if !p.basePassed || len(p.gaps) > 0 || len(p.mixed) > 0 {
		return nil, nil
	}
	var held []string
	for _, configured := range p.testGates() {
		base, err := p.base.of(ctx, gateCheck(configured), false)
		if err != nil {
			return nil, err
		}
		for _, test := range base.With(testrun.Passed) {
			held = append(held, test.String())
		}
	}
	return held, nil
}

// hasPassed reports whether a step's check has run and passed.
func (r *run) hasPassed(s step) bool {
	name := s.nameBeside(r.session.Project.Config.Gates)
	return slices.ContainsFunc(r.results, func(check ledger.Check) bool { return check.Name == name && check.Status == ledger.Passed })
}

// verdictSeverities returns the config's severities of hygiene's rules. Where the proof cannot fail, a doubt is an error.
func verdictSeverities(settings *config.Config) map[hygiene.RuleName]hygiene.Severity {
	severities := map[hygiene.RuleName]hygiene.Severity{}
	maps.Copy(severities, settings.Hygiene.Rules)
	if settings.Proof != hygiene.Error && severities[hygiene.Reworded] != hygiene.Off {
		severities[hygiene.Reworded] = hygiene.Error
	}
	return severities
}
