package searchpath

import (
	"cmp"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"flow/internal/proc"
	"flow/internal/text"
)

// Installs is what was installed outside a checkout, in places where its commands find it.
type Installs struct {
	files   []string // in folders that HOME or a search path leads to
	modules []string // in a Python's own folders
	above   []string // in a node_modules above the checkout
}

// Paths returns the installed files and folders.
func (in Installs) Paths() []string { return slices.Concat(in.files, in.modules, in.above) }

// Names returns the packages and programs by name, without versions and extensions.
func (in Installs) Names() []string {
	var names []string
	for _, path := range in.Paths() {
		name := filepath.Base(path)
		switch extension := filepath.Ext(name); extension {
		case ".dist-info", ".gemspec":
			name = name[:max(strings.LastIndex(name, "-"), 0)]
		default:
			name = strings.TrimSuffix(name, extension)
		}
		if name != "" {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// InstalledSince looks for the packages and programs that are newer than a time. It starts no process.
// virtualenvs are those that the commands may use besides the Python on the PATH.
func InstalledSince(since time.Time, env proc.Env, checkout string, virtualenvs []string) Installs {
	var in Installs
	for _, folder := range userFolders(env) {
		if !text.IsWithin(folder, checkout) {
			in.files = append(in.files, newEntries(folder, since)...)
		}
	}
	for _, folder := range sitePackages(env, virtualenvs) {
		if !text.IsWithin(folder, checkout) {
			in.modules = append(in.modules, newEntries(folder, since)...)
		}
	}
	in.modules = slices.DeleteFunc(in.modules, func(path string) bool { return slices.Contains(in.files, path) })
	for _, above := range foldersAbove(checkout) {
		in.above = append(in.above, newEntries(filepath.Join(above, NodeModules), since)...)
	}
	return in
}

// userFolders returns the folders of code and programs that are found by way of a variable.
func userFolders(env proc.Env) []string {
	var folders []string
	for _, name := range variables {
		folders = append(folders, absolutePaths(env, name)...)
	}
	for _, gems := range append(absolutePaths(env, "GEM_HOME"), absolutePaths(env, "GEM_PATH")...) {
		folders = append(folders, filepath.Join(gems, "specifications"))
	}
	home := env.Get("HOME")
	if !filepath.IsAbs(home) {
		return folders
	}
	for _, programs := range absolutePaths(env, "PATH") {
		if text.IsWithin(programs, home) {
			folders = append(folders, programs)
		}
	}
	return slices.Concat(folders,
		matching(cmp.Or(env.Get("PYTHONUSERBASE"), filepath.Join(home, ".local")), "lib/python*/site-packages"),
		matching(home, "Library/Python/*/lib/python/site-packages", ".node_modules", ".node_libraries", ".gem/*/*/specifications"),
		matching(cmp.Or(env.Get("XDG_DATA_HOME"), filepath.Join(home, ".local", "share")), "gem/*/*/specifications"),
	)
}

// sitePackages returns where the Pythons on the PATH, those behind pyenv's shims, and virtualenvs keep their packages.
func sitePackages(env proc.Env, virtualenvs []string) []string {
	prefixes := slices.Clone(virtualenvs)
	for _, programs := range absolutePaths(env, "PATH") {
		prefixes = append(prefixes, filepath.Dir(programs))
	}
	slices.Sort(prefixes)
	var folders []string
	for _, prefix := range slices.Compact(prefixes) {
		folders = append(folders, matching(prefix, "lib/python3*/*-packages", "versions/*/lib/python3*/site-packages")...)
	}
	return folders
}

func absolutePaths(env proc.Env, variable string) []string {
	return slices.DeleteFunc(filepath.SplitList(env.Get(variable)), func(path string) bool { return !filepath.IsAbs(path) })
}

// matching returns the paths in a folder that match any of the patterns.
func matching(folder string, patterns ...string) []string {
	var paths []string
	for _, pattern := range patterns {
		names, _ := fs.Glob(os.DirFS(folder), pattern) // the patterns are sound
		for _, name := range names {
			paths = append(paths, filepath.Join(folder, name))
		}
	}
	return paths
}

// newEntries returns the paths in a folder of packages or programs that were put there after a time.
func newEntries(folder string, since time.Time) []string {
	var paths []string
	for _, name := range packagesIn(folder) {
		path := filepath.Join(folder, name)
		if strings.HasPrefix(name, ".") || name == "__pycache__" || !isNewer(path, since) {
			continue
		}
		// A Python package's folder changes when it is first imported, too.
		if start := filepath.Join(path, "__init__.py"); exists(start) && !isNewer(start, since) {
			continue
		}
		paths = append(paths, path)
		for _, recorded := range recordedIn(path) {
			paths = append(paths, filepath.Join(folder, recorded))
		}
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}

// recordedIn returns the top-level names that a Python distribution installed, whose files may keep an older time.
func recordedIn(distInfo string) []string {
	record, _ := os.ReadFile(filepath.Join(distInfo, "RECORD")) // only a distribution has one
	var names []string
	for line := range strings.Lines(string(record)) {
		file, _, _ := strings.Cut(strings.TrimSpace(line), ",")
		if top, _, _ := strings.Cut(file, "/"); filepath.IsLocal(top) && top != "__pycache__" {
			names = append(names, top)
		}
	}
	return names
}

func isNewer(path string, since time.Time) bool {
	info, err := os.Lstat(path)
	return err == nil && info.ModTime().After(since)
}
