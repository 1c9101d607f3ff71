package project

import (
	"fmt"
	"path/filepath"
	"slices"

	"flow/internal/config"
	"flow/internal/git"
	"flow/internal/hooks"
	"flow/internal/problem"
	"flow/internal/text"
	"flow/internal/tracker"
)

// ConfigPath returns the full path of a repository's config.
func ConfigPath(main *git.Repo) string {
	return filepath.Join(main.Dir, filepath.FromSlash(ConfigFile))
}

// ReadConfig reads a repository's config. If there is none, the error is fs.ErrNotExist.
func ReadConfig(main *git.Repo) (*config.Config, error) {
	content, err := text.ReadDocument(ConfigPath(main))
	if err != nil {
		return nil, fmt.Errorf("read the config: %w", err)
	}
	settings, err := config.Parse(content)
	if err != nil {
		return nil, problem.BadInput.InFile(ConfigPath(main), err)
	}
	return settings, nil
}

// WithFreshConfig returns a copy of the project that has the config as it is now.
func (p *Project) WithFreshConfig() (*Project, error) {
	settings, err := ReadConfig(p.Main)
	if err != nil {
		return nil, err
	}
	fresh := *p
	fresh.Config = settings
	return &fresh, nil
}

// GateCommand is a configured gate, for display.
type GateCommand struct {
	Name string `json:"name"`
	Run  string `json:"run"`
	Dir  string `json:"dir,omitempty"`
}

// GateCommands lists a config's gates. It is never nil.
func GateCommands(settings *config.Config) []GateCommand {
	commands := make([]GateCommand, len(settings.Gates))
	for i, configured := range settings.Gates {
		commands[i] = GateCommand{Name: configured.Name, Run: configured.Run, Dir: configured.Dir}
	}
	return commands
}

// Trackers returns a client for the configured trackers, which reports its progress to tell.
func (p *Project) Trackers(tell func(news string)) tracker.Client {
	settings := p.Config.Trackers
	return tracker.Client{
		GitHubURL: settings.GitHubURL, JiraURL: settings.JiraURL, JiraEmail: settings.JiraEmail,
		Timeout: settings.Timeout, Env: p.World.Env, Tell: tell, Redact: p.Redactor("").Document,
	}
}

// Hooks returns the project as package hooks sees it, without the tasks' worktrees.
func (p *Project) Hooks() hooks.Project {
	runsBeforePush := func(gate config.Gate) bool { return slices.Contains(gate.Hooks, "pre-push") }
	return hooks.Project{Main: p.Main, Env: p.World.Env, HasPushGates: slices.ContainsFunc(p.Config.Gates, runsBeforePush)}
}
