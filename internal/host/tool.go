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
	Glob     string      `json:"glob"`
	FilePath string      `json:"file_path"`
	Notebook string      `json:"notebook_path"`
	Path     string      `json:"path"`
	Target   string      `json:"target_file"`
}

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
	_ = json.Unmarshal(sent.input, &input) // an unknown tool may take anything
	file := cmp.Or(input.FilePath, input.Notebook, input.Path, input.Target, sent.file)
	switch kind {
	case runsCommand:
		e.Command = cmp.Or(string(input.Command), sent.command)
		e.Dir = within(e.Dir, cmp.Or(input.Dir, input.Workdir))
		return need(e.Command, "command")
	case mayRunCommand:
		e.Command = string(input.Command)
	case appliesPatch:
		e.Patch = string(input.Command)
		return need(e.Patch, "file")
	case writesFile:
		e.Writes = []string{file}
		return need(file, "file")
	case readsFile:
		if file != "" {
			e.Reads = []string{file}
		}
		if input.Glob != "" && !strings.HasPrefix(input.Glob, "!") { // such as .env* or **/.env
			e.Reads = append(e.Reads, filepath.Join(file, strings.TrimSuffix(filepath.Base(input.Glob), "*")))
		}
	}
	return nil
}

func need(value, what string) error {
	if value == "" {
		return errors.New("its tool call names no " + what)
	}
	return nil
}
