package canary

import (
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// Command is a command line that runs tests.
type Command struct {
	Line       string
	Dir        string // from the top of the tree
	PythonPath string // as the config sets it
}

// SurelyLoadsHere reports whether it is plain that a command takes a unit from the checkout that it runs in,
// if it loads it at all. That is so of a runner which is called directly, and which looks there before anywhere else.
func (c Command) SurelyLoadsHere(unit Unit) bool {
	line := strings.Fields(c.Line)
	pythonPath := c.PythonPath
	for len(line) > 0 && strings.Contains(line[0], "=") {
		if value, found := strings.CutPrefix(line[0], "PYTHONPATH="); found {
			pythonPath = value
		}
		line = line[1:]
	}
	if len(line) < 2 || strings.ContainsAny(c.Line, "$`;&|\n") || slices.ContainsFunc(line[1:], leadsOutside) {
		return false
	}
	dir := path.Clean(c.Dir)
	switch program := strings.TrimRight(path.Base(line[0]), "0123456789."); program {
	case "go":
		return line[1] == "test" && unit.manifest == path.Join(dir, "go.mod")
	case "cargo":
		return line[1] == "test" && unit.manifest == path.Join(dir, "Cargo.toml")
	case "python", "pytest":
		return unit.extensions == ".py" && !slices.Contains(line, "-I") && !slices.Contains(line, "-E") &&
			isFirstOnPythonPath(unit, dir, pythonPath, program == "python" && slices.Contains(line, "-m"))
	}
	return false
}

func isFirstOnPythonPath(unit Unit, dir, pythonPath string, startsInDir bool) bool {
	folders := filepath.SplitList(pythonPath)
	if startsInDir {
		folders = slices.Insert(folders, 0, ".")
	}
	for _, folder := range folders {
		if leadsOutside(folder) || strings.Contains(folder, "$") {
			return false
		}
		if path.Join(dir, folder) == path.Dir(unit.Path) {
			return true
		}
	}
	return false
}

// leadsOutside reports whether a word of a command may be a path that leaves the checkout.
func leadsOutside(word string) bool {
	_, value, _ := strings.Cut(word, "=")
	return slices.ContainsFunc([]string{word, value}, func(part string) bool {
		part = strings.Trim(part, `"'`)
		return path.IsAbs(part) || strings.HasPrefix(part, "~") || slices.Contains(strings.Split(part, "/"), "..")
	})
}
