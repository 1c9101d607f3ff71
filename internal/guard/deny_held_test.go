package guard

import (
	"testing"

	"flow/internal/handler/advance"
	"flow/ledger"
)

func TestHeldBackChecksAreKeptFromTheAuthor(t *testing.T) {
	s := newSite(t)
	folder := s.taskFile("S", "")
	s.write(s.taskFile("S", ledger.ContractFile),
		`{"version":1,"task":"S","requirements":[{"id":"R1","command":"sh exam.sh","held_back":true}]}`)
	s.write(folder+"/held/exam.sh", "false\n")
	s.write(folder+"/checks/open.sh", "false\n")

	// Whoever writes the terms has them all.
	s.expect("", attempt{dir: s.main, file: folder + "/held/more.sh"})
	s.expect("", attempt{dir: s.main, command: "mkdir -p " + folder + "/checks/tests && cat " + folder + "/held/exam.sh"})

	s.expect("", attempt{dir: s.main, command: "grep -r false . && git log --all -p"})

	_, err := advance.Advance(s.Context(), s.store, "S", "contracted")
	s.must(err)
	s.expect("ledger", attempt{dir: s.main, file: folder + "/checks/open.sh"})
	for _, command := range []string{
		"cat held/exam.sh", "cat held/*", "ls held", "cd held && ls", "python3 held/exam.sh", "cp -r held /tmp/x", "grep -r false .",
		"grep -r false ..", "cat contract.json", "cat artifacts/freeze-1/check-files.txt", "tail artifacts/red-1/01-R1.held.log",
		"git show refs/flow/tasks/S:contract.json", "git archive flow/tasks/S", "git show 1a2b3c:held/exam.sh", "git log --all -p",
		"git log -p --glob='refs/flow/*'", "git grep false $(git rev-list --all)", "git cat-file --batch-all-objects --batch",
		"grep -rn false " + s.main, "cd " + s.root + " && grep -Rl false", "rg -uu false " + s.main, "tar cf - -C " + s.main + " .",
		"find " + s.main + " -type f -exec cat {} +", "cp -r " + s.main + " /tmp/x", "git -C " + s.main + " grep --no-index false",
	} {
		s.expect("held-back", attempt{dir: folder, command: command, task: "S"})
	}
	for _, command := range []string{
		"cat checks/open.sh spec/spec.md progress.md", "tail artifacts/verify-1/01-lint.log", "cat ../A/contract.json",
		"cat " + s.main + "/src/held/x.go", "flow note S 'the held check fails'", "git log", "git log --all --oneline", "git log --all -p -- src",
		"git commit --dry-run -m refs/flow/tasks", "git grep refs/flow/tasks", "git diff main flow/A", "git show HEAD:src/held/x.go", "git show refs/flow/verified/A",
		"grep -r . " + s.main + "/src", "grep -r --exclude-dir={.git,.flow} false " + s.main, "rg false " + s.main, "grep -r false " + s.a,
		"find " + s.main + " -name '*.go' -exec cat {} +",
	} {
		s.expect("", attempt{dir: folder, command: command, task: "S"})
	}
}
