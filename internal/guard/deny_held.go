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

func (t *trial) readsHeldBack(ctx context.Context, f target) string {
	if f.use != shell.Read {
		return ""
	}
	if t.walksIntoLedger(f) && t.isAnyHeldBack(ctx) {
		return f.String() + " holds the ledger, with held-back checks that the author of the work does not see. " +
			"Name the folders that you need, leave " + ledger.DirName + " out, or search with `git grep`."
	}
	isFlows := isUnder(f.real, t.ledgerDir()) || isUnder(f.real, t.project.Main.CommonDir)
	isHeldOutput := isFlows && strings.HasSuffix(f.real, ledger.HeldLogSuffix)
	if !isHeldOutput && !t.showsHeldBack(f.real) {
		return ""
	}
	return whyHeldBack(f.String())
}

// walksIntoLedger reports whether a read is of a folder that holds all the tasks' folders, and goes down into them.
func (t *trial) walksIntoLedger(f target) bool {
	if !isUnder(filepath.Join(t.ledgerDir(), "tasks"), f.real) {
		return false
	}
	if f.walk == nil { // a search that keeps to git's ignore rules still takes a folder that it is given
		return isUnder(f.real, t.ledgerDir())
	}
	return isUnder(f.real, t.ledgerDir()) || !f.walk.Skips(ledger.DirName)
}

// isAnyHeldBack reports whether an open task has anything to keep from its author, who the agent may yet become.
func (t *trial) isAnyHeldBack(ctx context.Context) bool {
	return slices.ContainsFunc(t.openTasks(ctx), func(task *ledger.Record) bool { return terms.HoldsBack(&task.Task) })
}

// showsHeldBack reports whether a file of the ledger, or any file in a folder of it, tells of a held-back check.
func (t *trial) showsHeldBack(file string) bool {
	tasks := filepath.Join(t.ledgerDir(), "tasks")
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
func (t *trial) looksAtHeldBack(ctx context.Context, run shell.Run) string {
	if reason := t.readsTrace(ctx, run); reason != "" {
		return reason
	}
	for _, word := range append([]string{run.Dir}, run.Args...) {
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
