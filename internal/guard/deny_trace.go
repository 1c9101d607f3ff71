package guard

import (
	"context"
	"slices"
	"strings"

	"flow/internal/guard/shell"
	"flow/ledger"
)

var (
	// traceRevision matches a ref of the trace, in full or as git lets it be shortened, and a held-back file in any commit.
	traceRevision = anyOf(`(^|[^\w./-]|\.\.)(refs/flow(/(tasks|kept|incoming|\*|$)|\*|$)|flow/(tasks|kept|incoming)(/|\*|$))`, `:`+ledger.HeldFolder+`(/|$)`)
	// reachesLedger matches a pathspec that may take in the files of the trace that tell of a held-back check.
	reachesLedger = anyOf(`^(\.|:.*|`+ledger.HeldFolder+`(/.*)?|artifacts(/.*)?|`+ledger.ContractFile+`)$`, `[*?\[]`)
)

// showsTrace reports whether a git command would show what the trace holds, which has a copy of each task's folder.
func (t *trial) showsTrace(run shell.Run) bool {
	verb, options := gitCall(run)
	if verb == "" || verb == "for-each-ref" || verb == "show-ref" { // these list only names
		return false
	}
	revisions := slices.Concat(options.Operands[:len(options.Operands)-len(options.Paths)], options.Values("--glob", "-s", "--source"))
	if verb == "grep" && !options.Has("-e", "-f") && len(revisions) > 0 {
		revisions = revisions[1:] // after the pattern
	}
	if slices.ContainsFunc(revisions, traceRevision().MatchString) {
		return true
	}
	if len(options.Paths) > 0 && !slices.ContainsFunc(options.Paths, reachesLedger().MatchString) {
		return false
	}
	switch verb {
	case "log", "reflog", "whatchanged":
		return takesAllRefs(run) && options.Has("-p", "-u", "-U", "--patch", "--unified", "--patch-with-stat", "--word-diff", "--cc")
	case "show", "fast-export", "format-patch":
		return takesAllRefs(run) || isFedAllRefs(run, t.past)
	case "grep":
		return isFedAllRefs(run, t.past)
	case "cat-file":
		return options.Has("--batch-all-objects") && options.Has("--batch")
	}
	return false
}

func takesAllRefs(run shell.Run) bool {
	_, options := gitCall(run)
	leavesTraceOut := func(glob string) bool { return strings.HasPrefix(glob, "refs/flow") }
	return options.Has("--all") && !slices.ContainsFunc(options.Values("--exclude"), leavesTraceOut)
}

// isFedAllRefs reports whether a command's revisions may come from an earlier one, as in git grep WORD $(git rev-list --all).
func isFedAllRefs(run shell.Run, past []shell.Run) bool {
	return !shell.IsKnown(strings.Join(run.Args, " ")) && slices.ContainsFunc(past, takesAllRefs)
}

func (t *trial) readsTrace(ctx context.Context, run shell.Run) string {
	if !t.showsTrace(run) || t.repositoryOf(ctx, run) == nil || !t.isAnyHeldBack(ctx) {
		return ""
	}
	return "the trace under refs/flow/ holds the held-back checks, which the author of the work does not see. " +
		"To search the project's history, give --branches in place of --all. " + heldBackAdvice
}
