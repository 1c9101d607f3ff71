package review

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"flow/internal/text"
	"flow/ledger"
)

// Bundle is all that a reviewer learns of a task.
type Bundle struct {
	Spec, Contract string
	Requirements   []ledger.Requirement
	CheckFiles     string // as one text; empty if the task has none
	Files          []File
	Checks         []Check
	Attestations   []Attestation
	Objections     []ledger.Objection
}

// Check is a check of the passing run.
type Check struct {
	ledger.Check
	Output string // all that it printed, if Whole
	Whole  bool   // otherwise the recorded excerpt stands in
}

// HasOutput reports whether a check's output belongs in a bundle. That of
// flow's own gates does not, since it quotes commits and earlier runs.
func HasOutput(check ledger.Check) bool {
	return check.Command != "" && check.Log != "" && check.Kind != ledger.BuiltInCheck
}

// Attestation is a person's word on a manual requirement.
type Attestation struct{ Requirement, Actor, Evidence string }

// String renders the bundle. Only flow's own words stand outside a fence.
func (b Bundle) String() string {
	var page strings.Builder
	page.WriteString("# The bundle\n")
	type part struct {
		title  string
		blocks []string
	}
	parts := []part{
		{"Spec", []string{text.Fence(b.Spec)}},
		{"Contract", []string{text.Fence(b.Contract)}},
		{"Diff", each(b.Files, File.block)},
		{"Why each new check failed before the work", b.redBlock()},
		{"The passing run", each(b.Checks, Check.block)},
		{"Attestations", each(b.Attestations, Attestation.block)},
		{"Warnings and waived findings", b.warningBlock()},
	}
	if blocks := b.examBlocks(); len(blocks) > 0 {
		parts = slices.Insert(parts, 2, part{"Check files", blocks})
	}
	if len(b.Objections) > 0 {
		const lead = "A person has sent this work back for each of these. Say of each, under `objections`, whether the change now meets it."
		parts = append(parts, part{"Open objections", append([]string{lead}, each(b.Objections, objectionBlock)...)})
	}
	for _, part := range parts {
		fmt.Fprintf(&page, "\n## %s\n\n%s\n", part.title, cmp.Or(strings.Join(part.blocks, "\n\n"), "None."))
	}
	page.WriteString("\nThe bundle ends here. Answer with the one JSON object.\n")
	return page.String()
}

func (b Bundle) examBlocks() []string {
	var blocks []string
	if b.CheckFiles != "" {
		blocks = append(blocks, "These were frozen with the contract, and the checks ran them as they stand here.", text.Fence(b.CheckFiles))
	}
	if slices.ContainsFunc(b.Requirements, func(requirement ledger.Requirement) bool { return requirement.HeldBack }) {
		blocks = append(blocks, "The author has not seen the held-back checks, and may read your answer. "+
			"Quote nothing of their files, commands or output.")
	}
	return blocks
}

// Largest names the files that take the most room, with their sizes.
func (b Bundle) Largest(count int) []string {
	files := slices.SortedStableFunc(slices.Values(b.Files), func(x, y File) int { return cmp.Compare(len(y.Hunks), len(x.Hunks)) })
	return each(files[:min(len(files), count)], func(file File) string {
		return fmt.Sprintf("%s (%s)", cmp.Or(file.After, file.Before).Path, text.Count(len(file.block()), "byte"))
	})
}

func (c Check) block() string {
	facts := fmt.Sprintf("%s (%s): %s", text.Line(c.Name), c.Kind, c.Status)
	if c.Summary != "" {
		facts += ": " + text.Line(c.Summary)
	}
	if c.Command != "" {
		facts += "\n$ " + c.Command
	}
	switch block := text.Fence(facts); {
	case !HasOutput(c.Check):
		return block
	case !c.Whole:
		return block + "\nOnly an excerpt of its output:\n" + text.Fence(c.Excerpt)
	case strings.TrimSpace(c.Output) == "":
		return block + "\nIt printed nothing."
	default:
		return block + "\nIts whole output:\n" + text.Fence(c.Output)
	}
}

func (a Attestation) block() string {
	return text.Fence(fmt.Sprintf("%s, attested by %s:\n%s", text.Line(a.Requirement), a.Actor, a.Evidence))
}

func objectionBlock(objection ledger.Objection) string {
	return text.Fence(text.Line(objection.ID) + ":\n" + objection.Text)
}

func (b Bundle) redBlock() []string {
	var lines []string
	for _, requirement := range b.Requirements {
		if requirement.Red != "" {
			line := text.Line(requirement.ID) + " was red " + requirement.Red.Describe()
			if requirement.Red.IsWeak() {
				line += " (weak)"
			}
			lines = append(lines, line)
		}
	}
	return fenced(lines)
}

func (b Bundle) warningBlock() []string {
	var lines []string
	for _, check := range b.Checks {
		for _, finding := range check.Findings {
			lines = append(lines, text.Line(check.Name)+": "+b.withoutHistory(finding).String())
		}
		for _, known := range check.Known {
			lines = append(lines, text.Line(check.Name+": known failure, which the base has too: "+known.Test))
		}
	}
	return fenced(lines)
}

// withoutHistory rewords a finding that would tell how the work was done.
func (b Bundle) withoutHistory(finding ledger.Finding) ledger.Finding {
	switch finding.Rule {
	case "flaky":
		finding.Message = "this check does not always pass on this tree"
	case "ticket-ref":
		finding.Message = "a commit's message does not name the task"
	case "secret", "env-file":
		if !slices.ContainsFunc(b.Files, func(file File) bool { return file.After != nil && file.After.Path == finding.Path }) {
			finding.Path, finding.Line, finding.Message = "", 0, "it is in the branch's history, and not in the diff"
		}
	}
	return finding
}

func fenced(lines []string) []string {
	if len(lines) == 0 {
		return nil
	}
	return []string{text.Fence(strings.Join(lines, "\n"))}
}

func each[T any](items []T, render func(T) string) []string {
	rendered := make([]string, len(items))
	for i, item := range items {
		rendered[i] = render(item)
	}
	return rendered
}
