package contract

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"path"
)

// Matches reports whether content is the file's. Line ends make no difference, since git may convert them.
func (f File) Matches(content []byte) bool {
	withLF := func(text []byte) []byte { return bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n")) }
	return bytes.Equal(f.Content, content) || bytes.Equal(withLF(f.Content), withLF(content))
}

// IsIn reports whether a checkout has the file as it is: a plain one, that can be run if it should.
func (f File) IsIn(checkout *os.Root) bool {
	info, err := checkout.Lstat(f.Path)
	if err != nil {
		return false
	}
	if !info.Mode().IsRegular() || info.Size() > 2*maxFileSize || f.Executable && info.Mode()&0o100 == 0 {
		return false
	}
	content, err := checkout.ReadFile(f.Path)
	return err == nil && f.Matches(content)
}

// WriteIn puts the file in a checkout, in place of any file or link that is there.
func (f File) WriteIn(checkout *os.Root) error {
	if err := checkout.MkdirAll(path.Dir(f.Path), 0o777); err != nil {
		return err
	}
	if err := checkout.Remove(f.Path); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if f.Executable {
		return checkout.WriteFile(f.Path, f.Content, 0o777)
	}
	return checkout.WriteFile(f.Path, f.Content, 0o666)
}
