package hygiene

import (
	"slices"
	"strings"

	"flow/hygiene/internal/model"
	"flow/internal/host"
)

func harnessEditRule() rule {
	return rule{
		name:        "harness-edit",
		description: "A task changes the settings that supervise it.",
		severity:    Error,
		needsTask:   true,
		check:       checkHarnessEdits,
	}
}

func checkHarnessEdits(c *change) []violation {
	var violations []violation
	for _, file := range c.Files {
		for _, path := range file.paths() {
			if inHarness(path) {
				violations = append(violations, violation{
					at:      model.Position{Path: path},
					message: path + " configures flow or an agent, and a task may not change it",
					remedy:  "Undo the change to this path. If it is needed, ask a person to make it in the main checkout.",
					content: []string{file.After.digest()},
				})
			}
		}
	}
	return violations
}

// inHarness reports whether a path is, or lies in, a folder of flow's settings or of any agent host's,
// or is one of the files that a host keeps elsewhere.
// It ignores case, as the file systems of macOS and Windows do.
func inHarness(path string) bool {
	dirs := append(host.SettingsDirs(), ".flow")
	for name := range strings.SplitSeq(path, "/") {
		if slices.ContainsFunc(dirs, func(dir string) bool { return strings.EqualFold(name, dir) }) {
			return true
		}
	}
	return slices.ContainsFunc(host.HookFiles(), func(file string) bool { return strings.EqualFold(path, file) })
}
