package hygiene

import (
	"slices"
	"strings"
	"sync"

	"flow/hygiene/internal/settings"
)

func testConfigRule() rule {
	return rule{
		name:        "test-config",
		description: "Runner, CI, lint or coverage settings check less than they did.",
		severity:    Error,
		check:       checkTestConfig,
	}
}

func checkTestConfig(c *change) []violation {
	certain, _ := c.lostSettings()
	return certain
}

// findLostSettings returns what the settings no longer check, and what they only may not.
func (c *change) findLostSettings() (certain, doubtful []violation) {
	edits := make([]settings.Edit, len(c.Files))
	for i, file := range c.Files {
		edits[i] = settings.Edit{Before: settingsSource(file.Before), After: settingsSource(file.After)}
	}
	var unchanged []*settings.Source
	for i := range c.Unchanged {
		unchanged = append(unchanged, settingsSource(&c.Unchanged[i]))
	}
	unsuppressed := sync.OnceValue(c.unsuppressedRules)
	for _, loss := range settings.Compare(edits, unchanged, c.Paths) {
		// A file is excused by the name that it had, or renaming it would earn an excuse.
		path := loss.At().Path
		if i := slices.IndexFunc(c.Files, func(f File) bool { return f.After != nil && f.After.Path == path }); i >= 0 {
			path = c.Files[i].paths()[0]
		}
		if c.excuses.coverFile(path) {
			continue
		}
		lost := violation{
			at:      loss.At(),
			message: loss.Message,
			remedy:  "Restore the setting and fix what it reports. " + askForExcuse,
			before:  loss.Before,
			after:   loss.After,
			content: append([]string{loss.Message}, loss.Content...),
		}
		if len(loss.Exempts) > 0 && !slices.ContainsFunc(loss.Exempts, func(rule string) bool { return !unsuppressed()[rule] }) {
			loss.Doubt = "in place of a suppression in the code"
		}
		if loss.Doubt == "" {
			certain = append(certain, lost)
			continue
		}
		lost.message += ", " + loss.Doubt
		doubtful = append(doubtful, lost)
	}
	return certain, doubtful
}

// unsuppressedRules returns the words of the suppressions that the change takes out of the code, among them the names of rules.
func (c *change) unsuppressedRules() map[string]bool {
	words := map[string]bool{}
	for _, file := range c.Files {
		if !(File{Before: file.After, After: file.Before}).mentions(suppressionHints) {
			continue
		}
		_, removed := cancelEqual(findSuppressions(file.After), findSuppressions(file.Before))
		for _, directive := range removed {
			for word := range strings.FieldsFuncSeq(statementAt(c.linesOf(file.Before)[directive.at.Line-1:]), isBetweenRules) {
				words[word] = true
			}
		}
	}
	return words
}

// statementAt returns the first of some lines, with those that close the bracket which it ends in.
func statementAt(lines []string) string {
	last := 0
	if strings.HasSuffix(strings.TrimSpace(lines[0]), "(") {
		last = max(0, slices.IndexFunc(lines, func(line string) bool { return strings.Contains(line, ")") }))
	}
	return strings.Join(lines[:last+1], " ")
}

func isBetweenRules(r rune) bool { return strings.ContainsRune(" \t,:=()[]\"", r) }

func settingsSource(version *Version) *settings.Source {
	switch {
	case version == nil:
		return nil
	case !settings.Reads(version.Path):
		return &settings.Source{Path: version.Path}
	}
	text := version.text()
	source := &settings.Source{Path: version.Path, Text: text, Unread: text == "" && version.Size > 0}
	if source.Unread {
		source.Text = version.digest()
	}
	return source
}
