package hooks

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"

	"flow/internal/git"
	"flow/internal/host"
	"flow/internal/text"
)

// Program returns the shell word by which a hook calls flow: its name if that is on the PATH, and else this program's path.
func (p Project) Program() (word string, onPath bool, err error) {
	if p.Env.Has("flow") {
		return "flow", true, nil
	}
	self, err := os.Executable()
	if err != nil {
		return "", false, fmt.Errorf("find flow's own path: %w", err)
	}
	return text.ShellWord(filepath.ToSlash(self)), false, nil
}

// Armed is flow's hooks for one run of a client.
type Armed struct {
	Settings []byte       // for a client that takes them as it starts
	Faults   []host.Fault // that keep the guards from working

	files   map[string][]byte // that were made, with what was written
	folders []string          // that were made, the innermost first
}

// Disarm removes what Arm has put in the checkout. Whatever the agent has changed there is its work, and stays.
func (a *Armed) Disarm() {
	for file, written := range a.files {
		if content, _ := os.ReadFile(file); bytes.Equal(content, written) {
			_ = os.Remove(file) // one that stays does no harm
		}
	}
	for _, folder := range a.folders {
		_ = os.Remove(folder) // fails unless it is empty
	}
}

// Arm gives a client that is about to start in a checkout those of flow's hooks that its own settings lack.
// It changes no file that exists, and git sees none that it makes. The caller calls Disarm, also after an error.
func (p Project) Arm(ctx context.Context, name host.Name, checkout git.Checkout) (*Armed, error) {
	armed, client := &Armed{files: map[string][]byte{}}, name.Hooks()
	installed, err := readReceipt(p.stateDir(), name)
	if err != nil {
		return armed, err
	}
	program := installed.Program // the same line again is one that a client runs once
	if program == "" {
		if program, _, err = p.Program(); err != nil {
			return armed, err
		}
	}
	dir := checkout.Dir
	if client.FromMain {
		dir = p.Main.Dir
	}
	surveyor := &prober{Probe: Probe{Host: name}, project: p, installed: installed, report: &Report{}}
	levels, standing := surveyor.readLevels(dir)
	setup := surveyor.setup(checkout.Dir, levels)
	if armed.Faults = client.FindSwitches(setup); len(armed.Faults) > 0 {
		return armed, nil
	}
	lacking, unapproved := surveyor.lacking(standing), client.FindUnapproved(setup)
	switch {
	case len(unapproved) > 0 && len(lacking) == 0: // the installed hooks serve
		return armed, nil
	case len(unapproved) > 0:
		armed.Faults = unapproved
		return armed, nil
	case client.Arming == host.AtLaunch:
		armed.Settings = settingsWith(name, lacking, program)
		return armed, nil
	case len(lacking) == 0:
		return armed, nil
	}
	placed, err := armed.place(ctx, checkout, client.File, settingsWith(name, lacking, program))
	switch {
	case placed || err != nil:
		return armed, err
	case len(standing) > 0:
		armed.Faults = []host.Fault{{Problem: "its hooks in " + client.File + " are out of date", Remedy: surveyor.reinstall()}}
		return armed, nil
	}
	return armed, p.armBorrowed(ctx, armed, name, checkout, program)
}

// armBorrowed turns to the file of the client whose hooks this one runs too, since its own is the project's.
func (p Project) armBorrowed(ctx context.Context, armed *Armed, name host.Name, checkout git.Checkout, program string) error {
	lender := name.Hooks().Borrows
	surveyor := &prober{Probe: Probe{Host: lender}, project: p, installed: &receipt{Program: program}, report: &Report{}}
	if _, standing := surveyor.readLevels(checkout.Dir); len(standing) > 0 {
		return nil
	}
	placed, err := armed.place(ctx, checkout, lender.Hooks().File, settingsWith(lender, subscriptions(lender), program))
	if !placed {
		armed.Faults = []host.Fault{{
			Problem: "a change to " + name.Hooks().File + " would be in the task's diff",
			Remedy:  "run `flow hooks install " + string(name) + "`, and commit that file",
		}}
	}
	return err
}

// lacking returns the subscriptions that the handlers do not stand for.
func (p *prober) lacking(standing []handler) []subscription {
	standing = slices.DeleteFunc(slices.Clone(standing), func(h handler) bool { return h.flaw(p.Host) != "" })
	var lacking []subscription
	for i, event := range p.Host.Hooks().Events {
		if len(p.selected(standing, event.Name, "")) == 0 || len(p.missedTools(standing, event)) > 0 {
			lacking = append(lacking, subscriptions(p.Host)[i])
		}
	}
	return lacking
}

// settingsWith returns a client's file of hooks that has only these.
func settingsWith(name host.Name, wanted []subscription, program string) []byte {
	s, _ := parseSettings(name, "", nil) // an empty file always parses
	s.addVersion()
	s.addHandlers(wanted, program)
	return s.bytes()
}

// place writes a new file that git ignores. It reports false if the file exists, or cannot be hidden.
func (a *Armed) place(ctx context.Context, checkout git.Checkout, name string, content []byte) (placed bool, err error) {
	file := filepath.Join(checkout.Dir, filepath.FromSlash(name))
	leadsElsewhere := physical(file) != filepath.Join(physical(checkout.Dir), filepath.FromSlash(name))
	tracked, trackedErr := checkout.Tracks(ctx, name)
	if exists(file) || leadsElsewhere || tracked || trackedErr != nil {
		return false, trackedErr
	}
	ignored, err := checkout.Ignored(ctx, []string{name})
	if err != nil {
		return false, err
	}
	if len(ignored) == 0 {
		ignoreFile := filepath.Join(filepath.Dir(file), ".gitignore")
		if exists(ignoreFile) {
			return false, nil
		}
		if err := a.write(ignoreFile, []byte("/.gitignore\n/"+path.Base(name)+"\n")); err != nil {
			return false, err
		}
	}
	return true, a.write(file, content)
}

// write makes a file and its folders, and notes each for Disarm.
func (a *Armed) write(file string, content []byte) error {
	for folder := filepath.Dir(file); !exists(folder); folder = filepath.Dir(folder) {
		a.folders = append(a.folders, folder)
	}
	a.files[file] = content
	return writeFile(file, content, 0o644)
}
