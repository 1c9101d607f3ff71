package hooks

import (
	"fmt"
	"slices"
	"strings"

	"flow/internal/host"
	"flow/internal/text"
)

// settings is one of a client's files of hooks.
type settings struct {
	*document
	host host.Name
}

// handler is a hook in the settings.
type handler struct {
	*node
	file, event, matcher string
	path                 []*node // from the root down to it
	dir                  string  // that the client was started in, once it is surveyed
}

// command also spells out one that is given as a program and its "args".
func (h handler) command() string {
	line := h.get("command").text()
	if h.get("args") != nil {
		line = text.ShellWord(line)
	}
	for _, arg := range h.get("args").items() {
		line += " " + text.ShellWord(arg.text())
	}
	return line
}

// timeout is in the client's unit, and 0 if it is not given as a number.
func (h handler) timeout() float64 { return h.get("timeout").number() }

func (h handler) subscription() subscription {
	return subscription{h.event, h.matcher, int(h.timeout())}
}

func parseSettings(name host.Name, file string, content []byte) (*settings, error) {
	d, err := parseWith(file, content, name.Hooks().Comments)
	if err != nil {
		return nil, err
	}
	events := d.root.get("hooks")
	if events != nil && !events.is(object) {
		return nil, d.errorAt(events.start, `"hooks" must be an object`)
	}
	for _, wanted := range name.Hooks().Events {
		if event := events.get(wanted.Name); event != nil && !event.is(list) {
			return nil, d.errorAt(event.start, fmt.Sprintf("%q must be a list", event.key))
		}
	}
	return &settings{d, name}, nil
}

func (s *settings) handlers() (all []handler) {
	events := s.root.get("hooks")
	for _, event := range events.items() {
		for _, entry := range event.children {
			found := handler{node: entry, file: s.file, event: event.key, matcher: entry.get("matcher").text(), path: []*node{s.root, events, event, entry}}
			if s.host.Hooks().Flat {
				all = append(all, found)
				continue
			}
			group := entry.get("hooks")
			for _, inner := range group.items() {
				found.node, found.path = inner, []*node{s.root, events, event, entry, group, inner}
				all = append(all, found)
			}
		}
	}
	return all
}

// strip removes flow's handlers, and whatever held nothing else. It reports whether there were any.
func (s *settings) strip(program string) (found bool) {
	for ; ; found = true {
		all := s.handlers()
		at := slices.IndexFunc(all, func(h handler) bool { return callsHook(s.host, h.command(), program) })
		if at < 0 {
			return found
		}
		path := all[at].path
		for len(path) > 2 {
			isGroup := !s.host.Hooks().Flat && len(path) == 5 // its matcher is nothing without its handlers
			if !isGroup && len(path[len(path)-2].children) > 1 {
				break
			}
			path = path[:len(path)-1]
		}
		s.remove(path[len(path)-2], path[len(path)-1])
	}
}

// has reports whether flow's handlers are just those that subscribe would add.
func (s *settings) has(program string) bool {
	var found []subscription
	for _, h := range s.handlers() {
		if !callsHook(s.host, h.command(), program) {
			continue
		}
		if h.command() != hookCommand(s.host, program) || h.flaw(s.host) != "" {
			return false
		}
		found = append(found, h.subscription())
	}
	wanted := subscriptions(s.host)
	return len(found) == len(wanted) && !slices.ContainsFunc(wanted, func(w subscription) bool { return !slices.Contains(found, w) })
}

// subscribe adds flow's handlers after the user's own, in place of any that are out of date.
func (s *settings) subscribe(program, earlierProgram string) {
	s.addVersion()
	if s.has(program) {
		return
	}
	s.strip(earlierProgram)
	s.strip(program)
	s.addHandlers(subscriptions(s.host), program)
}

func (s *settings) addVersion() {
	if s.host.Hooks().Versioned && s.root.get("version") == nil {
		s.add(s.root, "version", "1")
	}
}

func (s *settings) addHandlers(subscriptions []subscription, program string) {
	if s.root.get("hooks") == nil {
		s.add(s.root, "hooks", "{}")
	}
	for _, wanted := range subscriptions {
		if s.root.get("hooks").get(wanted.event) == nil {
			s.add(s.root.get("hooks"), wanted.event, "[]")
		}
		s.add(s.root.get("hooks").get(wanted.event), "", s.entry(wanted, hookCommand(s.host, program)))
	}
}

// entry returns the JSON that subscribes a command to an event.
func (s *settings) entry(wanted subscription, command string) string {
	quoted, _ := text.JSON(command, "") // a string always encodes
	fields, matcher := fmt.Sprintf(`"command":%s,"timeout":%d`, strings.TrimSpace(string(quoted)), wanted.timeout), ""
	if wanted.matcher != "" {
		matcher = fmt.Sprintf(`"matcher":%q,`, wanted.matcher)
	}
	if s.host.Hooks().Flat {
		return "{" + matcher + fields + "}"
	}
	return "{" + matcher + `"hooks":[{"type":"command",` + fields + "}]}"
}

// isVacant reports whether the file holds nothing of the user's.
func (s *settings) isVacant() bool {
	return !slices.ContainsFunc(s.root.children, func(member *node) bool { return member.key != "version" })
}

// flaw says why the host would not wait for a handler's answer to every call, or is empty.
func (h handler) flaw(name host.Name) string {
	switch kind := h.get("type"); {
	case !kind.is("command") && (kind != nil || !name.Hooks().Flat):
		return `its "type" is not "command"`
	case h.get("async").is(true):
		return `it is "async", so nothing waits for its answer`
	case h.get("if") != nil:
		return `its "if" keeps it from most calls`
	case h.get("timeout") != nil && h.timeout() <= 0:
		return `its "timeout" is not a positive number`
	}
	return ""
}
