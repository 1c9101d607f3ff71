package status

import (
	"context"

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
	record, err := p.Load(id)
	if err != nil {
		return nil, err
	}
	stale, err := verify.StalenessOf(ctx, p, &record.Task)
	if err != nil {
		return nil, err
	}
	evidence := report.EvidenceOf(record, stale.Reason)
	if terms.HoldsBack(&record.Task) && terms.IsPersonAsking(ctx, p) {
		files, _ := terms.ReadCheckFiles(record.Dir) // any that is left out is drift, of which the page tells
		reveal := func(checks []ledger.Check) []ledger.Check { return verify.Reveal(p, &record.Task, checks) }
		evidence.Reveal(reveal, terms.PathsInFolders(files))
	}
	return ledger.Redacted(evidence, p.Redactor(record.Worktree).Document), nil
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
	figures := tally.Figures(verify.GateNames(p.Config), rulesInForce(p.Config.Hygiene))
	return ledger.Redacted(figures, p.Redactor("").Document), nil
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
