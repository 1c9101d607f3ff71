package shell

import (
	"errors"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"mvdan.cc/sh/v3/syntax"
)

// recorder notes the files that the shell opens, and each command of the program "do".
type recorder struct {
	events []string
	last   Process // of the last do
}

func (r *recorder) Command(p *Process, program string, args []string) string {
	if program == "do" {
		r.events = append(r.events, strings.Join(args, ","))
		r.last = *p
	}
	return Unknown
}

func (r *recorder) Reads(_ *Process, path string)  { r.events = append(r.events, "<"+path) }
func (r *recorder) Writes(_ *Process, path string) { r.events = append(r.events, ">"+path) }

func tracerIn(dir string) (Tracer, *recorder) {
	lookup := func(name string) (string, bool) { return "/home", name == "HOME" }
	seen := &recorder{}
	return Tracer{Dir: dir, Lookup: lookup, Observer: seen}, seen
}

func TestTraceFollowsEveryCommand(t *testing.T) {
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "a.txt"), nil, 0o666); err != nil {
		t.Fatal(err)
	}
	for line, want := range map[string]string{
		`./do 1 && ./do 2 || ./do 3`:                        "1 2 3",
		`if ./do 1; then ./do 2; else ./do 3; fi`:           "1 2 3",
		`A='1 2'; ./do $A $B ~ *.txt`:                       "1,2," + Unknown + ",/home,a.txt",
		`for x in 1 2; do ./do $x; done`:                    "1 2",
		`./do $(echo 1) $(printf '%s\n' 2) $(./do 3)`:       "3 1,2," + Unknown,
		`f() { ./do 1; }`:                                   "1",
		`sh -c './do "$1"' sh 1; eval ./do 2`:               "1 2",
		`echo ./do 1 | cat | bash; sh <<< './do 2'`:         "1 2",
		`sh -n -c './do 1'; command -v ./do; echo ./do`:     "",
		`env -S './do 1' "it's" -2`:                         "1,it's,-2",
		`echo 1 2 | xargs ./do; echo 3 | xargs -I% ./do x%`: "1,2 x3",
		`trap './do 1' EXIT`:                                "1",
		`x <a >b 2>&1 >&c; sh d.sh`:                         "<a >b >c <d.sh",
	} {
		tracer, seen := tracerIn(dir)
		if _, err := tracer.Trace(line); err != nil {
			t.Errorf("%s: %v", line, err)
		}
		if got := strings.Join(seen.events, " "); got != want {
			t.Errorf("%s: got %q, want %q", line, got, want)
		}
	}
}

func TestBothViewsLookThroughEveryWrapper(t *testing.T) {
	for _, w := range wrappers {
		line := "/bin/" + w.program + " " + w.verb // a bare time is a keyword
		for flag := range strings.FieldsSeq(w.valued) {
			if !slices.Contains(strings.Fields(w.split), flag) {
				line += " " + flag + " value"
			}
		}
		line += strings.Repeat(" own", w.own) + " ./do -1"

		tracer, seen := tracerIn(t.TempDir())
		if _, err := tracer.Trace(line); err != nil || !slices.Equal(seen.events, []string{"-1"}) {
			t.Errorf("%s: traced %q, %v", line, seen.events, err)
		}
		if got := mustParse(t, line)[0].Call().Words; !slices.Equal(got, []string{"./do", "-1"}) {
			t.Errorf("%s calls %q", line, got)
		}
		if !StartsCommands(w.program) {
			t.Errorf("%s is said to start no command", w.program)
		}
	}
}

func TestTraceKeepsEachProcessesFolder(t *testing.T) {
	top := t.TempDir()
	for line, want := range map[string]string{
		"cd a; command cd b; ./do":      "a/b",
		"(cd a); cd b | x; cd c & ./do": ".",
		"cd a; pushd b; popd; ./do":     "a",
		"env -C a x; sudo -D b ./do":    "b",
		"sh -c 'cd a'; eval cd b; ./do": "b",
	} {
		tracer, seen := tracerIn(top)
		if _, err := tracer.Trace(line); err != nil || seen.last.Dir != filepath.Join(top, want) {
			t.Errorf("%s: got %s, %v; want %s", line, seen.last.Dir, err, want)
		}
	}
}

func TestTraceKeepsEachProcessesEnvironment(t *testing.T) {
	type values = map[string]string
	for _, test := range []struct {
		line    string
		cleared bool
		given   values // to the command
		lasting values
	}{
		{"A=1; B=2 ./do", false, values{"A": "1", "B": "2"}, values{"A": "1"}},
		{"export A=1; unset B; env -u A C=3 ./do", false, values{"A": "", "B": "", "C": "3"}, values{"A": "1", "B": ""}},
		{"A=1 env -i B=2 ./do", true, values{"B": "2"}, nil},
		{"A=1 env - ./do", true, nil, nil},
		{"(A=1); B=2 | x; sh -c C=3; ./do", false, nil, nil},
	} {
		tracer, seen := tracerIn(t.TempDir())
		lasting, err := tracer.Trace(test.line)
		if err != nil {
			t.Fatalf("%s: %v", test.line, err)
		}
		if given := seen.last.Env; given.Cleared != test.cleared || !maps.Equal(given.Values, test.given) {
			t.Errorf("%s: the command is given %+v", test.line, given)
		}
		if lasting.Cleared || !maps.Equal(lasting.Values, test.lasting) {
			t.Errorf("%s: what lasts is %+v", test.line, lasting)
		}
	}
}

func TestTraceFollowsALineUpToItsFault(t *testing.T) {
	tracer, seen := tracerIn(t.TempDir())
	if _, err := tracer.Trace("./do 1; ./do 2 '"); err == nil || !slices.Equal(seen.events, []string{"1", "2"}) {
		t.Errorf("got %q, %v", seen.events, err)
	}
}

func TestTraceGivesUpOnALineThatCallsItself(t *testing.T) {
	tracer, _ := tracerIn(t.TempDir())
	if _, err := tracer.Trace(`A='eval "$A"'; eval "$A"`); !errors.Is(err, errTooMuch) {
		t.Errorf("got %v", err)
	}
}

func TestTraceParsesNoMoreThanItCanFollow(t *testing.T) {
	if statements, err := firstStatements(strings.Repeat("a;", 2*maxSteps), syntax.LangBash); err != nil || len(statements) != maxSteps+1 {
		t.Errorf("%d statements, %v", len(statements), err)
	}
}
