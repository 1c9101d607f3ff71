package host

import (
	"cmp"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"time"

	"flow/internal/proc"
)

// Hooks says where a client keeps its hooks, and how it speaks to them.
type Hooks struct {
	File       string // that flow writes, from the top of a checkout
	SharedFile string // a further file of the project, which ranks below File; may be empty
	UserFile   string // in the user's folder of settings

	Flat        bool          // an event lists handlers, rather than groups of them
	Versioned   bool          // the file must have "version": 1
	Comments    bool          // the file may have comments
	TimeoutUnit time.Duration // of a handler's "timeout", if it is not the second
	KnownEvents []string      // every event name, if an unknown one voids the file
	Caveat      string        // what the user must know after an installation, if anything

	Arming   Arming
	FromMain bool // in a worktree it reads the main checkout's File
	Borrows  Name // a client whose hooks it runs too, if any

	Events []EventType // that flow subscribes to
	Tools  []Tool      // that the hook before a tool must be run for

	otherEvents []EventType // that report a tool call a second time, if the user subscribes to them
	otherTools  []Tool      // that flow understands, though a matcher may miss them

	userDirVariable string   // moves the user's folder of settings
	switchFiles     []string // further files that can turn hooks off, from the top of a checkout

	hidesPlanMode    bool // no payload says that the agent is in plan mode
	hidesLastMessage bool // nothing in the payload at the end of a turn says how it ended
	hidesWorkdir     bool // a command may run in another folder than its payload says

	isSender       func(object, proc.Env) bool     // tells its payloads from those of the client that it Borrows from
	findUnapproved func(Setup) []Fault             // finds hooks that arming flow's would let run too; nil if there can be none
	findSwitches   func(Setup) []Fault             // nil if no setting turns all hooks off
	matches        func(matcher, tool string) bool // nil if a matcher is just a regular expression
	protocol       protocol
}

// Arming is how a client gets hooks for one run, with no installation.
type Arming int

// The ways of arming.
const (
	ByFile   Arming = iota // Hooks.File is in its folder while it runs
	AtLaunch               // CLI.Prepare passes Launch.Hooks on
)

// protocol is the shape of a client's payloads and of the replies that it takes.
type protocol struct {
	read         func(object) payload
	reply        func(Event, Answer) any // nil for no output
	canAsk       func(Event) bool        // whether it can put a question to the user
	takesContext func(Event) bool        // whether the agent is shown what a hook adds

	// A probe plays the client's part with these two.
	sample func(Act, commonSample) any
	judge  func(EventType, Response) Ruling
}

// Moment is where in its loop the agent is.
type Moment int

// The moments.
const (
	UnknownMoment Moment = iota
	AtStart
	AtPrompt
	BeforeTool
	AfterTool
	AtStop
	AtSubagentStop
)

// EventType is an event that a client runs hooks for.
type EventType struct {
	Name    string
	Moment  Moment
	Matcher string // the tools that flow subscribes to; empty for all

	failure bool // it is sent only for a tool call that failed
}

// Tool is one of an agent's tools.
type Tool struct {
	Name string
	kind toolKind
}

type toolKind int

const (
	unknownTool   toolKind = iota
	runsCommand            // needs a command
	mayRunCommand          // has a command in some of its uses
	appliesPatch
	writesFile
	readsFile
)

// Hooks returns the host's hooks, or nil if flow has none for it.
func (n Name) Hooks() *Hooks {
	if h := Find(n); h != nil {
		return h.hooks
	}
	return nil
}

// HookFiles lists the files that hold a host's hooks or MCP servers, or can turn hooks off, from a checkout or the home folder.
func HookFiles() []string {
	return collect(func(h *Host) []string {
		if h.hooks == nil {
			return nil
		}
		files := []string{h.hooks.File, h.hooks.SharedFile, path.Join(h.settingsDir, h.hooks.UserFile)}
		files = append(files, serverLists[h.Name].File)
		return append(files, h.hooks.switchFiles...)
	})
}

// HookVariables returns the variables that clients give their hooks when they are started in dir.
// It has those of every client, since one may run another's hooks.
func HookVariables(dir string) map[string]string {
	variables := map[string]string{}
	for _, h := range all {
		if h.hooks != nil && h.projectDirVariable != "" {
			variables[h.projectDirVariable] = dir
		}
	}
	return variables
}

// UserDir returns the user's folder of settings for a host that has hooks.
func (h *Host) UserDir(env proc.Env) string {
	return userDir(env, h.hooks.userDirVariable, h.settingsDir)
}

// userDir returns the folder that a variable names, or else the one of that name in the home folder.
func userDir(env proc.Env, variable, name string) string {
	if variable != "" && env.Get(variable) != "" {
		return env.Get(variable)
	}
	return filepath.Join(cmp.Or(env.Get("HOME"), env.Get("USERPROFILE")), name)
}

// EventAt returns the first event that flow subscribes to at a moment. Every host has one for each up to AtStop.
func (h *Hooks) EventAt(moment Moment) EventType {
	return h.Events[slices.IndexFunc(h.Events, func(event EventType) bool { return event.Moment == moment })]
}

// Selects reports whether the client runs a handler with this matcher for a tool.
func (h *Hooks) Selects(matcher, tool string) bool {
	switch {
	case matcher == "" || matcher == "*":
		return true
	case h.matches != nil:
		return h.matches(matcher, tool)
	}
	return matchesPattern(matcher, tool)
}

// matchesPattern reports whether matcher is a regular expression that matches any of the names.
func matchesPattern(matcher string, names ...string) bool {
	pattern, err := regexp.Compile(matcher)
	return err == nil && slices.ContainsFunc(names, pattern.MatchString)
}
