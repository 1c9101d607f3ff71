package hygiene

// Excused returns a test for whether the task's test changes, or a person's waivers of findings in the diff, let an old
// test change. It takes the test's file, and its names from the outermost inwards.
func Excused(diff Diff, task *Task) func(path string, names []string) bool {
	c := readChange(diff, task)
	c.excuseWaived(c.revisedTests())
	return func(path string, names []string) bool {
		return path != "" && c.excuses.coverFile(path) || c.excuses.coverName(names)
	}
}
