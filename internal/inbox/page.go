// Package inbox lets a person decide what waits for them without knowing the command.
// It gathers what each decision takes, records it for exactly that, and lets the task go on.
package inbox

import (
	"context"
	"errors"
	"slices"

	"flow/contract"
	"flow/internal/diff"
	"flow/internal/handler/status"
	"flow/internal/next"
	"flow/internal/problem"
	"flow/internal/project"
	"flow/internal/report"
	"flow/internal/terms"
	"flow/internal/text"
	"flow/internal/verify"
	"flow/ledger"
	sm "flow/statemachine"
)

// Page is all that a person needs to decide one item, held-back checks included.
type Page struct {
	status.Item
	Record  *ledger.Record
	Choices []Choice // none if it takes a command
	Trouble string   // why a part is missing; nothing can then be accepted

	Spec        string           // empty if there is none that can be read
	Terms       *terms.Terms     // to approve
	Outdated    []string         // the checks among them that were written for an earlier spec
	Requirement *contract.Check  // to attest, or whose command to approve
	Findings    []ledger.Finding // to excuse
	Check       *ledger.Check    // that stopped the task
	Advice      string           // the adviser's, on a block
	Evidence    *report.Evidence // for a review, a landing, or a block after a failed review
	Change      *diff.Diff       // nil before the work begins

	subject subject
}

// HasFailedReview reports whether the last review of the files on the page failed them.
func (page *Page) HasFailedReview() bool {
	if page.Change == nil {
		return false
	}
	last := page.Record.History.LastReview(ledger.Binding{Tree: string(page.Change.Tree), Contract: page.Record.ContractSHA})
	return last != nil && last.Name == sm.ReviewFailed
}

// errNotAPerson keeps held-back checks from anyone else.
var errNotAPerson = problem.Sentinel(problem.Refused,
	"only a person may decide in the inbox", "Ask the task's owner to run `flow inbox` in their own terminal.")

// readPage returns the page of the item that a task has now, or nil if it has none.
func readPage(ctx context.Context, p *project.Project, record *ledger.Record) (*Page, error) {
	if !terms.IsPersonAsking(ctx, p) {
		return nil, errNotAPerson
	}
	item := status.ItemFor(ctx, p, &record.Task)
	if item == nil {
		return nil, ctx.Err()
	}
	page := &Page{Item: *item, Record: record}
	if err := errors.Join(page.readChange(ctx, p), page.readDetails(ctx, p)); err != nil {
		explained := problem.Explain(err)
		page.Trouble = p.Redactor(record.Worktree).Document(explained.Message + "\n" + explained.Hint)
	}
	if page.Terms != nil {
		page.Spec = string(text.Normalize(page.Terms.SpecSource))
	} else if _, source, err := terms.ReadSpec(p, &record.Task, terms.Quiet); err == nil {
		page.Spec = string(text.Normalize(source))
	}
	page.subject = subjectOf(page)
	page.Choices = choicesFor(p, page)
	return page, ctx.Err()
}

// ReviewPage returns what a person reads before they review a task outside the inbox. It has no choices.
func ReviewPage(ctx context.Context, p *project.Project, id ledger.TaskID) (*Page, error) {
	record, err := p.Load(id)
	if err != nil {
		return nil, err
	}
	page := &Page{Item: status.Item{Task: id, Title: record.Title, Need: next.Review}, Record: record}
	return page, errors.Join(page.readChange(ctx, p), page.readDetails(ctx, p))
}

func (page *Page) readChange(ctx context.Context, p *project.Project) (err error) {
	if !page.Record.Developed {
		return nil
	}
	page.Change, err = diff.Of(ctx, p, page.Record)
	if page.Need == next.Block || page.Kind == next.Question || page.Kind == next.Approval {
		return nil // these are not about the work, which may be in another clone
	}
	return err
}

func (page *Page) readDetails(ctx context.Context, p *project.Project) (err error) {
	record := page.Record
	switch page.Need {
	case next.Approval, next.Attestation:
		return page.readTerms(p)
	case next.Revision:
		return page.readRevised(p)
	case next.Review, next.Landing, next.Update, next.Closing:
		page.Evidence, err = status.Evidence(ctx, p, record.ID)
		return err
	case next.Block:
		page.Advice = adviceOn(record)
		if page.HasFailedReview() {
			page.Evidence, _ = status.Evidence(ctx, p, record.ID) // a block can be decided without it
		}
	}
	page.Findings = record.History.OpenFindings()
	if setback := record.Setback; setback != nil && setback.Check != nil {
		page.Check = &verify.Reveal(p, &record.Task, []ledger.Check{*setback.Check})[0]
	}
	return nil
}

// readTerms reads the spec, the contract and the check files, and the requirement that the gates wait on, if any.
func (page *Page) readTerms(p *project.Project) error {
	record := page.Record
	current, err := currentTerms(p, record)
	if err != nil {
		return err
	}
	page.Terms = &current
	setback := record.Setback
	if record.ContractSHA == "" || setback == nil || setback.Check == nil || terms.AwaitsConsent(p, record.ID) {
		return nil
	}
	awaited, err := current.CheckNamed(record.ID, setback.Check.Name)
	if err != nil {
		return err
	}
	page.Requirement = &awaited
	return nil
}

func (page *Page) readRevised(p *project.Project) error {
	revised, err := terms.ReadRevised(p, page.Record)
	if err != nil {
		return err
	}
	if len(revised.Unwritten) > 0 {
		return problem.Refused.Errorf("There is no check for %s.", text.List(revised.Unwritten)).
			WithHint("Give each its command, or reject the spec to have it and its checks rewritten.")
	}
	page.Terms, page.Outdated = &revised.Terms, revised.Outdated
	return nil
}

func currentTerms(p *project.Project, record *ledger.Record) (terms.Terms, error) {
	if record.ContractSHA != "" {
		return terms.FrozenOrRefuse(record)
	}
	return terms.ReadProposed(p, &record.Task, terms.Quiet)
}

// adviceOn returns what the adviser has said since the task was blocked, or "".
func adviceOn(record *ledger.Record) string {
	for _, event := range slices.Backward(record.Events) {
		switch detail := event.Detail.(type) {
		case ledger.Advised:
			return detail.Action
		case ledger.Blocked:
			return ""
		}
	}
	return ""
}
