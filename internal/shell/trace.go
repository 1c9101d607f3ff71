package shell

import (
	"errors"
	"maps"
	"path/filepath"
	"strings"
)

// These bound the work on a line that loops or calls itself.
const (
	maxSteps = 20000
	maxDepth = 24
)

var errTooMuch = errors.New("it is too long, or nested too deeply")

// Tracer follows a line as if every branch of it were taken. It looks at the file system only to expand globs.
type Tracer struct {
	Dir      string
	Lookup   func(variable string) (string, bool)
	Observer Observer
}

// Observer is told what a line would do. A path is as the line gives it, and may be relative to the process's Dir.
type Observer interface {
	// Command is called for each command: for a wrapper or a builtin too, and then for what that starts.
	// It returns what the program would print, or Unknown. Its changes to the process do not last.
	Command(p *Process, program string, args []string) (output string)
	// Reads is called for a file that the shell or a wrapper reads, as in < file or sh file.
	Reads(p *Process, path string)
	// Writes is called for a file that output is redirected to.
	Writes(p *Process, path string)
}

// Trace follows a line, and returns the changes to the environment that stay in the shell for its next line.
// An error says why a part of the line was not followed; the rest still was.
func (t Tracer) Trace(line string) (Changes, error) {
	top := &Process{Dir: t.Dir, trace: &trace{tracer: t, stepsLeft: maxSteps}}
	top.script(line)
	return top.Env, top.trace.err
}

// trace is what all of a line's processes share.
type trace struct {
	tracer    Tracer
	stepsLeft int
	depth     int
	err       error
}

// step counts one step, and reports whether the bounds allow it.
func (t *trace) step() bool {
	t.stepsLeft--
	if t.stepsLeft < 0 || t.depth > maxDepth {
		t.err = errTooMuch
		return false
	}
	return true
}

// Process is the state that a subshell inherits and cannot hand back. Any part of it may hold Unknown.
type Process struct {
	Dir   string
	Env   Changes
	Stdin string

	trace   *trace
	earlier []string // folders, for cd - and popd
	params  []string // $0 and on, if they are known
}

// Start follows a command that the process starts, as find -exec does, and returns its output.
func (p *Process) Start(words []string) string { return p.fork().run(words) }

// Enter moves the process into each folder in turn.
func (p *Process) Enter(folders ...string) {
	for _, folder := range folders {
		p.Dir = Join(p.Dir, folder)
	}
}

func (p *Process) fork() *Process {
	child := *p
	return &child
}

func (p *Process) reads(paths ...string) {
	for _, path := range paths {
		p.trace.tracer.Observer.Reads(p, path)
	}
}

func (p *Process) writes(paths ...string) {
	for _, path := range paths {
		p.trace.tracer.Observer.Writes(p, path)
	}
}

// Join returns a path that may be relative to dir as a full one. It leaves ".." in, whose meaning depends on links.
func Join(dir, path string) string {
	if filepath.IsAbs(path) || strings.HasPrefix(path, Unknown) {
		return path
	}
	return dir + string(filepath.Separator) + path
}

// Changes is how an environment differs from the one that the line was given in.
type Changes struct {
	Cleared bool
	Values  map[string]string // empty for a variable that is unset
}

// then returns the sum of these changes and later ones. It alters neither, since processes share them.
func (c Changes) then(later Changes) Changes {
	if later.Cleared {
		return later
	}
	if len(later.Values) == 0 {
		return c
	}
	values := map[string]string{}
	maps.Copy(values, c.Values)
	maps.Copy(values, later.Values)
	return Changes{Cleared: c.Cleared, Values: values}
}

func (p *Process) set(name, value string) {
	p.Env = p.Env.then(Changes{Values: map[string]string{name: value}})
}
