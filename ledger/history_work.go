package ledger

import (
	"cmp"
	"path"
)

// foldWork follows where the task's work has been, and which commits it has had.
func (h *History) foldWork(event *Event) {
	if result, ok := event.Detail.(GateResult); ok {
		h.FirstBase = cmp.Or(h.FirstBase, result.Run().Base)
	}
	switch detail := event.Detail.(type) {
	case ContractFrozen:
		h.FirstBase = cmp.Or(h.FirstBase, detail.Base)
		h.frozenCopies = detail.Evidence
		h.CheckFiles = detail.Freeze.CheckFiles
	case WorkspaceAssigned:
		h.assign(detail.Workspace, event.foreign)
	case VerifyPassed:
		h.LastSeenHead = detail.Commit
	case VerifyFailed:
		h.LastSeenHead = detail.Commit
	case VerifyWaiting:
		h.LastSeenHead = detail.Commit
	case WorkCommitted:
		h.LastCommit, h.LastSeenHead = detail.Commit, detail.Commit
		h.BaseOfLastCommit = h.LastPass.Detail.Base
	case PullRequestOpened:
		h.LastPullRequest = &detail
	case UpdateConflicted:
		h.Conflicted = append(h.Conflicted, detail.Files...)
	case Reopened:
		h.LastCommit, h.LastSeenHead, h.FirstBase = "", "", ""
		h.LastPullRequest = nil
	}
}

func (h *History) assign(workspace Workspace, foreign bool) {
	if foreign {
		h.WasElsewhere = true
	} else {
		h.Assignments++
	}
	if !foreign || h.Assignments == 0 {
		h.LastWorkspace = workspace
	}
}

// FrozenCopy returns the path of the copy that the latest freeze kept of SpecFile or ContractFile,
// or of its CheckFilesCopy, or "".
func (h *History) FrozenCopy(name string) string {
	for _, copied := range h.frozenCopies {
		if path.Base(copied.Path) == path.Base(name) {
			return copied.Path
		}
	}
	return ""
}
