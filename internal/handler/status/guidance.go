package status

import (
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"
	"text/template"

	"flow/internal/next"
	"flow/internal/problem"
	"flow/internal/project"
	"flow/internal/terms"
	"flow/internal/text"
	"flow/ledger"
	sm "flow/statemachine"
)

//go:embed prompts/*.md
var defaultPrompts embed.FS

// promptFacts is what a template can use.
type promptFacts struct {
	ID, Title      string
	Spec, Contract string // full paths
	Plan           string // empty unless a checkpoint is open
	Copies         string // the folder of writable copies, from an agent's working folder
	Folder         string // the task's own, which has checks/ and held/
	CheckFiles     string // those that were copied into the worktree, as a list
	HeldBack       string // the requirements whose checks are held back, as a list
	Returned       bool   // a person has sent the spec back
	HasFinding     bool   // the latest setback is a finding, on which no person has had a word
	HasAgent       bool   // the config has a developer, so flow run may have started the reader
	Question       string // the file in which such an agent may ask, from its working folder
}

// guidanceFor returns the paragraphs that tell a task's author what to do now. A file in .flow/prompts replaces flow's own.
// The way to ask follows either. While the step that is due is a person's, there is nothing to write.
func guidanceFor(p *project.Project, record *ledger.Record, due next.Step) ([]string, error) {
	task := &record.Task
	step := next.ForAuthor(task)
	if step == "" {
		return []string{}, nil
	}
	if due.Person {
		const waiting = "The next step is a person's. If you are an agent, tell them so and end your turn. To put a question to them: flow ask %s TEXT"
		return []string{fmt.Sprintf(waiting, task.ID)}, nil
	}
	templates, err := template.ParseFS(defaultPrompts, "prompts/*.md")
	if err != nil {
		return nil, fmt.Errorf("parse flow's own prompts: %w", err)
	}
	name := string(step) + ".md"
	path := p.PromptPath(name)
	own, err := os.ReadFile(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("read the project's prompt: %w", err)
	}
	if err == nil {
		if err := parsePrompt(templates.New(name), own); err != nil {
			return nil, faultyPrompt(path, err)
		}
	}

	facts := promptFacts{
		ID: string(task.ID), Title: text.Line(task.Title), Copies: project.CopiesFolder,
		Spec: task.Path(ledger.SpecFile), Contract: task.Path(ledger.ContractFile), Folder: task.Dir,
	}
	facts.HasAgent, facts.Question = p.Config.Agents.Developer != nil, project.CopiesFolder+"/"+project.QuestionFile
	if setback := task.Setback; setback != nil {
		facts.Returned = setback.Event == sm.SpecReturned
		facts.HasFinding = setback.Event == sm.VerifyFailed && len(record.History.OpenFindings()) > 0
	}
	facts.CheckFiles, facts.HeldBack = describeExam(record)
	if terms.CheckpointsOf(task).Open() > 0 {
		facts.Plan = task.Path(ledger.PlanFile)
	}
	var filled strings.Builder
	if err := templates.ExecuteTemplate(&filled, name, facts); err != nil {
		return nil, faultyPrompt(path, err)
	}
	var wayOut strings.Builder
	if err := templates.ExecuteTemplate(&wayOut, "ask.md", facts); err != nil {
		return nil, faultyPrompt(path, err)
	}
	return append(strings.Split(strings.TrimSpace(filled.String()), "\n\n"), strings.TrimSpace(wayOut.String())), nil
}

// describeExam lists what the author may know of a frozen task's check files and held-back checks.
func describeExam(record *ledger.Record) (checkFiles, heldBack string) {
	var paths, ids []string
	for _, file := range record.History.CheckFiles {
		if path, isOpen := strings.CutPrefix(file.Path, ledger.ChecksFolder+"/"); isOpen {
			paths = append(paths, path)
		}
	}
	for _, requirement := range record.Requirements {
		if requirement.HeldBack {
			ids = append(ids, requirement.ID)
		}
	}
	return text.Line(strings.Join(paths, ", ")), text.Line(strings.Join(ids, ", "))
}

func parsePrompt(into *template.Template, content []byte) error {
	decoded, err := text.Decode(content)
	if err != nil {
		return err
	}
	if strings.TrimSpace(string(decoded)) == "" {
		return errors.New("it is empty")
	}
	_, err = into.Parse(string(decoded))
	return err
}

func faultyPrompt(path string, err error) error {
	return problem.BadInput.InFile(path, err).
		WithHint(`Correct it, or delete it to get flow's own. It is a Go template: write a plain {{ as {{"{{"}}.`)
}
