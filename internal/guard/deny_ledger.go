package guard

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"flow/internal/guard/shell"
	"flow/ledger"
)

func (t *trial) ledgerDir() string { return filepath.Join(t.project.Main.Dir, ledger.DirName) }

func (t *trial) writesLedger(_ context.Context, f target) string {
	gitDir := t.project.Main.CommonDir
	switch {
	case f.use == shell.Read || slices.ContainsFunc(flowSettings, func(name string) bool { return isUnder(f.Path, name) }):
		return ""
	case f.use == shell.Delete && isUnder(t.ledgerDir(), f.real):
		return fmt.Sprintf("removing %s would delete the ledger, the record of every task. Remove only the files that you mean, by name.", f)
	case f.use == shell.MakeFolder && f.isFolder():
		return ""
	case f.changes(t.ledgerDir()):
		return t.whyNotWritable(f)
	case f.changes(filepath.Join(gitDir, "flow")) || f.changes(filepath.Join(gitDir, "refs", "flow")):
		return onlyFlowWrites(f)
	case isUnder(f.Path, ledger.DirName):
		return fmt.Sprintf("%s is not where the task's files are: the ledger is %s. `flow next` names the file to write.", f, t.ledgerDir())
	}
	return ""
}

func onlyFlowWrites(f target) string {
	return fmt.Sprintf("%s is part of the ledger, which only flow writes. To add to a task's record, run `flow note ID TEXT`; `flow next` says how to move the task on.", f)
}

// whyNotWritable lets through a task's plan, and its terms until they are frozen.
func (t *trial) whyNotWritable(f target) string {
	inTasks, found := strings.CutPrefix(f.real, filepath.Join(t.ledgerDir(), "tasks")+"/")
	id, name, _ := strings.Cut(inTasks, "/")
	top, _, _ := strings.Cut(name, "/")
	isCheckFile := top == ledger.ChecksFolder || top == ledger.HeldFolder
	switch {
	case !found:
		return onlyFlowWrites(f)
	case name == ledger.PlanFile || f.use == shell.MakeFolder && name == filepath.Dir(ledger.SpecFile):
		return ""
	case name != ledger.SpecFile && name != ledger.DesignFile && name != ledger.ContractFile && !isCheckFile:
		return onlyFlowWrites(f)
	case !shell.IsKnown(id):
		return ""
	case !t.project.HasTask(id):
		return fmt.Sprintf("%s belongs to no task. Add the task first, with: flow ingest ID --title TITLE", f)
	}
	task, damage := t.project.Load(ledger.TaskID(id))
	if damage != nil {
		t.taskGuardsDown(damage)
	} else if task.ContractSHA != "" {
		return fmt.Sprintf("%s is frozen: the work is judged against it. Make the work meet it; if it is wrong, ask the user to change it.", f)
	}
	return ""
}
