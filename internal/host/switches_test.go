package host

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"flow/internal/proc"
)

// flagFile is a file of settings that has one key.
type flagFile struct {
	name, key     string
	on, callsFlow bool
}

func (f flagFile) File() string { return f.name }

func (f flagFile) Flag(keys ...string) (on, set bool) {
	key := strings.Join(keys, ".")
	return key == f.key && f.on, key == f.key
}

func (f flagFile) CallsFlow() bool { return f.callsFlow }

func problems(faults []Fault) string {
	var lines []string
	for _, fault := range faults {
		lines = append(lines, fault.Problem)
	}
	return strings.Join(lines, "\n")
}

func TestClaudeSwitches(t *testing.T) {
	const disable, only = "disableAllHooks", "allowManagedHooksOnly"
	personal := filepath.Join("main", claudeLocalSettings)
	for name, test := range map[string]struct {
		user    flagFile
		further []flagFile
		want    string
	}{
		"none":                    {},
		"the user's":              {user: flagFile{key: disable, on: true}, want: "user sets " + disable},
		"the main checkout wins":  {user: flagFile{key: disable, on: true}, further: []flagFile{{name: personal, key: disable}}},
		"managed hooks only":      {further: []flagFile{{name: "managed", key: only, on: true}}, want: "managed sets " + only},
		"flow's are managed ones": {further: []flagFile{{name: "managed", key: only, on: true, callsFlow: true}}},
	} {
		test.user.name = "user"
		setup := Setup{Dir: "task", MainDir: "main", Env: proc.Env{"FLOW_CLAUDE_MANAGED_SETTINGS=managed"}, Levels: []Settings{test.user}}
		setup.Read = func(file string) Settings {
			if at := slices.IndexFunc(test.further, func(f flagFile) bool { return f.name == file }); at >= 0 {
				return test.further[at]
			}
			return nil
		}
		if got := problems(claude.hooks.FindSwitches(setup)); got != test.want {
			t.Errorf("%s: got %q, want %q", name, got, test.want)
		}
	}
}

func TestCodexSwitches(t *testing.T) {
	for name, test := range map[string]struct{ project, user, want string }{
		"none":             {},
		"the user's":       {user: "[features]\nhooks = false", want: "sets hooks = false"},
		"the older key":    {project: "features.codex_hooks = false", want: "sets codex_hooks = false"},
		"the project wins": {project: "[features]\nhooks = true", user: "[features]\nhooks = false"},
		"not TOML":         {project: "[features", want: "config.toml: toml:"},
	} {
		setup := Setup{Dir: t.TempDir(), UserDir: t.TempDir()}
		write(t, filepath.Join(setup.Dir, codexProjectConfig), test.project)
		write(t, filepath.Join(setup.UserDir, "config.toml"), test.user)
		if got := problems(codex.hooks.FindSwitches(setup)); (got == "") != (test.want == "") || !strings.Contains(got, test.want) {
			t.Errorf("%s: got %q, want %q", name, got, test.want)
		}
	}
}

func TestArmingCodexLetsNoOtherHookRunUnapproved(t *testing.T) {
	const hook = "[[hooks.Stop]]\nhooks = [{type = 'command', command = 'x'}]"
	for name, test := range map[string]struct {
		project, user string
		want          int
	}{
		"none":           {},
		"the project's":  {project: hook, want: 1},
		"the user's":     {user: hook, want: 1},
		"only approvals": {user: "[hooks.state.x]\ntrusted_hash = 'y'"},
	} {
		dir := t.TempDir()
		setup := Setup{Dir: dir, MainDir: dir, UserDir: t.TempDir(), Read: func(string) Settings { return nil }}
		write(t, filepath.Join(setup.Dir, codexProjectConfig), test.project)
		write(t, filepath.Join(setup.UserDir, "config.toml"), test.user)
		if got := codex.hooks.FindUnapproved(setup); len(got) != test.want {
			t.Errorf("%s: got %v", name, got)
		}
	}
}

func write(t *testing.T, file, content string) {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(file), 0o777); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(file, []byte(content), 0o666); err != nil {
		t.Fatal(err)
	}
}

func (flagFile) CallsOthers() bool { return false }
