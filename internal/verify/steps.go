package verify

import (
	"context"
	"io"
	"slices"
	"strings"

	"flow/internal/config"
	"flow/internal/gate"
	"flow/internal/task"
	"flow/ledger"
)

// steps is a verification, in its order. To add a step, write its file and list it here.
var steps = []step{
	emptyDiffStep,
	conflictStep,
	stackStep,
	prepareStep,
	gatesStep,
	callersStep,
	requirementsStep,
	hygieneStep,
	obligationsStep,
	baseStep,
	cleanStep,
	redStep,
	proofStep,
	heldStep,
	examStep,
	mutationStep,
	specialCaseStep,
	servicesStep,
	sideEffectsStep,
}

// step is one part of a verification: a check of flow's own, or a group of the project's.
type step struct {
	// name and kind go on the record of a check of flow's own. A group has neither.
	// A task lists those of the kind BuiltInCheck among its gates.
	name string
	kind ledger.CheckKind

	// occasional is true if only some changes get the check. A task does not list it beforehand.
	occasional bool

	// isOff, if set, reports whether the config turns a built-in gate off. A task does not list it then.
	isOff func(*config.Config) bool

	// atCheckpoint is true if the step also runs on unfinished work, when flow run confirms a checkpoint.
	atCheckpoint bool

	// plan returns the checks that the step adds to a run, if any. It is called before any check runs.
	plan func(ctx context.Context, r *run) []gate.Step

	// findings, if set, returns all that the step could object to in a change, without running a command.
	// That lets a person waive a finding which no recorded run has.
	findings func(ctx context.Context, t *task.Session, change Change) ([]ledger.Finding, error)
}

// plan returns the run's checks, in their order.
func (r *run) plan(ctx context.Context) []gate.Step {
	var planned []gate.Step
	for _, s := range steps {
		if r.checkpoint && !s.atCheckpoint {
			continue
		}
		for _, check := range s.plan(ctx, r) {
			if s.name != "" {
				check.Name, check.Kind = s.nameBeside(r.session.Project.Config.Gates), s.kind
			}
			planned = append(planned, r.forCheckpoint(r.withBaseInMind(check)))
		}
	}
	return planned
}

// nameBeside returns the step's name, with a prefix if one of the project's gates has it too.
// A gate keeps its name, so that a new step of flow's breaks nobody's config.
func (s step) nameBeside(gates []config.Gate) string {
	if slices.ContainsFunc(gates, func(configured config.Gate) bool { return strings.EqualFold(configured.Name, s.name) }) {
		return ledger.BuiltInPrefix + s.name
	}
	return s.name
}

// GateNames returns the gates that a task must pass: the project's, and then flow's own.
func GateNames(settings *config.Config) []string {
	var names []string
	for _, configured := range settings.Gates {
		names = append(names, configured.Name)
	}
	for _, s := range steps {
		off := s.isOff != nil && s.isOff(settings)
		if s.kind == ledger.BuiltInCheck && !s.occasional && !off {
			names = append(names, s.nameBeside(settings.Gates))
		}
	}
	return names
}

// judgedBy returns the plan of a step that is one function of flow's.
func judgedBy(judge func(ctx context.Context, log io.Writer) (gate.Result, error)) []gate.Step {
	return []gate.Step{{Judge: judge}}
}
