package status

import (
	"context"
	"slices"
	"strings"

	"flow/hygiene"
	"flow/internal/config"
	"flow/internal/project"
	"flow/internal/report"
	"flow/internal/terms"
	"flow/internal/verify"
	"flow/ledger"
)

// Evidence gathers what stands for and against a task. Only a person sees its held-back checks.
func Evidence(ctx context.Context, p *project.Project, id ledger.TaskID) (*report.Evidence, error) {
	return evidenceOf(ctx, p, id, func() bool { return terms.IsPersonAsking(ctx, p) })
}

// ListedEvidence returns the evidence of each task that the page of all lists, with nothing that is held back.
// It leaves out one that cannot be read, with a warning.
func ListedEvidence(ctx context.Context, p *project.Project, figures *report.Figures) ([]*report.Evidence, error) {
	var pages []*report.Evidence
	for _, listed := range figures.Listed() {
		evidence, err := evidenceOf(ctx, p, listed.ID, func() bool { return false })
		switch {
		case ctx.Err() != nil:
			return nil, ctx.Err()
		case err != nil:
			p.Warnf("%s has no page: %v", listed.ID, err)
		default:
			pages = append(pages, evidence)
		}
	}
	return pages, nil
}

func evidenceOf(ctx context.Context, p *project.Project, id ledger.TaskID, mayReveal func() bool) (*report.Evidence, error) {
	record, err := p.Load(id)
	if err != nil {
		return nil, err
	}
	stale, err := verify.StalenessOf(ctx, p, &record.Task)
	if err != nil {
		return nil, err
	}
	evidence, err := verify.EvidenceOf(ctx, p, record, stale.Reason)
	if err != nil {
		return nil, err
	}
	if terms.HoldsBack(&record.Task) && mayReveal() {
		files, _ := terms.ReadCheckFiles(record.Dir) // any that is left out is drift, of which the page tells
		reveal := func(checks []ledger.Check) []ledger.Check { return verify.Reveal(p, &record.Task, checks) }
		evidence.Reveal(reveal, terms.PathsInFolders(files))
	}
	return withoutSecrets(p, record.Worktree, evidence), nil
}

// Figures adds up all tasks. It leaves out those that are damaged, with a warning.
func Figures(ctx context.Context, p *project.Project) (*report.Figures, error) {
	_, damaged, err := p.Rows(ctx)
	if err != nil {
		return nil, err
	}
	ids, err := p.Ledger.IDs()
	if err != nil {
		return nil, err
	}
	tally := report.NewTally(p.World.Now())
	leftOut := map[ledger.TaskID]bool{}
	leaveOut := func(id ledger.TaskID, why error) {
		p.Warnf("%s is left out: %v", id, why)
		tally.LeaveOut(id)
		leftOut[id] = true
	}
	for _, damage := range damaged {
		leaveOut(damage.Task, &damage)
	}
	for _, id := range ids {
		if leftOut[id] {
			continue
		}
		record, err := p.Ledger.Load(id)
		if err != nil {
			leaveOut(id, err)
			continue
		}
		tally.Add(record)
	}
	figures := tally.Figures(gatesBesideTests(p.Config), rulesInForce(p.Config.Hygiene))
	return withoutSecrets(p, "", figures), nil
}

// gatesBesideTests returns the names of the gates that are no test suites, nor are meant to be.
func gatesBesideTests(settings *config.Config) []string {
	return slices.DeleteFunc(verify.GateNames(settings), func(name string) bool {
		return slices.ContainsFunc(settings.Gates, func(gate config.Gate) bool {
			return gate.Name == name && (gate.Role == config.RoleTests || strings.Contains(name, "test") || verify.RunsTests(gate))
		})
	})
}

// rulesInForce returns the hygiene rules that could find something under a config.
func rulesInForce(settings config.Hygiene) []string {
	var rules []string
	for _, rule := range hygiene.RuleNames() {
		unconfigured := rule == "coverage" && settings.Coverage == nil
		if settings.Rules[rule] != hygiene.Off && !unconfigured {
			rules = append(rules, string(rule))
		}
	}
	return rules
}
