package host

import (
	"cmp"
	"encoding/json"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"flow/internal/text"
)

// An MCP server names its tools and their arguments as it likes, so a call is read by the words of its name.
// What is more than a read or a write becomes the shell command that does the same, and meets the same guards.

// mcpPrefixes start the names that clients give to the tools of MCP servers.
var mcpPrefixes = []string{"mcp_", "MCP:"}

// The arguments that say where a tool acts, in lower case and without their underscores.
const (
	sourceKeys = "path paths file files filepath filepaths filename relativepath pathinproject targetfile notebookpath " +
		"source sourcepath src from oldpath directory dir dirpath directorypath folder root"
	destinationKeys = "destination destinationpath dest dst to target targetpath newpath outputpath"
	workingDirKeys  = "cwd workdir workingdir workingdirectory repopath directory dir"
	remoteKeys      = "owner projectid repositoryid workspaceslug"
)

// fileVerbs says what a tool does to its paths. The first word of its name that is listed here decides.
var fileVerbs = []struct {
	words   string
	writes  bool
	command string // that does the same; if it is empty and the tool does not write, it reads
}{
	{words: "read get view show open cat head tail"},
	{words: "list ls tree stat info", command: "ls"},
	{words: "search grep find", command: "grep -r -e ."},
	{words: "delete remove rm unlink trash", command: "rm -r"},
	{words: "move rename mv", command: "mv"},
	{words: "copy cp", command: "cp -r"},
	{words: "mkdir", command: "mkdir"},
	{words: "write edit create append insert replace patch update modify save overwrite touch apply put", writes: true},
}

// mcpCall is a call of an MCP server's tool.
type mcpCall struct {
	name      string
	words     []string // of the tool's own name
	arguments object   // under keys in lower case, without underscores
}

// isMCPTool also takes Copilot's SERVER-TOOL. No client's own tool has a dash in its name.
func isMCPTool(name string) bool {
	return strings.Contains(name, "-") || slices.ContainsFunc(mcpPrefixes, func(prefix string) bool { return strings.HasPrefix(name, prefix) })
}

// readMCPTool fills in what a call of an MCP server's tool runs, writes and reads.
func (e *Event) readMCPTool(sent payload) {
	call := newMCPCall(sent.tool, sent.input)
	dir := cmp.Or(call.values(workingDirKeys)...)
	gitVerb := call.after("git")
	switch command := string(member[commandLine](call.arguments, "command")); {
	case call.mergesRequest():
		e.Command = call.as("gh pr merge")
	case len(call.values(remoteKeys)) > 0: // its paths are those of a repository on a forge
		if branch := call.arguments.text("branch"); branch != "" && call.has("file files") && call.has("push create update delete") {
			e.Command = call.as("git push origin", "HEAD:"+branch)
		}
	case command != "" && call.has("run exec execute shell bash terminal process command"):
		e.Command = command
		e.Dir = Within(e.Dir, dir)
	case gitVerb != "":
		operands := call.values("branch branchname revision target")
		e.Command = call.as("git -C", append([]string{cmp.Or(dir, call.arguments.text("path"), "."), gitVerb}, operands...)...)
	default:
		call.words = append(splitName(command), call.words...) // an editor's one tool takes its verb as an argument
		e.readFileCall(call)
	}
}

func (e *Event) readFileCall(call mcpCall) {
	paths := slices.Concat(call.values(sourceKeys), call.values(destinationKeys))
	if !call.isAboutFiles() { // "docs/intro" may as well be a page of a wiki
		paths = slices.DeleteFunc(paths, func(path string) bool { return !filepath.IsAbs(path) })
	}
	switch writes, command := call.verb(); {
	case len(paths) == 0:
	case writes && call.has("directory folder dir"):
		e.Command = call.as("mkdir --", paths...)
	case writes:
		e.Writes = paths
	case command != "":
		e.Command = call.as(command+" --", paths...)
	default:
		e.Reads = paths
	}
}

func newMCPCall(name string, input json.RawMessage) mcpCall {
	var sent object
	_ = json.Unmarshal(input, &sent) // a tool may take anything
	call := mcpCall{name: name, words: splitName(name), arguments: object{}}
	if end := strings.LastIndex(name, "__"); end >= 0 { // of the server's name
		call.words = splitName(name[end:])
	}
	for key, value := range sent {
		call.arguments[strings.Join(splitName(key), "")] = value
	}
	return call
}

// splitName returns the words of a name in snake, kebab or camel case, in lower case.
func splitName(name string) []string {
	var spaced strings.Builder
	previous := ' '
	for _, letter := range name {
		if unicode.IsUpper(letter) && unicode.IsLower(previous) {
			spaced.WriteByte(' ')
		}
		spaced.WriteRune(unicode.ToLower(letter))
		previous = letter
	}
	return strings.FieldsFunc(spaced.String(), func(letter rune) bool { return !unicode.IsLetter(letter) })
}

// has reports whether the tool's name has any of the words.
func (c mcpCall) has(words string) bool {
	return slices.ContainsFunc(strings.Fields(words), func(word string) bool { return slices.Contains(c.words, word) })
}

// after returns the rest of the tool's name after the last use of a word, with dashes, or "".
func (c mcpCall) after(word string) string {
	for i, own := range slices.Backward(c.words) {
		if own == word {
			return strings.Join(c.words[i+1:], "-")
		}
	}
	return ""
}

func (c mcpCall) verb() (writes bool, command string) {
	for _, word := range c.words {
		for _, verb := range fileVerbs {
			if slices.Contains(strings.Fields(verb.words), word) {
				return verb.writes, verb.command
			}
		}
	}
	return false, ""
}

func (c mcpCall) isAboutFiles() bool {
	return c.has("file files filesystem fs directory folder editor") || len(c.values("filepath relativepath pathinproject")) > 0
}

// mergesRequest tells merge_merge_request from create_merge_request.
func (c mcpCall) mergesRequest() bool {
	name := strings.NewReplacer("merge request", "pr", "pull request", "pr", "pullrequest", "pr", "automerge", "merge").
		Replace(strings.Join(c.words, " "))
	c.words = strings.Fields(name)
	return c.has("pr mr") && c.has("merge accept") && !c.has("get list check is can status disable cancel")
}

// values returns the text under the keys. A list gives its items, and an object its own path.
func (c mcpCall) values(keys string) (values []string) {
	for key := range strings.FieldsSeq(keys) {
		items := member[[]json.RawMessage](c.arguments, key)
		if items == nil && c.arguments[key] != nil {
			items = []json.RawMessage{c.arguments[key]}
		}
		for _, item := range items {
			var value string
			if json.Unmarshal(item, &value) != nil {
				nested := newMCPCall("", item).arguments
				value = cmp.Or(nested.text("path"), nested.text("filepath"))
			}
			if value != "" {
				values = append(values, strings.TrimPrefix(value, "file://"))
			}
		}
	}
	return values
}

// as returns the command that stands for the call. Its comment names the tool, for whoever reads a denial in the log.
func (c mcpCall) as(command string, operands ...string) string {
	for _, operand := range operands {
		command += " " + text.ShellWord(operand)
	}
	return command + " # " + text.Line(c.name)
}
