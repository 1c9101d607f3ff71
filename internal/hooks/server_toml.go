package hooks

import (
	"bytes"
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"flow/internal/host"
	"flow/internal/text"
)

// tomlServers is the list of servers in a TOML file. It is edited line by line, so that comments and layout stay.
type tomlServers struct {
	list   host.ServerList
	source string // with LF line ends
	crlf   bool
}

type tomlConfig struct {
	Servers map[string]struct {
		Command string   `toml:"command"`
		Args    []string `toml:"args"`
	} `toml:"mcp_servers"`
}

func decodeTOML(source string) (config tomlConfig, err error) {
	err = toml.Unmarshal([]byte(source), &config)
	return config, err
}

func parseTOMLServers(list host.ServerList, file string, content []byte) (serverEntries, error) {
	decoded, err := text.Decode(content)
	if encoding, ok := errors.AsType[*text.EncodingError](err); ok {
		return nil, settingsError(file, encoding.Line, "this is neither UTF-8 nor UTF-16")
	}
	if _, err := decodeTOML(string(decoded)); err != nil {
		line := 1
		if located, ok := errors.AsType[*toml.DecodeError](err); ok {
			line, _ = located.Position()
		}
		return nil, settingsError(file, line, "this is not valid TOML: "+strings.TrimPrefix(err.Error(), "toml: "))
	}
	return &tomlServers{list: list, source: string(decoded), crlf: bytes.ContainsRune(content, '\r')}, nil
}

func (s *tomlServers) server() (command []string, listed bool) {
	config, _ := decodeTOML(s.source) // no edit leaves it invalid
	entry, listed := config.Servers[serverName]
	return append([]string{entry.Command}, entry.Args...), listed
}

// replace takes a new text unless it is invalid, as a table is after a list of servers that is written inline.
func (s *tomlServers) replace(source string) {
	var anything map[string]any
	if toml.Unmarshal([]byte(source), &anything) == nil {
		s.source = source
	}
}

func (s *tomlServers) subscribe(program, earlierProgram string) {
	if command, listed := s.server(); listed {
		if hasMoved(command, program, earlierProgram) {
			s.editOwnLines(func(line string) string {
				if strings.HasPrefix(line, "command") {
					return "command = " + quotedProgram(program) + "\n"
				}
				return line
			})
		}
		return
	}
	table := fmt.Sprintf("[mcp_servers.%s]\ncommand = %s\nargs = [%q]\n%s\n", serverName, quotedProgram(program), serverVerb, s.list.Extra)
	if !s.isVacant() {
		table = strings.TrimSuffix(s.source, "\n") + "\n\n" + table
	}
	s.replace(table)
}

func (s *tomlServers) strip(program string) bool {
	if command, _ := s.server(); !startsServer(command, program) {
		return false
	}
	before := s.source
	s.editOwnLines(func(string) string { return "" })
	if strings.HasSuffix(s.source, "\n\n") { // the blank line that came with the table
		s.source = strings.TrimSuffix(s.source, "\n")
	}
	return s.source != before
}

// editOwnLines rewrites the headers and keys of flow's table, and of the tables in it.
func (s *tomlServers) editOwnLines(edit func(line string) string) {
	ownHeader := regexp.MustCompile(`^\[\s*mcp_servers\s*\.\s*["']?` + serverName + `["']?\s*[.\]]`)
	var edited strings.Builder
	isOwn := false
	for line := range strings.Lines(s.source) {
		trimmed := strings.TrimSpace(line)
		if strings.HasPrefix(trimmed, "[") {
			isOwn = ownHeader.MatchString(trimmed)
		}
		if isOwn && trimmed != "" && !strings.HasPrefix(trimmed, "#") {
			line = edit(line)
		}
		edited.WriteString(line)
	}
	s.replace(edited.String())
}

func (s *tomlServers) isVacant() bool { return strings.TrimSpace(s.source) == "" }

func (s *tomlServers) bytes() []byte { return (&document{source: s.source, crlf: s.crlf}).bytes() }
