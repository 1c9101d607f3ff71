package host

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"

	"flow/internal/proc"
	"flow/internal/text"
)

// geminiNoTools is a policy that hides every tool from the model.
const geminiNoTools = "[[rule]]\ntoolName = \"*\"\ndecision = \"deny\"\npriority = 999\n"

// geminiDefaultsVariable names the file of settings that ranks lowest, below the user's and the project's.
const geminiDefaultsVariable = "GEMINI_CLI_SYSTEM_DEFAULTS_PATH"

func prepareGemini(l *Launch) error {
	l.escapeMentions(anywhere)
	l.setEnv("GEMINI_CLI_TRUST_WORKSPACE", "true") // --skip-trust is read too late for the project's settings
	if l.Judge {
		l.setEnv("GEMINI_SANDBOX", "false") // which passes the prompt on as one argument, of at most 128 KiB
		l.Args = append(l.Args, "--policy", l.TempFile("no-tools.toml", []byte(geminiNoTools)))
		return nil
	}
	file := geminiDefaultsFile(l.Env)
	settings, err := readGeminiSettings(file)
	if err != nil {
		return fmt.Errorf("%s cannot be read: %w", file, err)
	}
	own, err := geminiWorkSettings(l)
	if err != nil {
		return err
	}
	merge(settings, own)
	encoded, err := json.Marshal(settings)
	if err != nil {
		return fmt.Errorf("encode its settings: %w", err)
	}
	l.setEnv(geminiDefaultsVariable, l.TempFile("defaults.json", encoded))
	return nil
}

// geminiWorkSettings returns the defaults with which a developer can follow its brief.
func geminiWorkSettings(l *Launch) (table, error) {
	const silentSeconds = 3600 // it ends a command after five silent minutes, which a suite of tests may well be
	settings := table{"tools": table{"shell": table{"inactivityTimeout": silentSeconds}}}
	if l.Hooks != nil {
		if err := json.Unmarshal(l.Hooks, &settings); err != nil {
			return nil, fmt.Errorf("read flow's hooks: %w", err)
		}
	}
	if l.Readable != "" { // its tools refuse what a .gitignore hides, and take a further file's path from the workspace
		patterns := l.TempFile("ignore", fmt.Appendf(nil, "!%s/\n!%[1]s/**\n", l.Readable))
		if path, err := filepath.Rel(l.Dir, patterns); err == nil {
			settings["context"] = table{"fileFiltering": table{"customIgnoreFilePaths": []any{path}}}
		}
	}
	// On GitHub Actions its shell and its hooks lose nearly every variable, flow's too. This way they lose only secrets.
	if l.Env.Get("GITHUB_SHA") != "" {
		l.Env = l.Env.Without(func(name string) bool { return name == "GITHUB_SHA" })
		settings["security"] = table{"environmentVariableRedaction": table{"enabled": true}}
	}
	return settings, nil
}

// geminiDefaultsFile returns the file of defaults that Gemini CLI would read without flow.
func geminiDefaultsFile(env proc.Env) string {
	dir := "/etc/gemini-cli"
	switch system := env.Get("GEMINI_CLI_SYSTEM_SETTINGS_PATH"); {
	case system != "":
		dir = filepath.Dir(system)
	case runtime.GOOS == "darwin":
		dir = "/Library/Application Support/GeminiCli"
	case runtime.GOOS == "windows":
		dir = `C:\ProgramData\gemini-cli`
	}
	return cmp.Or(env.Get(geminiDefaultsVariable), filepath.Join(dir, "system-defaults.json"))
}

// readGeminiSettings reads a file of settings. A missing one is empty.
func readGeminiSettings(file string) (table, error) {
	settings := table{}
	content, err := os.ReadFile(file)
	if errors.Is(err, fs.ErrNotExist) {
		return settings, nil
	}
	if err != nil {
		return nil, err
	}
	if source := strings.TrimSpace(text.BlankComments(string(text.Normalize(content)))); source != "" && source != "null" {
		err = json.Unmarshal([]byte(source), &settings)
	}
	return settings, err
}

// merge adds to some settings what they do not set. It joins lists.
func merge(settings, more table) {
	for key, value := range more {
		switch own := settings[key].(type) {
		case nil:
			settings[key] = value
		case table:
			merge(own, subtable(more, key))
		case []any:
			items, _ := value.([]any)
			settings[key] = append(own, items...)
		}
	}
}

// geminiGitOverrides are the keys that Gemini CLI's shell sets, after any that the user set by variable.
var geminiGitOverrides = []string{
	"credential.helper", "core.fsmonitor", "core.hooksPath", "core.sshCommand", "core.pager", "core.editor", "sequence.editor", "diff.external",
}

// restoreGeminiGitConfig brings back the git config that Gemini CLI's shell hides.
// Without the user's filters and ignored files, git would see another tree than the person does.
func restoreGeminiGitConfig(env proc.Env) proc.Env {
	if env.Get(geminiMarker) == "" || env.Get("GIT_CONFIG_GLOBAL") != os.DevNull {
		return env
	}
	hiding := []string{"GIT_CONFIG_GLOBAL", "GIT_CONFIG_SYSTEM", "GIT_CONFIG_NOSYSTEM", "GIT_CONFIG_COUNT"}
	count, _ := strconv.Atoi(env.Get("GIT_CONFIG_COUNT")) // none if it is not set
	for _, key := range slices.Backward(geminiGitOverrides) {
		if last := strconv.Itoa(count - 1); env.Get("GIT_CONFIG_KEY_"+last) == key {
			hiding = append(hiding, "GIT_CONFIG_KEY_"+last, "GIT_CONFIG_VALUE_"+last)
			count--
		}
	}
	env = env.Without(func(name string) bool { return slices.Contains(hiding, name) })
	if count > 0 {
		return env.With(map[string]string{"GIT_CONFIG_COUNT": strconv.Itoa(count)})
	}
	return env
}
