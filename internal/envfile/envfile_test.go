package envfile

import (
	"os"
	"path/filepath"
	"slices"
	"testing"
)

func write(t *testing.T, path, content string) {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(content), 0o666); err != nil {
		t.Fatal(err)
	}
}

func TestAnEnvFileGivesItsAssignmentsUnexpanded(t *testing.T) {
	path := filepath.Join(t.TempDir(), ".env")
	write(t, path, "\uFEFFA=1\r\n# B=2\nexport C = 'x # y'\nD=z # note\nE=\"$A\"\nF=\"two\nlines\"\nno assignment\nG=pa$WORD\n")
	if got := Read(path); !slices.Equal(got, []string{"A=1", "C=x # y", "D=z", "E=$A", "F=two\nlines", "G=pa$WORD"}) {
		t.Errorf("got %q", got)
	}
}

func TestFindLooksInEveryFolderOfTheProject(t *testing.T) {
	dir := t.TempDir()
	var want []string
	for _, name := range []string{".env", ".env.local", ".envrc", "a/b/c/.env", "deploy/prod.env"} {
		want = append(want, filepath.Join(dir, name))
		write(t, filepath.Join(dir, name), "")
	}
	for _, name := range []string{".env.example", "a/.env.d.ts", "node_modules/x/.env", "trees/T-1/.env", "env.go"} {
		write(t, filepath.Join(dir, name), "")
	}
	if got := slices.Sorted(slices.Values(Find(dir, filepath.Join(dir, "trees")))); !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}
