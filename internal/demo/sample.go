package demo

import (
	"embed"
	"os"
	"path/filepath"
	"strings"

	"github.com/rogpeppe/go-internal/txtar"

	"flow/ledger"
)

//go:embed samples
var archives embed.FS

// sample is the demo's project in one language.
type sample struct {
	name, program string
	tests         string
	checks        [len(tasks)]string
}

// samples are in the order of preference.
var samples = []sample{
	{"Go", "go", "go test ./...", [...]string{"go test -run TestSlug .", "go test -run TestThousands ."}},
	{"Python", "python3", "python3 -B -m unittest", [...]string{"python3 -B -m unittest -k test_slug", "python3 -B -m unittest -k test_thousands"}},
	{"Node", "node", "node --test", [...]string{"node --test slug.test.js", "node --test thousands.test.js"}},
}

var tasks = [...]struct {
	id    ledger.TaskID
	title string
}{
	{"DEMO-1", "Make slugs of product names"},
	{"DEMO-2", "Group the thousands in prices"},
}

// unpack writes an archive's files under one folder into dir.
func unpack(archive, folder, dir string) error {
	content, err := archives.ReadFile("samples/" + archive + ".txtar")
	if err != nil {
		return err
	}
	for _, file := range txtar.Parse(content).Files {
		if name, inside := strings.CutPrefix(file.Name, folder+"/"); inside {
			if err := write(filepath.Join(dir, filepath.FromSlash(name)), string(file.Data)); err != nil {
				return err
			}
		}
	}
	return nil
}

func write(path, content string) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	return os.WriteFile(path, []byte(content), 0o666)
}
