package git

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Exclude adds a pattern to info/exclude, which applies in every checkout, unless it is there.
func (r *Repo) Exclude(pattern string) error {
	path := filepath.Join(r.CommonDir, "info", "exclude")
	content, _ := os.ReadFile(path) // any trouble but its absence comes up again below
	if slices.Contains(strings.Fields(string(content)), pattern) {
		return nil
	}
	if len(content) > 0 && content[len(content)-1] != '\n' {
		pattern = "\n" + pattern
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o666)
	if err != nil {
		return err
	}
	_, err = file.WriteString(pattern + "\n")
	return errors.Join(err, file.Close())
}
