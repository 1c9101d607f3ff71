package verify

import (
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"flow/internal/project"
	"flow/internal/terms"
	"flow/ledger"
)

// revealedOutput is how many bytes of a held-back check's output are shown, from its end.
const revealedOutput = 4 << 10

// Reveal returns checks with the commands and the output of those that are held back, for a person or the reviewer.
// What it cannot read stays concealed.
func Reveal(p *project.Project, owner *ledger.Task, checks []ledger.Check) []ledger.Check {
	if !slices.ContainsFunc(checks, func(check ledger.Check) bool { return check.HeldBack }) {
		return checks
	}
	redactor := p.Redactor(owner.Worktree)
	commands := map[string]string{}
	if frozen, _ := terms.FrozenContract(owner); frozen != nil {
		for _, requirement := range frozen.Requirements {
			commands[string(requirement.ID)] = requirement.Command
		}
	}
	revealed := slices.Clone(checks)
	for i, check := range revealed {
		if !check.HeldBack {
			continue
		}
		if command, found := commands[check.Name]; found {
			revealed[i].Command = redactor.Output(command)
		}
		revealed[i].Excerpt = redactor.Output(endOfOutput(owner, check))
	}
	return revealed
}

// endOfOutput returns the last whole lines of a check's log, or "" if this machine does not hold it.
func endOfOutput(owner *ledger.Task, check ledger.Check) string {
	name := filepath.FromSlash(check.Log)
	if !filepath.IsAbs(name) { // that of an unrecorded run is
		name = owner.Path(check.Log)
	}
	log, err := os.Open(name)
	if err != nil {
		return ""
	}
	defer func() { _ = log.Close() }() // it was only read
	info, err := log.Stat()
	if err != nil {
		return ""
	}
	start := max(0, info.Size()-revealedOutput)
	end, _ := io.ReadAll(io.NewSectionReader(log, start, revealedOutput)) // a part is better than none
	output := ansi.Strip(strings.ToValidUTF8(string(end), "\uFFFD"))
	if _, wholeLines, found := strings.Cut(output, "\n"); found && start > 0 {
		output = "…\n" + wholeLines
	}
	return strings.TrimRight(output, "\n")
}
