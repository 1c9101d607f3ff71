package text

import (
	"os"
	"strings"

	"github.com/charmbracelet/x/ansi"
)

// tailSize is how much of the end of a log Tail reads.
const tailSize = 64 << 10

// Tail returns the end of a log that may still be growing, without colours. It is "" if that cannot be read.
func Tail(path string) string {
	log, err := os.Open(path)
	if err != nil {
		return ""
	}
	defer func() { _ = log.Close() }() // it was only read
	info, err := log.Stat()
	if err != nil {
		return ""
	}
	tail := make([]byte, min(info.Size(), tailSize))
	n, _ := log.ReadAt(tail, info.Size()-int64(len(tail))) // a part is better than none
	return ansi.Strip(strings.ToValidUTF8(string(tail[:n]), ""))
}

// LastLine returns the last line of some output that is not blank.
func LastLine(output string) string {
	output = strings.TrimSpace(output)
	return output[strings.LastIndexAny(output, "\r\n")+1:]
}
