package envfile

import (
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"testing"
	"time"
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
	if got := slices.Sorted(slices.Values(Find(dir, filepath.Join(dir, "trees"), ""))); !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestFindReadsOnlyTheFoldersThatChanged(t *testing.T) {
	dir, memo := t.TempDir(), filepath.Join(t.TempDir(), "memo")
	settle := func(moment time.Time) {
		if err := os.Chtimes(dir, moment, moment); err != nil {
			t.Fatal(err)
		}
	}
	for i := range worthRemembering {
		write(t, filepath.Join(dir, strconv.Itoa(i)), "")
	}
	settle(time.Unix(1000, 0))
	Find(dir, "", memo)

	write(t, filepath.Join(dir, ".env"), "")
	settle(time.Unix(1000, 0))
	if got := Find(dir, "", memo); len(got) != 0 {
		t.Errorf("a folder with the same time was read again: %q", got)
	}
	recent := time.Now().Add(time.Hour)
	settle(recent)
	if got := Find(dir, "", memo); len(got) != 1 {
		t.Errorf("after the folder changed: %q", got)
	}
	write(t, filepath.Join(dir, ".env.local"), "")
	settle(recent)
	if got := Find(dir, "", memo); len(got) != 2 {
		t.Errorf("after a second change within the clock's tick: %q", got)
	}
}
