package mcp

import (
	"context"
	"maps"
	"slices"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
)

// addTools lists the commands that are an agent's. None of a person's belongs here.
func (s Server) addTools(server *sdk.Server) {
	add[taskInput](s, server, "next", readsOnly,
		"Get all that is needed for a task's next step: its spec, contract, worktree and last failure. "+
			"With no task, outside a worktree, it picks the most pressing one.")
	add[taskInput](s, server, "show", readsOnly, "See where a task stands: its state, attempts and last checks.")
	add[diffInput](s, server, "diff", readsOnly, "See a task's change, with its uncommitted and untracked work.")
	add[verifyInput](s, server, "verify", records,
		"Run the gates and the contract's checks on a task's worktree, with its stack, and get the verdict. "+
			"A failure costs an attempt unless no_record is set.")
	add[textInput](s, server, "note", records, "Leave word for whoever works on a task next.")
	add[textInput](s, server, "ask", records,
		"Put a question to a person, at no attempt. The task goes no further until they answer, so end your turn afterwards.")
}

// effect is what a tool does to the ledger. A client may run one that only reads without asking its user.
type effect int

const (
	readsOnly effect = iota
	records
)

// input is a tool's arguments. The SDK derives their schema from the type, and checks each call against it.
type input interface{ invocation() invocation }

// add serves the command of that name as a tool.
func add[In input](s Server, server *sdk.Server, name string, does effect, description string) {
	hints := &sdk.ToolAnnotations{ReadOnlyHint: does == readsOnly, DestructiveHint: new(false), OpenWorldHint: new(false)}
	tool := &sdk.Tool{Name: name, Description: description, Annotations: hints}
	sdk.AddTool(server, tool, func(ctx context.Context, _ *sdk.CallToolRequest, in In) (*sdk.CallToolResult, any, error) {
		result, err := s.run(ctx, name, in.invocation())
		return result, nil, err
	})
}

type taskInput struct {
	Task string `json:"task,omitempty" jsonschema:"the task's id; by default, the task whose worktree the session started in"`
}

func (in taskInput) invocation() invocation { return invocation{task: in.Task} }

type diffInput struct {
	taskInput
	Stat  bool `json:"stat,omitempty" jsonschema:"list only the files, and count their lines"`
	Tests bool `json:"tests,omitempty" jsonschema:"show only what the change does to tests"`
}

func (in diffInput) invocation() invocation {
	return invocation{task: in.Task, flags: map[string]bool{"--stat": in.Stat, "--tests": in.Tests}}
}

type verifyInput struct {
	taskInput
	NoRecord bool `json:"no_record,omitempty" jsonschema:"run every check, record no verdict and spend no attempt"`
	Fresh    bool `json:"fresh,omitempty" jsonschema:"run again, even if a recorded pass still holds"`
}

func (in verifyInput) invocation() invocation {
	return invocation{task: in.Task, flags: map[string]bool{"--no-record": in.NoRecord, "--fresh": in.Fresh}}
}

type textInput struct {
	taskInput
	Text string `json:"text" jsonschema:"what to say, for a reader who has not seen this conversation"`
}

func (in textInput) invocation() invocation { return invocation{task: in.Task, text: &in.Text} }

// invocation is what follows a command's name.
type invocation struct {
	task  string
	flags map[string]bool
	text  *string // nil if the command takes none
}

// args keeps what the client sent from being read as a flag: the id follows "--", and the text goes to standard input.
func (i invocation) args() []string {
	args := slices.DeleteFunc(slices.Sorted(maps.Keys(i.flags)), func(flag string) bool { return !i.flags[flag] })
	args = append(args, "--")
	if i.task != "" {
		args = append(args, i.task)
	}
	if i.text != nil {
		args = append(args, "-")
	}
	return args
}

func (i invocation) stdin() string {
	if i.text == nil {
		return ""
	}
	return *i.text
}
