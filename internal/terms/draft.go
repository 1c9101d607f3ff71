package terms

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"

	"flow/contract"
	"flow/internal/problem"
	"flow/internal/task"
	"flow/internal/text"
	"flow/ledger"
	sm "flow/statemachine"
)

// DraftContract writes contract.json with an entry for each requirement. It keeps the commands that are there already.
func DraftContract(ctx context.Context, s *task.Store, id ledger.TaskID) (task.Outcome, error) {
	return s.WithLock(ctx, id, func(t *task.Session) error {
		if err := mayRewrite(ctx, t, sm.ContractDrafted); err != nil {
			return err
		}
		if err := draft(ctx, t); err != nil {
			return err
		}
		t.Remarkf("Give each requirement its command in %s", t.Record.Path(ledger.ContractFile))
		if outdated := OutdatedChecks(t.Project, t.Record); len(outdated) > 0 {
			t.Remarkf("The check of %s was written for what the spec used to say. See that it still applies.", text.List(outdated))
		}
		return nil
	})
}

// DraftForAgent drafts the contract for an agent to fill in. One that does not parse is left for the agent to correct.
func DraftForAgent(ctx context.Context, t *task.Session) error {
	if _, _, err := readContract(t.Task()); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return draft(ctx, t)
}

func draft(ctx context.Context, t *task.Session) error {
	spec, _, err := ReadSpec(t.Project, t.Task(), t.Project.World.Warn)
	if err != nil {
		return err
	}
	previous, previousSource, err := readContract(t.Task())
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	source, err := contract.Draft(string(t.ID), spec, previous).Marshal()
	if err != nil {
		return fmt.Errorf("write the draft out: %w", err)
	}
	if bytes.Equal(source, previousSource) {
		return nil
	}
	if _, err := t.Save(ledger.ContractFile, source); err != nil {
		return err
	}
	return t.Append(ctx, t.Decision(text.Count(len(spec.Requirements), "requirement"), ledger.ContractDrafted{}))
}

// mayRewrite returns an error unless flow may write the spec or the contract.
// Frozen terms are refused. Those that have drifted first send the task back to specified.
func mayRewrite(ctx context.Context, t *task.Session, event sm.Event) error {
	if t.Record.ContractSHA == "" || t.Record.State == sm.Closed || t.Record.IsHalted() {
		return t.May(event)
	}
	_, drift, err := ReadFrozen(t.Task())
	if err != nil {
		return err
	}
	if drift == nil {
		return problem.Refused.Errorf("the contract of %s is frozen", t.ID).
			WithHint("To change it, edit the spec or the contract. That sends the task back to specified.")
	}
	if err := drift.sendBack(ctx, t); err != nil {
		return err
	}
	return t.May(event)
}
