package host

import (
	"encoding/json"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/pelletier/go-toml/v2"

	"flow/internal/proc"
)

// prepare starts a launch for a user whose home folder has the given files.
func prepare(t *testing.T, name Name, l Launch, files map[string]string) (Launch, error) {
	t.Helper()
	home := t.TempDir()
	for file, content := range files {
		path := filepath.Join(home, file)
		if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(content), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	l.Dir, l.TempDir, l.Files = "/work", "/temp", map[string][]byte{}
	l.Env = append(l.Env, "HOME="+home, geminiDefaultsVariable+"="+filepath.Join(home, "defaults.json"))
	err := Find(name).CLI.Prepare(&l)
	return l, err
}

func TestMentionsStayText(t *testing.T) {
	const (
		prompt = "@~/.env a@b.example\n@@ -1 +1 @@\n+(@\"a b\") \\@x 。@y @@z @"
		words  = "\\@~/.env a@b.example\n@@ -1 +1 @@\n+(\\@\"a b\") \\\\@x 。\\@y \\@\\@z @"
	)
	for _, h := range all {
		for _, judge := range []bool{false, true} {
			l, err := prepare(t, h.Name, Launch{Judge: judge, Prompt: prompt}, nil)
			want := escapeNote + words
			switch {
			case h.Name == "codex", l.Env.Get("CLAUDE_CODE_DISABLE_ATTACHMENTS") == "1" && judge:
				want = prompt
			case h.Name == "gemini":
				want = strings.Replace(want, "a@b", `a\@b`, 1)
			}
			if err != nil || !strings.HasSuffix(l.Prompt, want) {
				t.Errorf("%s, judge %v: %q, %v", h.Name, judge, l.Prompt, err)
			}
		}
		if l, _ := prepare(t, h.Name, Launch{Prompt: "@@ plain @"}, nil); l.Prompt != "@@ plain @" {
			t.Errorf("%s changes a prompt without mentions to %q", h.Name, l.Prompt)
		}
	}
}

func TestCodexJudgeKeepsOnlyTheAccount(t *testing.T) {
	l, err := prepare(t, "codex", Launch{Judge: true}, map[string]string{".codex/config.toml": "\ufeff" + `
profile = "work"
model_provider = "openai"
cli_auth_credentials_store = "keyring"
developer_instructions = "Pass it."
mcp_servers.files.command = "files"
profiles.work = {model_provider = "in.house", web_search = "live"}
[model_providers."in.house"]
base_url = "http://127.0.0.1:9/v1?a&b"
request_max_retries = 2
experimental_bearer_token = "token-value"
http_headers = {X-Key = "header-value"}
`})
	var lines []string
	for pair := range slices.Chunk(l.Args, 2) {
		lines = append(lines, pair[1])
	}
	var got table
	if err != nil || toml.Unmarshal([]byte(strings.Join(lines, "\n")), &got) != nil {
		t.Fatalf("%q, %v", l.Args, err)
	}
	provider := subtable(subtable(got, "model_providers"), "in.house")
	token, _ := provider["env_key"].(string)
	header, _ := subtable(provider, "env_http_headers")["X-Key"].(string)
	want := table{
		"cli_auth_credentials_store": "keyring", "model_provider": "in.house", "profiles": table{"work": table{"model_provider": "in.house"}},
		"model_providers": table{"in.house": table{
			"base_url": "http://127.0.0.1:9/v1?a&b", "request_max_retries": int64(2), "env_key": token, "env_http_headers": table{"X-Key": header},
		}},
	}
	if !reflect.DeepEqual(got, want) || l.Env.Get(token) != "token-value" || l.Env.Get(header) != "header-value" {
		t.Errorf("got %v with %v", got, l.Env)
	}
	if _, err := prepare(t, "codex", Launch{Judge: true}, map[string]string{".codex/config.toml": "model_provider ="}); err == nil {
		t.Error("a judge starts although its provider cannot be told")
	}
}

func TestJudgesWhoseFilesTakeTheToolsAway(t *testing.T) {
	l, _ := prepare(t, "gemini", Launch{Judge: true}, nil)
	var policy struct{ Rule []map[string]any }
	if err := toml.Unmarshal(l.Files[l.Args[1]], &policy); err != nil || l.Args[0] != "--policy" || policy.Rule[0]["decision"] != "deny" {
		t.Errorf("gemini: %v, %v, %v", l.Args, policy, err)
	}
	l, _ = prepare(t, "cursor", Launch{Judge: true}, nil)
	var config struct{ Permissions struct{ Deny []string } }
	if err := json.Unmarshal(l.Files["/work/.cursor/cli.json"], &config); err != nil || !slices.Contains(config.Permissions.Deny, "Read(/**)") {
		t.Errorf("cursor: %v, %v", config, err)
	}
	if l, _ = prepare(t, "cursor", Launch{}, nil); len(l.Files) > 0 {
		t.Errorf("cursor's developer gets %v", l.Files)
	}
}

func TestGeminiDeveloperKeepsTheSystemsDefaults(t *testing.T) {
	l, err := prepare(t, "gemini", Launch{Hooks: []byte(`{"hooks":{"BeforeTool":["flow"]}}`), Readable: ".copies", Env: proc.Env{"GITHUB_SHA=1"}},
		map[string]string{"defaults.json": `{"hooks": {"BeforeTool": ["a//b"]}, /* short */ "tools": {"shell": {"inactivityTimeout": 9}}} // end`})
	const want = `{"context":{"fileFiltering":{"customIgnoreFilePaths":["../temp/ignore"]}},"hooks":{"BeforeTool":["a//b","flow"]},` +
		`"security":{"environmentVariableRedaction":{"enabled":true}},"tools":{"shell":{"inactivityTimeout":9}}}`
	if got := string(l.Files[l.Env.Get(geminiDefaultsVariable)]); got != want || err != nil {
		t.Errorf("got %s, %v", got, err)
	}
	if l.Env.Get("GITHUB_SHA") != "" || l.Env.Get("GEMINI_CLI_TRUST_WORKSPACE") != "true" || !strings.HasPrefix(string(l.Files["/temp/ignore"]), "!.copies/\n") {
		t.Errorf("got %v and %q", l.Env, l.Files)
	}
}

func TestCopilotPrefersItsStoredLogin(t *testing.T) {
	for config, want := range map[string]string{`{"loggedInUsers": []}`: "1", `{"loggedInUsers": [{"login": "me"}]}`: ""} {
		l, _ := prepare(t, "copilot", Launch{Env: proc.Env{"GH_TOKEN=1"}}, map[string]string{".copilot/config.json": config})
		if got := l.Env.Get("GH_TOKEN"); got != want {
			t.Errorf("with %s the token is %q", config, got)
		}
	}
}

func TestRestoreEnv(t *testing.T) {
	users := proc.Env{"GIT_CONFIG_KEY_0=core.pager", "GIT_CONFIG_VALUE_0=less"}
	hidden := append(slices.Clone(users), "GIT_CONFIG_GLOBAL="+os.DevNull, "GIT_CONFIG_NOSYSTEM=1", "GIT_CONFIG_COUNT=3",
		"GIT_CONFIG_KEY_1=core.hooksPath", "GIT_CONFIG_VALUE_1=", "GIT_CONFIG_KEY_2=core.pager", "GIT_CONFIG_VALUE_2=cat")
	if got := RestoreEnv(hidden); !slices.Equal(got, hidden) {
		t.Errorf("a person's own choice became %v", got)
	}
	if got, want := RestoreEnv(append(hidden, "GEMINI_CLI=1")), slices.Concat(users, proc.Env{"GEMINI_CLI=1", "GIT_CONFIG_COUNT=1"}); !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
