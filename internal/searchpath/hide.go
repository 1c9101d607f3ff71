package searchpath

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"flow/internal/proc"
	"flow/internal/text"
)

// Hide returns a function that makes an environment blind to the installs, and to nothing else.
// It works with what it writes in folder, which must be empty, and changes none of the user's files.
//
// A variable that leads to an install is pointed at a mirror, which has a link to everything else.
// A module in a Python's own folders is found after a stand-in that cannot be imported.
func (in Installs) Hide(env proc.Env, folder string) (func(proc.Env) proc.Env, error) {
	mirrors, standIns := filepath.Join(folder, "mirror"), filepath.Join(folder, "python")
	for _, name := range leadingVariables() {
		for _, path := range absolutePaths(env, name) {
			if err := in.mirror(filepath.Clean(path), mirrors); err != nil {
				return nil, fmt.Errorf("mirror %s: %w", path, err)
			}
		}
	}
	if err := in.writePythonStandIns(standIns); err != nil {
		return nil, fmt.Errorf("hide Python's new modules: %w", err)
	}
	return func(env proc.Env) proc.Env {
		changed := map[string]string{}
		for _, name := range leadingVariables() {
			paths := filepath.SplitList(env.Get(name))
			for i, path := range paths {
				if in.areBelow(path) && exists(filepath.Join(mirrors, path)) {
					paths[i] = filepath.Join(mirrors, path)
				}
			}
			if name == pythonPath && len(in.modules) > 0 {
				paths = append(paths, standIns)
			}
			if value := strings.Join(paths, string(os.PathListSeparator)); value != env.Get(name) {
				changed[name] = value
			}
		}
		return env.With(changed)
	}, nil
}

// leadingVariables are those by which userFolders are found.
func leadingVariables() []string {
	return append([]string{"HOME", "PATH", "PYTHONUSERBASE", "GEM_HOME", "GEM_PATH", "XDG_DATA_HOME"}, variables...)
}

// areBelow reports whether a folder holds any of the files, at any depth.
func (in Installs) areBelow(folder string) bool {
	return slices.ContainsFunc(in.files, func(file string) bool { return text.IsWithin(filepath.Dir(file), folder) })
}

// mirror gives a folder that holds installs a counterpart without them, at the same path under root.
func (in Installs) mirror(folder, root string) error {
	if !in.areBelow(folder) {
		return nil
	}
	if err := os.MkdirAll(filepath.Join(root, folder), 0o700); err != nil {
		return err
	}
	links := map[string]string{}
	for _, name := range namesIn(folder) {
		path := filepath.Join(folder, name)
		if slices.Contains(in.files, path) {
			continue
		}
		if err := in.mirror(path, root); err != nil {
			return err
		}
		links[name] = path // unless it has just got a mirror of its own
	}
	return addLinks(filepath.Join(root, folder), links)
}

func (in Installs) writePythonStandIns(folder string) error {
	for _, path := range in.modules {
		name, extension, _ := strings.Cut(filepath.Base(path), ".")
		if extension != "" && extension != "py" && filepath.Ext(path) != ".so" {
			continue
		}
		source := fmt.Sprintf("raise ModuleNotFoundError(%q, name=%q)\n", "No module named '"+name+"'", name)
		if err := writeFile(filepath.Join(folder, name+".py"), source); err != nil {
			return err
		}
	}
	return nil
}

// HideFromNode gives a scratch checkout that is set up a stand-in that cannot be loaded,
// for each new package that it lacks and that Node would find above it. No variable governs that search.
func (in Installs) HideFromNode(checkout string) error {
	modules := filepath.Join(checkout, NodeModules)
	if len(in.above) == 0 || isLink(modules) {
		return nil
	}
	if err := makeIgnoredFolder(modules); err != nil {
		return err
	}
	for _, path := range in.above {
		name := filepath.Base(path)
		if scope := filepath.Base(filepath.Dir(path)); scope != NodeModules {
			name = scope + "/" + name
		}
		standIn := filepath.Join(modules, name)
		if exists(standIn) {
			continue
		}
		if filepath.Ext(name) != ".js" {
			manifest := `{"exports": {".": "./index.js", "./*": "./index.js"}}`
			if err := writeFile(filepath.Join(standIn, "package.json"), manifest); err != nil {
				return err
			}
			standIn = filepath.Join(standIn, "index.js")
		}
		if err := writeFile(standIn, fmt.Sprintf("throw new Error(%q);\n", "Cannot find module '"+name+"'")); err != nil {
			return err
		}
	}
	return nil
}
