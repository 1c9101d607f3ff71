package detect

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"

	"flow/internal/config"
	"flow/internal/git"
	"flow/internal/text"
)

// convention is a way of wording commits that flow's own default would break.
type convention struct {
	template config.CommitTemplate
	enforcer string // a pattern for the settings or the hook that ask for it
	subject  string // a pattern for the subjects that follow it
}

// conventions are tried in order. commitlint's usual rules refuse a subject that starts with a capital.
var conventions = []convention{
	{template: "{type}: {lower_title}\n\nRefs: {id}", enforcer: `commitlint`},
	{
		template: "{type}: {title}\n\nRefs: {id}",
		enforcer: `(?i)conventional.(pre.)?commit|commitizen|\bcz check|\bcog verify|\bfeat\b.*\bfix\b|\bfix\b.*\bfeat\b`,
		subject:  `^(feat|fix|chore|docs|refactor|test|perf|build|ci|style|revert)(\(.+\))?!?: `,
	},
	{template: "[{id}] {title}", subject: `^\[[A-Z][A-Z0-9]*-\d+\] `},
	{template: "{id} {title}", subject: `^[A-Z][A-Z0-9]*-\d+ `},
}

// enforcerFiles are where a project says what checks its messages, besides the hook itself.
var enforcerFiles = []string{
	".commitlintrc*", "commitlint.config.*", "package.json", ".husky/commit-msg", ".githooks/commit-msg",
	".pre-commit-config.yaml", "lefthook.*", ".lefthook.*",
}

const (
	subjectsRead    = 30
	maxEnforcerSize = 1 << 20
)

// CommitTemplate returns the template that a project's hook asks for, or else that most of the last commits
// of its base follow. It returns "" where the default will do.
func CommitTemplate(ctx context.Context, main git.Checkout, base git.Hash) (config.CommitTemplate, error) {
	hooks, err := main.HooksDir(ctx)
	if err != nil {
		return "", fmt.Errorf("find the git hooks: %w", err)
	}
	subjects, err := main.Subjects(ctx, base, subjectsRead)
	if err != nil {
		return "", fmt.Errorf("read the last commits: %w", err)
	}
	hook, _ := text.ReadStart(filepath.Join(hooks, "commit-msg"), maxEnforcerSize) // most projects have none
	return templateFor(string(hook)+enforcersIn(main.Dir), subjects), nil
}

// enforcersIn returns the names and the text of the enforcerFiles that a checkout has.
func enforcersIn(dir string) (all string) {
	for _, pattern := range enforcerFiles {
		names, _ := fs.Glob(os.DirFS(dir), pattern) // the patterns are valid
		for _, name := range names {
			content, _ := text.ReadStart(filepath.Join(dir, name), maxEnforcerSize)
			all += "\n" + name + "\n" + string(content)
		}
	}
	return all
}

func templateFor(enforcers string, subjects []string) config.CommitTemplate {
	for _, c := range conventions {
		if c.enforcer != "" && regexp.MustCompile(c.enforcer).MatchString(enforcers) {
			return c.template
		}
	}
	for _, c := range conventions {
		others := slices.DeleteFunc(slices.Clone(subjects), regexp.MustCompile(c.subject).MatchString)
		if c.subject != "" && 2*len(others) < len(subjects) {
			return c.template
		}
	}
	return ""
}
