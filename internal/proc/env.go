package proc

import (
	"maps"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

// Env is a whole environment, as NAME=value entries. The last entry of a name wins.
type Env []string

// Lookup returns a variable's value and whether it is set.
func (e Env) Lookup(name string) (string, bool) {
	for _, entry := range slices.Backward(e) {
		if key, value, _ := strings.Cut(entry, "="); sameName(key, name) {
			return value, true
		}
	}
	return "", false
}

// Get returns a variable's value, or "".
func (e Env) Get(name string) string {
	value, _ := e.Lookup(name)
	return value
}

// With returns a copy with the variables set.
func (e Env) With(variables map[string]string) Env {
	env := slices.Clone(e)
	for _, name := range slices.Sorted(maps.Keys(variables)) {
		env = append(env, name+"="+variables[name])
	}
	return env
}

// Without returns a copy less the variables whose names match.
func (e Env) Without(match func(name string) bool) Env {
	return slices.DeleteFunc(slices.Clone(e), func(entry string) bool {
		name, _, _ := strings.Cut(entry, "=")
		return match(name)
	})
}

// in returns the environment for a child in dir. It is never nil, which
// os/exec would read as "inherit everything".
func (e Env) in(dir string) []string {
	if dir == "" {
		return append([]string{}, e...)
	}
	return e.With(map[string]string{"PWD": dir})
}

// lookPath finds a program as a shell in dir with this environment would.
func (e Env) lookPath(program, dir string) (string, error) {
	if filepath.Base(program) != program {
		return program, nil
	}
	for _, folder := range filepath.SplitList(e.Get("PATH")) {
		if !filepath.IsAbs(folder) {
			folder = filepath.Join(dir, folder)
		}
		if found, err := exec.LookPath(filepath.Join(folder, program)); err == nil && filepath.IsAbs(found) {
			return found, nil
		}
	}
	return "", &exec.Error{Name: program, Err: ErrNotFound}
}

// Has reports whether a program is on the PATH.
func (e Env) Has(program string) bool {
	_, err := e.lookPath(program, "")
	return err == nil
}

// Find returns the full path of a program on the PATH, or "".
func (e Env) Find(program string) string {
	path, _ := e.lookPath(program, "") // it is empty if there is none
	return path
}
