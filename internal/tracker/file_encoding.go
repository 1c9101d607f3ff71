package tracker

import (
	"bytes"
	"errors"
	"strings"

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
	content = bytes.TrimRight(text.Normalize(content), "\x00\x1A") // padding, and DOS's end of file
	saved, err := text.Decode(content)
	if bad, ok := errors.AsType[*text.EncodingError](err); ok {
		return "", badFile(text.EncodingHint, "line %d is %s", bad.Line, bad.Fault())
	}
	return string(saved), nil
}

func withLF(s string) string {
	return strings.ReplaceAll(strings.ReplaceAll(s, "\r\n", "\n"), "\r", "\n")
}

func lineAt(saved string, offset int) int { return 1 + strings.Count(saved[:offset], "\n") }
