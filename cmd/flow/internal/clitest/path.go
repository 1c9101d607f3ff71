package clitest

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// programs is all that a test can run, besides flow and the stand-ins. One that the
// machine lacks is left out, and fails the tests that need it.
const programs = `git go sh awk basename cat chmod cp cut diff echo env dirname false find grep head ln ls mkdir mv node printf ps
	pwd python3 rm sed seq sha256sum sleep sort ssh-keygen tail test touch tr true uname uniq wc xargs yes`

// NewPath returns a temporary folder to be a test's whole PATH. It holds flow, built from this
// checkout, a stand-in for each coding client, and links to a few of the machine's programs.
func NewPath(t testing.TB) string {
	t.Helper()
	dir := NewPathWithoutFlow(t)
	install(t, "flow/cmd/flow", filepath.Join(dir, "flow"))
	return dir
}

// NewPathWithoutFlow is [NewPath] for a test that does not run flow, and need not wait for its build.
func NewPathWithoutFlow(t testing.TB) string {
	t.Helper()
	dir := t.TempDir()
	for program := range strings.FieldsSeq(programs) {
		if path, err := lookPath(program); err == nil {
			Link(t, path, dir, program)
		}
	}

	// A client's name is linked to the stand-in and never looked up, so that it cannot reach a real client.
	standIn := filepath.Join(t.TempDir(), "standin")
	install(t, "flow/cmd/flow/internal/standin", standIn)
	for client := range strings.FieldsSeq(output(t, exec.Command(standIn))) {
		Link(t, standIn, dir, client)
	}
	return dir
}

// Link makes a program available in dir under a name.
func Link(t testing.TB, program, dir, name string) {
	t.Helper()
	if err := os.MkdirAll(dir, 0o777); err != nil {
		t.Errorf("link %s: %v", name, err)
	} else if err := os.Symlink(program, filepath.Join(dir, name)); err != nil {
		t.Errorf("link %s: %v", name, err)
	}
}

// lookPath prefers the system's python3, since a version manager's shim needs the caller's HOME.
func lookPath(program string) (string, error) {
	if path, err := exec.LookPath("/usr/bin/" + program); program == "python3" && err == nil {
		return path, nil
	}
	return exec.LookPath(program)
}
