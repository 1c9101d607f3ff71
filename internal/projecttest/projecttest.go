// Package projecttest gives a test a real repository that flow is set up in, with a private
// HOME and PATH, and takes tasks along the path. Only tests import it, from packages named *_test.
package projecttest

import (
	"crypto/rand"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"flow/internal/gate"
	"flow/internal/git"
	"flow/internal/problem"
	"flow/internal/proc"
	"flow/internal/project"
	"flow/internal/task"
)

// Person is the actor that a Repo's commands have, unless the test names another.
const Person = "human:owner"

// programs is all that a gate or a check can run.
var programs = []string{"git", "sh", "cat", "env", "false", "grep", "mkdir", "rm", "sed", "sleep", "test", "touch", "true"}

// Repo is a repository with one commit on main.
type Repo struct {
	Dir string // the main checkout
	Env proc.Env

	t        testing.TB
	mutex    sync.Mutex
	warnings []string
}

// New makes a repository. settings is its config, less the version and the base.
func New(t testing.TB, settings string) *Repo {
	t.Helper()
	home := git.Physical(t.TempDir())
	r := &Repo{t: t, Dir: filepath.Join(home, "repo"), Env: proc.Env{
		"HOME=" + home, "PATH=" + filepath.Join(home, "bin"), "GIT_CONFIG_NOSYSTEM=1", "GIT_CEILING_DIRECTORIES=" + home,
	}}
	r.Must(os.Mkdir(filepath.Join(home, "bin"), 0o777))
	for _, program := range programs {
		path, err := exec.LookPath(program)
		r.Must(err)
		r.Must(os.Symlink(path, filepath.Join(home, "bin", program)))
	}
	r.Write(filepath.Join(home, ".gitconfig"), "[user]\nname = Owner\nemail = owner@example.com\n")
	r.Configure(settings)
	r.Git(r.Dir, "init", "--quiet", "--initial-branch=main")
	r.Must(project.IgnoreLedger(&git.Repo{Checkout: git.At(r.Dir, r.Env)}))
	r.Commit(r.Dir, "Start")
	return r
}

// Must ends the test on an error.
func (r *Repo) Must(err error) {
	r.t.Helper()
	if err != nil {
		r.t.Fatal(err)
	}
}

// Write writes a file, with its folders. A relative path is from the main checkout.
func (r *Repo) Write(path, content string) {
	r.t.Helper()
	if !filepath.IsAbs(path) {
		path = filepath.Join(r.Dir, path)
	}
	r.Must(os.MkdirAll(filepath.Dir(path), 0o777))
	r.Must(os.WriteFile(path, []byte(content), 0o666))
}

// Configure replaces the config. A project that is open keeps the one that it has read.
func (r *Repo) Configure(settings string) {
	r.t.Helper()
	r.Write(project.ConfigFile, "version: 1\nbase: main\n"+settings+"\n")
}

// Git runs git in a checkout, and returns what it printed.
func (r *Repo) Git(dir string, args ...string) string {
	r.t.Helper()
	command := exec.Command("git", args...)
	command.Dir, command.Env = dir, r.Env
	output, err := command.CombinedOutput()
	if err != nil {
		r.t.Fatalf("git %v: %v\n%s", args, err, output)
	}
	return strings.TrimSpace(string(output))
}

// Commit commits all that has changed in a checkout.
func (r *Repo) Commit(dir, message string) {
	r.t.Helper()
	r.Git(dir, "add", "--all")
	r.Git(dir, "commit", "--quiet", "--allow-empty", "--message", message)
}

// World returns that of a command which an actor gives in the main checkout.
func (r *Repo) World(actor string) project.World {
	return project.World{
		Dir: r.Dir, Env: r.Env, Actor: actor, Version: "test", Now: time.Now, Entropy: rand.Reader, Observer: gate.Unobserved{},
		Warn: func(message string) {
			r.mutex.Lock()
			defer r.mutex.Unlock()
			r.warnings = append(r.warnings, message)
		},
	}
}

// Warnings returns what all commands have warned of, one to a line.
func (r *Repo) Warnings() string {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	return strings.Join(r.warnings, "\n")
}

// Project opens the repository as Person, under the config as it is now.
func (r *Repo) Project() *project.Project {
	r.t.Helper()
	return r.Store().Project
}

// Store is Project for writing.
func (r *Repo) Store() *task.Store {
	r.t.Helper()
	return r.StoreAs(Person)
}

// StoreAs is Store for another actor.
func (r *Repo) StoreAs(actor string) *task.Store {
	r.t.Helper()
	p, err := project.Open(r.t.Context(), r.World(actor))
	r.Must(err)
	return task.NewStore(p)
}

// KindOf returns the kind of an error, or "" for nil.
func KindOf(err error) problem.Kind {
	if err == nil {
		return ""
	}
	return problem.Explain(err).Kind
}
