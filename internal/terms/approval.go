package terms

import (
	"strings"

	"flow/contract"
	"flow/internal/config"
	"flow/internal/problem"
	"flow/internal/task"
	"flow/internal/text"
	"flow/ledger"
	sm "flow/statemachine"
)

// ApprovalOf returns a person's consent to a check's exact command or, if it is manual, to its statement.
func ApprovalOf(check contract.Check) ledger.Approval {
	if check.Kind == contract.KindManual {
		return ledger.ManualApproval(string(check.ID), check.Statement)
	}
	return ledger.CommandApproval(string(check.ID), check.Command)
}

// WhyPersonMustFreeze says why the rules let only a person freeze the proposed terms, or returns "".
func WhyPersonMustFreeze(settings *config.Config, record *ledger.Record, proposed Terms) (string, error) {
	facts, err := freezeFacts(settings, record, proposed)
	if err != nil {
		return "", err
	}
	return describeGround(facts), nil
}

// MayFreeze returns an error unless the caller may freeze the proposed terms.
// Nobody may while the spec has an open question.
func MayFreeze(t *task.Session, proposed Terms) error {
	if questions := proposed.Spec.Unsettled; len(questions) > 0 {
		lines := make([]string, len(questions))
		for i, question := range questions {
			lines[i] = t.Record.Path(ledger.SpecFile) + ": " + question.String()
		}
		return problem.Refused.Errorf("%s", strings.Join(lines, "\n")).
			WithHint("Ask the task's owner, then run: flow advance %s", t.ID)
	}
	facts, err := freezeFacts(t.Project.Config, t.Record, proposed)
	if err != nil {
		return err
	}
	err = t.Record.May(sm.Move{Event: sm.ContractFrozen, Actor: t.Caller, Terms: facts})
	if task.ReasonOf(err) != sm.NeedsPerson {
		return t.Explain(err)
	}
	return problem.Refused.Errorf("%s: only a person may freeze this contract, because %s", t.ID, describeGround(facts)).
		WithHint("Ask the task's owner to read the spec and the contract, and to run in their own terminal one of:\n"+
			"  flow advance %s\n  flow approve %[1]s", t.ID)
}

// freezeFacts adds what the files and the config tell of a freeze to what the log does.
func freezeFacts(settings *config.Config, record *ledger.Record, proposed Terms) (sm.Terms, error) {
	freeze, err := proposed.Freeze()
	if err != nil {
		return sm.Terms{}, err
	}
	facts := record.TermsOf(freeze)
	facts.WrittenByAgent = settings.Run.Approval && record.History.AgentWroteTerms
	facts.ExcusesTests = len(proposed.Spec.TestChanges) > 0
	facts.NoProvableCheck = len(proposed.ProvableChecks()) == 0
	return facts, nil
}

// describeGround says why only a person may freeze, or returns "" if any caller may.
func describeGround(facts sm.Terms) string {
	ground := facts.NeedsPerson()
	if ground == sm.ManualRequirement {
		return string(ground) + ": " + text.List(facts.UnapprovedManual)
	}
	return string(ground)
}
