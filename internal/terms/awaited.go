package terms

import (
	"flow/contract"
	"flow/internal/next"
	"flow/internal/project"
	"flow/internal/text"
	"flow/ledger"
)

// PersonsStep returns the step that a specified task's terms ask of a person before the freeze, if they ask for one.
// Terms that are unfinished or faulty are still their author's. It is for display: the freeze tells of any error.
func PersonsStep(p *project.Project, owner *ledger.Task) (_ next.Step, found bool) {
	source, _ := text.ReadDocument(owner.Path(ledger.SpecFile)) // a missing spec does not parse
	spec, err := contract.ParseSpec(source)
	if err != nil {
		return next.Step{}, false
	}
	if len(spec.Unsettled) > 0 {
		return next.SettleSpec(owner, p.Redactor(owner.Worktree).Document(spec.Unsettled[0].String())), true
	}
	written, _, err := readContract(owner)
	if err != nil {
		return next.Step{}, false
	}
	record, err := p.Ledger.Load(owner.ID)
	if err != nil || record.History.ContractStandsRejected || record.History.UnfinishedStep != "" {
		return next.Step{}, false
	}
	// Most terms ask for nobody, and this spares a long queue the search of each for secrets.
	if why, _ := WhyPersonMustFreeze(p.Config, record, Terms{Spec: spec, Contract: written}); why == "" {
		return next.Step{}, false
	}
	proposed, err := ReadProposed(p, owner, Quiet)
	if err != nil {
		return next.Step{}, false
	}
	why, _ := WhyPersonMustFreeze(p.Config, record, proposed)
	return next.ApproveTerms(owner.ID, why), why != ""
}
