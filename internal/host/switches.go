package host

import "flow/internal/proc"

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
	// Flag reports whether a top-level key is true, and whether it is there at all.
	Flag(key string) (on, set bool)
	// CallsFlow reports whether any of its hooks calls flow.
	CallsFlow() bool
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
