package ci

import (
	"context"
	"fmt"

	"flow/internal/problem"
	"flow/internal/project"
	"flow/internal/signers"
	"flow/internal/task"
	"flow/internal/terms"
	"flow/internal/verify"
	"flow/ledger"
	sm "flow/statemachine"
)

// admit returns what is to be verified, if the pull request has all that no run can give it. It runs no command.
func (c *check) admit(ctx context.Context, record *ledger.Record) (verify.Proposal, error) {
	pr := &c.pullRequest
	if pr.settings == nil {
		return verify.Proposal{}, problem.Failed.Errorf("%s has no %s, so there are no gates to hold %s to", pr.base.Branch, project.ConfigFile, record.ID).
			WithHint("A pull request cannot bring its own. Merge the config first, by itself.")
	}
	if err := requireOpen(record); err != nil {
		return verify.Proposal{}, err
	}
	if pr.fork == pr.head {
		return verify.Proposal{}, problem.Failed.Errorf("%s: %s has the commit %s already, so there is nothing to judge", record.ID, pr.base.Branch, pr.head.Short()).
			WithHint("Check out the task's branch, or name it with --head.")
	}
	frozen, err := c.frozenTerms(record)
	if err != nil {
		return verify.Proposal{}, err
	}
	if err := c.requireSignatures(ctx, record); err != nil {
		return verify.Proposal{}, err
	}
	binding, err := c.requireReview(ctx, record)
	if err != nil {
		return verify.Proposal{}, err
	}
	return verify.Proposal{Terms: frozen, Base: pr.base, Fork: pr.fork, Head: pr.head, Binding: binding}, nil
}

// requireOpen fails a task that has ended, or that waits for a person.
func requireOpen(record *ledger.Record) error {
	lacks := func(standing, command string) error {
		return problem.Failed.Errorf("%s is %s", record.ID, standing).WithHint("A person runs `flow %s %s`, and then: flow sync", command, record.ID)
	}
	switch {
	case record.State == sm.Closed:
		return lacks("closed as "+string(record.Resolution), "reopen")
	case record.Blocked:
		return lacks("blocked", "resume")
	case record.Parked:
		return lacks("parked", "resume")
	case record.IsAsking():
		return lacks("waiting for an answer", "answer")
	}
	return nil
}

// requireSignatures fails a task with a decision or a contract that none of the base's signers stands behind, if it has signers.
func (c *check) requireSignatures(ctx context.Context, record *ledger.Record) error {
	p, base := c.project, c.pullRequest.base
	list, err := signers.At(ctx, p.Main.Checkout, p.World.Env, base.Tip())
	if err != nil {
		return fmt.Errorf("read the signers of %s: %w", base.Branch, err)
	}
	found, err := record.CheckSignatures(ctx, list)
	if err != nil {
		return fmt.Errorf("check the signatures: %w", err)
	}
	if list == nil {
		c.result.notef("%s lists no signers, so nothing shows that a person made the decisions in the ledger.", base.Branch)
	}
	return explainRemarks(record.ID, fmt.Sprintf("the signers of %s do not stand behind it", base.Branch), found.Lacks())
}

// frozenTerms returns the task's terms, if they are as they were frozen, and by somebody who may freeze them.
// A replay cannot tell the latter, since it goes by what the event says of the terms.
func (c *check) frozenTerms(record *ledger.Record) (terms.Terms, error) {
	hint := fmt.Sprintf("A person reads the spec and the contract, and freezes them with `flow advance %s`. Then run: flow sync", record.ID)
	lacks := func(why string) (terms.Terms, error) {
		return terms.Terms{}, problem.Failed.Errorf("%s: %s", record.ID, why).WithHint("%s", hint)
	}
	if record.ContractSHA == "" {
		return lacks("its contract is not frozen")
	}
	frozen, drift, err := terms.ReadFrozen(&record.Task)
	switch {
	case err != nil: // the cause may quote a held-back check
		return lacks("its frozen spec or contract cannot be read")
	case drift != nil:
		return lacks(drift.Summary)
	case frozen.Contract.SpecSHA != frozen.Spec.SHA || frozen.Contract.Task != string(record.ID):
		return lacks("its contract was frozen for another spec or task")
	}
	approved := record.History.IsApprovedAnywhere(ledger.Approval{SHA256: record.ContractSHA})
	facts := sm.Terms{
		Approved:        approved || ledger.Last[ledger.ContractFrozen](record).Actor.IsPerson(),
		ExcusesTests:    len(frozen.Spec.TestChanges) > 0,
		NoProvableCheck: len(frozen.ProvableChecks()) == 0,
	}
	if ground := facts.NeedsPerson(); ground != "" {
		return lacks("no person froze or approved its contract, although it excuses test changes or has no new check to try on the base")
	}
	return frozen, nil
}

// consent lets the contract's commands run: in CI, which is there to run other people's code, or if the user's clone would run them too.
func (c *check) consent(ctx context.Context, t *task.Session) error {
	if !c.forge.isCI {
		// Its config does not matter here, and may be the pull request's.
		own, _ := project.OpenWithDefaults(ctx, c.clone.world)
		if own == nil || !hasSameTerms(own, t.Task()) {
			return explainConsent(t)
		}
		local, err := own.LoadTask(t.ID)
		if err != nil {
			return err
		}
		if err := terms.RequireConsent(own, local); err != nil {
			return err
		}
	}
	_, err := terms.GiveConsent(t)
	return err
}

// hasSameTerms reports whether a project has a task with the very terms of another copy of it.
func hasSameTerms(p *project.Project, other *ledger.Task) bool {
	local, err := p.Ledger.Task(other.ID)
	if err != nil || local.ContractSHA != other.ContractSHA {
		return false
	}
	frozen, _ := terms.FrozenContract(local) // nil if it cannot be read
	return frozen != nil
}

// explainConsent returns the refusal of a contract that the user's clone does not have, or nil if it runs no command.
func explainConsent(t *task.Session) error {
	err := terms.RequireConsent(t.Project, t.Task())
	if err == nil {
		return nil
	}
	return problem.Explain(err).WithHint("Nothing ran. A person fetches the task with `flow sync`, reads the commands and runs: flow approve %s", t.ID)
}
