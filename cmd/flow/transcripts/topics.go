// Package transcripts divides the transcripts in cmd/flow/testdata/script into topics. Each topic is played by the
// test package in the folder of its name, so that no package comes near the time limit of `go test`.
package transcripts

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"flow/cmd/flow/internal/clitest"
)

// scriptDir holds the transcripts. The path starts at this package's folder.
const scriptDir = "../testdata/script"

// topics maps a folder to the names of the transcripts that it plays, as glob patterns.
// Split a topic that takes much over 100 seconds on one core.
var topics = map[string]string{
	"board":     "board* limits looking order overlap progress report* text",
	"ci":        "ci_*",
	"closing":   "abandon after_merge close* commit*",
	"contracts": "approve drift exam* import obligations personal_freeze waive",
	"do":        "do_*",
	"hooks":     "hook*",
	"intake":    "comment ingest intake_* local_* tracker_*",
	"land":      "land land_at_once land_by_hand land_checks land_conflict land_dirty land_killed land_red land_reverted update*",
	"landrepos": "land_pr land_repos land_setup land_submodules",
	"ledger":    "actors advance_to anywhere audit* bad_input damage path repair_objects",
	"proof":     "coverage hygiene* proof_* scratch searchpath",
	"review":    "review*",
	"run":       "run_*",
	"setup":     "demo doctor* init* repositories",
	"sync":      "secrets signed sync*",
	"talk":      "talk_*",
	"verify":    "attempts concurrent could_not_run flaky killed large_output reuse stale unsettled untouched verify* voided watched",
	"workspace": "moved no_docker ports ready_* slots worktrees",
}

// PlayTopic plays the topic that is named after the calling test's folder.
func PlayTopic(t *testing.T) {
	t.Helper()
	dir, err := os.Getwd()
	if err != nil {
		t.Fatalf("find the topic's folder: %v", err)
	}
	patterns, ok := topics[filepath.Base(dir)]
	if !ok {
		t.Fatalf("topics.go has no topic for %s", dir)
	}
	files := matching(t, filepath.Join("..", scriptDir), patterns)
	clitest.Suite{Files: files, Path: clitest.NewPath(t)}.Play(t)
}

// matching returns the transcripts in dir that the patterns name. Every pattern must match one at least.
func matching(t *testing.T, dir, patterns string) []string {
	t.Helper()
	var files []string
	for pattern := range strings.FieldsSeq(patterns) {
		files = append(files, clitest.Transcripts(t, filepath.Join(dir, pattern+".txtar"))...)
	}
	return files
}
