package status

import (
	"context"
	"fmt"
	"slices"

	"flow/internal/diff"
	"flow/internal/next"
	"flow/internal/project"
	"flow/internal/terms"
	"flow/internal/verify"
	"flow/ledger"
	sm "flow/statemachine"
)

// Board is every task, the most pressing first.
type Board struct {
	Tasks []ledger.Task `json:"tasks"`
	boardFacts
	Next map[ledger.TaskID]next.Step `json:"-"`
}

// boardFacts is all of a board but its tasks.
type boardFacts struct {
	Damaged     []ledger.DamageError            `json:"damaged,omitempty"`
	Concurrency int                             `json:"concurrency"`
	MaxAttempts int                             `json:"max_attempts"`
	Stale       map[ledger.TaskID]string        `json:"stale,omitempty"` // how the files of a task with a verdict have outrun it
	Diverged    project.Diverged                `json:"diverged,omitempty"`
	Working     map[ledger.TaskID]Working       `json:"working,omitempty"`
	Overlaps    []Overlap                       `json:"overlaps,omitempty"`
	Positions   map[ledger.TaskID]diff.Position `json:"positions,omitempty"` // of the tasks that are behind the base, or in it

	locate locator
	parked map[ledger.TaskID]bool
}

// Lane is a part of the board.
type Lane int

// The lanes, from the most pressing.
const (
	NeedsPerson Lane = iota
	Active
	Queued
	Done
)

// LaneOf returns the part of the board that a task belongs in.
func (b *Board) LaneOf(task *ledger.Task) Lane { return b.laneOf(task.ID, task.State, b.Next[task.ID]) }

func (f boardFacts) laneOf(id ledger.TaskID, state sm.State, step next.Step) Lane {
	_, isAtWork := f.Working[id]
	switch {
	case step.Person:
		return NeedsPerson
	case state == sm.Closed:
		return Done
	case state.Before(sm.Developing) && !isAtWork, f.parked[id]:
		return Queued
	}
	return Active
}

// Awaited returns the tasks that keep one from starting, as far as their records tell.
func (b *Board) Awaited(task *ledger.Task) []ledger.TaskID {
	if !task.State.Before(sm.Developing) {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(task.After), func(id ledger.TaskID) bool {
		return slices.ContainsFunc(b.Tasks, func(other ledger.Task) bool {
			return other.ID == id && other.Resolution == ledger.Merged
		})
	})
}

// BoardOf lists a project's tasks, and where they are in each other's way.
func BoardOf(ctx context.Context, p *project.Project) (*Board, error) {
	board, err := boardWithoutOverlaps(ctx, p)
	if err != nil {
		return nil, err
	}
	board.Overlaps = findOverlaps(ctx, p, board.Tasks)
	return board, nil
}

func boardWithoutOverlaps(ctx context.Context, p *project.Project) (*Board, error) {
	rows, facts, err := readBoard(ctx, p)
	if err != nil {
		return nil, err
	}
	board := &Board{Tasks: []ledger.Task{}, boardFacts: facts, Next: map[ledger.TaskID]next.Step{}}
	var lanes [Done + 1][]ledger.Task
	for _, row := range rows {
		task, err := row.Task()
		if err != nil {
			return nil, fmt.Errorf("read a task from the index: %w", err)
		}
		board.Next[task.ID] = facts.nextStepOf(ctx, p, &task)
		lane := board.LaneOf(&task)
		lanes[lane] = append(lanes[lane], task)
	}
	board.Tasks = append(board.Tasks, slices.Concat(lanes[:]...)...)
	return board, nil
}

// readBoard returns the tasks in their order within a lane: by priority, and then oldest first.
func readBoard(ctx context.Context, p *project.Project) ([]ledger.Row, boardFacts, error) {
	rows, damaged, err := p.Rows(ctx)
	if err != nil {
		return nil, boardFacts{}, err
	}
	if err := ledger.RedactRows(rows, p.Redactor("")); err != nil {
		return nil, boardFacts{}, fmt.Errorf("read a task from the index: %w", err)
	}
	slices.SortStableFunc(rows, project.InQueueOrder)
	facts := factsOf(ctx, p)
	facts.Damaged = damaged
	return rows, facts, nil
}

// factsOf returns the facts that are known before any task is read.
func factsOf(ctx context.Context, p *project.Project) boardFacts {
	return boardFacts{
		Concurrency: p.Config.Concurrency, MaxAttempts: p.Config.MaxAttempts,
		Stale: map[ledger.TaskID]string{}, Diverged: p.Diverged(), Working: workingOn(ctx, p),
		Positions: map[ledger.TaskID]diff.Position{}, locate: newLocator(ctx, p), parked: map[ledger.TaskID]bool{},
	}
}

// mayRunCommands reports whether a task in a state has a contract whose commands are yet to run.
func mayRunCommands(state sm.State) bool { return !state.Before(sm.Specified) && state != sm.Closed }

// nextStepOf returns a task's next step. It alone decides what waits for a person, on the board, the agenda and the inbox.
func (f boardFacts) nextStepOf(ctx context.Context, p *project.Project, task *ledger.Task) next.Step {
	step := f.stepByFiles(ctx, p, task)
	if position := f.locate(task); position.Behind > 0 || position.Merged {
		f.Positions[task.ID] = position
		if f.Stale[task.ID] == "" {
			step = stepAt(position, task, step)
		}
	}
	if task.Parked {
		f.parked[task.ID] = true
		return step
	}
	if _, isAtWork := f.Working[task.ID]; isAtWork {
		if step.Person && !task.Blocked && !task.IsAsking() { // what a person would decide on is not finished
			return next.AwaitRun(task.ID)
		}
		return step
	}
	if step.Person {
		return step
	}
	if finding := findingBeforePerson(ctx, p, task); finding != nil {
		return next.MendOrWaive(task.ID, *finding)
	}
	if reviewBeforePerson(ctx, p, task) {
		return next.MendOrOverrule(task.ID)
	}
	return step
}

// stepByFiles returns a task's next step, and notes in f.Stale a verdict that is stale or cannot be checked.
// It leaves the worktree of a task without a verdict unread, so that the board stays quick.
func (f boardFacts) stepByFiles(ctx context.Context, p *project.Project, task *ledger.Task) next.Step {
	if _, diverged := f.Diverged[task.ID]; !diverged && !mayRunCommands(task.State) {
		return next.For(p, task)
	}
	if task.Verdict == nil && !hasDrifted(task) {
		return nextStep(p, task, verify.Staleness{}, f.Diverged)
	}
	stale, err := verify.StalenessOf(ctx, p, task)
	if err != nil {
		f.Stale[task.ID] = "cannot tell whether the verdict holds: " + err.Error()
	} else if stale.Reason != "" {
		f.Stale[task.ID] = stale.Reason
	}
	return nextStep(p, task, stale, f.Diverged)
}

// hasDrifted reports whether the terms of a task under way have been edited since the freeze.
func hasDrifted(task *ledger.Task) bool {
	if task.Worktree == "" || task.ContractSHA == "" {
		return false
	}
	_, drift, _ := terms.ReadFrozen(task) // the task's next command tells of an error
	return drift != nil
}
