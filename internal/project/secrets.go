package project

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"flow/internal/config"
	"flow/internal/envfile"
	"flow/internal/git"
	"flow/internal/redact"
)

// envFilesMemo is the file in a checkout's git directory that speeds up the search for its env files.
const envFilesMemo = "flow-env-files"

// Redactor returns a redactor that knows the secrets of flow's environment, of the config's env, and of every env
// file in the main checkout, the current one and a worktree, which may be "". It reads them at its first use.
func (p *Project) Redactor(worktree string) *redact.Redactor {
	return RedactorOf(p.World, p.Config, p.WorktreeRoot(), p.Source().Dir, p.Here.Dir, worktree)
}

// RedactorOf is Project.Redactor for checkouts that flow need not be set up in. It does not enter the folder except.
func RedactorOf(world World, settings *config.Config, except string, checkouts ...string) *redact.Redactor {
	return redact.From(func() redact.Variables {
		variables := redact.Variables{Process: slices.Clone(world.Env)}
		for name, value := range configuredEnv(settings, world.Env.Get) {
			variables.Process = append(variables.Process, name+"="+value)
		}
		// The expansion is only a way to learn which variables the config takes from outside.
		configuredEnv(settings, func(name string) string {
			variables.Settings = append(variables.Settings, name+"="+world.Env.Get(name))
			return ""
		})
		slices.Sort(checkouts)
		for _, dir := range slices.Compact(checkouts) {
			if dir == "" {
				continue
			}
			memo := cmp.Or(git.At(dir, world.Env).OwnPath(envFilesMemo), filepath.Join(dir, ".git", envFilesMemo))
			for _, file := range envfile.Find(dir, except, memo) {
				variables.Settings = append(variables.Settings, envfile.Read(file)...)
			}
		}
		return variables
	})
}

// PassedOn returns those variables of the config's env that take a value from the user's shell, as the config
// writes them. That is all that the record says of them.
func (p *Project) PassedOn() map[string]string {
	const marker = "\x00"
	written := map[string]string{}
	for name, value := range configuredEnv(p.Config, func(string) string { return marker }) {
		if strings.Contains(value, marker) {
			written[name] = p.Config.Env[name]
		}
	}
	return written
}

// configuredEnv expands the config's env for no task: flow's own variables are empty, and outer gives the others.
func configuredEnv(settings *config.Config, outer func(name string) string) map[string]string {
	expanded, _ := settings.ExpandEnv(func(name string) (string, bool) { // whatever runs a command reports an error
		if strings.HasPrefix(name, "FLOW_") || name == ComposeProjectVariable {
			return "", true
		}
		return outer(name), true
	})
	return expanded
}
