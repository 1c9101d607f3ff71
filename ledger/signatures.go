package ledger

import (
	"context"
	"fmt"
	"slices"

	"flow/internal/git"
	"flow/internal/signers"
	"flow/internal/text"
	sm "flow/statemachine"
)

// Signatures is how a task's decisions stand with the signers of one commit.
type Signatures struct {
	// Signers names the signer who stands behind a decision, by its line.
	Signers map[int]string
	// Doubts are the other decisions, in the order of the log.
	Doubts []Doubt
	// BlindReview is the review that stands, if it is a model's, came from another clone and has no signer. Anyone could have written it.
	BlindReview *Doubt
	// ContractLacksSigner is true if the task has a contract that no signer has frozen or approved.
	ContractLacksSigner bool

	record *Record
}

// Doubt is a decision that none of today's signers has signed or vouched for.
type Doubt struct {
	Remark
	Decision string // what was decided, and by whom

	// Dated is true if it was in order at the time that the log gives it: there were no signers yet, or its key
	// was still listed. That is no damage, and no proof either, since whoever writes a line chooses its time.
	Dated bool
	// Witnessed is true if it is dated and flow wrote it in this clone. It holds here, and the next signature covers it.
	Witnessed bool
}

// Lacks returns what keeps a stranger to the task's clones, such as a CI job, from relying on its decisions and its contract.
func (s *Signatures) Lacks() []Remark {
	var lacks []Remark
	for _, doubt := range s.Doubts {
		lacks = append(lacks, doubt.Remark)
	}
	if s.ContractLacksSigner {
		lacks = append(lacks, Remark{
			Task: s.record.ID, File: s.record.Path(ContractFile), Cause: "no signer has frozen or approved the contract",
			Remedy: "A signer reads the spec and the contract, and runs: flow approve " + string(s.record.ID),
		})
	}
	return lacks
}

// Obstacles returns the doubts that keep this clone from relying on the task. A closed task's dated decisions have had their effect.
func (s *Signatures) Obstacles() []Doubt {
	return slices.DeleteFunc(slices.Clone(s.Doubts), func(doubt Doubt) bool {
		return doubt.Witnessed || doubt.Dated && s.record.State == sm.Closed
	})
}

// IsSelfEvident reports whether flow wrote all of the task's decisions in this clone, at a time without signers.
// It starts no process.
func (r *Record) IsSelfEvident() bool {
	wrote := r.ownLines()
	for i := range r.Events {
		if event := &r.Events[i]; event.Signature != "" || event.isDecision() && !wrote(i) {
			return false
		}
	}
	return true
}

// ownLines returns a function that reports whether flow wrote the event with an index in this clone.
func (r *Record) ownLines() func(index int) bool {
	known := register(r.home.Register(string(r.ID)))
	return func(index int) bool {
		if index+1 < len(r.Events) {
			return known.wrote(r.Events[index+1].Prev)
		}
		return known.wrote(r.head)
	}
}

func (e *Event) isDecision() bool { return Entry{Actor: e.Actor, Detail: e.Detail}.isDecision() }

// isDecision reports whether the entry needs a signature where there are signers. That does not depend on the task's past.
func (e Entry) isDecision() bool { return e.Actor.IsPerson() && new(Record).MoveOf(e).IsDecision() }

// CheckSignatures holds each of a person's decisions against a list of signers. With a nil list nothing is in doubt.
func (r *Record) CheckSignatures(ctx context.Context, list *signers.List) (*Signatures, error) {
	found := &Signatures{Signers: map[int]string{}, record: r}
	if list == nil {
		return found, nil
	}
	for i := range r.Events {
		event := &r.Events[i]
		if event.Signature == "" {
			continue
		}
		signer, err := list.Signer(ctx, event.signed())
		if err != nil {
			return nil, err
		}
		if signer == "" {
			continue
		}
		for _, line := range event.linesSigned(i + 1) {
			found.Signers[line] = signer
		}
	}
	var err error
	found.Doubts, err = r.doubts(ctx, list, found.Signers)
	if err != nil {
		return nil, err
	}
	found.BlindReview = r.foreignBlindReview(found.Signers)
	found.ContractLacksSigner = r.ContractSHA != "" && !r.isContractSigned(found.Signers)
	return found, nil
}

// linesSigned returns the lines that the signature of the event on a line is for.
func (e *Event) linesSigned(line int) []int {
	earlier := slices.DeleteFunc(slices.Clone(e.Covers), func(covered int) bool { return covered >= line })
	return append(earlier, line)
}

// doubts examines each decision and each signature that has no signer.
func (r *Record) doubts(ctx context.Context, list *signers.List, signerOf map[int]string) ([]Doubt, error) {
	var doubts []Doubt
	var moment signers.Moment
	dated, wrote := map[int]bool{}, r.ownLines()
	for i := range r.Events {
		event, line := &r.Events[i], i+1
		moment = event.advance(moment)
		if signerOf[line] == "" && (event.Signature != "" || event.isDecision()) {
			wasInOrder, err := list.WouldHaveAccepted(ctx, event.signed(), moment)
			if err != nil {
				return nil, err
			}
			dated[line] = wasInOrder
			if wasInOrder && event.Signature != "" {
				for _, covered := range event.linesSigned(line) {
					dated[covered] = true
				}
			}
			doubts = append(doubts, r.doubtAt(line))
		}
		moment.HadSigned = moment.HadSigned || event.Signature != ""
	}
	for i := range doubts {
		doubt, event := &doubts[i], &r.Events[doubts[i].Line-1]
		doubt.Dated = dated[doubt.Line]
		doubt.Witnessed = doubt.Dated && wrote(doubt.Line-1)
		flaw, err := describeFlaw(ctx, list, event, doubt.Dated)
		if err != nil {
			return nil, err
		}
		doubt.Cause = doubt.Decision + " " + flaw
	}
	return doubts, nil
}

// doubtAt begins a doubt about the event on a line.
func (r *Record) doubtAt(line int) Doubt {
	remedy := fmt.Sprintf("If those decisions are genuine, a signer vouches for them with `flow sign %s`. "+
		"If not, end the task with `flow abandon %[1]s`.", r.ID)
	return Doubt{
		Remark:   Remark{Task: r.ID, File: r.Path(eventsFile), Line: line, Remedy: remedy},
		Decision: describeDecision(&r.Events[line-1]),
	}
}

func (r *Record) foreignBlindReview(signerOf map[int]string) *Doubt {
	if r.Verdict == nil {
		return nil
	}
	for i, event := range slices.Backward(r.Events) {
		pass, isPass := event.Detail.(ReviewPassed)
		if !isPass || !pass.Binding.SameWork(*r.Verdict) {
			continue
		}
		if event.Actor.IsPerson() || signerOf[i+1] != "" || r.ownLines()(i) {
			return nil
		}
		doubt := r.doubtAt(i + 1)
		doubt.Dated, doubt.Cause = true, doubt.Decision+" is no person's, and came from another clone"
		return &doubt
	}
	return nil
}

// advance adds what the event tells of its time to what the earlier ones have told.
func (e *Event) advance(moment signers.Moment) signers.Moment {
	if e.Time.After(moment.Time) {
		moment.Time = e.Time
	}
	data, _ := storedDataOf(e.Detail) // an event that was admitted has its data
	if base := git.Hash(data.Base); base != "" && !slices.Contains(moment.Commits, base) {
		moment.Commits = append(moment.Commits, base)
	}
	return moment
}

// isContractSigned reports whether a signer has frozen or approved the task's present contract, since it was last reopened.
func (r *Record) isContractSigned(signerOf map[int]string) bool {
	for i, event := range slices.Backward(r.Events) {
		accepts := false
		switch detail := event.Detail.(type) {
		case Reopened:
			return false
		case ContractFrozen:
			accepts = event.Actor.IsPerson() && detail.Freeze.Contract == r.ContractSHA
		case Approved:
			accepts = slices.Contains(detail.Approvals, Approval{SHA256: r.ContractSHA})
		}
		if accepts && signerOf[i+1] != "" {
			return true
		}
	}
	return false
}

// describeDecision names a decision by what takes effect. It leaves out the summary, which may say anything.
func describeDecision(event *Event) string {
	subject := ""
	switch detail := event.Detail.(type) {
	case FindingWaived:
		subject = fmt.Sprintf(" %s (%s in %s)", detail.Finding.Fingerprint, detail.Finding.Rule, detail.Finding.Path)
	case ContractFrozen:
		subject = fmt.Sprintf(" %.10s", detail.Freeze.Contract)
	case RequirementAttested:
		subject = " " + detail.Requirement
	}
	if binding, bound := BindingOf(event.Detail); bound {
		subject += " for tree " + git.Hash(binding.Tree).Short()
	}
	return text.Line(fmt.Sprintf("%s%s by %s", event.Name, subject, event.Actor))
}

// describeFlaw says why none of today's signers stands behind an event.
func describeFlaw(ctx context.Context, list *signers.List, event *Event, dated bool) (string, error) {
	switch {
	case event.Signature == "" && dated:
		return "has no signature, and is dated before today's signers", nil
	case event.Signature == "":
		return "has no signature, although " + signers.File + " was in force", nil
	}
	key, err := list.KeyOf(ctx, event.signed())
	switch {
	case err != nil:
		return "", err
	case key == "":
		return "has a signature that is not for this line: the signature, the line or an earlier one was altered", nil
	case dated:
		return "is signed with the key " + key + ", which is no longer listed", nil
	}
	return "is signed with the key " + key + ", which " + signers.File + " did not list at that time", nil
}
