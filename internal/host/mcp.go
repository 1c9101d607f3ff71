package host

// ServerList says where a client lists a project's MCP servers, and what flow's entry there needs.
type ServerList struct {
	File   string // from the top of a checkout; TOML if its name says so, and JSON otherwise
	Extra  string // what the entry holds beside its command, in the file's own syntax
	Caveat string // what the user must know after the entry is added, if anything
}

// serverLists has a row for each client that can start `flow mcp`.
// The time limits are an hour, since a verification runs the project's whole suite.
var serverLists = map[Name]ServerList{
	"claude":  {File: ".mcp.json", Caveat: "Claude Code asks once whether to use the MCP server flow."},
	"cursor":  {File: ".cursor/mcp.json", Extra: `"env":{"CURSOR_PROJECT_DIR":"${workspaceFolder}"}`}, // it may start a server in any folder
	"codex":   {File: codexProjectConfig, Extra: "tool_timeout_sec = 3600"},
	"gemini":  {File: ".gemini/settings.json", Extra: `"timeout":3600000`},
	"copilot": {File: ".github/mcp.json", Extra: `"tools":["*"],"timeout":3600000`},
}

// ServerList returns where the host lists MCP servers, if it does.
func (n Name) ServerList() (_ ServerList, found bool) {
	list, found := serverLists[n]
	return list, found
}
