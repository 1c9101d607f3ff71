package inbox

import (
	"context"
	"slices"

	"flow/internal/handler/advance"
	"flow/internal/handler/land"
	"flow/internal/next"
	"flow/internal/project"
	"flow/internal/task"
	"flow/internal/terms"
	sm "flow/statemachine"
)

// The keys of the choices.
const (
	AcceptKey = "a"
	RejectKey = "r"
	LandKey   = "l"
	ReviewKey = "v"
)

// Choice is one way to decide an item.
type Choice struct {
	Key    string
	Label  string // a verb, for the screen
	Prompt string // asks for the words that it cannot do without, if any
	Noted  bool   // it takes words if the person has some

	record useCase // nil if the sequel is all there is to it
	then   sequel  // nil for going on as usual
}

// useCase records a decision on a page, with the person's words.
type useCase func(ctx context.Context, s *task.Store, page *Page, words string) (task.Outcome, error)

// sequel is the slow part of a decision, which takes place in the background.
type sequel func(d *Desk, ctx context.Context, s *task.Store, page *Page) (task.Outcome, error)

var (
	approve = Choice{Key: AcceptKey, Label: "approve", record: recordApproval}
	excuse  = Choice{Key: AcceptKey, Label: "accept", Noted: true, record: recordWaivers}
	attest  = Choice{Key: AcceptKey, Label: "it holds", Noted: true, record: recordAttestation}
	resume  = Choice{Key: AcceptKey, Label: "try again", Noted: true, record: withID(advance.Resume)}
	answer  = Choice{Key: AcceptKey, Label: "answer", Prompt: "Your answer", record: withID(advance.Answer)}
	pass    = Choice{Key: AcceptKey, Label: "pass", Noted: true, record: recordReview(true)}
	landIt  = Choice{Key: AcceptKey, Label: "land", then: (*Desk).landAsShown}
	closeIt = Choice{Key: AcceptKey, Label: "close", then: (*Desk).closeIfMerged}
	revise  = Choice{Key: AcceptKey, Label: "approve", record: recordRevision}
	update  = Choice{Key: AcceptKey, Label: "bring the base in", record: recordUpdate}

	passAndLand  = Choice{Key: LandKey, Label: "pass and land", record: recordReview(true), then: (*Desk).landAsShown}
	passAndClose = Choice{Key: AcceptKey, Label: "pass and close", then: (*Desk).finishMerged}
	overrule     = Choice{Key: AcceptKey, Label: "overrule", Prompt: "Why the work is right", record: recordReview(true)}
	reviewAnyway = Choice{Key: ReviewKey, Label: "review it yourself", record: withID(advance.Resume), then: (*Desk).verifyOnly}

	sendBack = Choice{Key: RejectKey, Label: "reject", Prompt: "What must change", record: withID(advance.Answer)}
	rewrite  = Choice{Key: RejectKey, Label: "reject", Prompt: "What must change", record: returnRevised}
	fail     = Choice{Key: RejectKey, Label: "reject", Prompt: "What must change", record: recordReview(false)}
	abandon  = Choice{Key: RejectKey, Label: "abandon", Prompt: "Why the task is abandoned", record: withID(land.Abandon)}
)

// usualChoices are those of each kind of item, unless choicesOf knows better.
var usualChoices = map[next.Need][]Choice{
	next.Approval:    {approve, sendBack},
	next.Question:    {answer, abandon},
	next.Finding:     {excuse, sendBack},
	next.Attestation: {attest, sendBack},
	next.Review:      {pass, passAndLand, fail},
	next.Block:       {resume, abandon},
	next.Landing:     {landIt, fail},
	next.Revision:    {revise, rewrite},
	next.Update:      {update, fail},
	next.Closing:     {closeIt, abandon},
}

// choicesFor returns the ways to decide a page. What could not be shown whole can only be rejected.
func choicesFor(p *project.Project, page *Page) []Choice {
	return slices.DeleteFunc(slices.Clone(choicesOf(p, page)), func(choice Choice) bool {
		return page.Trouble != "" && choice.Key != RejectKey
	})
}

func choicesOf(p *project.Project, page *Page) []Choice {
	record := page.Record
	_, diverged := p.Diverged()[record.ID]
	switch {
	case diverged: // settling that takes the remote
		return nil
	case page.Need == next.Approval && terms.AwaitsConsent(p, record.ID):
		return []Choice{approve, abandon}
	case page.Need == next.Landing && record.State != sm.Committed: // it was merged elsewhere
		return []Choice{passAndClose, abandon}
	case page.Need == next.Landing && record.PullRequest != "":
		return []Choice{closeIt, fail}
	case page.Need == next.Review && record.State == sm.Developing:
		return []Choice{overrule, sendBack}
	case page.Need == next.Review && page.HasFailedReview():
		return []Choice{overrule, fail}
	case page.Need == next.Block && page.HasFailedReview():
		return []Choice{resume, reviewAnyway, abandon}
	}
	return usualChoices[page.Need]
}
