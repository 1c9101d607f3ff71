package hooks_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"flow/internal/host"
	"flow/internal/projecttest"
)

func TestArm(t *testing.T) {
	t.Parallel()
	const (
		own      = `{"version": 1, "hooks": {"Stop": [{"hooks": [{"type": "command", "command": "mine"}]}]}}`
		onlyStop = `{"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "flow hook claude"}]}]}}`
	)
	r := projecttest.New(t, "")
	p := r.Project().Hooks()
	dir := p.Main.Dir
	for _, test := range []struct {
		host          host.Name
		file, content string // that the checkout has
		placed        string // the file that gets the hooks, if they are not passed at the start
		handlers      int
		fault         string
	}{
		{host: "claude", handlers: 7},
		{host: "claude", file: ".claude/settings.json", content: onlyStop, handlers: 6},
		{host: "claude", file: ".claude/settings.json", content: `{"disableAllHooks": true}`, fault: "disableAllHooks"},
		{host: "codex", file: ".codex/hooks.json", content: own, fault: "has other hooks"},
		{host: "codex", file: ".codex/config.toml", content: "[[hooks.Stop]]\n", fault: "has other hooks"},
		{host: "gemini", file: ".gemini/settings.json", content: "{} // none", handlers: 5},
		{host: "gemini", file: ".gemini/settings.json", content: `{"hooksConfig": {"enabled": false}}`, fault: "hooksConfig.enabled"},
		{host: "cursor", placed: ".cursor/hooks.json", handlers: 7},
		{host: "cursor", file: ".cursor/hooks.json", content: own, placed: ".claude/settings.local.json", handlers: 7},
		{host: "copilot", file: ".github/hooks/own.json", content: own, placed: ".github/hooks/flow.json", handlers: 7},
	} {
		if test.file != "" {
			r.Write(filepath.Join(dir, test.file), test.content)
		}
		status := func(options ...string) string {
			return r.Git(dir, append([]string{"status", "--porcelain", "-uall"}, options...)...)
		}
		visible, all := status(), status("--ignored")
		armed, err := p.Arm(t.Context(), test.host, p.Main.Checkout)
		r.Must(err)
		settings := armed.Settings
		if test.placed != "" {
			settings, _ = os.ReadFile(filepath.Join(dir, test.placed))
		}
		faulted := len(armed.Faults) > 0 && strings.Contains(armed.Faults[0].Problem, test.fault)
		if strings.Count(string(settings), " hook ") != test.handlers || faulted != (test.fault != "") || status() != visible {
			t.Errorf("%+v: got %s with %v, and git sees %q", test, settings, armed.Faults, status())
		}
		armed.Disarm()
		if left := status("--ignored"); left != all {
			t.Errorf("%+v leaves %q", test, left)
		}
		r.Git(dir, "clean", "-fdq", "--", ".claude", ".codex", ".gemini", ".cursor", ".github")
	}
}

func TestArmAddsNothingToAnInstallation(t *testing.T) {
	t.Parallel()
	r := projecttest.New(t, "")
	p := r.Project().Hooks()
	r.Write(filepath.Join(p.Main.Dir, ".gemini/settings.json"), "{ // mine\n}\n")
	for _, name := range host.WithHooks() {
		_, err := p.Install(t.Context(), name, "/opt/flow")
		r.Must(err)
		before := r.Git(p.Main.Dir, "status", "--porcelain", "-uall", "--ignored")
		armed, err := p.Arm(t.Context(), name, p.Main.Checkout)
		r.Must(err)
		after := r.Git(p.Main.Dir, "status", "--porcelain", "-uall", "--ignored")
		if strings.Contains(string(armed.Settings), " hook ") || len(armed.Faults) > 0 || after != before {
			t.Errorf("%s: %s, %v, %s", name, armed.Settings, armed.Faults, after)
		}
	}
	installed, _ := os.ReadFile(filepath.Join(p.Main.Dir, ".gemini/settings.json"))
	if !strings.Contains(string(installed), "// mine") || !strings.Contains(string(installed), `"timeout": 10000`) {
		t.Errorf("gemini's file lacks its comment, or a time-out in milliseconds:\n%s", installed)
	}
}
