package verify

import (
	"context"
	"path"
	"slices"
	"strings"

	"flow/hygiene"
	"flow/hygiene/code"
	"flow/internal/diff"
	"flow/internal/envfile"
	"flow/internal/git"
	"flow/internal/problem"
	"flow/internal/project"
	"flow/internal/report"
	"flow/internal/review"
	"flow/internal/terms"
	"flow/ledger"
	"flow/worktree"
)

// EvidenceOf gathers a task's evidence with its change, as the author may see them, and with their secrets still in.
// staleReason is that of StalenessOf. A change that cannot be read is no error: the evidence says why.
func EvidenceOf(ctx context.Context, p *project.Project, record *ledger.Record, staleReason string) (*report.Evidence, error) {
	work := report.Work{StaleReason: staleReason, WhyNoChange: "the work has not started"}
	if !record.Developed {
		return report.EvidenceOf(record, work), nil
	}
	found, err := changeToReport(ctx, p, record, staleReason)
	switch {
	case ctx.Err() != nil:
		return nil, ctx.Err()
	case err != nil:
		work.WhyNoChange = problem.Explain(err).Message
	default:
		work.Change, work.WhyNoChange = describeChange(p, record, found), ""
		work.Binding = BindingOf(p.Config, &record.Task, found.Tree)
	}
	return report.EvidenceOf(record, work), nil
}

// changeToReport returns the change that passed while that pass stands, and otherwise the work as it is now.
func changeToReport(ctx context.Context, p *project.Project, record *ledger.Record, staleReason string) (*diff.Diff, error) {
	if record.Verdict != nil && staleReason == "" && record.Resolution != ledger.Abandoned {
		return diff.OfLastPass(ctx, p, record)
	}
	return diff.Of(ctx, p, record)
}

func describeChange(p *project.Project, record *ledger.Record, found *diff.Diff) *report.Change {
	change := &report.Change{Base: string(found.From), Tree: string(found.Tree), Files: []report.File{}}
	change.Added, change.Deleted = found.Lines()
	globs, judged := testFileGlobs(p.Config), excusesOf(record)
	redactor := p.Redactor(record.Worktree)

	var all, product []hygiene.File
	for _, file := range found.Files {
		described := report.File{
			Path: redactor.Document(file.Path), OldPath: redactor.Document(file.OldPath), Status: report.Status(file.Status),
			Kind: kindOf(file, record, globs), Added: file.Added, Deleted: file.Deleted, Binary: file.Binary,
			Mode: describeMode(file), Patch: file.Patch, Withheld: whyWithheld(file),
		}
		described.Excused = described.Kind == report.TestFile && file.Versions.Before != nil && judged.ExcusesFile(file.Versions.Before.Path)
		change.Files = append(change.Files, described)
		all = append(all, file.Versions)
		if described.Kind != report.TestFile && isProductSource(file.Path, globs) {
			product = append(product, file.Versions)
		}
	}
	functions := map[string][]ledger.Span{}
	for _, function := range spansOf(code.Read(product).Functions) {
		functions[function.Path] = append(functions[function.Path], function)
	}
	for i, file := range found.Files {
		change.Files[i].Functions = functions[file.Path]
	}
	change.Tests = describeTests(hygiene.TestChanges(hygiene.Diff{Files: all}, judged))
	return change
}

// excusesOf returns what lets a task's old tests change: its waivers and, unless it has drifted, its frozen spec.
func excusesOf(record *ledger.Record) *hygiene.Task {
	frozen, drift, err := terms.ReadFrozen(&record.Task)
	if err != nil || drift != nil {
		return &hygiene.Task{Waived: record.History.WaivedFingerprints()}
	}
	return hygieneTask(record, frozen)
}

func describeTests(changes []hygiene.TestChange) []report.Test {
	tests := []report.Test{}
	for _, change := range changes {
		test := report.Test{Test: change.After, Status: report.Modified, Path: change.Path, Line: change.Line, Excused: change.Excused}
		switch {
		case change.Before == "":
			test.Status = report.Added
		case change.After == "":
			test.Status, test.Test = report.Deleted, change.Before
		case change.Before != change.After:
			test.Status, test.OldName = report.Renamed, change.Before
		}
		tests = append(tests, test)
	}
	return tests
}

// kindOf takes a manifest or a pipeline for one wherever it lies, unless that is among samples.
// A renamed file keeps a kind that calls for a look.
func kindOf(file diff.File, record *ledger.Record, globs []string) report.FileKind {
	kind := report.KindByPath(file.Path)
	if old := report.KindByPath(file.OldPath); old == report.CIFile || old == report.DeploymentFile {
		kind = old
	}
	if worktree.ListsDependencies(file.Path) || file.Mode == git.Submodule || file.OldMode == git.Submodule {
		kind = report.DependencyFile
	}
	isCheckFile := slices.ContainsFunc(record.History.CheckFiles, func(frozen ledger.Evidence) bool {
		return frozen.Path == path.Join(ledger.ChecksFolder, file.Path)
	})
	isSample := strings.Contains(file.Path, "testdata/") || strings.Contains(file.Path, "fixtures")
	mayBeTest := kind == "" || kind == report.ProseFile || isSample || hygiene.IsTestFile(file.Path)
	switch {
	case mayBeTest && (isCheckFile || hygiene.BelongsToTests(file.Path, globs)):
		return report.TestFile
	case kind != "":
		return kind
	case code.IsSource(file.Path):
		return report.CodeFile
	}
	return report.OtherFile
}

var modeWords = map[git.Mode]string{"100644": "plain file", "100755": "executable", git.Symlink: "symbolic link", git.Submodule: "submodule"}

func describeMode(file diff.File) string {
	switch {
	case file.Mode == file.OldMode, file.Status == diff.Deleted, file.Status == diff.Added && file.Mode == "100644":
		return ""
	case file.Status == diff.Added:
		return modeWords[file.Mode]
	}
	return "mode now " + modeWords[file.Mode]
}

// whyWithheld says why a page does not show a file's lines, or returns "".
func whyWithheld(file diff.File) string {
	switch {
	case file.Binary:
		return "it is binary, or too large to compare"
	case envfile.IsName(path.Base(file.Path)), file.OldPath != "" && envfile.IsName(path.Base(file.OldPath)):
		return "an env file may hold secrets"
	case review.Omits(nil, file.Path):
		return "it is a lockfile"
	}
	return ""
}
