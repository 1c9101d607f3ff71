package report

import (
	"fmt"
	"slices"

	"flow/internal/text"
	"flow/ledger"
)

// Exam says who wrote the tests that judge a task.
type Exam struct {
	Shown   bool     `json:"shown"` // that the author did not write them
	Summary string   `json:"summary"`
	Files   []string `json:"files,omitempty"` // the check files, from the task's folder
}

// examOf returns nil for a task that is not frozen.
func examOf(task *ledger.Record) *Exam {
	if task.ContractSHA == "" {
		return nil
	}
	exam := &Exam{Shown: len(task.History.CheckFiles) > 0}
	for _, file := range task.History.CheckFiles {
		if file.Path != ledger.HeldFolder {
			exam.Files = append(exam.Files, file.Path)
		}
	}
	var heldBack []string
	for _, requirement := range task.Requirements {
		if requirement.HeldBack {
			heldBack = append(heldBack, requirement.ID)
		}
	}
	switch {
	case !exam.Shown && len(heldBack) == 0:
		exam.Summary = "The task has no check files, so the author wrote the tests that judge it."
		return exam
	case !exam.Shown:
		exam.Summary = "The task has no check files, so the author wrote any tests that its commands run."
	default:
		exam.Summary = "The check files were frozen with the contract, and the checks run them as they were then."
	}
	if len(heldBack) == 0 {
		exam.Summary += " No check is held back."
	} else {
		exam.Summary += fmt.Sprintf(" Held back from the author: %s.", text.List(heldBack))
	}
	return exam
}

// Reveal replaces the requirements' checks with what reveal makes of them, and names all the check files.
// It is for a page that only a person sees.
func (e *Evidence) Reveal(reveal func([]ledger.Check) []ledger.Check, files []string) {
	for i, requirement := range e.Requirements {
		if requirement.After != nil {
			e.Requirements[i].After = &reveal([]ledger.Check{*requirement.After})[0]
		}
	}
	if e.Exam != nil && len(files) > 0 {
		e.Exam.Files = slices.Clone(files)
	}
}

func (e *Evidence) writeExam(s *section) {
	if e.Exam == nil {
		return
	}
	s.paragraph("%s", own(plain, e.Exam.Summary))
	var rows [][]phrase
	for _, file := range e.Exam.Files {
		rows = append(rows, []phrase{code(file)})
	}
	s.table(rows, "Check file")
}
