package guard

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"flow/internal/guard/shell"
)

// forgeMerge is a command that has a forge merge a pull request, now or when its checks pass.
type forgeMerge struct {
	command string                   // its program and first words
	when    func(shell.Options) bool // nil if it always does
}

var forgeMerges = []forgeMerge{
	{"gh pr merge", func(o shell.Options) bool { return !o.Has("--disable-auto") }},
	{"gh api", callsMergeAPI},
	{"glab mr merge", nil},
	{"glab mr accept", nil},
	{"glab mr create", func(o shell.Options) bool { return o.Has("--auto-merge") }},
	{"glab api", callsMergeAPI},
	{"tea pr merge", nil},
	{"tea pulls merge", nil},
	{"az repos pr", func(o shell.Options) bool {
		return slices.Contains(o.Values("--status", "--auto-complete"), "completed") || slices.Contains(o.Values("--auto-complete"), "true")
	}},
	{"curl", callsMergeAPI},
	{"git push", func(o shell.Options) bool {
		return slices.ContainsFunc(o.Values("-o", "--push-option"), mergePushOption().MatchString)
	}},
}

// forgeFields are the flags that give a request to an API its body.
const forgeFields = "-f -F -d --field --raw-field --input --data --data-raw --data-binary --json"

// forgeValued are the flags of those commands that take a value.
const forgeValued = forgeFields + " -X --method --request -H --header -R --repo -o --push-option --status --auto-complete"

var (
	mergeEndpoint   = anyOf(`\b(pulls|merge_requests|pullrequests|pull-requests)/[^/]+/merge/?(\?|$)`, `\brepos/.+/merges$`)
	mergeMutation   = anyOf(`\b(mergePullRequest|enablePullRequestAutoMerge|enqueuePullRequest|mergeBranch|mergeRequestAccept)\s*\(`)
	mergePushOption = anyOf(`^merge_request\.(auto_merge|merge_when_pipeline_succeeds)`)
)

// callsMergeAPI is false for a GET, which only asks whether a pull request is merged.
func callsMergeAPI(options shell.Options) bool {
	fields := options.Values(strings.Fields(forgeFields)...)
	writes := len(fields) > 0
	for _, method := range options.Values("-X", "--method", "--request") {
		writes = !strings.EqualFold(method, "GET")
	}
	return writes && (slices.ContainsFunc(options.Operands, mergeEndpoint().MatchString) || slices.ContainsFunc(fields, mergeMutation().MatchString))
}

func (m forgeMerge) matches(run shell.Run) bool {
	program, words, _ := strings.Cut(m.command, " ")
	if run.Program != program {
		return false
	}
	options := shell.Parse(run.Args, forgeValued)
	if !startsWith(options.Operands, strings.Fields(words)) {
		return false
	}
	return !options.Has("--help", "--dry-run") && (m.when == nil || m.when(options))
}

func (t *trial) mergesOwnRequest(ctx context.Context, run shell.Run) string {
	if !slices.ContainsFunc(forgeMerges, func(merge forgeMerge) bool { return merge.matches(run) }) {
		return ""
	}
	task := t.atWork()
	if task == nil && shell.IsKnown(run.Dir) {
		task = t.placeOf(resolve(run.Dir, true)).Task
	}
	if task == nil {
		task = t.taskNamedIn(ctx, run.Args...)
	}
	if task == nil {
		return ""
	}
	return fmt.Sprintf("merging the work on %s is a person's step. Open the pull request, and tell the user that it waits for them.", task.ID)
}
