package ledger

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"strings"

	"flow/internal/git"
)

// maxTracedSize keeps a stray large file from living in git for ever.
const maxTracedSize = 16 << 20

func traceRef(id TaskID) git.Ref { return TraceFolder + git.Ref(id) }

// trace commits the task's folder to its ref.
func (l *Ledger) trace(ctx context.Context, record *Record) error {
	folder, err := traceable(os.DirFS(record.Dir))
	if err != nil {
		return fmt.Errorf("trace in git: %w", err)
	}
	if l.isTemplate(SpecFile, folder[SpecFile]) {
		delete(folder, SpecFile)
	}
	if err := l.enrollContract(record.ID, folder[ContractFile]); err != nil {
		return err
	}
	if err := l.enrollCheckFiles(record.ID, folder); err != nil {
		return err
	}
	redactFolder(folder, record, l.redactor)
	splitLongLog(folder)
	return l.repo.CommitFolders(ctx, traceOf(record, folder))
}

// traceOf returns the commit that follows a task's last event.
func traceOf(record *Record, folder git.Folder) git.FolderCommit {
	last := record.Events[len(record.Events)-1]
	message := fmt.Sprintf("%s: %s by %s\n\n%s\n", record.ID, last.Name, last.Actor, last.Summary)
	return git.FolderCommit{Ref: traceRef(record.ID), Folder: folder, Message: message, When: last.Time}
}

func (l *Ledger) isTemplate(name string, content []byte) bool {
	return name == SpecFile && l.options.IsTemplate != nil && l.options.IsTemplate(content)
}

// A log of up to wholeLog bytes is traced as it is. A longer one would be stored
// anew with each event, so its beginning goes to numbered parts that never change.
const (
	wholeLog = 1 << 20
	logPart  = 128 << 10
	partsDir = "events"
)

// partStarts returns the offsets of a log's numbered parts, and last that of the rest.
func partStarts(log *io.SectionReader) []int64 {
	starts := []int64{0}
	for start := int64(0); log.Size() > wholeLog; {
		start += logPart
		rest, err := bufio.NewReader(io.NewSectionReader(log, start, max(0, log.Size()-start))).ReadBytes('\n')
		start += int64(len(rest))
		if err != nil || start == log.Size() {
			break
		}
		starts = append(starts, start)
	}
	return starts
}

func splitLongLog(folder git.Folder) {
	log := folder[eventsFile]
	starts := partStarts(io.NewSectionReader(bytes.NewReader(log), 0, int64(len(log))))
	for part := 1; part < len(starts); part++ {
		folder[partName(part)], folder[eventsFile] = log[starts[part-1]:starts[part]], log[starts[part]:]
	}
}

func partName(part int) string { return fmt.Sprintf("%s/%06d.jsonl", partsDir, part) }

// joinLongLog undoes splitLongLog.
func joinLongLog(folder git.Folder) {
	var log []byte
	for part := 1; folder[partName(part)] != nil; part++ {
		log = append(log, folder[partName(part)]...)
		delete(folder, partName(part))
	}
	if log != nil {
		folder[eventsFile] = append(log, folder[eventsFile]...)
	}
}

// traceable leaves out raw output, which is not redacted and whose hashes are in the events,
// and whatever would pass for a part of the log.
func traceable(dir fs.FS) (git.Folder, error) {
	folder := git.Folder{}
	err := fs.WalkDir(dir, ".", func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case path != "." && strings.HasPrefix(entry.Name(), "."), path == partsDir:
			if entry.IsDir() {
				return fs.SkipDir
			}
			return nil
		case !entry.Type().IsRegular() || strings.HasSuffix(path, ".log"):
			return nil
		}
		info, err := entry.Info()
		if err == nil && (info.Size() <= maxTracedSize || path == eventsFile) {
			folder[path], err = fs.ReadFile(dir, path)
		}
		if errors.Is(err, fs.ErrNotExist) { // an editor's temporary file
			delete(folder, path)
			return nil
		}
		return err
	})
	return folder, err
}
