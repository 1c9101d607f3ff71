package review

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/charmbracelet/x/ansi"

	"flow/contract"
	"flow/internal/git"
	"flow/internal/next"
	"flow/internal/problem"
	"flow/internal/project"
	"flow/internal/redact"
	"flow/internal/review"
	"flow/internal/terms"
	"flow/internal/text"
	"flow/internal/verify"
	"flow/ledger"
	sm "flow/statemachine"
)

// maxWholeOutput is the size of the largest log that a reviewer gets whole.
const maxWholeOutput = 32 << 10

const (
	// hopeless is how far over the limit a diff may be and still be read, since taking its secrets out can shorten it.
	hopeless = 1 << 20
	// namedFiles is how many of the largest files a refusal names.
	namedFiles = 5
)

// Input is exactly what a reviewer would be sent.
type Input struct {
	Task ledger.TaskID `json:"task"`
	Text string        `json:"input"`
}

// InputFor builds the prompt and the bundle for a task's standing verdict.
func InputFor(ctx context.Context, p *project.Project, id ledger.TaskID) (*Input, error) {
	record, err := p.Load(id)
	if err != nil {
		return nil, err
	}
	if record.Verdict == nil || record.State == sm.Closed {
		return nil, problem.Refused.Errorf("%s is %s, so there is no verified work to review", id, record.State).
			WithHint("%s", next.For(p, &record.Task))
	}
	frozen, err := terms.FrozenOrRefuse(record)
	if err != nil {
		return nil, err
	}
	stale, err := verify.StalenessOf(ctx, p, &record.Task)
	if err != nil {
		return nil, err
	}
	if stale.Reason != "" {
		return nil, problem.Refused.Errorf("%s: %s", id, stale.Reason).
			WithHint("%s", next.AfterReturn(p, &record.Task, stale.ReturnsTo))
	}
	prompt, err := readPrompt(p)
	if err != nil {
		return nil, err
	}
	forAuthor := frozen.Contract.HoldsBack() && !terms.IsPersonAsking(ctx, p)
	if forAuthor {
		p.Warnf("the held-back checks are left out here; the reviewer gets them, and so does a person")
	}
	bundle, err := bundleFor(ctx, p, record, frozen, forAuthor)
	if err != nil {
		return nil, err
	}
	return &Input{Task: id, Text: prompt.With(bundle)}, nil
}

// buildBundle returns what the reviewer is shown of a task.
// It draws on the frozen terms, the verdict's tree and the run that passed it, and on nothing else.
func buildBundle(ctx context.Context, p *project.Project, record *ledger.Record, frozen terms.Terms) (string, error) {
	return bundleFor(ctx, p, record, frozen, false)
}

// bundleFor is buildBundle, less the held-back checks if it is for the author.
func bundleFor(
	ctx context.Context, p *project.Project, record *ledger.Record, frozen terms.Terms, forAuthor bool,
) (string, error) {
	pass := record.History.LastPass.Detail
	contractSource, err := frozen.FrozenSource()
	if err != nil {
		return "", err
	}
	checks := verify.Reveal(p, &record.Task, pass.Checks)
	if forAuthor {
		contractSource = []byte(terms.ContractForAuthor(&record.Task, string(contractSource)))
		frozen.Files.Held = nil
		checks = slices.DeleteFunc(slices.Clone(checks), func(check ledger.Check) bool { return check.HeldBack })
	}
	redactor := p.Redactor(record.Worktree)
	files, err := changedFiles(ctx, p, &record.Task, git.Hash(pass.Base), git.Hash(record.Verdict.Tree))
	if err != nil {
		return "", err
	}
	bundle := review.Bundle{
		Spec: string(text.Normalize(frozen.SpecSource)), Contract: string(contractSource),
		Requirements: record.Requirements, CheckFiles: checkFilesText(frozen.Files), Files: files,
		Checks: checksWithOutput(&record.Task, checks, redactor), Attestations: attestations(record, redactor),
		Objections: record.Objections,
	}
	rendered := redactor.Document(bundle.String())
	if len(rendered) > p.Config.Review.MaxBytes {
		return "", refuseOversize(p, record.ID, strconv.Itoa(len(rendered)), bundle.Largest(namedFiles))
	}
	return rendered, nil
}

func refuseOversize(p *project.Project, id ledger.TaskID, size string, largest []string) error {
	return problem.Refused.Errorf("%s: the review's bundle has %s bytes, and the limit is %d; the largest files are %s",
		id, size, p.Config.Review.MaxBytes, text.List(largest),
	).WithHint("A bundle is never cut. Split the task, list generated files under review.omit, "+
		"or raise review.max_bytes in %s.\n%s", project.ConfigFile, next.ReviewByHand(id))
}

// checkFilesText returns the check files as one text, in which a binary file is only named.
func checkFilesText(files contract.Files) string {
	var page strings.Builder
	for _, file := range terms.InFolders(files) {
		content := "(binary)"
		if utf8.Valid(file.Content) && !slices.Contains(file.Content, 0) {
			content = strings.TrimRight(string(text.Normalize(file.Content)), "\n")
		}
		fmt.Fprintf(&page, "-- %s --\n%s\n", file.Path, content)
	}
	return page.String()
}

// changedFiles returns the diff from base to tree, file by file and less its secrets.
// Binary files and those under review.omit are only named.
func changedFiles(ctx context.Context, p *project.Project, owner *ledger.Task, base, tree git.Hash) ([]review.File, error) {
	changes, err := p.Main.Diff(ctx, base, tree)
	if err != nil {
		return nil, fmt.Errorf("list the changed files: %w", err)
	}
	isShown := func(path string) bool { return !review.Omits(p.Config.Review.Omit, path) }
	isOmitted := func(change git.Change) bool { return !slices.ContainsFunc(git.Changes{change}.Paths(), isShown) }
	patches, err := p.Main.Patches(ctx, slices.DeleteFunc(slices.Clone(changes), isOmitted), p.Config.Review.MaxBytes+hopeless)
	if oversize, ok := errors.AsType[*git.OversizeError](err); ok {
		size := fmt.Sprint("over ", p.Config.Review.MaxBytes+hopeless)
		return nil, refuseOversize(p, owner.ID, size, oversize.Largest[:min(len(oversize.Largest), namedFiles)])
	}
	if large, ok := errors.AsType[*git.TooLargeError](err); ok {
		return nil, problem.Refused.Errorf("%s: %w", owner.ID, large).WithHint("List it under review.omit in %s.", project.ConfigFile)
	}
	if err != nil {
		return nil, fmt.Errorf("read the diff: %w", err)
	}
	redactor := p.Redactor(owner.Worktree)
	files := make([]review.File, len(changes))
	for i, change := range changes {
		files[i] = review.File{Before: versionOf(change.Before), After: versionOf(change.After)}
		if isOmitted(change) {
			files[i].Withheld = review.Omitted
			continue
		}
		files[i].Hunks = redactor.Text(patches[0].Hunks)
		if patches[0].Binary {
			files[i].Withheld = review.Binary
		}
		patches = patches[1:]
	}
	return files, nil
}

func versionOf(entry *git.Entry) *review.Version {
	if entry == nil {
		return nil
	}
	return &review.Version{Path: entry.Path, Mode: string(entry.Mode), Hash: string(entry.Hash)}
}

// checksWithOutput returns the checks, each with its whole output if that is small and as it was recorded.
func checksWithOutput(owner *ledger.Task, checks []ledger.Check, redactor *redact.Redactor) []review.Check {
	shown := make([]review.Check, len(checks))
	for i, check := range checks {
		check.Command = redactor.Output(check.Command)
		shown[i].Check = check
		if output, ok := wholeOutput(owner, check); ok {
			shown[i].Output, shown[i].Whole = redactor.Output(output), true
		}
	}
	return shown
}

func wholeOutput(owner *ledger.Task, check ledger.Check) (output string, ok bool) {
	info, err := os.Stat(owner.Path(check.Log))
	if err != nil {
		return "", false
	}
	if !review.HasOutput(check) || info.Size() > maxWholeOutput {
		return "", false
	}
	log, err := readEvidence(owner, ledger.Evidence{Path: check.Log, SHA256: check.LogSHA256})
	if err != nil {
		return "", false
	}
	return ansi.Strip(strings.ToValidUTF8(string(text.Normalize(log)), "\uFFFD")), true
}

// readEvidence returns a file of a task's, provided that it is as its event recorded it.
func readEvidence(owner *ledger.Task, evidence ledger.Evidence) ([]byte, error) {
	file := owner.Path(evidence.Path)
	content, err := os.ReadFile(file)
	if err != nil {
		return nil, fmt.Errorf("read the evidence: %w", err)
	}
	if ledger.DigestOf(content) != evidence.SHA256 {
		return nil, fmt.Errorf("%s has changed since it was recorded", file)
	}
	return content, nil
}

// attestations returns the latest word on each manual requirement, for the verdict's tree.
func attestations(record *ledger.Record, redactor *redact.Redactor) []review.Attestation {
	var all []review.Attestation
	for _, requirement := range record.Requirements {
		if given := record.History.Attestation(requirement.ID, *record.Verdict); given != nil {
			all = append(all, review.Attestation{
				Requirement: requirement.ID, Actor: string(given.Actor), Evidence: redactor.Text(given.Detail.Text),
			})
		}
	}
	return all
}
