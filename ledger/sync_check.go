package ledger

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"flow/internal/git"
	"flow/schemas"
	"flow/statemachine"
)

// taskLine is one side's version of a task: a commit of its trace, less the derived files.
type taskLine struct {
	tip    git.Hash
	log    []byte
	files  git.Folder // all but the log
	record *Record
}

func (t *taskLine) extends(log []byte) bool { return bytes.HasPrefix(t.log, log) }

// errEmptyTip is the flaw of a trace whose last commit holds no event.
var errEmptyTip = errors.New("its log is missing or empty")

// readLine returns a commit as far as it can be trusted without knowing who made it.
func (l *Ledger) readLine(objects *git.Objects, id TaskID, tip git.Hash) (*taskLine, error) {
	files, err := objects.Folder(tip, git.Limits{Entries: 50_000, FileSize: maxTracedSize, TotalSize: 256 << 20})
	if err != nil {
		return nil, err
	}
	joinLongLog(files)
	line := &taskLine{tip: tip, log: files[eventsFile], files: files, record: l.blank(id)}
	for _, name := range []string{eventsFile, taskFile, ProgressFile} {
		delete(files, name)
	}
	if !bytes.HasSuffix(line.log, []byte("\n")) {
		line.log = line.log[:bytes.LastIndexByte(line.log, '\n')+1] // a torn line was never acknowledged
	}
	for text := range bytes.Lines(line.log) {
		err := line.record.replay(text)
		if newer, ok := errors.AsType[*VersionError](err); ok {
			return nil, fmt.Errorf("its log has format version %d, which needs a newer flow", newer.Version)
		} else if err != nil {
			return nil, fmt.Errorf("%s:%d: %w", eventsFile, len(line.record.Events)+1, err)
		}
	}
	if len(line.log) == 0 {
		return nil, errEmptyTip
	}
	return line, nil
}

// vet refuses what replays, but could mislead flow or write outside its place. The events of known are here already.
func (t *taskLine) vet(known []byte) error {
	if err := vetNames(t.files); err != nil {
		return err
	}
	number, end := 0, 0
	for text := range bytes.Lines(t.log) {
		number, end = number+1, end+len(text)
		if end <= len(known) && bytes.Equal(known[end-len(text):end], text) {
			continue
		}
		if err := vetEvent(text); err != nil {
			return fmt.Errorf("%s:%d: %w", eventsFile, number, err)
		}
	}
	return nil
}

// vetNames takes a file system that ignores case into account, wherever it runs.
func vetNames(files git.Folder) error {
	fold := func(name string) string { return strings.ToLower(strings.ToUpper(name)) }
	taken := map[string]string{artifactsDir: artifactsDir + "/", path.Dir(SpecFile): path.Dir(SpecFile) + "/"}
	for _, name := range []string{eventsFile, taskFile, ProgressFile, ContractFile, SpecFile, DesignFile, PlanFile, partsDir} {
		taken[name] = name
	}
	for _, name := range slices.Sorted(maps.Keys(files)) {
		if !isPlainPath(name) || strings.HasSuffix(fold(name), ".log") {
			return fmt.Errorf("%q is no name that a trace may hold", name)
		}
		for entry := name; entry != "./"; entry = path.Dir(strings.TrimSuffix(entry, "/")) + "/" {
			key := fold(strings.TrimSuffix(entry, "/"))
			if other, found := taken[key]; found && other != entry {
				return fmt.Errorf("%q clashes with %q", name, other)
			}
			taken[key] = entry
		}
	}
	return nil
}

func isPlainPath(name string) bool {
	isOdd := func(r rune) bool { return r == '\\' || r == utf8.RuneError || !unicode.IsGraphic(r) }
	for part := range strings.SplitSeq(name, "/") {
		if part == "" || part[0] == '.' || strings.TrimRight(part, ". ") != part {
			return false
		}
	}
	return filepath.IsLocal(filepath.FromSlash(name)) && !strings.ContainsFunc(name, isOdd)
}

// maxForeignTitle keeps the index and the board small. It leaves room for what redaction adds to a title.
const maxForeignTitle = 64 << 10

// vetEvent looks at all that a line holds, even what its kind of event has no use for.
func vetEvent(text []byte) error {
	violations, err := schemas.Event.Validate(text)
	if err != nil {
		return err
	} else if len(violations) > 0 {
		return fmt.Errorf("%s: %s", violations[0].Pointer, violations[0].Message)
	}
	var event storedEvent
	if err := json.Unmarshal(text, &event); err != nil {
		return err
	}
	data := event.Data
	named := slices.Clone(data.Evidence)
	if data.Origin != nil && data.Origin.File != "" {
		named = append(named, Evidence{Path: data.Origin.File})
	}
	for _, file := range append(named, rawLogsIn(data.Checks, data.Agent)...) {
		if !isPlainPath(file.Path) {
			return fmt.Errorf("%q is not inside the task's folder", file.Path)
		}
	}
	switch {
	case len(data.Title) > maxForeignTitle:
		return fmt.Errorf("a title of %d bytes is over the size limit", len(data.Title))
	case data.Workspace != nil && data.Workspace.Branch != "flow/"+string(event.Task):
		return fmt.Errorf("%q is not the task's branch", data.Workspace.Branch)
	case event.Name == statemachine.VerifyWaiting && Decisive(data.Checks) == nil:
		return errors.New("the event lacks its data")
	}
	return nil
}

// rawLogsOf returns the output that an event names, which stays on the machine that made it.
func rawLogsOf(event *Event) []Evidence {
	agent, _ := AgentOf(event.Detail)
	return rawLogsIn(ChecksOf(event.Detail), &agent)
}

func rawLogsIn(checks []Check, agent *AgentRun) (logs []Evidence) {
	for _, check := range checks {
		if check.Log != "" {
			logs = append(logs, Evidence{Path: check.Log, SHA256: check.LogSHA256})
		}
		logs = append(logs, rawLogsIn(check.Runs, nil)...)
	}
	if agent != nil && agent.Log != "" {
		logs = append(logs, Evidence{Path: agent.Log})
	}
	return logs
}
