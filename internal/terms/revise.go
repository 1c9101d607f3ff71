package terms

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"flow/contract"
	"flow/internal/next"
	"flow/internal/problem"
	"flow/internal/project"
	"flow/internal/task"
	"flow/internal/text"
	"flow/ledger"
	sm "flow/statemachine"
)

// Amendment is a person's word on the checks of a spec that has changed, or on a check that was wrong.
type Amendment struct {
	Commands map[string]string // new ones, by the id of the check
	Keep     []string          // the checks of changed requirements that still apply
}

// revision is a task's spec and contract, set against those of its last freeze.
type revision struct {
	contract.Revision
	frozen  *contract.Contract
	draft   *contract.Contract // for the spec as it is now
	dropped []contract.Check
	source  []byte // of contract.json as it is now

	excusesTests bool
}

// readRevision compares a task's terms with those of its last freeze.
func readRevision(p *project.Project, record *ledger.Record) (*revision, error) {
	spec, specSource, err := ReadSpec(p, &record.Task, Quiet)
	if err != nil {
		return nil, err
	}
	written, source, err := readContract(&record.Task)
	if err != nil {
		return nil, err
	}
	r := &revision{source: source, excusesTests: len(spec.TestChanges) > 0}
	r.Revision, r.frozen = sinceFreeze(record, spec, specSource, written)
	// A draft has no spec_sha, and is for today's spec. Other ids than the frozen ones were written for it too.
	if written.SpecSHA != "" && (sameIDs(written, r.frozen) || !r.renumbers()) {
		written, r.dropped = r.Carry(written)
	}
	r.draft = contract.Draft(string(record.ID), spec, written)
	return r, nil
}

// sinceFreeze returns what has become of the frozen requirements, and the frozen contract.
// If the freeze's copies cannot be read, every requirement counts as changed, and no check as rewritten.
func sinceFreeze(record *ledger.Record, spec *contract.Spec, source []byte, written *contract.Contract) (contract.Revision, *contract.Contract) {
	readCopy := func(name string) []byte {
		content, _ := text.ReadDocument(record.Path(record.History.FrozenCopy(name))) // what is missing does not parse
		return content
	}
	frozen, err := contract.Parse(readCopy(ledger.ContractFile))
	if err != nil {
		frozen = written
	}
	compared, err := contract.CompareSpecs(readCopy(ledger.SpecFile), source)
	if err == nil {
		return compared, frozen
	}
	compared.Before = map[contract.RequirementID]contract.RequirementID{}
	for _, requirement := range spec.Requirements {
		compared.Before[requirement.ID] = requirement.ID
		if frozen.SpecSHA != spec.SHA {
			compared.Changed = append(compared.Changed, requirement.ID)
		}
	}
	return compared, frozen
}

func sameIDs(one, other *contract.Contract) bool {
	return slices.Equal(idsOf(one.Requirements), idsOf(other.Requirements))
}

func (r *revision) renumbers() bool {
	for is, was := range r.Before {
		if is != was {
			return true
		}
	}
	return false
}

func idsOf(checks []contract.Check) []string {
	var ids []string
	for _, check := range checks {
		ids = append(ids, string(check.ID))
	}
	return ids
}

// String names the requirements that differ, as in "R1 changed; R3 added", and what else a person would be freezing.
func (r *revision) String() string {
	var parts []string
	for _, kind := range []struct {
		ids  []contract.RequirementID
		verb string
	}{{r.Changed, "changed"}, {r.Added, "added"}, {r.Removed, "removed"}} {
		if len(kind.ids) > 0 {
			parts = append(parts, text.List(kind.ids)+" "+kind.verb)
		}
	}
	if rewritten := r.Rewritten(r.frozen, r.draft); len(rewritten) > 0 {
		parts = append(parts, "the check of "+text.List(idsOf(rewritten))+" rewritten")
	}
	if r.excusesTests {
		parts = append(parts, string(sm.TestsExcused))
	}
	return strings.Join(parts, "; ")
}

// undecided returns the checks that are missing, and those that were written for what a requirement used to say.
func (r *revision) undecided(keep []string) (outdated, unwritten []string) {
	outdated = slices.DeleteFunc(idsOf(r.Outdated(r.frozen, r.draft)), func(id string) bool {
		return slices.ContainsFunc(keep, func(kept string) bool { return strings.EqualFold(kept, id) })
	})
	return outdated, idsOf(r.draft.Unwritten())
}

// NeedsRevision reports whether a task that was sent back from its work has checks that do not fit its spec.
func NeedsRevision(p *project.Project, owner *ledger.Task) bool {
	if owner.State != sm.Specified || !owner.Developed {
		return false
	}
	if _, err := ReadProposed(p, owner, Quiet); err != nil {
		return true
	}
	record, err := p.Ledger.Load(owner.ID)
	return err == nil && len(OutdatedChecks(p, record)) > 0
}

// RevisionStep returns the step for a task whose terms are no longer those of its last freeze.
// It is for display: Redraft tells of any error.
func RevisionStep(p *project.Project, owner *ledger.Task) next.Step {
	record, err := p.Ledger.Load(owner.ID)
	if err != nil {
		return next.Revise(owner, "", nil)
	}
	r, err := readRevision(p, record)
	if err != nil {
		return next.Revise(owner, "", nil)
	}
	outdated, unwritten := r.undecided(nil)
	return next.Revise(owner, r.String(), append(outdated, unwritten...))
}

// Redraft returns a task whose terms were edited to specified, with a contract for the spec as it is now. Checks of
// unchanged requirements stay, and those of removed ones go. It changes nothing unless the amendment settles the others.
func Redraft(ctx context.Context, t *task.Session, amendment Amendment) error {
	drift, err := driftToRevise(t, amendment)
	if err != nil {
		return err
	}
	// The freeze would be refused too, but the commands would stay for a person to freeze unread.
	if len(amendment.Commands) > 0 && t.Record.Developed && !t.Caller.IsPerson() {
		return problem.Refused.Errorf("%s: only a person may give a check its command once the work has begun", t.ID).
			WithHint("Nothing was changed. To propose one: flow ask %s TEXT", t.ID)
	}
	r, err := readRevision(t.Project, t.Record)
	if err != nil {
		return err
	}
	if err := r.amend(t.ID, amendment); err != nil {
		return err
	}
	source, err := r.draft.Marshal()
	if err != nil {
		return fmt.Errorf("write the draft out: %w", err)
	}
	if err := refuseSecrets(t.Redactor(), contract.File{Path: t.Record.Path(ledger.ContractFile), Content: source}); err != nil {
		return err
	}
	if drift != nil {
		if err := drift.sendBack(ctx, t); err != nil {
			return err
		}
		t.Remarkf("%s", drift.howToCompare(t.Record))
	}
	if bytes.Equal(source, r.source) {
		return nil
	}
	if err := t.May(sm.ContractDrafted); err != nil {
		return err
	}
	if _, err := t.Save(ledger.ContractFile, source); err != nil {
		return err
	}
	if len(r.dropped) > 0 {
		t.Remarkf("These checks went with their requirements: %s", text.List(idsOf(r.dropped)))
	}
	summary := strings.TrimSuffix(text.Count(len(r.draft.Requirements), "check")+"; "+r.String(), "; ")
	return t.Append(ctx, t.Decision(summary, ledger.ContractDrafted{}))
}

// driftToRevise returns how frozen terms have drifted or are about to, or nil for a task that is back at specified already.
func driftToRevise(t *task.Session, amendment Amendment) (*Drift, error) {
	record := t.Record
	switch {
	case record.IsHalted():
		return nil, task.ExplainBlock(t.Task())
	case record.State == sm.Specified && record.History.FrozenCopy(ledger.SpecFile) != "", record.State == sm.Specified && record.Developed:
		return nil, nil
	case record.ContractSHA == "" || record.State == sm.Closed:
		return nil, t.Refusef("%s is %s, and has no frozen spec to revise", t.ID, record.State)
	}
	frozen, drift, err := ReadFrozen(t.Task())
	switch {
	case err != nil || drift != nil:
		return drift, err
	case !amendment.changes(frozen.Contract):
		return nil, problem.Refused.Errorf("the spec and the contract of %s are as they were frozen", t.ID).
			WithHint("Edit %s and run the command again, or replace a check with --check REQ=COMMAND.", record.Path(ledger.SpecFile))
	case !t.Caller.IsPerson():
		return nil, problem.Refused.Errorf("%s: only a person may replace a frozen check", t.ID).
			WithHint("Nothing was changed. To propose one: flow ask %s TEXT", t.ID)
	}
	return &contractDrift, nil
}

// changes reports whether the amendment has a command that a contract does not have under that id.
func (a Amendment) changes(given *contract.Contract) bool {
	for id, command := range a.Commands {
		isSame := func(check contract.Check) bool {
			return strings.EqualFold(string(check.ID), id) && check.Command == command
		}
		if !slices.ContainsFunc(given.Requirements, isSame) {
			return true
		}
	}
	return false
}

// amend puts new commands into the draft, and refuses if any check is then still in doubt.
func (r *revision) amend(id ledger.TaskID, amendment Amendment) error {
	find := func(name string) (*contract.Check, error) {
		at := slices.IndexFunc(r.draft.Requirements, func(check contract.Check) bool { return strings.EqualFold(string(check.ID), name) })
		if at < 0 {
			return nil, problem.BadInput.Errorf("%s has no requirement %q", id, name).
				WithHint("It has %s.", text.List(idsOf(r.draft.Requirements)))
		}
		return &r.draft.Requirements[at], nil
	}
	decided := slices.Clone(amendment.Keep)
	for name, command := range amendment.Commands {
		check, err := find(name)
		if err != nil {
			return err
		}
		check.Command = command
		if check.Kind == contract.KindManual {
			check.Kind = contract.KindNew
		}
		decided = append(decided, name)
	}
	for _, name := range amendment.Keep {
		if _, err := find(name); err != nil {
			return err
		}
	}
	outdated, unwritten := r.undecided(decided)
	var doubts []string
	if len(outdated) > 0 {
		doubts = append(doubts, "the check of "+text.List(outdated)+" was written for what the spec used to say")
	}
	if len(unwritten) > 0 {
		doubts = append(doubts, "there is no check for "+text.List(unwritten))
	}
	if len(doubts) == 0 {
		return nil
	}
	hint := "Nothing was changed. Give each its command:\n  " + next.ReviseCommand(id, append(outdated, unwritten...))
	if len(outdated) > 0 {
		hint += "\nWhere the old command still decides the requirement, say so instead, as in: --keep " + text.ShellWord(outdated[0])
	}
	return problem.Refused.Errorf("%s: %s", id, strings.Join(doubts, ", and ")).WithHint("%s", hint)
}

// OutdatedChecks returns the ids of the proposed checks that were frozen before, for a requirement that has changed since.
func OutdatedChecks(p *project.Project, record *ledger.Record) []string {
	if record.History.FrozenCopy(ledger.SpecFile) == "" {
		return nil
	}
	r, err := readRevision(p, record)
	if err != nil {
		return nil
	}
	outdated, _ := r.undecided(nil)
	return outdated
}

// StillOutdated returns the ids of the proposed checks that were outdated at the last freeze, and are the same as then.
func StillOutdated(p *project.Project, record *ledger.Record) (ids []string) {
	freezes := ledger.All[ledger.ContractFrozen](record)
	if len(freezes) == 0 {
		return nil
	}
	r, err := readRevision(p, record)
	if err != nil {
		return nil
	}
	rewritten := idsOf(r.Rewritten(r.frozen, r.draft))
	for _, check := range r.draft.Requirements {
		was := string(cmp.Or(r.Before[check.ID], check.ID))
		wasOutdated := slices.ContainsFunc(freezes[len(freezes)-1].Detail.Freeze.Requirements, func(frozen ledger.Requirement) bool {
			return frozen.ID == was && frozen.OldCheck
		})
		if wasOutdated && !slices.Contains(rewritten, string(check.ID)) {
			ids = append(ids, string(check.ID))
		}
	}
	return ids
}
