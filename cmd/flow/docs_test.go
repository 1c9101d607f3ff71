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
	tutorial := page(t, "docs/start/tutorial.md")
	clitest.Suite{
		Files: clitest.Transcripts(t, "testdata/tutorial/*.txtar"),
		Path:  clitest.NewPath(t),
		SetUp: func(env *testscript.Env) error {
			env.Defer(func() { checkShownOutput(t, blocks(tutorial, "text"), filepath.Join(env.WorkDir, "output")) })
			return os.WriteFile(filepath.Join(env.WorkDir, "tutorial.sh"), []byte(blocks(tutorial, "sh")), 0o666)
		},
	}.Play(t)
}

// blocks returns the contents of a page's code blocks in one language.
func blocks(page, language string) (joined string) {
	for _, block := range regexp.MustCompile("(?s)```"+language+"\n(.*?)\n```\n").FindAllStringSubmatch(page, -1) {
		joined += block[1] + "\n"
	}
	return joined
}

// checkShownOutput checks that a file has the shown lines in their order, whatever its hashes, times and folder.
func checkShownOutput(t *testing.T, shown, file string) {
	content, err := os.ReadFile(file)
	if err != nil {
		t.Error(err)
	}
	variable := regexp.MustCompile(`\b[0-9a-f]{10}\b| +[0-9.]+s\b|\S*/shop\.flow`)
	rest := variable.ReplaceAllString(string(content), "_")
	for line := range strings.Lines(strings.ReplaceAll(variable.ReplaceAllString(shown, "_"), "…\n", "")) {
		_, after, found := strings.Cut(rest, line)
		if !found {
			t.Errorf("the tutorial shows a line that is not printed there: %s", line)
			continue
		}
		rest = after
	}
}

func TestLinksInTheManualLeadSomewhere(t *testing.T) {
	pages, err := fs.Glob(manual, "docs/*/*.md")
	if err != nil || len(pages) == 0 {
		t.Fatal("no pages: ", err)
	}
	link, punctuation := regexp.MustCompile(`\]\(([^):#]*)(?:#([^)]*))?\)`), regexp.MustCompile(`[^\w -]`)
	for _, name := range append(pages, "README.md", "CONTRIBUTING.md", "CHANGELOG.md") {
		if slices.Contains(pages, name) && !strings.Contains(page(t, "README.md"), "("+name+")") {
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
