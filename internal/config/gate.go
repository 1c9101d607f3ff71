package config

import (
	"slices"
	"strings"
	"time"
)

// Role is what a gate is for, where flow needs to know. Most gates have none.
type Role string

// The roles. A gate with the name of one has it.
const (
	RoleTests Role = "tests" // it runs the project's tests
	RoleBuild Role = "build" // it makes what tests and checks run
)

// Gate is a command that a change must pass.
type Gate struct {
	Name    string
	Run     string
	Role    Role
	Dir     string // clean, with slashes, relative to the worktree; empty for its root
	Paths   Globs  // from the worktree's root, whatever Dir is
	Timeout time.Duration
	Retries int
	Seeds   int
	Hooks   []string // the git hooks that run it too
	NoStack bool     // it needs no stack in a scratch checkout
	Results string   // a glob of the JUnit XML that it writes, from Dir
}

// AppliesTo reports whether the gate must run for a change to these files.
func (g Gate) AppliesTo(changed []string) bool {
	return len(g.Paths) == 0 || slices.ContainsFunc(changed, g.Paths.Cover)
}

// reservedGateNames are those that the config's format has always refused. The list is closed: a further
// step of flow's gives way to a gate of its name, so that no config stops working.
func reservedGateNames() []string { return []string{"hygiene", "proof", "progress", "setup"} }

func (r *reader) gates(section *value) []Gate {
	var gates []Gate
	lineOf := map[string]int{}
	for _, item := range section.items {
		gate := r.gate(item)
		name, line := strings.ToLower(gate.Name), max(item.line, item.get("name").line)
		if first, taken := lineOf[name]; taken && name != "" {
			r.problems.add(line, "duplicate gate name %s, first used on line %d; rename one (case is ignored)", quote(gate.Name), first)
		} else {
			lineOf[name] = line
		}
		if slices.Contains(reservedGateNames(), name) {
			r.problems.add(line, "the gate name %s is reserved for a step of flow's own; choose another", quote(gate.Name))
		}
		gates = append(gates, gate)
	}
	return gates
}

func (r *reader) gate(item *value) Gate {
	gate := Gate{
		Name:    item.get("name").text,
		Run:     item.get("run").text,
		Role:    Role(item.get("role").text),
		Dir:     r.localPath("dir", item.get("dir")),
		Timeout: r.timeout(item.get("timeout")),
		Retries: int(item.get("retries").number),
		Seeds:   int(item.get("seeds").number),
		Hooks:   item.get("hooks").texts(),
		NoStack: item.get("stack").isFalse(),
		Results: item.get("results").text,
	}
	if named := Role(strings.ToLower(gate.Name)); named == RoleTests || named == RoleBuild && gate.Role == "" {
		gate.Role = named
	}
	gate.Paths = r.globs(item.get("paths"))
	return gate
}
