package git

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"os"
	"unicode/utf8"
)

// spooled is a blob that was copied to a file.
type spooled struct {
	file       string
	size, nuls int
	isBinary   bool
}

// Write counts what passes.
func (s *spooled) Write(part []byte) (int, error) {
	s.size += len(part)
	s.nuls += bytes.Count(part, []byte{0})
	return len(part), nil
}

// spool copies a blob to a file. For the hash "" it writes nothing.
func spool(objects *Objects, blob Hash, path string) (spooled, error) {
	version := spooled{file: path}
	if blob == "" {
		return version, nil
	}
	file, err := os.Create(path)
	if err != nil {
		return version, err
	}
	err = objects.copyBlob(io.MultiWriter(file, &version), blob)
	// That asks for more than git does, for which one NUL in a comment hides a whole source file.
	version.isBinary = version.nuls > 0 && (version.nuls*10 > version.size || !isUTF8(io.NewSectionReader(file, 0, int64(version.size))))
	return version, errors.Join(err, file.Close())
}

func isUTF8(content io.Reader) bool {
	for runes := bufio.NewReader(content); ; {
		if r, size, err := runes.ReadRune(); err != nil || r == utf8.RuneError && size == 1 {
			return err != nil
		}
	}
}
