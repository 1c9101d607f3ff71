package hygiene

import (
	"path"
	"slices"
	"strings"
)

// example is a part of a file's documentation that a runner may execute, as Python's doctest and cargo do.
type example struct {
	from, to int    // its lines
	about    string // what it tries, which stays the same when only its expectation changes
}

// withOldExamples returns a file's content with each example that the task changed as the base has it,
// or nil if there is none. It leaves those that are about an excused name.
func withOldExamples(before *Version, content []byte, excused []string) []byte {
	if before == nil {
		return nil
	}
	find := map[string]func([]string) []example{".py": pythonExamples, ".rs": rustExamples}[path.Ext(before.Path)]
	if find == nil {
		return nil
	}
	oldLines, lines := strings.SplitAfter(before.text(), "\n"), strings.SplitAfter(string(content), "\n")
	old := map[string][]example{}
	for _, e := range find(oldLines) {
		old[e.about] = append(old[e.about], e)
	}
	changed := false
	for _, e := range find(lines) {
		isExcused := slices.ContainsFunc(identifiers(e.about), func(name string) bool { return slices.Contains(excused, name) })
		if isExcused || len(old[e.about]) == 0 {
			continue
		}
		was := old[e.about][0]
		old[e.about] = old[e.about][1:]
		isGone := func(line string) bool { return !slices.Contains(lines[e.from:e.to], line) }
		if slices.ContainsFunc(oldLines[was.from:was.to], isGone) {
			clear(lines[e.from:e.to])
			lines[e.from] = strings.Join(oldLines[was.from:was.to], "")
			changed = true
		}
	}
	if !changed {
		return nil
	}
	return []byte(strings.Join(lines, ""))
}

// pythonExamples returns each prompt with its expected output. It is about the prompt, under the last definition.
func pythonExamples(lines []string) (examples []example) {
	owner, open := "", false
	for i, line := range lines {
		text := strings.TrimSpace(line)
		switch {
		case strings.HasPrefix(text, ">>> "):
			examples, open = append(examples, example{from: i, to: i + 1, about: owner + "\n" + line}), true
		case text == "" || text == `"""` || text == "'''":
			open = false
		case open:
			examples[len(examples)-1].to = i + 1
			open = !strings.HasSuffix(text, `"""`) && !strings.HasSuffix(text, "'''")
		case strings.HasPrefix(text, "def ") || strings.HasPrefix(text, "class "):
			owner, _, _ = strings.Cut(text, "(")
		}
	}
	return examples
}

// rustExamples returns the fenced blocks of doc comments. Each is about the line of code that follows it.
func rustExamples(lines []string) (examples []example) {
	owned, start := 0, -1
	for i, line := range lines {
		text := strings.TrimSpace(line)
		isDoc := strings.HasPrefix(text, "///") || strings.HasPrefix(text, "//!")
		isFence := isDoc && strings.HasPrefix(strings.TrimSpace(text[len("///"):]), "```")
		switch {
		case isFence && start < 0:
			start = i
		case isFence:
			examples, start = append(examples, example{from: start, to: i + 1}), -1
		case !isDoc && !strings.HasPrefix(text, "#["):
			for ; owned < len(examples); owned++ {
				examples[owned].about = text
			}
			start = -1
		}
	}
	return examples
}

// weighExamples adds a file's changed examples to an edit of its inline tests, or makes them the edit.
// It reports whether there are any.
func (c *change) weighExamples(edit *TestEdit) bool {
	if edit.After == nil || c.excuses.coverFile(edit.Path()) {
		return false
	}
	content := edit.OldInNew
	if content == nil {
		content = edit.After.Content
	}
	restored := withOldExamples(edit.Before, content, c.excusedNames())
	if restored == nil {
		return false
	}
	if edit.OldInNew == nil {
		edit.Part = Surroundings
	}
	edit.OldInNew, edit.Alters = restored, true
	return true
}

// excusedNames returns the last name in each of the task's test changes, since an example goes by its function's.
func (c *change) excusedNames() (names []string) {
	if c.task == nil {
		return nil
	}
	for _, pattern := range c.task.TestChanges {
		if words := identifiers(pattern); len(words) > 0 {
			names = append(names, words[len(words)-1])
		}
	}
	return names
}
