package host

import (
	"slices"

	"flow/internal/proc"
)

// Setup is what a client would find if it were started in a checkout.
type Setup struct {
	Dir     string // the checkout
	MainDir string // the repository's main checkout
	UserDir string
	Env     proc.Env

	Levels []Settings                 // the files of hooks that apply, the lowest in rank first
	Read   func(file string) Settings // reads a further one; nil if it is missing or unreadable
}

// Settings is one JSON file of a client's hooks.
type Settings interface {
	File() string
	// Flag reports whether the value under a path of keys is true, and whether it is there at all.
	Flag(keys ...string) (on, set bool)
	// CallsFlow reports whether any of its hooks calls flow.
	CallsFlow() bool
	// CallsOthers reports whether it has any other hook.
	CallsOthers() bool
}

// Fault is something that keeps a host's hooks from working.
type Fault struct {
	Problem string `json:"problem"`
	Remedy  string `json:"remedy"`
}

// FindSwitches returns a fault for each setting that turns all of the client's hooks off.
func (h *Hooks) FindSwitches(setup Setup) []Fault {
	if h.findSwitches == nil {
		return nil
	}
	return h.findSwitches(setup)
}

// FindUnapproved returns the hooks that would run without the user's approval if flow gave the client its own for one run.
func (h *Hooks) FindUnapproved(setup Setup) []Fault {
	if h.findUnapproved == nil {
		return nil
	}
	return h.findUnapproved(setup)
}

// findDisableAllHooks finds that key turned on, in the highest level that has it. A level may be nil.
func findDisableAllHooks(levels []Settings) []Fault {
	for _, level := range slices.Backward(levels) {
		if level == nil {
			continue
		}
		switch on, set := level.Flag("disableAllHooks"); {
		case on:
			return []Fault{{Problem: level.File() + " sets disableAllHooks", Remedy: "remove that key"}}
		case set:
			return nil
		}
	}
	return nil
}
