package terms_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"flow/internal/problem"
	"flow/internal/terms"
	"flow/internal/text"
)

func folderWith(t *testing.T, files map[string]string) string {
	t.Helper()
	dir := t.TempDir()
	for name, content := range files {
		full := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(full), 0o777); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(full, []byte(content), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

func TestCheckFilesThatCannotBeFrozenAreRefused(t *testing.T) {
	many := map[string]string{}
	for i := range 501 {
		many[fmt.Sprintf("held/%d.txt", i)] = ""
	}
	for want, files := range map[string]map[string]string{
		".git: a name may not":     {"checks/.git/hooks/pre-commit": ""},
		"out.log: a name may not":  {"held/data/out.log": ""},
		"big: it is larger than":   {"checks/big": strings.Repeat("x", text.MaxDocument+1)},
		`it clashes with "Tests/"`: {"checks/Tests/a": "", "held/tests/b": ""},
		`it clashes with "a"`:      {"checks/a": "", "held/a/b": ""},
		"held: it must be a":       {"held": ""},
		"may have 500 check files": many,
	} {
		_, err := terms.ReadCheckFiles(folderWith(t, files))
		if err == nil || problem.Explain(err).Kind != problem.BadInput || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestTheHashOfCheckFilesCoversPathsFoldersAndContent(t *testing.T) {
	hashOf := func(files map[string]string) string {
		read, err := terms.ReadCheckFiles(folderWith(t, files))
		if err != nil {
			t.Fatal(err)
		}
		return read.Hash()
	}
	first := hashOf(map[string]string{"checks/a": "1"})
	for _, other := range []map[string]string{{}, {"checks/a": "2"}, {"checks/b": "1"}, {"held/a": "1"}, {"checks/a": "1", "held/a": ""}} {
		if hashOf(other) == first {
			t.Errorf("%v has the same hash", other)
		}
	}
	if hashOf(map[string]string{"checks/a": "1", "checks/a~": "", "held/__pycache__/a.pyc": "", "held/.DS_Store": ""}) != first {
		t.Error("litter changes the hash")
	}
}
