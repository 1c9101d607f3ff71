package text

import "path/filepath"

// IsWithin reports whether a path is a folder, or lies in it. It goes by the names alone, and follows no link.
func IsWithin(path, folder string) bool {
	inside, err := filepath.Rel(folder, path)
	return err == nil && filepath.IsLocal(inside)
}
