package config

import (
	"bytes"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"
)

// SchemaFile is where flow init puts the schema, beside the config.
const SchemaFile = "config.schema.json"

// Proposal is the config that `flow init` suggests for a repository.
type Proposal struct {
	Gates []Gate
	Setup string
	Env   map[string]string

	Developer, Reviewer string // presets; both are empty if no client is installed

	CommitTemplate CommitTemplate // empty for the default
}

const exampleGates = `  # No commands were found for this project. Add its own, for example:
  # - name: lint
  #   run: make lint
  # - name: tests
  #   run: make test
  #   timeout: 10m
`

// Render writes the proposal as a config.yaml. With an empty base, or one that
// the file cannot hold, flow is left to find the branch.
func (p Proposal) Render(base string) []byte {
	var out bytes.Buffer
	out.WriteString("# yaml-language-server: $schema=./" + SchemaFile + "\n")
	out.WriteString("# flow reads this file from the main checkout, never from a task's worktree.\n")
	fmt.Fprintf(&out, "version: %d\n\n# The branch that tasks start from.\n", formatVersion)
	if base == "" || strings.HasPrefix(base, "-") || !utf8.ValidString(base) {
		out.WriteString("# base: main\n")
	} else {
		fmt.Fprintf(&out, "base: %s\n", yamlScalar(base))
	}
	fmt.Fprintf(&out, "\n# Tasks in development at once, and failures of one step before a task is blocked.\n"+
		"concurrency: %d\nmax_attempts: %d\n", defaultConcurrency, defaultMaxAttempts)

	out.WriteString("\n# Gates run in order in the task's worktree. Each must exit 0 and change no file.\ngates:\n")
	if len(p.Gates) == 0 {
		out.WriteString(exampleGates)
	}
	for _, gate := range p.Gates {
		renderGate(&out, gate)
	}

	if len(p.Env) > 0 {
		out.WriteString("\n# For gates, checks and agents.\nenv:\n")
	}
	for _, name := range slices.Sorted(maps.Keys(p.Env)) {
		fmt.Fprintf(&out, "  %s: %s\n", name, yamlScalar(p.Env[name]))
	}

	if p.Developer != "" { // in comments, since an agent costs money and sends code away
		out.WriteString("\n# The clients that were on the PATH. Uncomment them, and flow do and flow run start them.\n")
		fmt.Fprintf(&out, "# agents:\n#   developer: {preset: %s}\n#   reviewer: {preset: %s}\n", p.Developer, p.Reviewer)
	}

	out.WriteString("\nworktrees:\n  # Prepares a fresh checkout. What it writes should be ignored by git.\n")
	if p.Setup == "" {
		out.WriteString("  # setup: make deps\n")
	} else {
		fmt.Fprintf(&out, "  setup: %s\n", yamlScalar(p.Setup))
	}

	if p.CommitTemplate != "" {
		fmt.Fprintf(&out, "\ncommit:\n  # The message of flow's commits, as this project words its own.\n  template: %q\n", p.CommitTemplate)
	}
	return out.Bytes()
}

func renderGate(out *bytes.Buffer, gate Gate) {
	fmt.Fprintf(out, "  - name: %s\n    run: %s\n", yamlScalar(gate.Name), yamlScalar(gate.Run))
	if gate.Role != "" && gate.Name != string(gate.Role) {
		fmt.Fprintf(out, "    role: %s\n", gate.Role)
	}
	if gate.Dir != "" {
		fmt.Fprintf(out, "    dir: %s\n", yamlScalar(gate.Dir))
	}
}

// yamlScalar writes s on one line, bare where YAML allows. Every escape that
// Go's quoting produces means the same in YAML.
func yamlScalar(s string) string {
	if encoded, err := yaml.Marshal(s); err == nil && string(encoded) == s+"\n" {
		return s
	}
	return strconv.Quote(s)
}
