package ui

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"
	"time"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"

	"flow/internal/handler/advance"
	"flow/internal/project"
	"flow/internal/projecttest"
	"flow/ledger"
	sm "flow/statemachine"
)

// hostile would clear the screen, set the clipboard and reorder the line, and is wider than it is long.
const hostile = "\x1b[2J\x1b]52;c;aGk=\a\u202e日本語のとても長い題名"

// typist drives the inbox without a terminal, and with a clock that moves only when told to.
type typist struct {
	*inboxModel
	t   *testing.T
	now time.Time
}

// settle waits for the work in the background, and reads the list and the selected page as the model's commands would.
func (u *typist) settle() {
	u.desk.Wait()
	u.Update(u.list()())
	if u.selected != "" && u.page == nil {
		u.Update(u.open(u.selected)())
	}
}

func (u *typist) press(keys ...string) {
	for _, name := range keys {
		pressed := map[string]tea.KeyPressMsg{"enter": {Code: tea.KeyEnter}, "ctrl+w": {Code: 'w', Mod: tea.ModCtrl}}[name]
		if pressed.Code == 0 {
			pressed = tea.KeyPressMsg{Code: []rune(name)[0], Text: name}
		}
		if _, command := u.Update(pressed); u.isDeciding {
			u.Update(command())
			u.settle()
		}
	}
}

// sees checks that the screen has some words, fits its window, and holds no escape sequence.
func (u *typist) sees(wanted ...string) {
	u.t.Helper()
	for _, size := range []tea.WindowSizeMsg{{Width: 1, Height: 1}, {Width: 20, Height: 6}, {Width: 80, Height: 60}, {Width: 200, Height: 50}} {
		u.Update(size)
		picture := u.View().Content
		lines := strings.Split(picture, "\n")
		if len(lines) > size.Height || strings.ContainsAny(picture, "\x1b\a\t\u202e") {
			u.t.Fatalf("at %v the screen is:\n%q", size, picture)
		}
		for _, line := range lines {
			if ansi.StringWidth(line) > size.Width {
				u.t.Fatalf("at %v this is too wide: %s", size, line)
			}
		}
		for _, words := range wanted {
			if size.Width >= 80 && !strings.Contains(picture, words) {
				u.t.Fatalf("at %v the screen lacks %q:\n%s", size, words, picture)
			}
		}
	}
}

func TestTheInboxOnATerminal(t *testing.T) {
	r := projecttest.New(t, "")
	terms := r.Triaged("A")
	r.Write(terms.Path(ledger.SpecFile), projecttest.Spec+strings.Repeat(hostile, 5)+"\n")
	r.WriteContract("A", `{"id": "R1", "statement": "It works", "kind": "keep", "held_back": true, "command": "sh secret.sh"}`)
	r.Write(terms.Path("held/secret.sh"), "true #\tthe answer "+hostile+"\n")
	r.Advance("A", sm.Specified)
	r.Write(filepath.Join(r.TaskIn("B", sm.Developing).Worktree, "wide.txt"), strings.Repeat(hostile, 9)+"\n")
	r.Advance("B", sm.Verifying)

	u := &typist{t: t, now: time.Now()}
	u.inboxModel = newInboxModel(t.Context(), Screen{Width: 80, Height: 24, Now: func() time.Time { return u.now }}, r.Project())
	u.settle()
	u.sees("> A", "because no check is new", "$ sh secret.sh", "held/secret.sh, held back", `the answer \x1b[2J`, "a approve  r reject")

	r.Write(terms.Path("held/secret.sh"), "true # another answer\n")
	u.settle()
	u.sees("the answer")
	u.press("a")
	u.sees("nothing was decided", "another answer")

	u.now = u.now.Add(time.Minute)
	u.press("a", "a")
	u.sees("A is developing", "> B", "Look at", "wide.txt", "was not taken", "l pass and land")
	u.press("d")
	u.sees(`+\x1b[2J`, "d back")

	u.press("r", "enter", "q", " ", "x", "ctrl+w")
	u.Update(tea.PasteMsg{Content: "is\nwrong"})
	u.sees("What must change: q is wrong")
	u.press("enter")
	u.sees(nothingWaits, "B is developing")
	if objections := r.Load("B").Objections; len(objections) != 1 || objections[0].Text != "q is wrong" {
		t.Errorf("the objections are %+v", objections)
	}
}

func TestAFindingsExcerpt(t *testing.T) {
	filler := strings.Repeat(" same\n", 6)
	patch := "@@ -1,8 +1,7 @@\n" + filler + "-gone\n same\n@@ -40,2 +39,2 @@\n-old\n+new\n\\ No newline at end of file\n"
	const first, second = " 3/3  4/4  5/5  6/6 -7/0  8/7 ", "-40/0 +0/39 "
	for place, want := range map[int]string{7: first, 39: second, 0: first + "… " + second, 99: first + "… " + second} {
		got := ""
		for _, line := range excerptOf(patch, []int{place}) {
			if line.sign == 0 {
				got += "… "
			} else {
				got += fmt.Sprintf("%c%d/%d ", line.sign, line.before, line.after)
			}
		}
		if got != want {
			t.Errorf("for line %d the excerpt is %q, want %q", place, got, want)
		}
	}
}

func TestAFindingShowsEveryFileThatItCovers(t *testing.T) {
	r := projecttest.New(t, `gates: [{name: tests, run: "sh tests/test_a.sh && sh tests/test_b.sh"}]`)
	r.Write("fee", "5\n")
	for _, name := range []string{"a", "b"} {
		r.Write("tests/test_"+name+".sh", "grep -q 5 fee # "+name+"\n")
	}
	r.Commit(r.Dir, "Test the fee")
	worktree := r.TaskIn("A", sm.Developing).Worktree
	r.Write(filepath.Join(worktree, projecttest.DoneFile), "done\n")
	r.Write(filepath.Join(worktree, "fee"), "6\n")
	for _, name := range []string{"a", "b"} {
		r.Write(filepath.Join(worktree, "tests/test_"+name+".sh"), "grep -q 6 fee # "+name+"\n")
	}
	if _, err := advance.Advance(t.Context(), r.Store(), "A", ""); err == nil {
		t.Fatal("the bent tests pass")
	}
	u := &typist{t: t, now: time.Now()}
	u.inboxModel = newInboxModel(t.Context(), Screen{Width: 80, Height: 24, Now: time.Now}, r.Project())
	u.settle()
	u.sees("expectation-bent", "+ grep -q 6 fee # a", "+ grep -q 6 fee # b")

	// The page goes once nothing waits, here since a landing has taken the task up.
	defer r.Project().Announce(t.Context(), project.Activity{Task: "A", Step: project.Landing})()
	u.settle()
	u.sees(nothingWaits)
}

func TestWhatIsTooWideIsShortenedBeforeItIsBroken(t *testing.T) {
	for got, want := range map[string]string{
		withLessFilling("============ FAILURES ============", 30): "============ FAILURES ========",
		withLessFilling("            x = 1", 10):                  "            x = 1",
		wrapAtSpaces("see tests/basic-str.json", 22):              "see\ntests/basic-str.json",
		describeRename("data/a.json", "data/new/a.json"):          "data/{ => new}/a.json",
		describeRename("src/a.go", "src/b.go"):                    "src/{a.go => b.go}",
		describeRename("a.go", "src/a.go"):                        "a.go => src/a.go",
	} {
		if got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
