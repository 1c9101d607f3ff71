package hooks

import (
	"bytes"
	"os"
	"path/filepath"
	"regexp"
	"slices"
)

// manager is a tool that writes git hooks, and writes them again whenever its installer runs.
// flow leaves its hook in place, and goes in where the installer will not push it out.
type manager struct {
	mark string // what its scripts hold

	// aside is the ending that it gives to another's hook, to make room for its own.
	aside string
	// runsAside is true if it goes on running that hook, which makes that name the way in.
	runsAside bool
}

var (
	preCommit = &manager{mark: "hook-impl", aside: ".legacy", runsAside: true}
	lefthook  = &manager{mark: "LEFTHOOK", aside: ".old"} // the way in is its local config

	managers = []*manager{preCommit, lefthook}
)

// managerOf returns the manager that wrote a hook, or nil.
func managerOf(hook string) *manager {
	content, _ := os.ReadFile(hook) // what cannot be read is no manager's
	at := slices.IndexFunc(managers, func(m *manager) bool { return bytes.Contains(content, []byte(m.mark)) })
	if at < 0 || bytes.Contains(content, []byte(signature)) {
		return nil
	}
	return managers[at]
}

// slotOf returns the file that flow's script must be in to be run for a hook.
func slotOf(hook string) string {
	if m := managerOf(hook); m != nil && m.runsAside {
		return hook + m.aside
	}
	return hook
}

// placesOf returns the files that flow's script for a hook may have been moved to, with the hook itself.
func placesOf(hook string) []string {
	places := []string{hook}
	for _, m := range managers {
		places = append(places, hook+m.aside)
	}
	return places
}

// usesHusky reports whether husky is in the project. Its installer sets core.hooksPath, which only the relay outlasts.
func (p Project) usesHusky() bool { return exists(filepath.Join(p.Main.Dir, ".husky")) }

// wantedHooks returns the gitHooks that must call flow. Git LFS will not install where another has pre-push,
// so on a machine that has it, flow takes that hook only if a gate needs it.
func (p Project) wantedHooks() []string {
	return slices.DeleteFunc(slices.Clone(gitHooks), func(name string) bool {
		return name == "pre-push" && !p.HasPushGates && p.Env.Has("git-lfs")
	})
}

// lfsSpan is how much of a hook Git LFS reads to see whether it is still its own. What is added to its hook
// starts after that, so that `git lfs install` goes on succeeding.
const lfsSpan = 1024

// lfsPart returns what Git LFS wrote of a hook, or nil if anyone but flow has added to it.
func lfsPart(hook string) []byte {
	if info, err := os.Lstat(hook); err != nil || !info.Mode().IsRegular() { // a link may lead to a tracked file
		return nil
	}
	content, _ := os.ReadFile(hook)
	written := regexp.MustCompile(`^(#!/bin/sh\ncommand -v git-lfs .*\ngit lfs pre-push "\$@"\n?)\s*(?:$|` + signature + `)`)
	if match := written.FindSubmatch(content); match != nil {
		return match[1]
	}
	return nil
}
