// Package hooks puts flow's hooks and MCP server into the settings of an agent's client or of
// git, takes them out again, and probes whether they still answer.
package hooks

import (
	"cmp"
	"regexp"
	"time"

	"flow/internal/host"
)

// Git is the one program that runs flow's hooks and is no agent's client.
const Git host.Name = "git"

// Hosts lists the programs that flow has hooks for.
func Hosts() []host.Name { return append(host.WithHooks(), Git) }

// subscription is an event that flow asks a client for.
type subscription struct {
	event   string
	matcher string
	timeout int // in the client's unit
}

const (
	guardSeconds = 10
	workSeconds  = 120 // for a formatter, health commands or a snapshot
)

// subscriptions returns what flow asks a client for.
func subscriptions(name host.Name) []subscription {
	var wanted []subscription
	for _, event := range name.Hooks().Events {
		timeout := workSeconds
		if event.Moment == host.AtPrompt || event.Moment == host.BeforeTool {
			timeout = guardSeconds
		}
		timeout *= int(time.Second / timeoutUnit(name))
		wanted = append(wanted, subscription{event: event.Name, matcher: event.Matcher, timeout: timeout})
	}
	return wanted
}

func timeoutUnit(name host.Name) time.Duration { return cmp.Or(name.Hooks().TimeoutUnit, time.Second) }

// hookCommand returns the line that a host runs, given flow's program as a shell word.
func hookCommand(name host.Name, program string) string { return program + " hook " + string(name) }

// callsHook reports whether a command line or a script calls flow's hook for a host.
func callsHook(name host.Name, script, program string) bool {
	programs := `(?i:flow(\.exe)?)`
	if program != "" {
		programs += "|" + regexp.QuoteMeta(program)
	}
	return regexp.MustCompile(`(^|[^\w-])(` + programs + `)["']?\s+hook\s+` + string(name) + `\b`).MatchString(script)
}
