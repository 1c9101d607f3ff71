package kickoff

import (
	"cmp"
	"context"

	"flow/contract"
	"flow/internal/handler/intake"
	"flow/internal/problem"
	"flow/internal/project"
	"flow/internal/terms"
	"flow/ledger"
)

// Request is a task as `flow do` is given it.
type Request struct {
	Ticket           intake.Ticket
	Type, Complexity string   // each has a default
	Checks           []string // a command for each new requirement
	Quick            bool     // the gates are the only requirement
	Land             bool     // a person's word to land it if it passes with nothing to ask
}

// hasTerms reports whether the request says all that its spec and contract need.
func (r Request) hasTerms() bool { return r.Quick || len(r.Checks) > 0 }

// triageOf returns the type and the complexity for a task, which may have them already.
func (r Request) triageOf(earlier *ledger.Task) (taskType, complexity string) {
	usual := "feature"
	if r.Quick {
		usual = "chore"
	}
	return cmp.Or(r.Type, string(earlier.Type), usual), cmp.Or(r.Complexity, string(earlier.Complexity), "small")
}

// check finds what is wrong with a request before a task is made of it.
func (r Request) check(ctx context.Context, p *project.Project) error {
	if _, err := r.Ticket.CheckedTitle(); err != nil {
		return problem.Explain(err).WithHint("Say in a short first line what is to be done. More may follow on further lines.")
	}
	taskType, complexity := r.triageOf(&ledger.Task{})
	if _, err := problem.OneOf(taskType, "--type", ledger.TaskTypes()); err != nil {
		return err
	}
	if _, err := problem.OneOf(complexity, "--complexity", ledger.Complexities()); err != nil {
		return err
	}
	if err := (contract.Request{Commands: r.Checks}).Validate(); err != nil {
		return problem.BadInput.Errorf("%w", err).WithHint("Give --check a command that fails now, and passes once the work is done.")
	}
	for _, command := range r.Checks {
		if err := terms.RefuseSecretsIn(p, "--check", command); err != nil {
			return err
		}
	}
	return r.checkCaller(ctx, p)
}

// checkCaller refuses at once what the freeze or the landing would refuse later.
func (r Request) checkCaller(ctx context.Context, p *project.Project) error {
	caller, err := p.Caller(ctx)
	switch {
	case err != nil:
		return err
	case r.Quick && !caller.IsPerson():
		return problem.Refused.Errorf("only a person may start a task with no check of its own, and %s is not one", caller).
			WithHint("Give --check CMD in place of --quick, or ask the owner to run this in their own terminal.")
	case r.Land && !caller.IsPerson():
		return problem.Refused.Errorf("only a person may land a task, and %s is not one", caller).
			WithHint("Leave --land out, or ask the owner to run this in their own terminal.")
	}
	return nil
}
