package hooks

import (
	"fmt"
	"slices"
	"strings"

	"flow/internal/text"
)

// gitHooks are those that call flow.
var gitHooks = []string{"commit-msg", "pre-commit", "pre-push"}

// relayed are git's other hooks, which flow's folder passes on to the user's.
var relayed = []string{
	"applypatch-msg", "pre-applypatch", "post-applypatch", "pre-merge-commit", "prepare-commit-msg", "post-commit",
	"pre-rebase", "post-checkout", "post-merge", "post-rewrite", "pre-auto-gc", "sendemail-validate",
	"pre-receive", "update", "post-receive", "post-update",
}

// relayedIfPresent change what git does, or slow every command, merely by being there.
var relayedIfPresent = []string{
	"reference-transaction", "post-index-change", "push-to-checkout", "proc-receive",
	"p4-changelist", "p4-prepare-changelist", "p4-post-changelist", "p4-pre-submit",
}

const (
	signature = "# Written by: flow hooks install git"

	// keptFolder stands beside .git/hooks, so that a hook moved there keeps its name and its depth.
	keptFolder = "hooks.before-flow"
)

const findKept = `# Your own hook is in ` + keptFolder + `, among links to its old neighbours.
own="${0%/*}/../` + keptFolder + `"
if [ -d "$own" ]; then
	for file in "${0%/*}"/* "${0%/*}"/.[!.]*; do
		name=${file##*/}
		case $name in commit-msg | pre-commit | pre-push | *.sample) continue ;; esac
		[ ! -e "$file" ] || [ -e "$own/$name" ] || ln -s "../hooks/$name" "$own/$name"
	done
	own=$(CDPATH= cd "$own" && pwd)
fi
`

const findConfigured = `# Your own hook is where your core.hooksPath says.
own=$(git config --type=path --get-all core.hooksPath | {
	while IFS= read -r folder; do
		case $folder in */` + stateFolder + "/" + relayFolder + `) ;; *) last=$folder ;; esac
	done
	printf %s "${last-$(git rev-parse --git-common-dir)/hooks}"
})
`

// pushToLFS stands in for the hook that Git LFS does not write where it finds another.
const pushToLFS = `# This runs Git LFS too, so it needs no hook of its own.
if [ ! -x "$own/pre-push" ] && [ -d "$(git rev-parse --git-common-dir)/lfs/objects" ] && command -v git-lfs >/dev/null; then
	git lfs pre-push "$@" || exit
fi`

// gitScript returns a hook that runs both the user's own, which find locates, and flow's.
func gitScript(name, find, program string) []byte {
	steps := []string{fmt.Sprintf(`if [ -x "$own/%[1]s" ]; then "$own/%[1]s" "$@" || exit; fi`, name)}
	if slices.Contains(gitHooks, name) {
		steps = append(steps, callFlow(name, program, `"$@"`))
	}
	switch name {
	case "commit-msg": // the user's may demand the reference that flow adds
		slices.Reverse(steps)
	case "pre-push":
		steps = append(steps, pushToLFS)
	}
	return fmt.Appendf(nil, "#!/bin/sh\n%s\n%s%s\n", signature, find, strings.Join(steps, "\n"))
}

// callFlow returns the lines that run flow for a hook.
func callFlow(name, program, arguments string) string {
	return fmt.Sprintf(`if command -v %[1]s >/dev/null; then
	%[1]s hook git %[2]s %[3]s </dev/null || exit
else
	echo %[4]s >&2
fi`, program, name, arguments, text.ShellWord(fmt.Sprintf("warning: %s was not found, so flow's %s hook did not run", program, name)))
}

// scriptFor returns what flow wants in a file of .git/hooks, given what is there and the hook that it keeps.
func scriptFor(name, slot, kept, program string) []byte {
	if lfs := lfsPart(slot); lfs != nil {
		padding := strings.Repeat(" ", max(lfsSpan-len(lfs), 0))
		return fmt.Appendf(nil, "%s%s\n%s\n[ $? = 0 ] || exit 1\n%s\n", lfs, padding, signature, callFlow(name, program, `"$@"`))
	}
	script := gitScript(name, findKept, program)
	if managerOf(kept) == lefthook { // its installer fails the second time that it finds a script without its mark
		script = fmt.Appendf(script, "# %s may replace this file.\n", lefthook.mark)
	}
	return script
}

// hasAdditions reports whether a file has a line that flow's version of it lacks.
func hasAdditions(content, written []byte) bool {
	known := strings.Split(string(written), "\n")
	return slices.ContainsFunc(strings.Split(string(content), "\n"), func(line string) bool { return !slices.Contains(known, line) })
}
