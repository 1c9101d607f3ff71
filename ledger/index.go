package ledger

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"flow/internal/text"
)

// index.json has one task on each line, so that it can be read and changed
// without being decoded. Its checksum and its stamps make it a cache that knows when it is wrong.
const (
	indexHead = `{"version":%d,"sha256":"%s","tasks":`
	indexTail = "}\n"
	stampKey  = `,"log_stamp":"`
)

var indexHeadSize = len(fmt.Sprintf(indexHead, formatVersion, DigestOf(nil)))

// indexLine is a task's JSON with the stamp of the log that it was derived from.
type indexLine []byte

func lineOf(task *Task, stamp string) (indexLine, error) {
	encoded, err := text.JSON(task, "")
	return fmt.Appendf(bytes.TrimSuffix(bytes.TrimSpace(encoded), []byte("}")), `%s%s"}`, stampKey, stamp), err
}

// member returns the value of the first member with a key, if that is a plain
// word or number. No string can hold the pattern, since its quotes are escaped.
func (l indexLine) member(key string) []byte {
	_, value, _ := bytes.Cut(l, []byte(`,"`+key+`":`))
	return bytes.Trim(value[:max(0, bytes.IndexAny(value, ",}"))], `"`)
}

func (l indexLine) id() TaskID { return TaskID(l.member("id")) }

func (l *Ledger) stampOf(id TaskID) string {
	info, err := os.Stat(l.path(id, eventsFile))
	if err != nil {
		return ""
	}
	return fmt.Sprintf("%d:%d", info.Size(), info.ModTime().UnixNano())
}

func (l *Ledger) indexPath() string { return filepath.Join(l.dir, "index.json") }

// knownLines is readIndex, with the lines of what a Batch has written in the place of older ones.
func (l *Ledger) knownLines() []indexLine {
	lines := l.readIndex()
	if l.written == nil {
		return lines
	}
	latest := map[TaskID]indexLine{}
	for _, line := range slices.Concat(lines, *l.written) {
		latest[line.id()] = line
	}
	lines = lines[:0]
	for _, id := range slices.Sorted(maps.Keys(latest)) {
		lines = append(lines, latest[id])
	}
	return lines
}

// readIndex returns the lines in the order of their ids. An index that is missing,
// damaged or edited has none, and so has one that was written in another folder.
func (l *Ledger) readIndex() []indexLine {
	content, _ := os.ReadFile(l.indexPath())
	return l.linesOf(content)
}

func (l *Ledger) linesOf(content []byte) []indexLine {
	start := bytes.IndexByte(content, '[')
	tasks, whole := bytes.CutSuffix(content[max(0, start):], []byte(indexTail))
	if start < 0 || !whole || string(content[:start]) != fmt.Sprintf(indexHead, formatVersion, DigestOf(tasks)) {
		return nil
	}
	var lines []indexLine
	for line := range bytes.Lines(tasks) {
		if line[0] == '{' {
			lines = append(lines, bytes.TrimRight(line, ",\n"))
		}
	}
	if len(lines) > 0 {
		if dir, err := text.JSON(l.path(lines[0].id(), ""), ""); err != nil || !bytes.Contains(lines[0], bytes.TrimSpace(dir)) {
			return nil
		}
	}
	return lines
}

// smallIndex is the most tasks for which each write looks at them all.
const smallIndex = 200

// updateIndex changes one task's line. In a large index others may lag, as their stamps tell a reader.
func (l *Ledger) updateIndex(ctx context.Context, task *Task) error {
	if l.written != nil {
		line, err := lineOf(task, l.stampOf(task.ID))
		*l.written = append(*l.written, line)
		return err
	}
	content, _ := os.ReadFile(l.indexPath())
	lines := l.linesOf(content)
	if len(lines) <= smallIndex {
		return l.rebuildIndex(ctx)
	}
	line, err := lineOf(task, l.stampOf(task.ID))
	if err != nil {
		return err
	}
	at, found := find(lines, task.ID)
	if !found {
		return l.writeIndex(slices.Insert(lines, at, line))
	}
	start := bytes.Index(content, lines[at]) // in place, since a copy of a large index would cost more than all else
	return l.sealIndex(slices.Replace(content, start, start+len(lines[at]), line...))
}

func find(lines []indexLine, id TaskID) (at int, found bool) {
	return slices.BinarySearchFunc(lines, id, func(line indexLine, id TaskID) int { return cmp.Compare(line.id(), id) })
}

// refreshIndex is rebuildIndex for a caller that holds no lock, and whose events are committed.
func (l *Ledger) refreshIndex(ctx context.Context) {
	ctx = context.WithoutCancel(ctx)
	unlock, err := l.lockWrites(ctx)
	if err == nil {
		defer unlock()
		err = l.rebuildIndex(ctx)
	}
	if err != nil {
		l.options.Warn("the next write will catch up on index.json: " + err.Error())
	}
}

func (l *Ledger) rebuildIndex(ctx context.Context) error {
	lines, _, err := l.survey(ctx)
	if err != nil {
		return err
	}
	return l.writeIndex(lines)
}

func (l *Ledger) writeIndex(lines []indexLine) error {
	size := indexHeadSize + len("[\n]") + len(indexTail)
	for _, line := range lines {
		size += len(line) + len(",\n")
	}
	content := append(make([]byte, indexHeadSize, size), '[')
	for i, line := range lines {
		if i > 0 {
			content = append(content, ',')
		}
		content = append(append(content, '\n'), line...)
	}
	return l.sealIndex(append(content, "\n]"+indexTail...))
}

// sealIndex fills in the head, with its checksum, and stores the index.
func (l *Ledger) sealIndex(content []byte) error {
	copy(content, fmt.Sprintf(indexHead, formatVersion, DigestOf(content[indexHeadSize:len(content)-len(indexTail)])))
	return l.disk.Unsynced().Replace(l.indexPath(), content)
}
