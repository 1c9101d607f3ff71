package gate

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"io"
	"os"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/charmbracelet/x/ansi"

	"flow/internal/testrun"
	"flow/internal/text"
	"flow/ledger"
)

const (
	window       = 64 << 10 // how much of each end of a log is read into memory
	passedLines  = 5
	failureLines = 25 // from the first sign of failure
	closingLines = 15
	leadInLines  = 3
	lineLength   = 300
	gap          = "[…]"
)

// output is what is kept in memory of a log of any size.
type output struct {
	digest ledger.Digest
	ends   string // the whole log, or its first and last lines
}

// span is a stretch of a log, in bytes.
type span struct{ start, size int64 }

func (s span) of(log io.ReaderAt) *io.SectionReader { return io.NewSectionReader(log, s.start, s.size) }

// seal reads the part of a log that is of interest, which is the whole if nil.
// Then it cuts the log to its limit, makes it durable and hashes it.
func seal(log *os.File, part *span) (output, error) {
	info, err := log.Stat()
	if err != nil {
		return output{}, err
	}
	if part == nil {
		part = &span{size: info.Size()}
	}
	ends, err := readEnds(part.of(log), part.size)
	if err != nil {
		return output{}, err
	}
	if err := shorten(log, info.Size()); err != nil {
		return output{}, err
	}
	if err := log.Sync(); err != nil {
		return output{}, err
	}
	hash := sha256.New()
	if _, err := io.Copy(hash, span{size: maxLog}.of(log)); err != nil {
		return output{}, err
	}
	return output{
		digest: ledger.Digest(hex.EncodeToString(hash.Sum(nil))),
		ends:   ansi.Strip(strings.ToValidUTF8(string(text.Normalize(ends)), "\uFFFD")),
	}, nil
}

// readEnds cuts at line ends only, since half a secret would get past redaction.
func readEnds(log io.ReaderAt, size int64) ([]byte, error) {
	if size <= 2*window {
		return io.ReadAll(io.NewSectionReader(log, 0, size))
	}
	head, tail, err := readBothEnds(log, size, window)
	if err != nil {
		return nil, err
	}
	_, tail, _ = bytes.Cut(tail, []byte("\n"))
	return slices.Concat(head[:bytes.LastIndexByte(head, '\n')+1], []byte(gap+"\n"), tail), nil
}

var failureSign = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^\s*(--- FAIL|=== RUN|FAIL|not ok|panic:|Traceback|E {3}|●|✖|[Ee]rror\b|\[ERROR\]|Failures:|=+ (FAILURES|ERRORS))|: error\b|panicked at|AssertionError`)
})

// excerpt picks the lines that say what happened: the end of the output and,
// unless it passed, the first failure, which runners often bury under passes.
func excerpt(output string, passed bool) string {
	lines := testrun.WithoutPassingGoTests(strings.Split(strings.TrimRight(output, "\n"), "\n"))
	switch {
	case passed:
		lines = lines[max(0, len(lines)-passedLines):]
	case len(lines) > failureLines+closingLines:
		closing := len(lines) - closingLines
		from := max(0, slices.IndexFunc(lines, failureSign().MatchString)-leadInLines)
		if from+failureLines >= closing {
			lines = lines[closing-failureLines:]
		} else {
			lines = slices.Concat(lines[from:from+failureLines], []string{gap}, lines[closing:])
		}
	}
	for i, line := range lines {
		redrawn := line[strings.LastIndexByte(strings.TrimRight(line, "\r"), '\r')+1:] // a progress bar's last frame
		lines[i] = text.Shorten(text.Block(redrawn), lineLength)
	}
	return strings.Join(lines, "\n")
}
