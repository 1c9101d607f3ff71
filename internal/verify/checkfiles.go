package verify

import (
	"context"
	"fmt"
	"io"
	"os"
	"path"
	"path/filepath"
	"slices"

	"flow/contract"
	"flow/hygiene"
	"flow/internal/config"
	"flow/internal/gate"
	"flow/internal/git"
	"flow/ledger"
)

// overlayOf returns the frozen files that a requirement's command runs with, whatever the checkout has in their place.
func overlayOf(settings *config.Config, requirement contract.Check) gate.Overlay {
	if len(requirement.Files) == 0 {
		return gate.Overlay{}
	}
	overlay := gate.Overlay{Name: ledger.ChecksFolder, Files: requirement.Files, Builds: buildChecks(settings)}
	if requirement.HeldBack {
		overlay.Name = ledger.HeldFolder
	}
	return overlay
}

// withFrozenFiles readies a requirement's check for a run in the worktree, over which nothing is ever laid.
// If the author has changed a copy of a check file, the check goes to the scratch checkout instead.
func (r *run) withFrozenFiles(check gate.Step) gate.Step {
	if check.Judge == nil && len(r.alteredCopies()) > 0 {
		return r.inScratch(check, r.ownFiles)
	}
	check.Overlay = gate.Overlay{}
	return check
}

// alteredCopies returns the check files that the worktree does not have as they were frozen.
func (r *run) alteredCopies() []contract.File {
	files := r.change.Terms.Files.Open
	if len(files) == 0 {
		return nil
	}
	root, err := os.OpenRoot(r.session.Record.Worktree)
	if err != nil {
		return files
	}
	defer func() { _ = root.Close() }() // it was only read
	return slices.DeleteFunc(slices.Clone(files), func(file contract.File) bool { return file.IsIn(root) })
}

// alteredCopyWarnings tells the reviewer of each check file that will not land as it was frozen.
func (r *run) alteredCopyWarnings() []ledger.Finding {
	var findings []ledger.Finding
	for _, file := range r.alteredCopies() {
		message := fmt.Sprintf("the task changed or removed its copy of this check file, so the checks ran the frozen one, %s",
			path.Join(ledger.ChecksFolder, file.Path))
		findings = append(findings, gate.NewFinding("check-file", hygiene.Warning, file.Path, message, string(r.change.Tree)))
	}
	return findings
}

// ownFiles returns the tree of the task's work.
func (r *run) ownFiles(context.Context) (git.Hash, error) { return r.change.Tree, nil }

// withoutCheckFiles returns the task's tree with the base's files in place of the check files.
func (r *run) withoutCheckFiles(ctx context.Context) (git.Hash, error) {
	var remove []string
	var put []git.Entry
	for _, changed := range r.change.Files {
		if changed.After == nil || r.change.checkFileAt(changed.After.Path) == nil {
			continue
		}
		remove = append(remove, changed.After.Path)
		if changed.Before != nil && changed.Before.Path == changed.After.Path {
			put = append(put, *changed.Before)
		}
	}
	tree, err := r.session.Project.Main.Amend(ctx, r.change.Tree, remove, put)
	if err != nil {
		return "", fmt.Errorf("leave the check files out: %w", err)
	}
	return tree, nil
}

// forCheckpoint keeps the check files from a gate on unfinished work, which is not yet meant to pass them.
func (r *run) forCheckpoint(check gate.Step) gate.Step {
	if !r.checkpoint || check.Kind != ledger.GateCheck || check.Judge != nil || len(r.change.Terms.Files.Open) == 0 {
		return check
	}
	return r.inScratch(check, r.withoutCheckFiles)
}

// inScratch returns a check that runs its command on a tree in the scratch checkout, and ends as that does.
func (r *run) inScratch(planned gate.Step, files func(context.Context) (git.Hash, error)) gate.Step {
	check := planned
	check.Overlay = gate.Overlay{}
	check.Judge = func(ctx context.Context, log io.Writer) (gate.Result, error) {
		tree, err := files(ctx)
		if err != nil {
			return gate.Result{}, err
		}
		ran, err := r.trees.run(ctx, variant{tree: tree, parent: r.change.Head}, planned)
		result := gate.Result{Status: ran.Status, Summary: ran.Summary, Known: ran.Known, Runs: r.trees.takeRuns()}
		if err != nil {
			return result, err
		}
		if ran.Status != ledger.Passed {
			result.NextAction = scratchRemedy(planned, ran)
		}
		return result, copyOutput(log, r.runner.LogRoot, ran)
	}
	return check
}

func scratchRemedy(planned gate.Step, ran ledger.Check) string {
	switch {
	case ran.HeldBack && ran.Status == ledger.Errored:
		return "See that the work cannot hang, and that worktrees.setup gives a clean checkout all that the tests need."
	case ran.HeldBack:
		return "Read the requirement again, and make the work meet it for any input."
	case planned.Kind == ledger.GateCheck:
		return "Fix the first error in the output. It ran in a scratch checkout, without the check files."
	}
	return "Fix the first error in the output. It ran in a scratch checkout, with the check files as they were frozen."
}

func copyOutput(to io.Writer, logRoot string, check ledger.Check) error {
	if check.Log == "" {
		return nil
	}
	output, err := os.Open(filepath.Join(logRoot, filepath.FromSlash(check.Log)))
	if err != nil {
		return fmt.Errorf("read the output: %w", err)
	}
	defer func() { _ = output.Close() }() // it was only read
	_, err = io.Copy(to, output)
	return err
}

// checkFileAt returns the check file that was copied to a path of the worktree, or nil.
func (w Work) checkFileAt(name string) *contract.File {
	for _, file := range w.Terms.Files.Open {
		if file.Path == name {
			return &file
		}
	}
	return nil
}

// withCheckFilesInScope drops the findings that blame the author's scope for a check file that flow put there.
func withCheckFilesInScope(report hygiene.Report, diff hygiene.Diff, work Work) hygiene.Report {
	report.Findings = slices.DeleteFunc(report.Findings, func(finding hygiene.Finding) bool {
		frozen := work.checkFileAt(finding.Path)
		return finding.Rule == "scope" && frozen != nil && slices.ContainsFunc(diff.Files, func(file hygiene.File) bool {
			return file.After != nil && file.After.Path == frozen.Path && frozen.Matches(file.After.Content)
		})
	})
	return report
}
