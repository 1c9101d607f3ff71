package shell

import (
	"os"
	"path/filepath"

	sh "flow/internal/shell"
)

// reader gathers a line's actions as the tracer comes upon them.
type reader struct {
	shell Shell
	found Actions
}

// Command notes the start of a program and what it does to files, and returns its output.
func (r *reader) Command(p *sh.Process, program string, args []string) string {
	c := command{reader: r, process: p}
	if program == "git" {
		return c.git(args)
	}
	r.found.Runs = append(r.found.Runs, Run{Program: program, Args: args, Dir: p.Dir, Env: p.Env})
	switch program {
	case "flow":
		return c.flow(args)
	case "find":
		c.find(args)
	default:
		c.useFiles(program, args)
	}
	return Unknown
}

// Reads notes a file that the shell itself reads.
func (r *reader) Reads(p *sh.Process, path string) { command{reader: r, process: p}.use(Read, path) }

// Writes notes a file that output is redirected to.
func (r *reader) Writes(p *sh.Process, path string) { command{reader: r, process: p}.use(Write, path) }

// command is one command of the line, in the process that runs it.
type command struct {
	reader  *reader
	process *sh.Process
}

// use notes what the command does to paths. It leaves out those whose start cannot be told.
func (c command) use(use Use, paths ...string) {
	for _, path := range paths {
		if full := Join(c.process.Dir, path); path != "" && path != "-" && filepath.IsAbs(full) {
			c.reader.found.Files = append(c.reader.found.Files, Access{Use: use, Path: full})
		}
	}
}

// walk notes that the command reads all that is under some folders, or with none under its own.
func (c command) walk(folders, excluded []string) {
	if len(folders) == 0 {
		folders = []string{"."}
	}
	for _, folder := range folders {
		full := Join(c.process.Dir, folder)
		if info, err := os.Stat(full); err == nil && info.IsDir() {
			c.reader.found.Files = append(c.reader.found.Files, Access{Use: Read, Path: full, Walk: &Walk{Excluded: excluded}})
		}
	}
}
