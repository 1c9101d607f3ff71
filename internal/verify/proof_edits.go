package verify

import (
	"bytes"
	"context"
	"fmt"
	"path"
	"slices"
	"strings"

	"flow/contract"
	"flow/hygiene"
	"flow/internal/config"
	"flow/internal/git"
	"flow/internal/task"
	"flow/internal/testrun"
)

// testEdit is a change to something that is not code under test, with its two sides as git has them.
type testEdit struct {
	hygiene.TestEdit
	sides git.Change
}

// newProof finds what a change does to the tests. It runs none of them.
func newProof(ctx context.Context, t *task.Session, change Change) (*proof, error) {
	p := &proof{main: t.Project.Main, settings: t.Project.Config, record: t.Record, change: change}
	diff, err := readDiff(ctx, p.main.Checkout, change)
	if err != nil {
		return nil, err
	}
	data, err := p.testData(ctx, diff)
	if err != nil {
		return nil, err
	}
	also := hygiene.TestPaths{Globs: testFileGlobs(p.settings), Surroundings: append(data, p.judgingScripts(diff)...)}
	judged := hygieneTask(t.Record, change.Terms)
	judged.TestChanges = append(judged.TestChanges, frozenSetUp(diff, change.Terms.Files.Open)...)
	edits, mixed := hygiene.TestEdits(diff, judged, also)
	p.mixed = mixed
	for _, edit := range edits {
		p.edits = append(p.edits, testEdit{TestEdit: edit, sides: change.Files[slices.Index(diff.Files, edit.File)]})
	}
	return p, nil
}

// frozenSetUp returns the fixtures and set-up files that are as the contract froze them. The author did not write those.
func frozenSetUp(diff hygiene.Diff, frozen []contract.File) []string {
	var paths []string
	for _, file := range frozen {
		isIntact := slices.ContainsFunc(diff.Files, func(changed hygiene.File) bool {
			return changed.After != nil && changed.After.Path == file.Path && bytes.Equal(changed.After.Content, file.Content)
		})
		if isIntact && !hygiene.IsTestFile(file.Path) {
			paths = append(paths, file.Path)
		}
	}
	return paths
}

// testFileGlobs returns the config's test files, and the test scripts that its gates call, such as ./run_tests.sh.
func testFileGlobs(settings *config.Config) []string {
	globs := slices.Clone(settings.TestFiles)
	for _, configured := range settings.Gates {
		if configured.Role != config.RoleTests {
			continue
		}
		for _, script := range testrun.Scripts(configured.Run) {
			name := strings.ToLower(path.Base(script))
			if strings.Contains(name, "test") || strings.Contains(name, "check") {
				globs = append(globs, path.Join(configured.Dir, script))
			}
		}
	}
	return globs
}

// testData returns the changed data files outside the tests' folders that, on the base, only tests name.
func (p *proof) testData(ctx context.Context, diff hygiene.Diff) ([]string, error) {
	const most = 20 // each takes a search of the whole tree
	if len(p.testGates()) == 0 {
		return nil, nil
	}
	var found []string
	candidates := hygiene.LooseData(diff)
	for _, name := range candidates[:min(len(candidates), most)] {
		readers, err := p.main.FilesHolding(ctx, p.change.Fork, spellingsOf(name))
		if err != nil {
			return nil, fmt.Errorf("find what reads %s: %w", name, err)
		}
		readers = slices.DeleteFunc(readers, func(reader string) bool { return reader == name })
		if hygiene.IsReadOnlyByTests(readers) {
			found = append(found, name)
		}
	}
	return found, nil
}

// spellingsOf returns the ways in which source may name a file: in full, without its extension, or by its folder.
func spellingsOf(name string) []string {
	spellings := []string{path.Base(name)}
	parts := []string{strings.TrimSuffix(path.Base(name), path.Ext(name))}
	if folder := path.Base(path.Dir(name)); folder != "." {
		spellings = append(spellings, folder+"/", "embed "+folder)
		parts = append(parts, folder)
	}
	for _, part := range parts {
		spellings = append(spellings, `"`+part+`"`, "'"+part+"'", "/"+part+`"`, "/"+part+"'")
	}
	return spellings
}

// editsWhere returns the edits that a test picks.
func (p *proof) editsWhere(picks func(testEdit) bool) []testEdit {
	return slices.DeleteFunc(slices.Clone(p.edits), func(edit testEdit) bool { return !picks(edit) })
}

func pathsOf(edits []testEdit) []string {
	var paths []string
	for _, edit := range edits {
		paths = append(paths, edit.Path())
	}
	return paths
}
