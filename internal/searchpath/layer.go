package searchpath

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"flow/internal/proc"
	"flow/internal/text"
)

// VirtualenvVariable names the active virtualenv, into which pip, Poetry, uv and others install.
const VirtualenvVariable = "VIRTUAL_ENV"

// makeLayer makes a virtualenv that has the packages and Python programs of the one that runs it, behind its own.
const makeLayer = `
import glob, os, shlex, site, sys, venv
layer = sys.argv[1]
venv.create(layer, symlinks=os.name != "nt")
for packages in glob.glob(os.path.join(glob.escape(layer), "[lL]ib", "**", "site-packages"), recursive=True):
    with open(os.path.join(packages, "zz_flow.pth"), "w") as file:
        file.writelines("import site; site.addsitedir(%a)\n" % folder for folder in site.getsitepackages())
programs = os.path.dirname(sys.executable)
for name in os.listdir(programs) if os.name != "nt" else []:
    theirs, ours = os.path.join(programs, name), os.path.join(layer, "bin", name)
    if os.path.lexists(ours) or not os.path.isfile(theirs) or name in ("conda", "mamba"):
        continue
    with open(theirs, "rb") as file:
        first, second = file.readline(4096), file.readline(4096)
    if first.startswith(b"#!") and (b"python" in first or second.startswith(b"'''exec'")):
        with open(ours, "w") as file:
            file.write('#!/bin/sh\nexec %s %s "$@"\n' % (shlex.quote(os.path.join(layer, "bin", "python")), shlex.quote(theirs)))
        os.chmod(ours, 0o755)
`

// Layer makes a virtualenv in a new folder, on top of the Python environment that is active in env, if one is.
// What is installed in the layer leaves that environment as it was.
func Layer(ctx context.Context, env proc.Env, folder string) error {
	python := activePython(env)
	if python == "" {
		return nil
	}
	var output strings.Builder
	code, err := proc.Run(ctx, proc.Command{
		Args: []string{python, "-I", "-B", "-c", makeLayer, folder}, Env: env, Stdout: &output, Stderr: &output, Timeout: time.Minute,
	})
	if err != nil {
		return fmt.Errorf("run %s: %w", python, err)
	}
	if code != 0 {
		return fmt.Errorf("run %s: exit %d: %s", python, code, strings.TrimSpace(output.String()))
	}
	return nil
}

// activePython returns the Python of the virtualenv that is active or on the PATH, or else that of uv's or Conda's, or "".
func activePython(env proc.Env) string {
	prefixes := absolutePaths(env, VirtualenvVariable)
	for _, programs := range absolutePaths(env, "PATH") {
		if prefix := filepath.Dir(programs); exists(filepath.Join(prefix, "pyvenv.cfg")) {
			prefixes = append(prefixes, prefix)
		}
		if exists(filepath.Join(programs, "python3")) { // one further on is not in use
			break
		}
	}
	for _, prefix := range slices.Concat(prefixes, absolutePaths(env, uvVariable), absolutePaths(env, "CONDA_PREFIX")) {
		for _, python := range []string{"bin/python", "Scripts/python.exe", "python.exe"} {
			if _, err := os.Stat(filepath.Join(prefix, python)); err == nil {
				return filepath.Join(prefix, python)
			}
		}
	}
	return ""
}

// Activate returns the variables that make the virtualenv in a folder the active one, or none if it has none.
func Activate(env proc.Env, folder string) map[string]string {
	if folder == "" || !exists(filepath.Join(folder, "pyvenv.cfg")) {
		return nil
	}
	programs := filepath.Join(folder, "bin")
	if runtime.GOOS == "windows" {
		programs = filepath.Join(folder, "Scripts")
	}
	path := slices.Insert(filepath.SplitList(env.Get("PATH")), 0, programs)
	variables := map[string]string{VirtualenvVariable: folder, "PATH": strings.Join(path, string(os.PathListSeparator))}
	if filepath.IsAbs(env.Get(uvVariable)) {
		variables[uvVariable] = folder
	}
	return variables
}

// uvVariable names the environment that `uv sync` installs into, in place of the project's .venv.
const uvVariable = "UV_PROJECT_ENVIRONMENT"

// Deactivate undoes Activate for any virtualenv under a folder. The one that it lies on is still on the PATH.
func Deactivate(env proc.Env, under string) proc.Env {
	if !text.IsWithin(env.Get(VirtualenvVariable), under) {
		return env
	}
	path := slices.DeleteFunc(filepath.SplitList(env.Get("PATH")), func(programs string) bool { return text.IsWithin(programs, under) })
	return env.Without(func(name string) bool { return name == VirtualenvVariable }).
		With(map[string]string{"PATH": strings.Join(path, string(os.PathListSeparator))})
}
