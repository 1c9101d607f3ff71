package status

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"

	"flow/internal/next"
	"flow/internal/obligation"
	"flow/internal/problem"
	"flow/internal/project"
	"flow/internal/terms"
	"flow/internal/text"
	"flow/internal/tracker"
	"flow/ledger"
)

// Brief is all that someone with no memory of a task needs for its next step.
type Brief struct {
	ledger.Task
	Next        next.Step             `json:"next"`
	Caution     string                `json:"caution,omitempty"` // how the files have outrun the record
	Guidance    []string              `json:"guidance"`
	Earlier     *ledger.Setback       `json:"earlier_setback,omitempty"` // still to be put right, where the latest is no progress
	MaxAttempts int                   `json:"max_attempts"`
	Ticket      string                `json:"ticket,omitempty"`
	Spec        string                `json:"spec,omitempty"`
	Design      string                `json:"design,omitempty"`
	Plan        string                `json:"plan,omitempty"`
	Contract    string                `json:"contract,omitempty"`
	Commands    []project.GateCommand `json:"gate_commands"`
	Obligations []obligation.Debt     `json:"obligations,omitempty"`
	Notes       []ledger.Note         `json:"notes"`
	Replies     []ledger.Reply        `json:"answers,omitempty"`
}

// Render turns a brief into an agent's prompt.
type Render func(*Brief) string

// BriefFor builds a task's brief from its files.
func BriefFor(ctx context.Context, p *project.Project, id ledger.TaskID) (*Brief, error) {
	record, err := p.Load(id)
	if err != nil {
		return nil, err
	}
	for _, name := range []string{ledger.SpecFile, ledger.ContractFile} {
		if path := record.Path(name); isLarger(path, text.MaxDocument) {
			return nil, problem.BadInput.Errorf("%s is larger than %d MiB", path, text.MaxDocument>>20).
				WithHint("Move bulky data to another file, or split the task.")
		}
	}
	return BriefOf(ctx, p, record)
}

// BriefOf is BriefFor for a task that is loaded. It does not refuse oversize terms, which an agent may be started to correct.
func BriefOf(ctx context.Context, p *project.Project, record *ledger.Record) (*Brief, error) {
	brief, err := standingOf(ctx, p, &record.Task)
	if err != nil {
		return nil, err
	}
	brief.Guidance, err = guidanceFor(p, record, brief.Next)
	if err != nil {
		return nil, err
	}
	brief.Replies = record.History.Replies
	brief.Earlier = record.StandingSetback()
	brief.Commands = project.GateCommands(p.Config)
	brief.Notes = record.History.Notes()

	quoted := map[string]*string{
		cmp.Or(record.Origin.File, ledger.TicketFile): &brief.Ticket,
		ledger.SpecFile:     &brief.Spec,
		ledger.DesignFile:   &brief.Design,
		ledger.PlanFile:     &brief.Plan,
		ledger.ContractFile: &brief.Contract,
	}
	for name, content := range quoted {
		*content, err = quoteFile(record.Path(name))
		if err != nil {
			return nil, err
		}
	}
	if !terms.HasSpec(&record.Task) {
		brief.Spec = ""
	}
	brief.Contract = terms.ContractForAuthor(&record.Task, brief.Contract)
	brief.Obligations, err = obligation.Debts(ctx, p, record)
	if err != nil {
		return nil, err
	}
	return withoutSecrets(p, record.Worktree, brief), nil
}

// maxQuoted leaves room for a ticket that grew when it was converted to UTF-8.
const maxQuoted = 2 * tracker.MaxText

// quoteFile returns a file's text for a brief: nothing if it is missing, and its name if it is huge.
func quoteFile(path string) (string, error) {
	if isLarger(path, maxQuoted) {
		return fmt.Sprintf("%s is larger than %d MiB, and is left out.\n", path, maxQuoted>>20), nil
	}
	source, err := text.ReadStart(path, maxQuoted)
	if errors.Is(err, fs.ErrNotExist) {
		return "", nil
	}
	if err != nil {
		return "", fmt.Errorf("read a file for the brief: %w", err)
	}
	return string(text.Normalize(source)), nil
}

func isLarger(path string, limit int64) bool {
	info, err := os.Stat(path)
	return err == nil && info.Size() > limit
}
