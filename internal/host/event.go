package host

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"path/filepath"
	"regexp"
	"slices"

	"flow/internal/proc"
)

// Event is a hook's input, in no host's dialect.
type Event struct {
	Host       Name   // that sent it, which need not be the one whose hook was run
	Name       string // as the host calls it
	Moment     Moment
	Session    string
	Dir        string   // the agent's working folder, as a full path
	DirIsGuess bool     // the command may run in another folder, which the host does not name
	Roots      []string // of the workspace, if the host names no working folder

	Command   string   // of a shell tool
	Patch     string   // of a tool that edits by patches, in the format of apply_patch
	Writes    []string // what another tool writes or deletes; a path may be relative to Dir
	Reads     []string
	OwnDir    string // the agent's working folder, if the call names another for Dir
	PlanMode  bool
	Call      string // the tool and its input, to tell a repeated call
	Duplicate bool   // another event reports the same call, in another shape
	Output    string
	Failed    bool // the tool call, or the turn

	Subagent    string  // that is about to stop
	LastMessage *string // nil if the host does not pass it
}

// payload is what a protocol reads from a hook's input.
type payload struct {
	event, session, cwd string
	subagent            string
	roots               []string
	planMode, failed    bool
	lastMessage         *string

	tool          string
	input         json.RawMessage
	command, file string // of an event that has no tool
	output        string
}

// ReadEvent reads the input of a hook that was run in dir with env for a host, which must be one of WithHooks.
// Even with an error, it returns as much of the event as says how to answer.
func ReadEvent(name Name, input []byte, dir string, env proc.Env) (Event, error) {
	var members object
	err := json.Unmarshal(bytes.TrimLeft(input, "\ufeff \t\r\n"), &members)
	name = sender(members, name, env)
	sent := name.Hooks().protocol.read(members)
	if err != nil {
		sent.event = salvageEventName(input)
	}

	eventType, duplicate := findEvent(name, sent.event)
	event := Event{
		Host: name, Name: sent.event, Moment: eventType.Moment, Duplicate: duplicate, Session: sent.session,
		Dir: Within(dir, sent.cwd), PlanMode: sent.planMode, LastMessage: sent.lastMessage,
		Subagent: sent.subagent, Output: sent.output, Failed: sent.failed || eventType.failure,
	}
	if sent.cwd == "" && len(sent.roots) > 0 {
		event.Dir = Within(dir, sent.roots[0])
		event.Roots = sent.roots
	}
	switch {
	case err != nil:
		return event, err
	case event.Name == "":
		return event, errors.New("it has no " + eventKey)
	case event.Moment == BeforeTool || event.Moment == AfterTool:
		event.Call = sent.tool + string(sent.input) + sent.command + sent.file
		err = event.readTool(findTool(name, cmp.Or(sent.tool, sent.event)), sent)
		if own := Within(dir, sent.cwd); own != event.Dir && event.Roots == nil {
			event.OwnDir = own
		}
	}
	return event, err
}

// sender returns the host that sent a payload to another's hook, or else the one whose hook was run.
func sender(members object, called Name, env proc.Env) Name {
	for _, h := range all {
		if h.hooks != nil && h.hooks.Borrows == called && h.hooks.isSender(members, env) {
			return h.Name
		}
	}
	return called
}

// salvageEventName finds the event's name in input that is not valid JSON, or returns "".
func salvageEventName(input []byte) string {
	match := regexp.MustCompile(`"` + eventKey + `"\s*:\s*"(\w+)"`).FindSubmatch(input)
	if match == nil {
		return ""
	}
	return string(match[1])
}

// vocabularies returns a host's hooks, and then every host's.
// Clients borrow each other's names, and a name that is not understood would go unguarded.
func vocabularies(name Name) []*Hooks {
	hooks := []*Hooks{name.Hooks()}
	for _, other := range WithHooks() {
		hooks = append(hooks, other.Hooks())
	}
	return hooks
}

func findEvent(name Name, event string) (_ EventType, duplicate bool) {
	isIt := func(known EventType) bool { return known.Name == event }
	for _, hooks := range vocabularies(name) {
		if at := slices.IndexFunc(hooks.Events, isIt); at >= 0 {
			return hooks.Events[at], false
		}
		if at := slices.IndexFunc(hooks.otherEvents, isIt); at >= 0 {
			return hooks.otherEvents[at], true
		}
	}
	return EventType{}, false
}

func findTool(name Name, tool string) toolKind {
	for _, hooks := range vocabularies(name) {
		for _, known := range slices.Concat(hooks.Tools, hooks.otherTools) {
			if known.Name == tool {
				return known.kind
			}
		}
	}
	return unknownTool
}

// Within returns a path that may be relative to dir as a full one.
func Within(dir, path string) string {
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(dir, path)
}
