package tracker

import (
	"bytes"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"

	"flow/internal/problem"
	"flow/internal/text"
)

const saveAsCSV = "Save it as CSV in UTF-8, and name that file."

// binarySignatures are the first bytes of files that get mistaken for an export.
var binarySignatures = []struct{ start, kind string }{
	{"PK\x03\x04", "a workbook (.xlsx, .ods, .numbers) or a zip archive"},
	{"\xD0\xCF\x11\xE0", "an Excel workbook (.xls) or another Office file"},
	{"\x1F\x8B", "a gzip archive"},
	{"%PDF-", "a PDF"},
	{"\xFF\xFE\x00\x00", "UTF-32 text"},
	{"\x00\x00\xFE\xFF", "UTF-32 text"},
}

// decodeSaved returns a file's text as UTF-8 with LF line ends.
func decodeSaved(content []byte) (string, *problem.Error) {
	for _, signature := range binarySignatures {
		if bytes.HasPrefix(content, []byte(signature.start)) {
			return "", badFile(saveAsCSV, "it is %s, which flow does not read", signature.kind)
		}
	}
	content = bytes.TrimRight(text.Normalize(markUTF16(content)), "\x00\x1A") // padding, and DOS's end of file
	saved := withLF(string(content))
	if at := strings.IndexByte(saved, 0); at >= 0 {
		return "", badFile(saveAsCSV, "it is a binary file, not text: line %d has a NUL byte", lineAt(saved, at))
	} else if utf8.ValidString(saved) {
		return saved, nil
	}
	return fromWindows1252(saved)
}

func withLF(s string) string {
	return strings.ReplaceAll(strings.ReplaceAll(s, "\r\n", "\n"), "\r", "\n")
}

// markUTF16 gives a byte order mark to UTF-16 that lacks one. Its ASCII
// characters put NULs in every other byte.
func markUTF16(content []byte) []byte {
	sample := content[:min(len(content), 1024)]
	if bytes.HasPrefix(sample, []byte("\xFF\xFE")) || bytes.HasPrefix(sample, []byte("\xFE\xFF")) {
		return content
	}
	var nuls [2]int
	for i, b := range sample {
		if b == 0 {
			nuls[i%2]++
		}
	}
	switch margin := nuls[1] - nuls[0]; {
	case margin > len(sample)/8:
		return append([]byte("\xFF\xFE"), content...)
	case -margin > len(sample)/8:
		return append([]byte("\xFE\xFF"), content...)
	default:
		return content
	}
}

// fromWindows1252 converts the bytes that are not UTF-8. Western text has them
// in ones and twos, so a run of them is another script, which would be garbled.
func fromWindows1252(saved string) (string, *problem.Error) {
	const longestRun = 3
	var decoded strings.Builder
	for at, run := 0, 0; at < len(saved); {
		r, size := utf8.DecodeRuneInString(saved[at:])
		if r == utf8.RuneError && size == 1 {
			r, run = charmap.Windows1252.DecodeByte(saved[at]), run+1
			if run > longestRun || r == utf8.RuneError {
				return "", badFile(saveAsCSV, "line %d is not UTF-8, UTF-16 or Windows-1252 text", lineAt(saved, at))
			}
		} else {
			run = 0
		}
		decoded.WriteRune(r)
		at += size
	}
	return decoded.String(), nil
}

func lineAt(saved string, offset int) int { return 1 + strings.Count(saved[:offset], "\n") }
