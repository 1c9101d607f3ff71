package status

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"slices"
	"strings"
	"time"

	"flow/internal/problem"
	"flow/internal/project"
	"flow/internal/terms"
	"flow/internal/text"
	"flow/ledger"
	sm "flow/statemachine"
)

// ActorKind is what kind of thing an actor is.
type ActorKind string

// The kinds of actor.
const (
	ByPerson  ActorKind = "person"
	ByProgram ActorKind = "program"
	ByModel   ActorKind = "model"
)

// kindOf returns the kind of an event's actor. A model under the prefix script is known by the run that its event records.
func kindOf(event *ledger.Event) ActorKind {
	_, ranModel := ledger.AgentOf(event.Detail)
	switch {
	case event.Actor.IsPerson():
		return ByPerson
	case event.Actor.IsReserved(), event.Actor.Prefix() == sm.Script && !ranModel:
		return ByProgram
	}
	return ByModel
}

// Decider is an actor, and how often it decided each kind of event.
type Decider struct {
	Kind   ActorKind        `json:"kind"`
	Actor  sm.Actor         `json:"actor"`
	Events map[sm.Event]int `json:"events"`
}

// Decision is an event, as far as it tells who decided.
type Decision struct {
	Line  int       `json:"line"`
	Time  time.Time `json:"ts"`
	Event sm.Event  `json:"event"`
	State sm.State  `json:"state"`
	Kind  ActorKind `json:"kind"`
	Actor sm.Actor  `json:"actor"`
	By    sm.Actor  `json:"by,omitempty"`

	Signer string `json:"signer,omitempty"` // the principal who has signed it, or vouched for it
}

// AuditReport is an audit, and who decided.
type AuditReport struct {
	*ledger.Audit
	Deciders []Decider  `json:"deciders"`
	Steps    []Decision `json:"steps,omitempty"` // only for a single task
}

// Verdict returns an error if there is damage.
func (r *AuditReport) Verdict() error {
	if len(r.Damage) == 0 {
		return nil
	}
	var remedies []string
	for _, damage := range r.Damage {
		if remedy := cmp.Or(damage.Remedy, ledger.RepairHint); !slices.Contains(remedies, remedy) {
			remedies = append(remedies, remedy)
		}
	}
	return problem.Failed.Errorf("the ledger is damaged in %s", text.Count(len(r.Damage), "place")).
		WithHint("%s", strings.Join(remedies, "\n"))
}

func (r *AuditReport) nameSigners(byLine map[int]string) {
	for i, step := range r.Steps {
		r.Steps[i].Signer = byLine[step.Line]
	}
}

// Audit checks one task, or all if none is given. It also works where a clean-up took the config.
func Audit(ctx context.Context, world project.World, given string) (*AuditReport, error) {
	p, err := project.OpenWithDefaults(ctx, world)
	hasNoConfig := p != nil && errors.Is(err, fs.ErrNotExist)
	if err != nil && !hasNoConfig {
		return nil, err
	}
	var id ledger.TaskID
	if given != "" {
		id, err = p.TaskID(given)
		if err != nil {
			return nil, err
		}
	}

	result := &AuditReport{}
	deciders := deciderCount{}
	var examined []ledger.TaskID
	visit := func(events []ledger.Event) {
		if slices.ContainsFunc(events, freezesCheckFiles) {
			examined = append(examined, events[0].Task)
		}
		deciders.add(events)
		if id != "" {
			result.Steps = decisionsOf(events)
		}
	}
	scope := ledger.AuditScope{Task: id, AnyPrefix: hasNoConfig, Visit: visit, Signed: result.nameSigners}
	scope.Signers, err = p.Signers(ctx)
	if err != nil {
		return nil, err
	}
	result.Audit, err = p.Ledger.Audit(ctx, scope)
	switch {
	case errors.Is(err, ledger.ErrNoTask):
		return nil, p.ExplainUnknown(id)
	case err != nil:
		return nil, fmt.Errorf("audit the ledger: %w", err)
	case hasNoConfig && result.Tasks == 0:
		return nil, project.NotSetUp(p.Main)
	}
	result.Deciders = deciders.sorted()
	result.Notes = append(result.Notes, driftNotes(p, examined)...)
	return result, nil
}

func freezesCheckFiles(event ledger.Event) bool {
	frozen, ok := event.Detail.(ledger.ContractFrozen)
	return ok && len(frozen.Freeze.CheckFiles) > 0
}

// driftNotes tells of tasks whose terms are not as they were frozen. That is no damage, since a person may edit them.
func driftNotes(p *project.Project, ids []ledger.TaskID) []ledger.Remark {
	var notes []ledger.Remark
	for _, id := range ids {
		record, err := p.Ledger.Load(id)
		if err != nil { // the audit has told of that
			continue
		}
		if record.ContractSHA == "" {
			continue
		}
		if _, drift, _ := terms.ReadFrozen(&record.Task); drift != nil {
			notes = append(notes, ledger.Remark{Task: id, File: record.Dir, Cause: drift.Summary})
		}
	}
	return notes
}

func decisionsOf(events []ledger.Event) []Decision {
	var decisions []Decision
	for i, event := range events {
		decisions = append(decisions, Decision{
			Line: i + 1, Time: event.Time, Event: event.Name, State: event.State,
			Kind: kindOf(&event), Actor: event.Actor, By: event.By,
		})
	}
	return decisions
}

// deciderCount holds each Decider under its kind and actor.
type deciderCount map[string]Decider

func (c deciderCount) add(events []ledger.Event) {
	for i := range events {
		event := &events[i]
		kind := kindOf(event)
		key := string(kind) + string(event.Actor)
		if _, known := c[key]; !known {
			c[key] = Decider{Kind: kind, Actor: event.Actor, Events: map[sm.Event]int{}}
		}
		c[key].Events[event.Name]++
	}
}

func (c deciderCount) sorted() []Decider {
	deciders := []Decider{}
	for _, key := range slices.Sorted(maps.Keys(c)) {
		deciders = append(deciders, c[key])
	}
	return deciders
}
