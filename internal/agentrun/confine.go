package agentrun

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"flow/internal/confine"
	"flow/internal/host"
	"flow/internal/problem"
	"flow/internal/project"
	"flow/internal/shell"
	"flow/internal/workspace"
	"flow/ledger"
)

// CheckConfinement returns why the agent cannot be confined, or nil.
func (a Agent) CheckConfinement(ctx context.Context) error {
	if a.unconfined {
		return problem.Refused.Errorf("the config has confine: false").WithHint("To confine it, take that out of %s.", project.ConfigFile)
	}
	if err := workspace.CheckConfinement(ctx, a.project); err != nil {
		return err
	}
	// A judge runs no command, and so starts no sandbox.
	if a.role == Developer && a.hasOwnSandbox() && confine.CheckNesting(ctx, a.project.World.Env) != nil {
		return problem.CannotRun.Errorf("%s has a sandbox of its own, which this system does not let start inside flow's", a.CLI.Preset).
			WithHint("That one keeps it from writing outside its worktree, but not from reading held-back checks.")
	}
	return nil
}

func (a Agent) hasOwnSandbox() bool {
	client := host.Find(host.Name(a.CLI.Preset))
	if client == nil || len(client.CLI.SandboxOff) == 0 {
		return false
	}
	line := a.CLI.Command + " " + strings.Join(a.CLI.Args, " ")
	return !slices.ContainsFunc(client.CLI.SandboxOff, func(word string) bool { return strings.Contains(line, word) })
}

// Confinement returns whether the agent's runs are confined, for the record.
func (a Agent) Confinement(ctx context.Context) ledger.Confinement {
	if err := a.CheckConfinement(ctx); err != nil {
		return ledger.Confinement{WhyNot: problem.Explain(err).Message}
	}
	return ledger.Confinement{Confined: true}
}

// namedFiles returns the files that the agent's command line names, by a full path or as a program on the PATH.
func (a Agent) namedFiles() []string {
	words := slices.Concat(a.CLI.Preset.Programs(), a.CLI.Args)
	if script, err := shell.Parse(a.CLI.Command); err == nil {
		script.Walk(func(statement *shell.Statement) {
			for _, word := range statement.Words {
				words = append(words, word.Value)
			}
		})
	}
	// A full path may also stand in a longer word, such as --config=PATH, or begin with a variable.
	expanded := os.Expand(strings.Join(append(words, a.CLI.Command), " "), a.project.World.Env.Get)
	words = append(words, strings.FieldsFunc(expanded, func(r rune) bool { return strings.ContainsRune(" \t\n\"'=;&|<>()", r) })...)

	var files []string
	for _, word := range words {
		if rest, found := strings.CutPrefix(word, "~/"); found {
			word = filepath.Join(a.project.World.Env.Get("HOME"), rest)
		}
		candidates := []string{word}
		if filepath.Base(word) == word {
			for _, dir := range filepath.SplitList(a.project.World.Env.Get("PATH")) {
				candidates = append(candidates, filepath.Join(dir, word))
			}
		}
		for _, file := range candidates {
			if info, err := os.Stat(file); err == nil && info.Mode().IsRegular() && filepath.IsAbs(file) {
				target, _ := filepath.EvalSymlinks(file) // it exists
				files = append(files, file, target)
			}
		}
	}
	return files
}
