package hygiene

import (
	"errors"
	"fmt"
	"slices"
	"sync"

	"flow/hygiene/internal/api"
	"flow/hygiene/internal/claims"
	"flow/hygiene/internal/lines"
	"flow/hygiene/internal/match"
	"flow/hygiene/internal/model"
	"flow/internal/redact"
)

// change is a diff as the rules see it, read once for all of them.
type change struct {
	Diff
	task          *Task
	excuses       excuses
	before, after side
	tests         *match.Result
	droppedItems  []*model.Test // items of expected lists, which are not among the lost tests
	unread        []unreadFile
	readByLine    []string
	fates         map[claims.Fate][]claims.Verdict
	byPath        map[string][]File // under both ends of a rename
	sourceLines   map[*Version][]string
	redactor      *redact.Redactor
	subjects      map[string][]*model.Test // see Report

	// These are worked out when they are first asked for.
	renamedTests func() map[*model.Test]succession
	codeChange   func() *api.Change
	auditedSkips func() *skipAudit
	lostSettings func() (certain, doubtful []violation)
	texts        map[*Version]string
	changedLines map[File]changedLines
}

// unreadFile is a changed test file of which one side could not be read.
type unreadFile struct {
	File
	version *Version
	reason  error
}

func readChange(diff Diff, task *Task) *change {
	var olds, news []*Version
	renames := map[string]string{}
	for _, file := range diff.Files {
		olds, news = append(olds, file.Before), append(news, file.After)
		if file.Before != nil && file.After != nil {
			renames[file.Before.Path] = file.After.Path
		}
	}
	for i := range diff.Unchanged {
		olds, news = append(olds, &diff.Unchanged[i]), append(news, &diff.Unchanged[i])
	}
	before, after := readSide(olds), readSide(news)

	c := &change{
		Diff: diff, task: task, before: before, after: after, byPath: map[string][]File{},
		sourceLines: map[*Version][]string{}, texts: map[*Version]string{}, changedLines: map[File]changedLines{},
		subjects: map[string][]*model.Test{},
	}
	for _, file := range diff.Files {
		for _, path := range file.paths() {
			c.byPath[path] = append(c.byPath[path], file)
		}
		if reason := unreadable(file.After); reason != nil {
			c.unread = append(c.unread, unreadFile{file, file.After, reason})
		} else if reason := unreadable(file.Before); reason != nil {
			c.unread = append(c.unread, unreadFile{file, file.Before, fmt.Errorf("before the change, %w", reason)})
		}
		// Both sides are read the same way, or they could not be compared.
		if before.lacksSyntax(file.Before) || after.lacksSyntax(file.After) {
			before.readByLine(file.Before)
			after.readByLine(file.After)
			c.readByLine = append(c.readByLine, file.paths()[len(file.paths())-1])
		}
	}
	lines.Link(before.sorted())
	lines.Link(after.sorted())
	c.tests = match.Tests(before.sorted(), after.sorted(), renames)
	c.spareRows()
	c.codeChange = sync.OnceValue(c.compareCode)
	c.renamedTests = sync.OnceValue(c.findRenamedTests)
	c.excuses = newExcuses(task, before.sorted())
	c.auditedSkips, c.lostSettings = sync.OnceValue(c.auditSkips), sync.OnceValues(c.findLostSettings)
	return c
}

func (c *change) unreadPaths() []string {
	var paths []string
	for _, file := range c.unread {
		paths = append(paths, file.version.Path)
	}
	for _, file := range c.Files {
		if file.After.tooLarge() {
			paths = append(paths, file.After.Path)
		}
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}

// unreadable says why a test file was not read. It is nil for any other file.
func unreadable(version *Version) error {
	switch {
	case version.hasTooManyTests():
		return fmt.Errorf("it is larger than %d MiB", maxTestFileSize>>20)
	case version == nil || !IsTestFile(version.Path):
		return nil
	case version.Kind != Regular:
		return errors.New("it is a symlink or a submodule")
	case version.Content == nil && version.Size > 0:
		return errors.New("its content is missing from the diff")
	case version.isBinary():
		return errors.New("it is not text")
	}
	return nil
}
