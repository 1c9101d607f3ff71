package ci

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"flow/internal/proc"
)

func TestForgeOf(t *testing.T) {
	event := filepath.Join(t.TempDir(), "event.json")
	const ownBranch = `{"pull_request": {"head": {"repo": {"clone_url": "u"}}, "base": {"repo": {"clone_url": "u"}}}}`
	if err := os.WriteFile(event, []byte(ownBranch), 0o666); err != nil {
		t.Fatal(err)
	}
	const mergeRequest = "CI=true CI_MERGE_REQUEST_TARGET_BRANCH_NAME=main CI_MERGE_REQUEST_SOURCE_BRANCH_NAME=flow/A " +
		"CI_MERGE_REQUEST_PROJECT_URL=/acme CI_MERGE_REQUEST_SOURCE_PROJECT_URL=/fork "
	for variables, want := range map[string]forge{
		"":                                    {},
		"CI=false":                            {},
		"CI=1 GITHUB_REF=refs/heads/flow/A":   {isCI: true, branch: "flow/A"},
		"CI=true CI_COMMIT_BRANCH=flow/A":     {isCI: true, branch: "flow/A"},
		mergeRequest + "CI_PROJECT_URL=/acme": {isCI: true, base: "main", branch: "flow/A", source: "/fork.git"},
		mergeRequest + "CI_PROJECT_URL=/fork": {isCI: true, base: "main", branch: "flow/A", target: "/acme.git"},
		"CI=true GITHUB_BASE_REF=main GITHUB_HEAD_REF=flow/A GITHUB_REF=refs/pull/1/merge GITHUB_EVENT_PATH=" + event: {
			isCI: true, base: "main", branch: "flow/A",
		},
	} {
		if got := forgeOf(proc.Env(strings.Fields(variables))); got != want {
			t.Errorf("with %q the forge is %+v, want %+v", variables, got, want)
		}
	}
}
