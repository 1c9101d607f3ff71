package searchpath

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
	"unicode"

	"flow/internal/text"
)

// Outside finds the files outside a checkout that its source names, and that another machine would lack.
type Outside struct {
	Checkout, Home string
	Since          time.Time // what is newer was not there when the task began
}

// PathsIn returns the paths in a file's text, as they are written, that lead to such files.
// dir is the file's folder in the checkout.
func (o Outside) PathsIn(text, dir string) []string {
	var paths []string
	for word := range strings.FieldsFuncSeq(text, endsPath) {
		word = strings.TrimRight(word, "/.")
		if o.isOwnedHere(word) || o.climbsOut(word, dir) {
			paths = append(paths, word)
		}
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}

func endsPath(c rune) bool {
	return !unicode.IsLetter(c) && !unicode.IsDigit(c) && !strings.ContainsRune("/._-+@", c)
}

// isOwnedHere reports whether an absolute path leads to something of this user's or this task's, and not the system's.
func (o Outside) isOwnedHere(path string) bool {
	isKernels := func(folder string) bool { return text.IsWithin(path, folder) }
	isTop := filepath.Dir(path) == string(filepath.Separator) // as a route in a web application often is
	if !filepath.IsAbs(path) || isTop || slices.ContainsFunc([]string{"/proc", "/sys", "/dev", "/run"}, isKernels) || !exists(path) {
		return false
	}
	isSettings := strings.HasPrefix(path, filepath.Clean(o.Home)+"/.") // which code may name in order to avoid them
	inHome := filepath.Dir(o.Home) != o.Home && text.IsWithin(filepath.Dir(path), o.Home) && !isSettings
	return inHome || text.IsWithin(path, o.Checkout) || isAllNewer(path, o.Since)
}

// climbsOut reports whether a relative path leads from a folder of the checkout to something beside the checkout.
func (o Outside) climbsOut(path, dir string) bool {
	if !strings.HasPrefix(path, "../") {
		return false
	}
	target := filepath.Join(o.Checkout, dir, path)
	return !text.IsWithin(target, o.Checkout) && exists(target)
}

// NewInHome returns the new files and folders under the home folder whose every name is in a text that speaks of it.
// Programs build such a path from its parts, in many ways.
func (o Outside) NewInHome(written string) []string {
	speaksOfHome := func(sign string) bool { return strings.Contains(strings.ToLower(written), sign) }
	if !filepath.IsAbs(o.Home) || !slices.ContainsFunc([]string{"home", "~/", "configdir", "config_dir"}, speaksOfHome) {
		return nil
	}
	names := map[string]bool{".config": true}
	for name := range strings.FieldsFuncSeq(written, func(c rune) bool { return c == '/' || endsPath(c) }) {
		names[name] = true
	}
	var found []string
	_ = fs.WalkDir(os.DirFS(o.Home), ".", func(name string, entry fs.DirEntry, err error) error { // it returns no error of its own
		path := filepath.Join(o.Home, name)
		switch {
		case err != nil || name == ".":
			return nil
		case !names[entry.Name()] || path == o.Checkout:
		case name != ".config" && !text.IsWithin(o.Checkout, path) && isAllNewer(path, o.Since):
			found = append(found, path)
		default:
			return nil
		}
		if entry.IsDir() {
			return fs.SkipDir
		}
		return nil
	})
	return found
}

// isAllNewer reports whether a path is or holds plain files, and all of them were written after a time.
func isAllNewer(top string, since time.Time) bool {
	allNew := false
	_ = filepath.WalkDir(top, func(path string, entry fs.DirEntry, err error) error { // it returns no error of its own
		if err != nil || !entry.Type().IsRegular() {
			return nil
		}
		allNew = isNewer(path, since)
		if !allNew {
			return fs.SkipAll
		}
		return nil
	})
	return allNew
}

// WithFiles adds files under the home folder, so that Hide takes them out of sight too.
func (in Installs) WithFiles(paths []string) Installs {
	in.files = slices.Concat(in.files, paths)
	return in
}
