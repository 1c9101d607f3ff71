package ledger

import (
	"bytes"
	"io"
	"os"
	"slices"
)

// logFile is a log at the size that it had when it was opened, for those who need only a piece of a long one.
type logFile struct {
	*io.SectionReader
	file *os.File
}

func (l *Ledger) openLog(id TaskID) (logFile, error) {
	file, err := os.Open(l.path(id, eventsFile))
	if err != nil {
		return logFile{}, err
	}
	info, err := file.Stat()
	if err != nil {
		_ = file.Close()
		return logFile{}, err
	}
	return logFile{io.NewSectionReader(file, 0, info.Size()), file}, nil
}

func (f logFile) close() { _ = f.file.Close() }

func (f logFile) from(offset int64) ([]byte, error) {
	rest := make([]byte, f.Size()-offset)
	_, err := io.ReadFull(io.NewSectionReader(f, offset, int64(len(rest))), rest)
	return rest, err
}

// lastLines returns that many lines, or all if there are fewer.
func (f logFile) lastLines(count int) ([][]byte, error) {
	const usualLine = 400
	for window := int64(count * usualLine); ; window *= 4 {
		end, err := f.from(max(0, f.Size()-window))
		lines := slices.Collect(bytes.Lines(end))
		if err != nil || len(lines) > count || window >= f.Size() { // the first may be half a line
			return lines[max(0, len(lines)-count):], err
		}
	}
}

// headOnDisk returns the hash of a log's last whole line, or "" if that cannot be read.
func (l *Ledger) headOnDisk(id TaskID) Digest {
	log, err := l.openLog(id)
	if err != nil {
		return ""
	}
	defer log.close()
	lines, err := log.lastLines(2) // the last may be torn
	if err != nil {
		return ""
	}
	whole := wholeLines(bytes.Join(lines, nil))
	if len(whole) == 0 {
		return ""
	}
	return DigestOf(lastLine(whole))
}
