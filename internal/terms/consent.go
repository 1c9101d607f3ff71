package terms

import (
	"fmt"
	"slices"
	"strings"

	"flow/contract"
	"flow/internal/problem"
	"flow/internal/project"
	"flow/internal/task"
	"flow/internal/text"
	"flow/ledger"
	sm "flow/statemachine"
)

// A contract from another clone can run commands on this machine, so a person here must first
// read those commands. That consent is this clone's alone, and is recorded in no event.

// RequireConsent returns an error if the task's contract has commands that wait for a person's consent.
func RequireConsent(p *project.Project, owner *ledger.Task) error {
	waiting, err := contractAwaitingConsent(p, owner)
	if err != nil {
		return err
	}
	if waiting == nil {
		return nil
	}
	hint := "Nothing ran. A person reads them and runs: flow approve " + string(owner.ID)
	if waiting.contract.HoldsBack() {
		hint += "\nA person sees what is held back with: flow contract check " + string(owner.ID)
	}
	shown := runnable{contract: waiting.contract.ForAuthor(), files: contract.Files{Open: waiting.files.Open}}
	return problem.Blocked.Errorf(
		"%s: its contract came from another clone, and no person here has approved these commands:\n%s",
		owner.ID, strings.Join(shown.list(owner), "\n"),
	).WithHint("%s", hint)
}

// AwaitsConsent reports whether an open task's commands wait for a person's consent.
// It is for display, and returns false on any error: whatever would run them tells of that.
func AwaitsConsent(p *project.Project, id ledger.TaskID) bool {
	owner, err := p.Ledger.Task(id)
	if err != nil {
		return false
	}
	if owner.State == sm.Closed {
		return false
	}
	waiting, _ := contractAwaitingConsent(p, owner)
	return waiting != nil
}

// GiveConsent lets the contract's commands run here, and reports whether they were waiting for that.
func GiveConsent(t *task.Session) (given bool, err error) {
	waiting, err := contractAwaitingConsent(t.Project, t.Task())
	if err != nil {
		return false, err
	}
	if waiting == nil {
		return false, nil
	}
	if err := t.GiveConsent(waiting.digest()); err != nil {
		return false, err
	}
	t.Remarkf("The contract came from another clone. These commands may now run here:")
	for _, line := range waiting.list(t.Task()) {
		t.Remarkf("%s", line)
	}
	return true, nil
}

// runnable is what a consent is given to.
type runnable struct {
	contract *contract.Contract
	files    contract.Files
}

// digest is empty if the contract runs nothing.
func (r runnable) digest() ledger.Digest {
	commands, files := digestCommands(r.contract), r.files.Hash()
	if commands == "" || files == "" {
		return commands
	}
	return ledger.DigestOf([]byte(string(commands) + files))
}

func (r runnable) list(owner *ledger.Task) []string {
	lines := listCommands(r.contract)
	for _, name := range PathsInFolders(r.files) {
		lines = append(lines, "  with the check file "+text.Line(owner.Path(name)))
	}
	return lines
}

// contractAwaitingConsent returns what the task would run if that needs a consent which it lacks, or else nil.
func contractAwaitingConsent(p *project.Project, owner *ledger.Task) (*runnable, error) {
	approved, needed, err := p.ConsentOf(owner.ID).Given()
	if err != nil {
		return nil, fmt.Errorf("read the consent: %w", err)
	}
	if !needed {
		return nil, nil
	}
	current, _, _ := readContract(owner) // one that cannot be read runs nothing
	if current == nil {
		return nil, nil
	}
	files, _ := ReadCheckFiles(owner.Dir) // nor does a file that is refused
	waiting := &runnable{contract: current, files: files}
	if digest := waiting.digest(); digest == "" || digest == ledger.Digest(approved) {
		return nil, nil
	}
	return waiting, nil
}

// DigestCommandsIn sums up what a contract's file runs. It is empty if that is nothing.
// A file that does not parse counts whole, since it may be a small correction away from running.
func DigestCommandsIn(source []byte) ledger.Digest {
	if len(source) == 0 {
		return ""
	}
	parsed, err := contract.Parse(source)
	if err != nil {
		return ledger.Digest(contract.Hash(source))
	}
	return digestCommands(parsed)
}

// digestCommands sums up what a contract runs, and on which conditions. It is empty if that is nothing.
func digestCommands(given *contract.Contract) ledger.Digest {
	var commands []string
	for _, check := range given.Requirements {
		if check.Command != "" {
			commands = append(commands, fmt.Sprintf("%q %q %t", check.Kind, check.Command, check.SideEffects))
		}
	}
	if len(commands) == 0 {
		return ""
	}
	slices.Sort(commands)
	return ledger.Digest(contract.Hash([]byte(strings.Join(commands, "\n"))))
}

// listCommands returns a line for each command, whole and unredacted.
// It quotes one that a terminal would not show as it is.
func listCommands(given *contract.Contract) []string {
	var lines []string
	for _, check := range given.Requirements {
		command := check.Command
		if text.Line(command) != command {
			command = fmt.Sprintf("%q", command)
		}
		if command != "" {
			lines = append(lines, fmt.Sprintf("  %s: %s", text.Line(string(check.ID)), command))
		}
	}
	return lines
}
