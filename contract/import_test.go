package contract

import (
	"io/fs"
	"reflect"
	"strings"
	"testing"
	"testing/fstest"
)

const (
	addedSection = "## ADDED Requirements\n"
	exportEntry  = "### Requirement: Export\n" + scenario
	listEntry    = "### Requirement: List\n" + scenario
)

type tree map[string]string

func (files tree) fs() fstest.MapFS {
	mapped := fstest.MapFS{}
	for name, source := range files {
		mapped[name] = &fstest.MapFile{Data: []byte(source)}
	}
	return mapped
}

func (files tree) mustImport(t *testing.T, name string) *Bundle {
	t.Helper()
	bundle, err := Import(files.fs(), name)
	if err != nil {
		t.Fatalf("Import: %v", err)
	}
	return bundle
}

func TestImportFeature(t *testing.T) {
	files := tree{
		"kit/spec.md": "spec\r\n", "kit/Plan.md": "\uFEFFplan\n", "kit/TASKS.md": inUTF16("tasks\n"),
		"kit/checklists/requirements.md": "checklist\n", "kit/notes.md": "notes\n",
		"kiro/requirements.md": "spec\n", "kiro/design.md": "design\n", "kiro/plan.md": "plan\n",
	}
	kit := Bundle{[]byte("spec\n"), []byte("plan\n"), []byte("tasks\n")}
	for name, want := range map[string]Bundle{
		"kit":          kit,
		"./kit/":       kit,
		"kit/spec.md":  kit,
		"kit/notes.md": {Spec: []byte("notes\n")},
		"kiro":         {[]byte("spec\n"), []byte("design\n\n\nplan\n"), nil},
	} {
		if got := files.mustImport(t, name); !reflect.DeepEqual(*got, want) {
			t.Errorf("%s: got %q, want %q", name, *got, want)
		}
	}
}

func TestImportChange(t *testing.T) {
	const renamed = "## RENAMED Requirements\n- FROM: `### Requirement: Dump`\n- TO: `### Requirement: Export`\n"
	const removed = "## REMOVED Requirements\n### Requirement: Old\n"
	for _, test := range []struct {
		name, ids string
		files     tree
		warnings  []string
	}{
		{"every kind of delta", "list export", tree{
			"specs/a/spec.md": addedSection + listEntry + removed + renamed + "## MODIFIED Requirements\n" + exportEntry,
			"specs/b/spec.md": removed, "specs/c/spec.md": renamed,
		}, nil},
		{"a name in two capabilities", "a-export b-c-export list", tree{
			"specs/a/spec.md": addedSection + exportEntry, "specs/b/c/SPEC.md": addedSection + exportEntry + listEntry,
		}, nil},
		{"a section and a fence end with their file", "export", tree{
			"tasks.md": "", "specs/a/spec.md": removed + "```\n", "specs/b/spec.md": exportEntry,
		}, []string{"line 4: …never closed"}},
		{"a delta under another name", "a-export b-export", tree{
			"specs/a/spec.md": addedSection + exportEntry, "specs/b.md": addedSection + exportEntry, "specs/README.md": "About",
		}, nil},
		{"a capability without requirements", "export", tree{
			"proposal.md": "", "specs/a/spec.md": "## Behaviour\n### Sorting\n", "specs/b/spec.md": exportEntry,
		}, []string{`line 1: the spec of "a" has no requirement`}},
	} {
		t.Run(test.name, func(t *testing.T) {
			spec := mustParseSpec(t, string(test.files.mustImport(t, ".").Spec))
			var drafted []string
			for _, check := range Draft("T", spec, nil).Requirements {
				drafted = append(drafted, string(check.ID))
			}
			if got := strings.Join(drafted, " "); got != test.ids {
				t.Errorf("got %q, want %q", got, test.ids)
			}
			expectProblems(t, spec.Warnings, test.warnings...)
		})
	}
}

func TestImportTakesTheTestChangesOfAProposal(t *testing.T) {
	files := tree{
		"c/Proposal.md":     "# Test change\n## Why\n- alpha: slow\n## Test changes\n- `TestOld`: it\n  goes\n## Impact\n- beta: other\n",
		"c/specs/a/spec.md": exportEntry + "## Test changes\n- `TestOlder`: so does this\n",
	}
	spec := mustParseSpec(t, string(files.mustImport(t, "c").Spec))
	var got []string
	for _, change := range spec.TestChanges {
		got = append(got, change.Pattern+": "+change.Reason)
	}
	if want := []string{"TestOlder: so does this", "TestOld: it goes"}; !reflect.DeepEqual(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
	expectProblems(t, spec.Warnings)
}

func TestImportErrors(t *testing.T) {
	files := tree{
		"project/specs/one/spec.md": "", "project/specs/two/spec.md": "",
		"both/spec.md": "", "both/requirements.md": "",
		"case/spec.md": "", "case/Spec.md": "",
		"latin/spec.md": "", "latin/tasks.md": "a\ncaf\xe9 au lait\n",
		"bare/proposal.md": "", "bare/checklists/requirements.md": "",
	}.fs()
	files["pipe/spec.md"] = &fstest.MapFile{Mode: fs.ModeNamedPipe}
	for name, want := range map[string]string{
		"absent":  "does not exist",
		"project": "project/specs/two/spec.md",
		"both":    "name the file to import",
		"case":    "differ only in letter case",
		"latin":   "latin/tasks.md: line 2 is not UTF-8",
		"bare":    "holds no spec.md",
		"pipe":    "not a regular file",
	} {
		if _, err := Import(files, name); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", name, err, want)
		}
	}
}
