package main

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/urfave/cli/v2"

	"flow/internal/ui"
)

func TestEveryCommandHasAnExampleThatParses(t *testing.T) {
	root := &cli.Command{Name: "flow", Subcommands: (&app{}).commands()}
	furnish(root)
	var check func(path string, command *cli.Command)
	check = func(path string, command *cli.Command) {
		examples := 0
		for line := range strings.Lines(command.Description) {
			if _, example, found := strings.Cut(line, path); found && strings.HasPrefix(line, "  ") {
				example, _, _ = strings.Cut(example, " | ")
				example = regexp.MustCompile(`'[^']*'`).ReplaceAllString(example, "TEXT")
				if _, err := normalize(root, strings.Fields(strings.TrimRight(path+example, ")\"\n"))[1:]); err != nil {
					t.Errorf("%s: %v", strings.TrimSpace(line), err)
				}
				examples++
			}
		}
		if examples == 0 {
			t.Errorf("%s --help has no example", path)
		}
		for _, subcommand := range command.Subcommands {
			check(path+" "+subcommand.Name, subcommand)
		}
	}
	for _, command := range root.Subcommands {
		check("flow "+command.Name, command)
	}
}

func TestEveryHelpFitsATerminal(t *testing.T) {
	var check func(path []string, commands []*cli.Command)
	check = func(path []string, commands []*cli.Command) {
		var page strings.Builder
		a := &app{out: ui.Screen{Out: &page}}
		if err := a.run(t.Context(), append(path, "--help")); err != nil || !strings.Contains(page.String(), "USAGE:") {
			t.Fatalf("%v: %v: %s", path, err, page.String())
		}
		for line := range strings.Lines(page.String()) {
			if len(line) > 81 {
				t.Errorf("%v: over 80 columns: %s", path, line)
			}
		}
		for _, command := range commands {
			check(append(slices.Clip(path), command.Name), command.Subcommands)
		}
	}
	check(nil, (&app{}).commands())
}
