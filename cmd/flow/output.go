package main

import (
	"bytes"
	"cmp"
	"fmt"

	"flow/internal/problem"
	"flow/internal/task"
	"flow/internal/text"
	"flow/internal/ui"
	"flow/ledger"
)

// answer keeps a command's result as its JSON document, or draws it.
func answer[T any](a *app, result T, draw func(T)) (err error) {
	if !a.json {
		draw(result)
		return nil
	}
	a.document, err = text.JSON(result, "  ")
	return err
}

// aside is the screen for what must be seen before the answer, and may not spoil a JSON document.
func (a *app) aside() ui.Screen {
	if a.json {
		return a.err
	}
	return a.out
}

// printJSON is for a format that is JSON whether or not --json is given.
func printJSON[T any](a *app, document T) error {
	encoded, err := text.JSON(document, "  ")
	if err == nil {
		_, err = a.out.Out.Write(encoded)
	}
	return err
}

// outcomeDocument is the task as in task.json, and what the command did to it.
type outcomeDocument struct {
	*ledger.Task
	Events  []ledger.Event `json:"events"`
	Checks  []ledger.Check `json:"checks,omitempty"`
	Claims  []ledger.Claim `json:"claims,omitempty"`
	Reused  bool           `json:"reused,omitempty"`
	Remarks []string       `json:"remarks,omitempty"`
}

func (a *app) documentOf(outcome task.Outcome) outcomeDocument {
	if a.json { // the task may have been recorded before flow knew a secret
		outcome.Task = ledger.Redacted(outcome.Task, a.redactor.Document)
	}
	return outcomeDocument{
		Task: outcome.Task, Events: append([]ledger.Event{}, outcome.Events...), Checks: outcome.Checks,
		Claims: ledger.ClaimsOf(outcome.Checks), Reused: outcome.Reused, Remarks: outcome.Remarks,
	}
}

// report answers with the outcome of a command that may change a task, and passes its error on.
func (a *app) report(outcome task.Outcome, err error) error {
	if outcome.Task == nil {
		return err
	}
	return cmp.Or(answer(a, a.documentOf(outcome), func(outcomeDocument) { a.out.Outcome(outcome, err) }), err)
}

// printDocument prints the one document of --json, with the problem as its "error" member.
func (a *app) printDocument(trouble *problem.Error) error {
	document := a.document
	if trouble != nil {
		type failure struct {
			*problem.Error
			ExitCode int `json:"exit_code"`
		}
		member, err := text.JSON(map[string]failure{"error": {trouble, exitCodes[trouble.Kind]}}, "  ")
		if err != nil {
			return err
		}
		if members, ok := bytes.CutSuffix(document, []byte("\n}\n")); ok {
			member = fmt.Appendf(members, ",%s", member[1:])
		}
		document = member
	}
	_, err := a.out.Out.Write(document)
	return err
}
