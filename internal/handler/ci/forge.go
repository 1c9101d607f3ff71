package ci

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"strings"

	"flow/internal/git"
	"flow/internal/proc"
	"flow/internal/project"
)

// forge is what GitHub Actions or GitLab CI tells a job. Elsewhere, most of it is empty.
type forge struct {
	isCI         bool
	base, branch git.Branch // the pull request's target and source
	// target and source are the repositories of those branches. Each is empty if it is the one that the job has cloned.
	target, source git.Remote
	summaryFile    string
}

func forgeOf(env proc.Env) forge {
	pushed := cmp.Or(env.Get("CI_COMMIT_BRANCH"), strings.TrimPrefix(env.Get("GITHUB_REF"), "refs/heads/"))
	return forge{
		isCI:        !slices.Contains([]string{"", "0", "false"}, strings.ToLower(env.Get("CI"))),
		base:        git.Branch(cmp.Or(env.Get("GITHUB_BASE_REF"), env.Get("CI_MERGE_REQUEST_TARGET_BRANCH_NAME"))),
		branch:      git.Branch(cmp.Or(env.Get("GITHUB_HEAD_REF"), env.Get("CI_MERGE_REQUEST_SOURCE_BRANCH_NAME"), pushed)),
		target:      otherGitLabProject(env, "CI_MERGE_REQUEST_PROJECT_URL"),
		source:      cmp.Or(gitHubFork(env.Get("GITHUB_EVENT_PATH")), otherGitLabProject(env, "CI_MERGE_REQUEST_SOURCE_PROJECT_URL")),
		summaryFile: env.Get("GITHUB_STEP_SUMMARY"),
	}
}

// otherGitLabProject returns the repository of the project that a variable names, unless the job runs in that one.
func otherGitLabProject(env proc.Env, variable string) git.Remote {
	address := env.Get(variable)
	if address == "" || address == env.Get("CI_PROJECT_URL") {
		return ""
	}
	return git.Remote(strings.TrimSuffix(address, ".git") + ".git")
}

// gitHubFork returns the fork that an event's pull request comes from, or "".
func gitHubFork(eventFile string) git.Remote {
	type side struct {
		Repo struct {
			CloneURL git.Remote `json:"clone_url"`
		} `json:"repo"`
	}
	var event struct {
		PullRequest struct{ Head, Base side } `json:"pull_request"`
	}
	// Without an event there is no fork to look in, and a ledger that is missing is told of later.
	content, _ := os.ReadFile(eventFile)
	if json.Unmarshal(content, &event) != nil || event.PullRequest.Head == event.PullRequest.Base {
		return ""
	}
	return event.PullRequest.Head.Repo.CloneURL
}

// withheldVariables name the files by which a step of GitHub Actions speaks for its job, and whoever gave the command.
var withheldVariables = []string{"GITHUB_STEP_SUMMARY", "GITHUB_OUTPUT", "GITHUB_ENV", "GITHUB_PATH", "GITHUB_STATE", project.ActorVariable}

// forCodeUnderTest returns a world in which no person acts, and in which commands are not told of the job's files.
func forCodeUnderTest(world project.World) project.World {
	world.Terminal, world.Actor = false, ""
	world.Env = world.Env.Without(func(name string) bool { return slices.Contains(withheldVariables, name) })
	return world
}

// summary is the job's summary, as it was before any code under test ran.
type summary struct {
	file    string // empty if the job has none
	earlier []byte
}

func (f forge) openSummary() summary {
	earlier, _ := os.ReadFile(f.summaryFile) // it need not exist yet
	return summary{file: f.summaryFile, earlier: earlier}
}

// write adds a page to the summary, and drops whatever else has been written to it since it was opened.
func (s summary) write(page string) error {
	if s.file == "" {
		return nil
	}
	if err := os.WriteFile(s.file, append(s.earlier, page...), 0o666); err != nil {
		return fmt.Errorf("write the job's summary: %w", err)
	}
	return nil
}
