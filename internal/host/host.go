// Package host holds all that flow knows of the coding agents' clients: how to
// recognise one, where it keeps its settings, how to run it, and how its hooks speak.
//
// Each client is one value in a file of its own. To add a client, write that file
// and add the value to the list below; the rest of flow derives from the list.
package host

import (
	"slices"

	"flow/internal/proc"
)

// all lists the hosts, in the order in which flow shows them.
var all = []*Host{
	&claude,
	&cursor,
	&codex,
	&gemini,
	&copilot,
}

// Name identifies a host. It is also its preset in the config, its word on the command line and its actor prefix.
type Name string

// Host is a coding agent's client.
type Host struct {
	Name Name
	CLI  CLI

	hooks *Hooks // nil if flow has no hooks for it

	markers            []string // variables that it sets in its agent's shell
	editorMarkers      []string // markers that editors set in a person's terminal too
	projectDirVariable string   // by which it tells its hooks where it was started, if any
	settingsDir        string   // its folder of settings, in a checkout and in the home folder
	credentialFiles    []string // globs for the files that hold its login

	restoreEnv func(proc.Env) proc.Env // undoes what its shell changes of the user's environment; nil if nothing matters
}

// RestoreEnv returns env without the changes of an agent's shell that would make flow see the repository otherwise than a person does.
func RestoreEnv(env proc.Env) proc.Env {
	for _, h := range all {
		if h.restoreEnv != nil {
			env = h.restoreEnv(env)
		}
	}
	return env
}

// Find returns the host of that name, or nil.
func Find(name Name) *Host {
	for _, h := range all {
		if h.Name == name {
			return h
		}
	}
	return nil
}

// Names lists every host.
func Names() []Name {
	return collect(func(h *Host) []Name { return []Name{h.Name} })
}

// WithHooks lists the hosts that flow has hooks for.
func WithHooks() []Name {
	return slices.DeleteFunc(Names(), func(name Name) bool { return name.Hooks() == nil })
}

// SettingsDirs lists the names of the folders that configure a host, such as .claude.
func SettingsDirs() []string {
	return collect(func(h *Host) []string { return []string{h.settingsDir} })
}

// CredentialFiles lists globs for the files that hold a host's login.
func CredentialFiles() []string {
	return collect(func(h *Host) []string { return h.credentialFiles })
}

// ProjectDirVariables lists the variables by which hosts name the folder that they were started in.
func ProjectDirVariables() []string {
	return collect(func(h *Host) []string { return []string{h.projectDirVariable} })
}

// collect joins what pick returns for each host, without zero values and repeats.
func collect[T comparable](pick func(*Host) []T) []T {
	var values []T
	var zero T
	for _, h := range all {
		for _, value := range pick(h) {
			if value != zero && !slices.Contains(values, value) {
				values = append(values, value)
			}
		}
	}
	return values
}
