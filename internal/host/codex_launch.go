package host

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"flow/internal/text"
)

// table is a table of TOML, or an object of JSON, whose members are passed on whatever they are.
type table = map[string]any

// codexToolFeatures are the features that give the model a tool, or tell it more than its prompt.
var codexToolFeatures = []string{
	"shell_tool", "unified_exec", "view_image", "apps", "plugins", "multi_agent", "browser_use", "computer_use",
	"image_generation", "memories", "hooks",
}

// codexAccountKeys are the keys of a user's config that say which service and model to ask, and how to log in.
var codexAccountKeys = []string{
	"model", "model_provider", "model_reasoning_effort", "model_catalog_json", "oss_provider", "openai_base_url", "chatgpt_base_url",
	"cli_auth_credentials_store", "forced_login_method", "forced_chatgpt_workspace_id",
}

func codexJudgeArgs() []string {
	args := []string{"--sandbox", "read-only", "--ephemeral", "--ignore-user-config", "--ignore-rules", "-c", "web_search=disabled"}
	for _, feature := range codexToolFeatures {
		args = append(args, "-c", "features."+feature+"=false") // --disable would fail on a name that this version lacks
	}
	return args
}

func prepareCodex(l *Launch) error {
	if l.Judge {
		return keepCodexAccount(l)
	}
	if l.Hooks == nil {
		return nil
	}
	var settings struct{ Hooks table }
	if err := json.Unmarshal(l.Hooks, &settings); err != nil {
		return fmt.Errorf("read flow's hooks: %w", err)
	}
	l.Args = append(l.Args, "--dangerously-bypass-hook-trust") // without it, a hook that nobody approved in /hooks is skipped
	overrideCodex(l, "hooks", settings.Hooks)
	return nil
}

// keepCodexAccount puts back the provider and the login, which --ignore-user-config drops with the user's tools and instructions.
func keepCodexAccount(l *Launch) error {
	file := filepath.Join(userDir(l.Env, codexHomeVariable, codexDir), "config.toml")
	config, err := readCodexConfig(file)
	if err != nil {
		return fmt.Errorf("%s, which names its provider, cannot be read: %w", file, err)
	}
	profiles := table{}
	for name := range subtable(config, "profiles") {
		profiles[name] = codexAccountIn(subtable(subtable(config, "profiles"), name))
	}
	account := codexAccountIn(config)
	if chosen, ok := config["profile"].(string); ok {
		maps.Copy(account, subtable(profiles, chosen))
	}
	providers := subtable(config, "model_providers")
	for name := range providers {
		moveCodexSecrets(l, subtable(providers, name))
	}
	overrideCodex(l, "", account)
	overrideCodex(l, "model_providers", providers)
	overrideCodex(l, "profiles", profiles) // the agent's own arguments may choose one
	return nil
}

func codexAccountIn(config table) table {
	account := maps.Clone(config)
	maps.DeleteFunc(account, func(key string, _ any) bool { return !slices.Contains(codexAccountKeys, key) })
	return account
}

// moveCodexSecrets has a provider's token and headers read from variables, since every user can see a command line.
func moveCodexSecrets(l *Launch, provider table) {
	variableWith := func(value any) string {
		name := fmt.Sprintf("FLOW_CODEX_SECRET_%d", len(l.Env))
		l.setEnv(name, fmt.Sprint(value))
		return name
	}
	if token, set := provider["experimental_bearer_token"]; set && provider["env_key"] == nil {
		provider["env_key"] = variableWith(token)
	}
	headers := table{}
	for name, value := range subtable(provider, "http_headers") {
		headers[name] = variableWith(value)
	}
	if len(headers) > 0 {
		maps.Copy(headers, subtable(provider, "env_http_headers"))
		provider["env_http_headers"] = headers
	}
	delete(provider, "experimental_bearer_token")
	delete(provider, "http_headers")
}

// overrideCodex adds a -c for each member of a table. Codex splits the key at every dot, so a table with an unusual key goes whole.
func overrideCodex(l *Launch, name string, members table) {
	keys := slices.Sorted(maps.Keys(members))
	if slices.ContainsFunc(keys, func(key string) bool { return tomlKey(key) != key }) {
		l.Args = append(l.Args, "-c", name+"="+inlineTOML(members))
		return
	}
	for _, key := range keys {
		l.Args = append(l.Args, "-c", strings.TrimPrefix(name+"."+key, ".")+"="+inlineTOML(members[key]))
	}
}

// inlineTOML writes a value on one line.
func inlineTOML(value any) string {
	var parts []string
	switch value := value.(type) {
	case table:
		for _, key := range slices.Sorted(maps.Keys(value)) {
			parts = append(parts, tomlKey(key)+"="+inlineTOML(value[key]))
		}
		return "{" + strings.Join(parts, ",") + "}"
	case []any:
		for _, item := range value {
			parts = append(parts, inlineTOML(item))
		}
		return "[" + strings.Join(parts, ",") + "]"
	}
	scalar, _ := text.JSON(value, "") // strings, numbers and booleans always encode, and are written alike in both
	return strings.TrimSpace(string(scalar))
}

func tomlKey(key string) string {
	if regexp.MustCompile(`^[\w-]+$`).MatchString(key) {
		return key
	}
	return inlineTOML(key)
}

// subtable returns the table under a key, or nil.
func subtable(parent table, key string) table {
	child, _ := parent[key].(table)
	return child
}

// readCodexConfig reads a config file. A missing one is empty.
func readCodexConfig(file string) (table, error) {
	config := table{}
	content, err := os.ReadFile(file)
	if errors.Is(err, fs.ErrNotExist) {
		return config, nil
	}
	if err != nil {
		return nil, err
	}
	err = toml.Unmarshal(text.Normalize(content), &config)
	return config, err
}
