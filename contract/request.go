package contract

import (
	"fmt"
	"strings"

	"flow/internal/text"
)

// Request is a task that is stated in a sentence, from which flow writes the spec and the contract itself.
type Request struct {
	Title    string
	Ticket   string   // the whole text, if there is more than the title
	Commands []string // each decides a new requirement; with none, the gates are the only one
}

const (
	gatesStatement = "The gates still pass"
	gatesScenario  = "#### Scenario: After the change\n" +
		"The change does what the request asks and no more, and the project's gates pass on it. " +
		"No check was written for this task, and none is asked for: the diff is the evidence.\n"
	commandScenario = "#### Scenario: Its check passes\n" +
		"The change does what the request asks. This requirement's command in the contract fails before it, and passes after it.\n"
)

// Spec returns the request's spec. The request stands in a fence, so that none of its words is read as a requirement or an excuse.
func (r Request) Spec() []byte {
	whole := r.Ticket
	if !strings.Contains(whole, r.Title) {
		whole = strings.TrimSpace(r.Title + "\n\n" + whole)
	}
	spec := fmt.Appendf(nil, "The request:\n\n%s\n", text.Fence(whole))
	if len(r.Commands) == 0 {
		return fmt.Appendf(spec, "\n### R1: %s\n%s", gatesStatement, gatesScenario)
	}
	name := requirementName(r.Title)
	for i := range r.Commands {
		spec = fmt.Appendf(spec, "\n### R%d: %s\n%s", i+1, name, commandScenario)
	}
	return spec
}

// requirementName returns a title for use in a heading, or other words if a spec would read more into it.
func requirementName(title string) string {
	name := text.Line(title)
	trial, err := ParseSpec([]byte("### R1: " + name + "\n" + commandScenario))
	if err != nil || len(trial.Unsettled)+len(trial.Warnings) > 0 {
		return "The request is met"
	}
	return name
}

// Contract returns the contract that goes with Spec.
func (r Request) Contract(task string) *Contract {
	written := &Contract{Version: formatVersion, Task: task}
	for i, command := range r.Commands {
		id := RequirementID(fmt.Sprintf("R%d", i+1))
		written.Requirements = append(written.Requirements, Check{ID: id, Statement: r.Title, Command: command, Kind: KindNew})
	}
	if len(r.Commands) == 0 {
		written.Requirements = []Check{{ID: "R1", Statement: gatesStatement, Kind: KindKeep, Gates: true}}
	}
	return written
}

// Validate returns an error if a command would run nothing.
func (r Request) Validate() error {
	for _, command := range r.Commands {
		if runsNothing(command) {
			return fmt.Errorf("the check %q runs nothing", command)
		}
	}
	return nil
}
