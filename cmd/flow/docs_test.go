package main

import (
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"flow/cmd/flow/internal/clitest"
)

var manual = os.DirFS("../..")

func page(t *testing.T, name string) string {
	content, err := fs.ReadFile(manual, name)
	if err != nil {
		t.Error(err)
	}
	return string(content)
}

func TestTheTutorialRuns(t *testing.T) {
	t.Parallel()
	var commands strings.Builder
	for _, block := range regexp.MustCompile("(?s)```sh\n(.*?)```").FindAllStringSubmatch(page(t, "docs/tutorial.md"), -1) {
		commands.WriteString(block[1])
	}
	clitest.Suite{
		Files: clitest.Transcripts(t, "testdata/tutorial/*.txtar"),
		Path:  clitest.NewPath(t),
		SetUp: func(env *testscript.Env) error {
			return os.WriteFile(filepath.Join(env.WorkDir, "tutorial.sh"), []byte(commands.String()), 0o666)
		},
	}.Play(t)
}

func TestLinksInTheManualLeadSomewhere(t *testing.T) {
	pages, err := fs.Glob(manual, "docs/*.md")
	if err != nil || len(pages) == 0 {
		t.Fatal("no pages: ", err)
	}
	link, punctuation := regexp.MustCompile(`\]\(([^):#]*)(?:#([^)]*))?\)`), regexp.MustCompile(`[^\w -]`)
	for _, name := range append(pages, "README.md") {
		if name != "README.md" && !strings.Contains(page(t, "README.md"), "("+name+")") {
			t.Errorf("the README does not list %s", name)
		}
		for _, found := range link.FindAllStringSubmatch(page(t, name), -1) {
			target := name
			if found[1] != "" {
				target = path.Join(path.Dir(name), found[1])
			}
			if _, err := fs.Stat(manual, target); err != nil {
				t.Errorf("%s: %v", name, err)
			} else if found[2] != "" && !slices.ContainsFunc(strings.Split(page(t, target), "\n"), func(line string) bool {
				heading := punctuation.ReplaceAllString(strings.ToLower(line), "")
				return strings.HasPrefix(line, "#") && strings.ReplaceAll(strings.TrimSpace(heading), " ", "-") == found[2]
			}) {
				t.Errorf("%s: %s has no heading %s", name, target, found[2])
			}
		}
	}
}
