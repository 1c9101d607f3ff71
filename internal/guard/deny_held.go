package guard

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"flow/internal/guard/shell"
	"flow/internal/terms"
	"flow/internal/text"
	"flow/ledger"
)

const heldBackAdvice = "Work from the spec, which `flow next` prints with the rest of the contract. " +
	"If a held-back check seems wrong, ask the user to read it."

// tellingArtifacts start the names of those that may quote a held-back check: copies of the terms,
// what the reviewer was sent, and the record of the agent that wrote them.
var tellingArtifacts = []string{"freeze-", "replaced-", "kept-", "review-", string(ledger.WriteContract) + "-"}

func (t *trial) readsHeldBack(_ context.Context, f target) string {
	if f.use != shell.Read {
		return ""
	}
	isFlows := isUnder(f.real, t.ledgerDir()) || isUnder(f.real, t.project.Main.CommonDir)
	isHeldOutput := isFlows && strings.HasSuffix(f.real, ledger.HeldLogSuffix)
	if !isHeldOutput && !t.showsHeldBack(f.real) {
		return ""
	}
	return whyHeldBack(f.String())
}

// showsHeldBack reports whether a file of the ledger, or any file in a folder of it, tells of a held-back check.
func (t *trial) showsHeldBack(file string) bool {
	tasks := filepath.Join(t.ledgerDir(), "tasks")
	if file == t.ledgerDir() || file == tasks {
		return t.task != nil && terms.HoldsBack(&t.task.Task)
	}
	inTasks, found := strings.CutPrefix(file, tasks+"/")
	if !found {
		return false
	}
	id, name, _ := strings.Cut(inTasks, "/")
	top, below, _ := strings.Cut(name, "/")
	owner := t.task
	if t.project.HasTask(id) {
		owner, _ = t.project.Load(ledger.TaskID(id))
	}
	switch {
	case top == ledger.HeldFolder:
		return owner == nil || terms.IsWithAuthor(&owner.Task)
	case owner == nil || !terms.HoldsBack(&owner.Task):
		return false
	case top == "artifacts":
		isTelling := func(prefix string) bool { return strings.HasPrefix(below, prefix) }
		return slices.ContainsFunc(tellingArtifacts, isTelling) || mayBeSeveral(file)
	}
	return top == "" || top == ledger.ContractFile || !shell.IsKnown(top)
}

// mayBeSeveral reports whether a path is a folder, or has a part that only running the line would tell.
func mayBeSeveral(file string) bool {
	info, err := os.Stat(file)
	return err == nil && info.IsDir() || !shell.IsKnown(file)
}

// looksAtHeldBack covers what no list of programs could: any of them that is given a path under held/, or starts there.
// It also keeps git from showing the trace, which holds those files.
func (t *trial) looksAtHeldBack(_ context.Context, run shell.Run) string {
	for _, word := range append([]string{run.Dir}, run.Args...) {
		if run.Program == "git" && strings.Contains(word, "refs/flow/") && t.task != nil && terms.HoldsBack(&t.task.Task) {
			return "the trace under refs/flow/ holds the held-back checks, which the author of the work does not see. " + heldBackAdvice
		}
		if !strings.Contains(word, ledger.HeldFolder) {
			continue
		}
		if file := resolve(shell.Join(run.Dir, word), true); t.showsHeldBack(file) {
			return whyHeldBack(text.Line(file))
		}
	}
	return ""
}

func whyHeldBack(file string) string {
	return file + " would show a held-back check, which the author of the work does not see. " + heldBackAdvice
}
