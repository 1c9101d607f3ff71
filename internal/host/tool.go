package host

import (
	"cmp"
	"encoding/json"
	"errors"
	"path/filepath"
	"strings"

	"flow/internal/text"
)

// toolInput has the usual names for a tool's arguments. They vary by tool and by version as much as by client.
type toolInput struct {
	Command  commandLine `json:"command"`
	Dir      string      `json:"working_directory"`
	Workdir  string      `json:"workdir"`
	DirPath  string      `json:"dir_path"`
	Glob     string      `json:"glob"`
	Pattern  string      `json:"include_pattern"`
	Include  []string    `json:"include"`
	FilePath string      `json:"file_path"`
	Notebook string      `json:"notebook_path"`
	Path     string      `json:"path"`
	Target   string      `json:"target_file"`
	Patch    string      `json:"patch"`
	Input    string      `json:"input"`
}

func (t toolInput) file() string { return cmp.Or(t.FilePath, t.Notebook, t.Path, t.Target, t.DirPath) }

// commandLine is a command that is given as a string or as its words.
type commandLine string

func (c *commandLine) UnmarshalJSON(data []byte) error {
	var words []string
	if json.Unmarshal(data, &words) != nil {
		return json.Unmarshal(data, (*string)(c))
	}
	for i, word := range words {
		words[i] = text.ShellWord(word)
	}
	*c = commandLine(strings.Join(words, " "))
	return nil
}

// readTool fills in what a tool call runs, writes and reads.
func (e *Event) readTool(kind toolKind, sent payload) error {
	var input toolInput
	_ = json.Unmarshal(sent.input, &input)       // an unknown tool may take anything
	_ = json.Unmarshal(sent.input, &input.Input) // a patch may be all of it
	file := cmp.Or(input.file(), sent.file)
	if kind == writesFile && file == "" { // a client may give its patch tool the name of an editor
		kind = appliesPatch
	}
	switch kind {
	case unknownTool:
		if isMCPTool(sent.tool) {
			e.readMCPTool(sent)
		}
	case runsCommand:
		e.Command = cmp.Or(string(input.Command), sent.command)
		e.Dir = Within(e.Dir, cmp.Or(input.Dir, input.Workdir, input.DirPath))
		e.DirIsGuess = e.Host.Hooks().hidesWorkdir && input.Workdir == ""
		return need(e.Command, "command")
	case mayRunCommand:
		e.Command = string(input.Command)
	case appliesPatch:
		e.Patch = cmp.Or(string(input.Command), input.Patch, input.Input)
		return need(e.Patch, "file")
	case writesFile:
		e.Writes = []string{file}
	case readsFile:
		if file != "" {
			e.Reads = []string{file}
		}
		for _, glob := range append(input.Include, input.Glob, input.Pattern) { // such as .env* or **/.env
			if glob != "" && !strings.HasPrefix(glob, "!") {
				e.Reads = append(e.Reads, filepath.Join(file, plainPath(glob)))
			}
		}
	}
	return nil
}

// plainPath returns a path that a glob matches, with the folders before its first wildcard and its last name.
func plainPath(glob string) string {
	dir, name := filepath.Split(glob)
	if wild := strings.IndexAny(dir, "*?[{"); wild >= 0 {
		dir, _ = filepath.Split(dir[:wild])
	}
	return dir + strings.TrimRight(name, "*")
}

func need(value, what string) error {
	if value == "" {
		return errors.New("its tool call names no " + what)
	}
	return nil
}
