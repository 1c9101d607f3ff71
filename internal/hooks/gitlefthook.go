package hooks

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"flow/internal/git"
	"flow/internal/text"
)

// lefthookLocal is the file that lefthook merges into the project's config, and that nobody commits.
const lefthookLocal = "lefthook-local.yml"

// lefthookConfig returns a checkout's config of some name, wherever and in whichever format lefthook reads it, or "".
func lefthookConfig(dir, name string) string {
	for _, prefix := range []string{"", ".", ".config/"} {
		for _, extension := range []string{".yml", ".yaml", ".json", ".jsonc", ".toml"} {
			if file := filepath.Join(dir, prefix+name+extension); exists(file) {
				return file
			}
		}
	}
	return ""
}

// lefthookCalls reports whether a checkout's local config calls flow for a hook. The user may have written the call.
func lefthookCalls(dir, name string) bool {
	content, _ := os.ReadFile(lefthookConfig(dir, "lefthook-local"))
	return bytes.Contains(content, []byte(" hook git "+name))
}

// lefthookJobs returns a local config that calls flow for some hooks.
func lefthookJobs(program string, names []string) []byte {
	var jobs strings.Builder
	fmt.Fprintln(&jobs, signature)
	for _, name := range names {
		arguments := map[string]string{"commit-msg": `"{1}"`}[name]
		fmt.Fprintf(&jobs, "%s:\n  commands:\n    flow:\n      priority: 1\n      run: |\n%s\n",
			name, text.Indent(callFlow(name, program, arguments), "        "))
	}
	return []byte(jobs.String())
}

// mayWriteJobs reports whether a checkout has no local config but the one that flow wrote.
func mayWriteJobs(dir, program string) bool {
	file := lefthookConfig(dir, "lefthook-local")
	content, _ := os.ReadFile(file)
	return file == "" || isFlows(file) && !hasAdditions(content, lefthookJobs(program, gitHooks))
}

// joinLefthook gives each checkout of a project that uses lefthook a local config that calls flow.
func (p Project) joinLefthook(program, earlierProgram string, change *Change) error {
	// lefthook takes over each hook that is listed, so one that is another's is left out.
	names := slices.DeleteFunc(p.wantedHooks(), func(name string) bool {
		hook, kept := p.defaultHook(name)
		isVacant := !exists(kept) && !exists(hook+lefthook.aside) && lfsPart(hook) == nil && (!exists(hook) || isFlows(hook))
		return !isVacant && managerOf(hook) != lefthook && managerOf(kept) != lefthook
	})
	if lefthookConfig(p.Main.Dir, "lefthook") == "" || len(names) == 0 {
		return p.leaveLefthook(earlierProgram, change)
	}
	if !mayWriteJobs(p.Main.Dir, earlierProgram) {
		names = slices.DeleteFunc(names, func(name string) bool { return !lefthookCalls(p.Main.Dir, name) })
	}
	if len(names) == 0 {
		return p.leaveLefthook(earlierProgram, change)
	}
	if err := p.exclude(Git, lefthookLocal); err != nil {
		return err
	}
	jobs := lefthookJobs(program, names)
	for _, checkout := range p.checkouts() {
		file := filepath.Join(checkout.Dir, lefthookLocal)
		if now, _ := os.ReadFile(file); bytes.Equal(now, jobs) || !mayWriteJobs(checkout.Dir, earlierProgram) {
			continue
		}
		if err := writeFile(file, jobs, 0o644); err != nil {
			return err
		}
		change.Files = append(change.Files, file)
	}
	return nil
}

// leaveLefthook removes the local configs that flow wrote. One that was edited stays, and stays ignored.
func (p Project) leaveLefthook(program string, change *Change) error {
	var failure error
	var stillHidden []string
	for _, checkout := range p.checkouts() {
		switch file := filepath.Join(checkout.Dir, lefthookLocal); {
		case !isFlows(file):
		case mayWriteJobs(checkout.Dir, program):
			failure = errors.Join(failure, os.Remove(file))
			change.Files = append(change.Files, file)
		default:
			stillHidden = []string{lefthookLocal}
			change.note("%s was edited since flow wrote it, so it is kept: delete flow's commands from it.", file)
		}
	}
	return errors.Join(failure, p.exclude(Git, stillHidden...))
}

// shareLefthookJobs gives a new worktree the calls of flow that lefthook makes in the main checkout.
func (p Project) shareLefthookJobs(worktree git.Checkout) error {
	names := slices.DeleteFunc(slices.Clone(gitHooks), func(name string) bool { return !lefthookCalls(p.Main.Dir, name) })
	if len(names) == 0 || lefthookConfig(worktree.Dir, "lefthook-local") != "" {
		return nil
	}
	installed, err := readReceipt(p.stateDir(), Git)
	if err != nil {
		return err
	}
	if err := p.exclude(Git, lefthookLocal); err != nil {
		return err
	}
	return writeFile(filepath.Join(worktree.Dir, lefthookLocal), lefthookJobs(installed.Program, names), 0o644)
}
