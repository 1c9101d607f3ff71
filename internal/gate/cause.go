package gate

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"flow/internal/testrun"
	"flow/ledger"
)

var (
	loadFailure = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`No module named |ImportError: |Cannot find module |cd: .*(can't cd|No such file)`)
	})
	// These say what the shell's 127 does, from behind another program.
	missingModule = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?m)^\S*python[\d.]*: No module named (\S+)$`) })
	makeLacksTool = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?m)^g?make\S* \*\*\* .* Error 127$`) })
)

// lacksTool reports whether a command failed for want of a program. What a
// contract's check lacks may be the work itself, unless it is a test runner.
func (t trial) lacksTool(end ending) bool {
	if end.code == exitNotFound || end.code == exitNotExecutable {
		return true
	}
	if module := missingModule().FindSubmatch(end.ends); module != nil {
		return !t.step.isContracted() || string(module[1]) == "pytest"
	}
	return !t.step.isContracted() && makeLacksTool().Match(end.ends)
}

func (e ending) cause() ledger.Cause {
	switch tests := e.tests; {
	case tests.Counts().Failed > 0:
		return ledger.FailedAssertion
	case tests.LoadError, tests.Runner == "" && loadFailure().Match(e.ends):
		return ledger.LoadError
	case tests.Unfinished && e.code == 0:
		return ledger.StoppedEarly
	case tests.Unfinished, tests.NoReport != "":
		return ledger.FailingExit
	case tests.RanNothing():
		return ledger.NoSuchTest
	}
	return ledger.FailingExit
}

func (s Step) isContracted() bool {
	return s.Kind == ledger.RequirementCheck || s.Kind == ledger.BaselineCheck
}

// toolFolders hold programs that are installed, not written.
var toolFolders = []string{"node_modules", ".venv", "venv", "vendor", ".tox"}

// missingScript returns the script whose absence failed a contract's check, or
// "". Writing it is part of the work, so that is a verdict; a missing tool is not.
func (t trial) missingScript(end ending) string {
	if end.code == 0 || !t.step.isContracted() {
		return ""
	}
	for _, script := range testrun.Scripts(t.step.Command) {
		installed := slices.ContainsFunc(strings.Split(script, "/"), func(folder string) bool { return slices.Contains(toolFolders, folder) })
		_, err := os.Lstat(filepath.Join(t.runner.Dir, filepath.FromSlash(script)))
		blamed := end.code == exitNotFound || bytes.Contains(end.ends, []byte(path.Base(script)))
		if errors.Is(err, fs.ErrNotExist) && !installed && blamed {
			return script
		}
	}
	return ""
}
