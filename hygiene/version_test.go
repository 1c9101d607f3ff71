package hygiene

import (
	"testing"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"
)

func TestSourceInAnyEncodingIsRead(t *testing.T) {
	for name, saved := range map[string]encoding.Encoding{
		"Windows-1250":       charmap.Windows1250,
		"UTF-16":             unicode.UTF16(unicode.LittleEndian, unicode.UseBOM),
		"UTF-16LE, unmarked": unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM),
		"UTF-16BE, unmarked": unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM),
		"UTF-32":             utf32.UTF32(utf32.LittleEndian, utf32.UseBOM),
	} {
		for path, source := range map[string]string{"a.py": "# Błąd, café\r\nT = '", "a.txt": "a\r\nT = '"} {
			content, err := saved.NewEncoder().String(source + madeUpToken + "'\r\n")
			if err != nil {
				t.Fatal(err)
			}
			if _, places := findingsOf("secret", Diff{Files: []File{newFile(path, content)}}, nil); places != path+":2" {
				t.Errorf("%s in %s: found %q", path, name, places)
			}
		}
	}
}
