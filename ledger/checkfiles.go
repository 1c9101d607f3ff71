package ledger

import (
	"io/fs"
	"os"
	"strings"

	"flow/internal/text"
)

// The folders of a task's check files. Each mirrors the repository's paths.
const (
	ChecksFolder = "checks" // copied into the worktree
	HeldFolder   = "held"   // never there
)

// CheckFilesCopy names the one file in which a freeze keeps all the check files.
const CheckFilesCopy = "check-files.txt"

// HeldLogSuffix ends the name of the output of a held-back check.
const HeldLogSuffix = ".held.log"

// IsCheckFile reports whether a path from the task's folder is under one of those folders.
// It takes a file system that ignores case into account.
func IsCheckFile(name string) bool {
	top, _, nested := strings.Cut(name, "/")
	return nested && (strings.EqualFold(top, ChecksFolder) || strings.EqualFold(top, HeldFolder))
}

// FitsInTrace reports whether a file of this name is traced, and so reaches other clones and can be restored.
func FitsInTrace(name string) bool {
	return isPlainPath(name) && !strings.HasSuffix(strings.ToLower(name), ".log")
}

// hasStrangeCheckFile reports whether a task has a check file that is new to this clone.
func (l *Ledger) hasStrangeCheckFile(id TaskID, known register) bool {
	strange := false
	visit := func(name string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() && FitsInTrace(name) { // no other is ever run
			content, _ := text.ReadDocument(l.path(id, name))
			strange = strange || !known.has(DigestOf(content))
		}
		return nil
	}
	for _, folder := range []string{ChecksFolder, HeldFolder} {
		_ = fs.WalkDir(os.DirFS(l.path(id, "")), folder, visit) // visit returns no error
	}
	return strange
}

// enrollCheckFiles notes the check files among a task's traced files as known to this clone.
func (l *Ledger) enrollCheckFiles(id TaskID, files map[string][]byte) error {
	var fresh []string
	var known register
	for name, content := range files {
		if !IsCheckFile(name) {
			continue
		}
		if known == nil {
			known = l.register(id)
		}
		if sum := DigestOf(content); !known.has(sum) {
			fresh = append(fresh, string(sum))
		}
	}
	if len(fresh) == 0 {
		return nil
	}
	return l.home().Enroll(string(id), fresh...)
}

// guardCheckFile comes before a check file from elsewhere is written. One that this clone has never had waits for a person.
func (l *Ledger) guardCheckFile(id TaskID, name string, content []byte) error {
	if !IsCheckFile(name) || l.register(id).has(DigestOf(content)) {
		return nil
	}
	return l.ConsentOf(id).Demand()
}
