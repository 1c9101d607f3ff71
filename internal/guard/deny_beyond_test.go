package guard

import (
	"fmt"
	"strings"
	"testing"

	"flow/internal/host"
)

func TestTheMainCheckoutIsGuardedOnlyFromATasksAgent(t *testing.T) {
	s := newSite(t)
	for command, want := range map[string]string{
		"git reset --hard": "base-branch", "git clean -fd": "base-branch", "git stash": "base-branch", "git switch -c fix": "base-branch",
		"git commit -am x": "move-base", "git pull": "move-base", "git reset --soft HEAD~1": "move-base", "gh pr merge 7": "self-merge",
		"rm -r docs": "base-branch",
	} {
		s.expect("", attempt{dir: s.main, command: command})
		s.expect(want, attempt{dir: s.main, command: command, task: "A"})

		// A session that has written to a worktree is at work on its task.
		s.ruling(attempt{dir: s.main, file: s.b + "/new.txt", session: command})
		if got, _ := s.ruling(attempt{dir: s.main, command: command, session: command}); got != want {
			t.Errorf("%s, later in a session: got %q", command, got)
		}
	}
	for _, command := range []string{"git merge --squash flow/A", "git cherry-pick main..origin/flow/B", "git fetch . flow/A:main", "git reset flow/A~0"} {
		s.expect("move-base", attempt{dir: s.main, command: command})
	}
	s.expect("self-merge", attempt{dir: s.main, command: "gh pr merge flow/A"})
	s.expect("self-merge", attempt{dir: s.main, command: "flow exec A -- gh pr merge"})
	for _, command := range []string{
		"git merge topic", "git switch -c try && git merge flow/A", "git commit -m flow/A", "git -C " + s.a + " reset --hard",
		"cd ../repo && git checkout -b fix && git push -u origin HEAD", "git switch docs; git push", "git clean -fx build",
	} {
		s.expect("", attempt{dir: s.main, command: command})
	}
	s.git(s.main, "init", "-q", "build/nested")
	for _, command := range []string{"git -C build/nested commit -m x", "cd " + s.a + " && git commit -am x", `cd "$(mktemp -d)" && git commit -m x`} {
		s.expect("", attempt{dir: s.main, command: command, task: "A"})
	}
}

func TestAStashBelongsToTheCheckoutThatMadeIt(t *testing.T) {
	s := newSite(t)
	s.expect("", attempt{dir: s.a, command: "git stash pop"})
	for _, dir := range []string{s.main, s.a, s.b} { // so B's is stash@{0}, A's is 1 and the user's is 2
		s.write(dir+"/src/cart.go", "changed in "+dir)
		s.git(dir, "stash", "push", "-qm", "note: on main")
	}
	for _, command := range []string{
		"git stash pop", "git stash apply --index", "git stash drop stash@{2}", "git stash clear", "git stash branch try", "git stash drop 1; git stash drop 1",
		"git update-ref -d refs/stash", "git reflog expire --all", "git stash && go test; git stash pop", "git stash -u; git stash pop; git stash pop",
	} {
		s.expect("stash", attempt{dir: s.a, command: command})
	}
	for _, command := range []string{
		"git stash list", "git stash show -p", "git stash pop stash@{1}", "git stash drop -q 1", "git stash -u && go test; git stash pop",
		"echo x >src/cart.go; git stash; git stash pop", "git -C ../../other stash clear",
	} {
		s.expect("", attempt{dir: s.a, command: command})
	}
	s.write(s.a+"/src/cart.go", "changed again")
	s.expect("", attempt{dir: s.a, command: "git stash push -- src && go test; git stash pop"})
	s.expect("", attempt{dir: s.b, command: "git stash pop"})
	s.expect("stash", attempt{dir: s.main, command: "git stash pop"})
	s.expect("", attempt{dir: s.main, command: "git stash pop 2"})
	s.expect("stash", attempt{dir: s.main, command: "git stash drop 2", task: "A"})
}

func TestAnMCPToolMeetsTheSameGuards(t *testing.T) {
	s := newSite(t)
	for _, call := range []struct{ want, tool, input string }{
		{"settings", "mcp__filesystem__write_file", `{"path":"MAIN/.flow/config.yaml"}`},
		{"settings", "mcp__filesystem__write_file", `{"path":".mcp.json"}`},
		{"", "mcp__filesystem__write_file", `{"path":"src/cart.go"}`},
		{"base-branch", "mcp__fs__edit_file", `{"path":"MAIN/src/cart.go","edits":[]}`},
		{"base-branch", "mcp__filesystem__create_directory", `{"path":"MAIN/pkg"}`},
		{"base-branch", "mcp__desktop-commander__edit_block", `{"file_path":"MAIN/src/cart.go"}`},
		{"other-worktree", "mcp_filesystem_move_file", `{"source":"../B/src/cart.go","destination":"src/b.go"}`},
		{"", "mcp_filesystem_copy_file", `{"source":"../B/src/cart.go","destination":"src/b.go"}`},
		{"base-branch", "filesystem-write_file", `{"path":"MAIN/src/cart.go"}`},
		{"ledger", "MCP:delete_directory", `{"path":"MAIN"}`},
		{"scope", "mcp__serena__replace_symbol_body", `{"relative_path":"docs/guide.md"}`},
		{"scope", "mcp__ide__writeFiles", `{"files":[{"path":"src/a.go"},{"filePath":"docs/guide.md"}]}`},
		{"", "mcp__wiki__create_page", `{"path":"docs/guide.md"}`},
		{"scope", "mcp__editor__text_editor", `{"command":"str_replace","path":"docs/guide.md"}`},
		{"", "mcp__editor__text_editor", `{"command":"view","path":"docs/guide.md"}`},
		{"secrets", "mcp__filesystem__read_multiple_files", `{"paths":["src/cart.go",".env"]}`},
		{"", "mcp__filesystem__get_file_info", `{"path":"MAIN/src/cart.go"}`},
		{"held-back", "mcp__filesystem__read_text_file", `{"path":"MAIN/.flow/tasks/A/held/exam.sh"}`},
		{"held-back", "mcp__filesystem__list_directory", `{"path":"MAIN/.flow/tasks/A/held"}`},
		{"base-branch", "mcp__shell__execute_command", `{"command":"git reset --hard","cwd":"MAIN"}`},
		{"move-base", "mcp__git__git_commit", `{"repo_path":"MAIN","message":"x"}`},
		{"", "mcp__git__git_commit", `{"repo_path":".","message":"x"}`},
		{"self-merge", "mcp__github__merge_pull_request", `{"owner":"o","repo":"r","pullNumber":7}`},
		{"self-merge", "mcp__gitlab__merge_merge_request", `{"project_id":"1"}`},
		{"", "mcp__gitlab__create_merge_request", `{"project_id":"1"}`},
		{"push-base", "mcp__github__create_or_update_file", `{"owner":"o","repo":"r","path":"a.md","branch":"main"}`},
		{"", "mcp__github__create_or_update_file", `{"owner":"o","repo":"r","path":"a.md","branch":"flow/A"}`},
		{"", "mcp__flow__note", `{"text":"git push origin main"}`},
		{"", "mcp__odd__write_file", `[{"path":7}]`},
	} {
		input := strings.ReplaceAll(call.input, "MAIN", s.main)
		event := fmt.Sprintf(`{"hook_event_name":"PreToolUse","session_id":%q,"cwd":%q,"tool_name":%q,"tool_input":%s}`, ProbeSession, s.a, call.tool, input)
		said := string(Hook{Host: "claude", World: s.world}.Answer(t.Context(), strings.NewReader(event)))
		if (call.want == "") != (said == "") || said != "" && !strings.Contains(said, "flow ("+call.want+")") {
			t.Errorf("%s %s: want %q, got %s", call.tool, call.input, call.want, said)
		}
	}
}

func TestAnAgentInTheMainCheckoutIsToldOfTheOpenTasks(t *testing.T) {
	s := newSite(t)
	greeting := func() string {
		event := fmt.Sprintf(`{"hook_event_name":"SessionStart","session_id":%q,"cwd":%q}`, ProbeSession, s.main)
		return string(Hook{Host: host.Name("claude"), World: s.world}.Answer(t.Context(), strings.NewReader(event)))
	}
	for _, want := range []string{"A (developing): A task, in " + s.a, `S (specified): A task\n`, "`flow next ID`"} {
		if said := greeting(); !strings.Contains(said, want) {
			t.Errorf("%q is not in %s", want, said)
		}
	}
	s.configure("disable: [brief]")
	if said := greeting(); said != "" {
		t.Errorf("with the brief turned off: %s", said)
	}
}
