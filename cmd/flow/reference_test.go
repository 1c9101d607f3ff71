package main

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/urfave/cli/v2"

	"flow/internal/manualtest"
)

func TestTheReferenceOfCommands(t *testing.T) {
	var page strings.Builder
	category := ""
	for _, command := range (&app{}).commands() {
		if command.Category != category {
			category = command.Category
			fmt.Fprintf(&page, "\n## %s\n\n%s", category, manualtest.Header("Command and flags", "Meaning"))
		}
		page.WriteString(commandRows("flow", command))
	}
	manualtest.Generated(t, "../../docs/reference/commands.md", page.String())
}

// commandRows returns a row for a command, one for each of its flags, and the same for its subcommands.
func commandRows(path string, command *cli.Command) string {
	path += " " + command.Name
	rows := ""
	if command.Description != "" {
		rows = manualtest.Row("**`"+strings.TrimSpace(path+" "+command.ArgsUsage)+"`**", manualtest.Capital(command.Usage))
	}
	for _, flag := range command.Flags {
		if !slices.Contains(command.VisibleFlags(), flag) {
			continue
		}
		name, help, _ := strings.Cut(flag.String(), "\t")
		name, _, repeats := strings.Cut(name, " [ ")
		if repeats {
			name += " ..."
		}
		help = strings.Join(strings.Fields(help), " ")
		rows += manualtest.Row("`"+name+"`", manualtest.Capital(strings.TrimSuffix(help, " (default: false)")))
	}
	for _, subcommand := range command.Subcommands {
		rows += commandRows(path, subcommand)
	}
	return rows
}
