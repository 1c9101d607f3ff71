// Package searchpath keeps a task's commands on the task's code. A user's
// environment often leads into the main checkout, as after `pip install -e .`,
// and tests that follow it there would pass whatever the task had done.
package searchpath

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"flow/internal/proc"
)

// variables are those by which a language finds code. PATH is not among them:
// a task must not supply the programs that judge it.
var variables = []string{"BUNDLE_GEMFILE", "CLASSPATH", "GOWORK", "NODE_PATH", "PERL5LIB", pythonPath, "RUBYLIB"}

// installed names the folders of other people's code, which is the same for every checkout.
var installed = []string{"site-packages", "dist-packages", "node_modules"}

// Project reports whether a folder is the top of one of a repository's checkouts.
type Project func(dir string) bool

// Redirect returns the variables of env that must change for their paths to lead into
// one checkout and no other. Python's own folders, from PythonFolders, are redirected too.
func (p Project) Redirect(env proc.Env, pythonFolders []string, checkout string) map[string]string {
	changed := map[string]string{}
	for _, name := range variables {
		paths := filepath.SplitList(env.Get(name))
		for i, path := range paths {
			if moved, ok := p.move(path, checkout); ok {
				paths[i] = moved
			}
		}
		if name == pythonPath { // which Python searches before what is installed
			for _, folder := range pythonFolders {
				if moved, ok := p.move(folder, checkout); ok && !slices.Contains(paths, moved) {
					paths = append(paths, moved)
				}
			}
		}
		if value := strings.Join(paths, string(os.PathListSeparator)); value != env.Get(name) {
			changed[name] = value
		}
	}
	return changed
}

// move returns the place in checkout of a path that lies in any of the project's.
func (p Project) move(path, checkout string) (moved string, ok bool) {
	if !filepath.IsAbs(path) {
		return "", false
	}
	if physical, err := filepath.EvalSymlinks(path); err == nil {
		path = physical
	}
	for top := path; top != filepath.Dir(top) && !slices.Contains(installed, filepath.Base(top)); top = filepath.Dir(top) {
		if p(top) {
			return filepath.Join(checkout, strings.TrimPrefix(path, top)), true
		}
	}
	return "", false
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

// foldersAbove returns the folders that hold a path, nearest first.
func foldersAbove(path string) []string {
	var folders []string
	for path != filepath.Dir(path) {
		path = filepath.Dir(path)
		folders = append(folders, path)
	}
	return folders
}
