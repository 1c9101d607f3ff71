package searchpath

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"flow/internal/proc"
)

const pythonPath = "PYTHONPATH"

// listFolders prints Python's path, and the folders that setuptools' editable installs import from without it.
const listFolders = `
import os, sys
folders = sys.path[1:]
for name, module in list(sys.modules.items()):
    if name.startswith("__editable__"):
        folders += [os.path.dirname(path) for path in getattr(module, "MAPPING", {}).values()]
sys.stdout.buffer.write(b"\0".join(map(os.fsencode, folders)))
`

// PythonFolders asks the Python on the PATH where it imports from, and that of each virtualenv too.
// One that cannot say has no folders.
func PythonFolders(ctx context.Context, env proc.Env, dir string, virtualenvs []string) []string {
	folders := foldersOfFirst(ctx, env, dir, "python3", "python")
	for _, virtualenv := range virtualenvs {
		unix, windows := filepath.Join(virtualenv, "bin", "python"), filepath.Join(virtualenv, "Scripts", "python.exe")
		folders = append(folders, foldersOfFirst(ctx, env, dir, unix, windows)...)
	}
	return folders
}

func foldersOfFirst(ctx context.Context, env proc.Env, dir string, pythons ...string) []string {
	for _, python := range pythons {
		var listing strings.Builder
		code, err := proc.Run(ctx, proc.Command{
			Args: []string{python, "-B", "-c", listFolders}, Dir: dir, Env: env, Stdout: &listing, Timeout: 20 * time.Second,
		})
		if err == nil && code == 0 {
			return strings.Split(listing.String(), "\x00")
		}
	}
	return nil
}

// Virtualenvs returns those that a command line may use when it starts in dir: the ones whose programs
// it names by path, and the ones directly in dir, which a script or a Makefile may name.
func Virtualenvs(env proc.Env, dir, command string) []string {
	var candidates []string
	entries, _ := os.ReadDir(dir) // a folder that is missing has none
	for _, entry := range entries {
		candidates = append(candidates, filepath.Join(dir, entry.Name()))
	}
	isSeparator := func(r rune) bool { return strings.ContainsRune(" \t\n;&|()=:", r) }
	unquoted := strings.NewReplacer(`"`, "", "'", "", "~/", "$HOME/").Replace(command)
	for _, word := range strings.FieldsFunc(unquoted, isSeparator) {
		folder := filepath.Dir(filepath.Dir(filepath.FromSlash(os.Expand(word, env.Get))))
		if !filepath.IsAbs(folder) {
			folder = filepath.Join(dir, folder)
		}
		candidates = append(candidates, folder)
	}
	return slices.DeleteFunc(candidates, func(folder string) bool { return !exists(filepath.Join(folder, "pyvenv.cfg")) })
}

// IsPython reports whether a folder holds a project that Python can install.
func IsPython(dir string) bool {
	for _, name := range []string{"pyproject.toml", "setup.py", "setup.cfg"} {
		if exists(filepath.Join(dir, name)) {
			return true
		}
	}
	return false
}
