package guard

import (
	"context"
	"maps"
	"slices"
	"strings"

	"flow/internal/guard/shell"
)

// hookedVerbs are the git commands that can run a hook that refuses.
var hookedVerbs = []string{"commit", "push", "merge", "pull", "rebase", "am", "cherry-pick", "revert"}

// hookSwitches are the variables that turn git's hooks off, each with the test of its value.
var hookSwitches = map[string]func(value string) bool{
	"HUSKY":                 isFalse,
	"HUSKY_SKIP_HOOKS":      isTrue,
	"LEFTHOOK":              isFalse,
	"LEFTHOOK_EXCLUDE":      isTrue,
	"SKIP":                  isTrue, // pre-commit's and Overcommit's
	"PREK_SKIP":             isTrue,
	"OVERCOMMIT_DISABLE":    isTrue,
	"OVERCOMMIT_DISABLED":   isTrue,
	"SKIP_SIMPLE_GIT_HOOKS": isTrue,
	"GITHOOKS_DISABLE":      isTrue,
	"GIT_CONFIG_PARAMETERS": func(value string) bool { return strings.Contains(strings.ToLower(value), "core.hookspath") },
}

func isFalse(value string) bool { return value == "0" || strings.EqualFold(value, "false") }

func isTrue(value string) bool { return value != "" && !isFalse(value) }

func isHooksPath(setting string) bool {
	key, _, _ := strings.Cut(setting, "=")
	return strings.EqualFold(key, "core.hooksPath")
}

// hookSwitchIn returns a variable of env that turns hooks off, or "".
func hookSwitchIn(env shell.Changes) string {
	for _, name := range slices.Sorted(maps.Keys(env.Values)) {
		turnsOff := hookSwitches[name]
		if strings.HasPrefix(name, "GIT_CONFIG_KEY_") {
			turnsOff = isHooksPath
		}
		if turnsOff != nil && turnsOff(env.Values[name]) {
			return name
		}
	}
	return ""
}

func (t *trial) skipsGitHooks(ctx context.Context, run shell.Run) string {
	const advice = " Leave them on, and fix what they report; if a hook itself is broken, tell the user."
	verb, options := gitCall(run)
	isHooked := slices.Contains(hookedVerbs, verb)
	// flow commits too, and stands for the shell's later lines. Those inherit only what is exported.
	passesOn := run.Program == "flow" && (len(run.Args) > 0 || exports().MatchString(t.Command))
	if variable := hookSwitchIn(run.Env); variable != "" && (isHooked || passesOn) && t.repositoryOf(ctx, run) != nil {
		return "with that value of " + variable + ", git would skip its hooks." + advice
	}
	var skips bool
	if verb == "config" {
		key := slices.IndexFunc(options.Operands, isHooksPath)
		removes := options.HasPrefix("--unset") || options.Operand(0) == "unset"
		skips = key >= 0 && (removes || key < len(options.Operands)-1 && !options.HasPrefix("--get"))
	} else if isHooked {
		// git takes any abbreviation that is not also one of --no-verbose.
		skips = options.Has("--no-verify", "--no-verif", "--no-veri") || verb == "commit" && options.Has("-n") || slices.ContainsFunc(run.GitConfig, isHooksPath)
	}
	if !skips || !options.Has("--global", "--system") && t.repositoryOf(ctx, run) == nil {
		return ""
	}
	return "this would skip git's hooks." + advice
}

var exports = anyOf(`\b(export|(declare|typeset) -\w*x|set -\w*a)`)
