package confine

import (
	"os"
	"path/filepath"
	"strconv"
)

// EndLeftovers kills the processes that have a rule's own folder in place of its path, once their program has ended.
// A daemon that outlived it, such as a build server, would serve others with that view of the files.
func EndLeftovers(rule Rule) {
	own, err := os.Stat(rule.From)
	if err != nil {
		return
	}
	entries, _ := os.ReadDir("/proc") // without one, nothing was confined
	for _, entry := range entries {
		pid, err := strconv.Atoi(entry.Name())
		if err != nil {
			continue
		}
		seen, err := os.Stat(filepath.Join("/proc", entry.Name(), "root", rule.Path))
		if err != nil || !os.SameFile(own, seen) {
			continue
		}
		if process, err := os.FindProcess(pid); err == nil {
			_ = process.Kill() // it may have ended meanwhile
			_ = process.Release()
		}
	}
}
