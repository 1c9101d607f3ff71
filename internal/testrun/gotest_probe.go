package testrun

import (
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"flow/internal/shell"
)

const goFlags = "GOFLAGS"

// goProbe asks for -test.v, which no other go command heeds and which keeps the test cache.
// Where the line or a script reads go's output, that must stay as it is, so a wrapper of the test binaries takes the names.
func goProbe(w *Watch) []addition {
	flag := "-test.v"
	if w.filtered || scriptReadsGoTests(w.command) {
		flag = "-exec=" + w.probePath("go-test.sh")
	}
	stored := storedGoFlags(w.command.Getenv)
	if strings.ContainsAny(flag, ` '"`) {
		return nil
	}
	return []addition{{variable: goFlags, value: flag, separator: " ", alone: strings.TrimSpace(flag + " " + stored)}}
}

// scriptReadsGoTests reports whether a script or a Makefile that a command calls pipes, redirects or substitutes
// the output of go test.
func scriptReadsGoTests(command Command) bool {
	scripts := Scripts(command.Line)
	if strings.Contains(command.Line, "make") {
		scripts = append(scripts, "Makefile")
	}
	return slices.ContainsFunc(scripts, func(script string) bool {
		content, _ := os.ReadFile(filepath.Join(command.Dir, filepath.FromSlash(script))) // one that is missing reads nothing
		return compiled(`(\$\(|\x60)go test|(go|GO\)) test.*(\s\|\s|\s>)`).Match(content)
	})
}

// storedGoFlags returns the flags of `go env -w`, which the variable would hide. Asking go would cost every command a process.
func storedGoFlags(getenv func(string) string) string {
	file := getenv("GOENV")
	switch {
	case file != "":
	case runtime.GOOS == "windows":
		file = filepath.Join(getenv("AppData"), "go", "env")
	case runtime.GOOS == "darwin":
		file = filepath.Join(getenv("HOME"), "Library", "Application Support", "go", "env")
	case getenv("XDG_CONFIG_HOME") != "":
		file = filepath.Join(getenv("XDG_CONFIG_HOME"), "go", "env")
	default:
		file = filepath.Join(getenv("HOME"), ".config", "go", "env")
	}
	content, _ := os.ReadFile(file) // most users have none
	for line := range strings.Lines(string(content)) {
		if flags, found := strings.CutPrefix(line, goFlags+"="); found {
			return strings.TrimSpace(flags)
		}
	}
	return ""
}

// runsGoDirectly reports whether a line starts go itself and nothing else of note, so that the flag is sure to arrive.
func runsGoDirectly(line string, script shell.Script) bool {
	overrides := func(word string) bool { return strings.Contains(line, word) }
	if slices.ContainsFunc([]string{"v=", goFlags, "env ", "-exec"}, overrides) {
		return false
	}
	return !script.Contains(func(s *shell.Statement) bool { return mightRunTests(s) && s.Args[0].Value != "go" })
}

// WithoutPassingGoTests takes out of a log what go test -v says of tests that did not fail, so that the failures stand out.
func WithoutPassingGoTests(lines []string) []string {
	fine := map[string]bool{}
	for _, line := range lines {
		if words := strings.Fields(line); len(words) == 4 && words[0] == "---" {
			sofar, seen := fine[words[2]]
			fine[words[2]] = words[1] != "FAIL:" && (sofar || !seen)
		}
	}
	var kept []string
	speaker := ""
	for _, line := range lines {
		words := strings.Fields(line)
		switch {
		case len(words) == 3 && words[0] == "===" && oneOf(words[1], "RUN CONT NAME PAUSE"):
			speaker = words[2]
			if fine[speaker] {
				continue
			}
		case len(words) == 4 && words[0] == "---" && oneOf(words[1], "PASS: SKIP: FAIL:"):
			speaker = ""
			if words[1] != "FAIL:" {
				continue
			}
		case fine[speaker] && strings.HasPrefix(line, "    "):
			continue
		}
		kept = append(kept, line)
	}
	return kept
}
