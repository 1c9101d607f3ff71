package guard

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"flow/internal/proc"
	"flow/internal/project"
	"flow/internal/redact"
	"flow/internal/task"
	"flow/internal/text"
	"flow/ledger"
	sm "flow/statemachine"
)

// denialsFile logs the denials that belong to no task, in the ledger's folder.
const denialsFile = "denials.jsonl"

// maxDeniedAction bounds the text of an action in a log.
const maxDeniedAction = 2000

// denialOf returns the record of an action that a guard refused, redacted and cut short.
func denialOf(env proc.Env, guard, action string) ledger.Denied {
	return ledger.Denied{Guard: guard, Action: text.Shorten(redact.New(env).Output(action), maxDeniedAction)}
}

// logDenial records a denial in a task's log.
func logDenial(ctx context.Context, s *task.Store, id ledger.TaskID, denied ledger.Denied) error {
	_, err := s.WithoutLock(ctx, id, func(t *task.Session) error {
		return t.Append(ctx, t.DecisionOf(sm.Bookkeeper, denied.Guard+": "+denied.Action, denied))
	})
	encoded, _ := json.Marshal(denied) // it is two strings
	if err != nil && s.Project.RecordByRelay(ctx, id, project.RelayedDenial, encoded) {
		return nil
	}
	return err
}

// denialLine is a line of denialsFile.
type denialLine struct {
	Version int       `json:"v"`
	Time    time.Time `json:"ts"`
	By      sm.Actor  `json:"by"`
	Rule    string    `json:"rule"`
	Text    string    `json:"text"`
}

// logDenialOutsideTasks records a denial in denialsFile.
func logDenialOutsideTasks(ctx context.Context, p *project.Project, denied ledger.Denied) error {
	caller, err := p.Caller(ctx)
	if err != nil {
		return err
	}
	entry := denialLine{Version: 1, Time: p.World.Now().UTC(), By: caller, Rule: denied.Guard, Text: denied.Action}
	line, err := text.JSON(entry, "")
	if err != nil {
		return fmt.Errorf("write the denial out: %w", err)
	}
	log, err := os.OpenFile(filepath.Join(p.Main.Dir, ledger.DirName, denialsFile), os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o666)
	if err != nil {
		return fmt.Errorf("open the log of denials: %w", err)
	}
	_, writeErr := log.Write(line)
	return errors.Join(writeErr, log.Close())
}
