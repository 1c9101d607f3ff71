package hooks

import (
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"flow/internal/host"
	"flow/internal/text"
)

// flow's MCP server is listed under this name, and started with this argument.
const (
	serverName = "flow"
	serverVerb = "mcp"
)

// serverEntries is a client's list of MCP servers.
type serverEntries interface {
	entries
	// server returns the program and the arguments that are listed under flow's name, if any are.
	server() (command []string, listed bool)
}

func parseServers(list host.ServerList, file string, content []byte) (serverEntries, error) {
	if path.Ext(list.File) == ".toml" {
		return parseTOMLServers(list, file, content)
	}
	d, err := parse(file, content)
	if err != nil {
		return nil, err
	}
	return serversIn(d, list)
}

// startsServer reports whether a listed command is flow's server, rather than another of the same name.
func startsServer(command []string, program string) bool {
	if len(command) != 2 || command[1] != serverVerb {
		return false
	}
	return command[0] == unquote(program) || strings.TrimSuffix(filepath.Base(command[0]), ".exe") == "flow"
}

// hasMoved reports whether a listed command is the one that an earlier installation wrote for another path.
func hasMoved(command []string, program, earlierProgram string) bool {
	return program != earlierProgram && slices.Equal(command, []string{unquote(earlierProgram), serverVerb})
}

// unquote undoes text.ShellWord, since a client starts a server without a shell.
func unquote(word string) string {
	if inside, quoted := strings.CutPrefix(word, "'"); quoted {
		return strings.ReplaceAll(strings.TrimSuffix(inside, "'"), `'\''`, "'")
	}
	return word
}

// quotedProgram returns a shell word's text as a string of JSON, which is one of TOML too.
func quotedProgram(program string) string {
	quoted, _ := text.JSON(unquote(program), "") // a string always encodes
	return strings.TrimSpace(string(quoted))
}

// missingServer says why a client that is opened in the main checkout would not start flow's server, or returns nil.
func (p Project) missingServer(name host.Name, program string) *host.Fault {
	list, found := name.ServerList()
	if !found {
		return nil
	}
	lacks := func(reason, remedy string) *host.Fault {
		return &host.Fault{Problem: "the agent lacks flow's MCP tools: " + reason, Remedy: remedy}
	}
	content, _, err := readFile(filepath.Join(p.Main.Dir, filepath.FromSlash(list.File)))
	if err != nil {
		return lacks(err.Error(), "correct the file")
	}
	servers, err := parseServers(list, list.File, content)
	if err != nil {
		return lacks(err.Error(), "correct the file")
	}
	install := "run `flow hooks install " + string(name) + "`"
	switch command, listed := servers.server(); {
	case !listed:
		return lacks(list.File+" does not list `flow mcp`", install+", or add it by hand")
	case !startsServer(command, program):
		return lacks(list.File+" has another server named flow", "rename that one, and "+install)
	}
	return nil
}

// jsonServers is the list of servers in a JSON file.
type jsonServers struct {
	*document
	list host.ServerList
}

const serversKey = "mcpServers"

func serversIn(d *document, list host.ServerList) (serverEntries, error) {
	if servers := d.root.get(serversKey); servers != nil && !servers.is(object) {
		return nil, d.errorAt(servers.start, fmt.Sprintf("%q must be an object", serversKey))
	}
	return jsonServers{d, list}, nil
}

func (s jsonServers) entry() *node { return s.root.get(serversKey).get(serverName) }

func (s jsonServers) server() (command []string, listed bool) {
	command = []string{s.entry().get("command").text()}
	for _, arg := range s.entry().get("args").items() {
		command = append(command, arg.text())
	}
	return command, s.entry() != nil
}

// subscribe leaves an entry that is there as the user has it, but for flow's path.
func (s jsonServers) subscribe(program, earlierProgram string) {
	if command, listed := s.server(); listed {
		if old := s.entry().get("command"); old != nil && hasMoved(command, program, earlierProgram) {
			s.splice(old.start, old.end, quotedProgram(program))
		}
		return
	}
	if s.root.get(serversKey) == nil {
		s.add(s.root, serversKey, "{}")
	}
	members := fmt.Sprintf(`"command":%s,"args":[%q],%s`, quotedProgram(program), serverVerb, s.list.Extra)
	s.add(s.root.get(serversKey), serverName, "{"+strings.TrimSuffix(members, ",")+"}")
}

func (s jsonServers) strip(program string) bool {
	if command, _ := s.server(); !startsServer(command, program) {
		return false
	}
	s.remove(s.root.get(serversKey), s.entry())
	// A file that is only a list of servers needs the key, even with none.
	if servers := s.root.get(serversKey); len(servers.children) == 0 && !strings.HasSuffix(s.list.File, "mcp.json") {
		s.remove(s.root, servers)
	}
	return true
}

func (s jsonServers) isVacant() bool {
	return !slices.ContainsFunc(s.root.children, func(member *node) bool { return member.key != serversKey || len(member.children) > 0 })
}
