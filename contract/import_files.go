package contract

import (
	"fmt"
	"io/fs"
	"path"
	"strings"

	"flow/internal/text"
)

// importer keeps its first error, so that its steps need not each be checked.
type importer struct {
	Bundle
	files fs.FS
	err   error
}

func (in *importer) fail(err error) {
	if in.err == nil {
		in.err = err
	}
}

// find returns the path of a folder's entry in any letter case, or "".
func (in *importer) find(folder, name string) (found string) {
	entries, err := fs.ReadDir(in.files, folder)
	in.fail(err)
	for _, entry := range entries {
		if !strings.EqualFold(entry.Name(), name) {
			continue
		}
		other := path.Join(folder, entry.Name())
		if found != "" {
			in.fail(fmt.Errorf("%s and %s differ only in letter case; remove one", found, other))
		}
		found = other
	}
	return found
}

// filesBelow follows links to folders, which fs.WalkDir would silently pass over.
func (in *importer) filesBelow(folder string, wanted func(name string) bool) []string {
	const maxDepth = 6
	var found []string
	var visit func(name string, depth int)
	visit = func(name string, depth int) {
		if info, err := fs.Stat(in.files, name); err != nil || !info.IsDir() {
			if wanted(name) {
				found = append(found, name)
			}
			return
		}
		entries, err := fs.ReadDir(in.files, name)
		in.fail(err)
		for _, entry := range entries {
			if depth < maxDepth && entry.Name() != ".git" && entry.Name() != "node_modules" {
				visit(path.Join(name, entry.Name()), depth+1)
			}
		}
	}
	visit(folder, 0)
	return found
}

func (in *importer) read(name string) []byte {
	if info, err := fs.Stat(in.files, name); err == nil && !info.Mode().IsRegular() {
		in.fail(fmt.Errorf("%s is not a regular file; name a Markdown file", name))
		return nil
	} else if err == nil && info.Size() > maxFileSize {
		in.fail(fmt.Errorf("%s is larger than 1 MiB; move bulky data to another file, or split the task", name))
		return nil
	}
	content, err := fs.ReadFile(in.files, name)
	in.fail(err)
	if content, err = text.Decode(content); err != nil {
		in.fail(fmt.Errorf("%s: %w", name, err))
	}
	return content
}
