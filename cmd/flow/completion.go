package main

import (
	"context"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"flow/internal/project"
	"flow/ledger"
	sm "flow/statemachine"
)

// completeWord starts the hidden command that the shells call with the words so far.
const completeWord = "__complete"

// completionScripts fall back on file names where flow suggests nothing.
var completionScripts = map[string]string{
	"bash": `_flow() {
  local IFS=$'\n'
  COMPREPLY=($(flow __complete "${COMP_WORDS[@]:1:COMP_CWORD}" 2>/dev/null))
}
complete -o default -F _flow flow
`,
	"zsh": `#compdef flow
_flow() {
  local -a found
  found=(${(f)"$(flow __complete "${(@)words[2,CURRENT]}" 2>/dev/null)"})
  if (( $#found )); then compadd -a found; else _files; fi
}
if [[ $funcstack[1] == _flow ]]; then
  _flow "$@"
else
  (( $+functions[compdef] )) || { autoload -Uz compinit && compinit }
  compdef _flow flow
fi
`,
	"fish": `function __flow_complete
  set -l words (commandline -opc)
  set -l current (commandline -ct)
  flow __complete $words[2..] "$current" 2>/dev/null; or __fish_complete_path "$current"
end
complete -c flow -f -a '(__flow_complete)'
`,
}

func (a *app) completionCommand() *cli.Command {
	return &cli.Command{
		Name:      "completion",
		Usage:     "print a script to complete commands, flags and task ids",
		ArgsUsage: "bash|zsh|fish",
		Description: "Load it from your shell's start-up file:\n\n" +
			"  source <(flow completion bash)\n  source <(flow completion zsh)\n  flow completion fish | source",
		Action: func(c *cli.Context) error {
			args, err := positional(c, 1)
			if err != nil {
				return err
			}
			script, known := completionScripts[append(args, "")[0]]
			if !known {
				return usage(c, "name the shell: %s", strings.Join(slices.Sorted(maps.Keys(completionScripts)), ", "))
			}
			_, err = fmt.Fprint(a.out.Out, script)
			return err
		},
	}
}

// suggest prints what the last word could become. It exits with 1 if nothing fits.
func (a *app) suggest(ctx context.Context, command *cli.Command, typed []string) error {
	if len(typed) == 0 {
		typed = []string{""}
	}
	current, before, flag := typed[len(typed)-1], typed[:len(typed)-1], ""
	arguments := 0
	for _, word := range before {
		switch takesValue, _ := checkFlag(command, command.Name, word); {
		case flag != "":
			flag = ""
		case isFlag(word) && takesValue && !strings.Contains(word, "="):
			flag = strings.TrimLeft(word, "-")
		case command.Command(word) != nil:
			command = command.Command(word)
		case !isFlag(word):
			arguments++
		}
	}
	var candidates []string
	switch {
	case flag != "":
		candidates = a.valuesOf(ctx, command, flag)
	case strings.HasPrefix(current, "-"):
		for _, known := range command.Flags {
			candidates = append(candidates, "--"+known.Names()[0])
		}
	default:
		candidates = append(commandNames(command), a.argumentsOf(ctx, command, arguments)...)
	}
	candidates = slices.DeleteFunc(candidates, func(candidate string) bool { return !strings.HasPrefix(candidate, current) })
	if len(candidates) == 0 {
		return childExit(1)
	}
	_, err := fmt.Fprintln(a.out.Out, strings.Join(candidates, "\n"))
	return err
}

func (a *app) valuesOf(ctx context.Context, command *cli.Command, flag string) []string {
	switch flag {
	case "to", "state":
		return words(sm.States())
	case "event":
		return words(sm.Events())
	case "type":
		return words(ledger.TaskTypes())
	case "complexity":
		return words(ledger.Complexities())
	case "format":
		return map[string][]string{"report": reportFormats, "hygiene": {"text", "json", "sarif", "github"}}[command.Name]
	case "keep":
		return words([]ledger.Side{ledger.Ours, ledger.Theirs})
	case "after", "not-after", "task":
		return a.knownIDs(ctx)
	}
	return nil
}

// argumentsOf goes by a command's usage, such as "[ID] PATH" or "bash|zsh|fish".
func (a *app) argumentsOf(ctx context.Context, command *cli.Command, given int) []string {
	first, _, _ := strings.Cut(command.ArgsUsage, " ")
	switch first = strings.Trim(first, "[],"); {
	case first == "ID..." || first == "ID" && given == 0 && command.Name != "ingest":
		return a.knownIDs(ctx)
	case strings.Contains(first, "|") && given == 0:
		return strings.Split(first, "|")
	}
	return nil
}

func (a *app) knownIDs(ctx context.Context) []string {
	dir, _ := os.Getwd()
	p, err := project.Open(ctx, project.World{Dir: dir, Env: a.env})
	if err != nil {
		return nil
	}
	ids, _ := p.Ledger.IDs() // a shell has no place for an error
	return words(ids)
}

func words[S ~string](values []S) (plain []string) {
	for _, value := range values {
		plain = append(plain, string(value))
	}
	return plain
}
