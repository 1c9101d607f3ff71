package hooks

import "flow/internal/host"

// entries is a file of settings, as far as flow's entries in it go. A program is flow's own, as a shell word.
type entries interface {
	// subscribe adds flow's entries, or brings them up to date.
	subscribe(program, earlierProgram string)
	// strip removes them, and reports whether there were any.
	strip(program string) bool
	// isVacant reports whether the file holds nothing of the user's.
	isVacant() bool
	bytes() []byte
}

// part is one of a client's files that an installation changes.
type part struct {
	host        host.Name
	path        string    // from the top of a checkout
	holds       string    // what flow puts there, in a note's words
	receiptName host.Name // of its receipt's file
	parse       func(file string, content []byte) (entries, error)
}

// partsOf returns a client's file of hooks, and then its list of MCP servers if that is another file.
func partsOf(name host.Name) []part {
	hooks := part{host: name, path: name.Hooks().File, holds: "hooks", receiptName: name}
	hooks.parse = func(file string, content []byte) (entries, error) { return parseSettings(name, file, content) }
	list, found := name.ServerList()
	if !found {
		return []part{hooks}
	}
	if list.File == hooks.path {
		hooks.parse = func(file string, content []byte) (entries, error) { return parseShared(name, list, file, content) }
		return []part{hooks}
	}
	servers := part{host: name, path: list.File, holds: "MCP server", receiptName: name + "-mcp"}
	servers.parse = func(file string, content []byte) (entries, error) { return parseServers(list, file, content) }
	return []part{hooks, servers}
}

// sharedFile holds both a client's hooks and its list of servers.
type sharedFile struct {
	*settings
	servers entries
}

func parseShared(name host.Name, list host.ServerList, file string, content []byte) (entries, error) {
	hooks, err := parseSettings(name, file, content)
	if err != nil {
		return nil, err
	}
	servers, err := serversIn(hooks.document, list)
	return sharedFile{hooks, servers}, err
}

func (f sharedFile) subscribe(program, earlierProgram string) {
	f.settings.subscribe(program, earlierProgram)
	f.servers.subscribe(program, earlierProgram)
}

func (f sharedFile) strip(program string) bool {
	hadHooks := f.settings.strip(program)
	hadServer := f.servers.strip(program)
	return hadHooks || hadServer
}
