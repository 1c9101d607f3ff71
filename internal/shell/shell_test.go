package shell

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

func mustParse(t *testing.T, source string) Script {
	t.Helper()
	script, err := Parse(source)
	if err != nil {
		t.Fatalf("Parse(%q): %v", source, err)
	}
	return script
}

// outline shows how statements nest, with each simple command as its text.
func outline(script Script) string {
	names := map[Kind]string{
		Other: "other", And: "and", Or: "or", Pipe: "pipe", Block: "block", Subshell: "subshell",
		Substitution: "captured", If: "if", Loop: "loop", Case: "case", Function: "function",
	}
	var shown []string
	for _, s := range script {
		text := names[s.Kind]
		if s.Kind == Simple {
			text = s.Args[0].Value
		}
		if len(s.Children) > 0 {
			text += "(" + outline(s.Children) + ")"
		}
		shown = append(shown, text)
	}
	return strings.Join(shown, " ")
}

func TestParseTellsHowCommandsAreJoined(t *testing.T) {
	for source, want := range map[string]string{
		"a; b\nc":                      "a b c",
		"a && b || c":                  "or(and(a b) c)",
		"a | b |& c":                   "pipe(pipe(a b) c)",
		"{ a; (b); }":                  "block(a subshell(b))",
		"time a":                       "block(a)",
		"if a; then b; else c; fi":     "if(a b c)",
		"while a; do b; done < <(c)":   "loop(a b captured(c))",
		"for x in $(a); do b; done":    "loop(captured(a) b)",
		"case x in 1) a;; *) b;; esac": "case(a b)",
		"f() { a; }":                   "function(block(a))",
		"X=`a` b \"${y:-$(c $(d))}\"":  "b(captured(a) captured(c(captured(d))))",
		"export X=$(a); [[ -n $(b) ]]": "other(captured(a)) other(captured(b))",
		"a <<END\n$(b)\nEND":           "a(captured(b))",
		"a <<'END'\n$(b)\nEND":         "a",
		"coproc a":                     "captured(a)",
		"a 'b; c' # d\n# e":            "a",
	} {
		if got := outline(mustParse(t, source)); got != want {
			t.Errorf("%q is %s, want %s", source, got, want)
		}
	}
}

func TestParseGivesThePlaceOfAFault(t *testing.T) {
	if _, err := Parse("a\nb '"); err == nil || !strings.HasPrefix(err.Error(), "2:3: ") {
		t.Errorf("got %v", err)
	}
}

func TestEachBranchHasItsCondition(t *testing.T) {
	var got []string
	for _, branch := range mustParse(t, "if a; then b; elif c; then d; e; else f; fi")[0].Branches {
		got = append(got, outline(branch.Condition)+": "+outline(branch.Body))
	}
	if want := []string{"a: b", "c: d e", ": f"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestSimpleStatement(t *testing.T) {
	const source = "first\n! A=1 run \"x y\" <in >>out 2>&1 <&3 <<<text &"
	s := mustParse(t, source)[1]
	if s.Line != 2 || !s.Negated || !s.Background || s.Text != `A=1 run "x y"` {
		t.Errorf("got %+v", s)
	}
	if len(s.Assignments) != 1 || s.Assignments[0].Name != "A" || s.Assignments[0].Value.Value != "1" {
		t.Errorf("assignments are %+v", s.Assignments)
	}
	var kinds []RedirectKind
	for _, redirect := range s.Redirects {
		kinds = append(kinds, redirect.Kind)
	}
	if want := []RedirectKind{FromFile, ToFile, ToDescriptor, FromDescriptor, FromText}; !slices.Equal(kinds, want) {
		t.Errorf("redirections are %v, want %v", kinds, want)
	}
	var written []string
	for _, word := range s.Words {
		written = append(written, source[word.Start:word.End])
	}
	if want := []string{"1", "run", `"x y"`, "in", "out", "1", "3", "text"}; !slices.Equal(written, want) {
		t.Errorf("words are %q, want %q", written, want)
	}
}

func TestWords(t *testing.T) {
	for _, test := range []struct {
		source, value string
		parts         []Part
	}{
		{`a'b c'"d"`, "ab cd", []Part{{Literal, "a", false}, {Literal, "b c", true}, {Literal, "d", true}}},
		{`a\ b`, "a b", []Part{{Literal, `a\ b`, false}}},
		{`tools\a.py`, `tools\a.py`, []Part{{Literal, `tools\a.py`, false}}},
		{`'$A\ '`, `$A\ `, []Part{{Literal, `$A\ `, true}}},
		{`$A/"${B:-x}"`, Unknown + "/" + Unknown, []Part{{Variable, "A", false}, {Literal, "/", false}, {Variable, "B", true}}},
		{`$(a | b)`, Unknown, []Part{{Computed, "$(a | b)", false}}},
		{`""`, "", nil},
	} {
		got := mustParse(t, test.source)[0].Args[0]
		if got.Value != test.value || !slices.Equal(got.Parts, test.parts) {
			t.Errorf("%s is %+v, want %q and %+v", test.source, got, test.value, test.parts)
		}
	}
}

func TestCall(t *testing.T) {
	words := strings.Fields
	for source, want := range map[string]Call{
		"A=1":                           {},
		"command -v go":                 {},
		"timeout 5":                     {Words: words("timeout 5")},
		"/usr/bin/env -u A B=1 go test": {Words: words("go test")},
		"env - -u A go":                 {Words: words("go")},
		"sudo -D a env -C b nice go":    {Words: words("go"), Dirs: words("a b")},
		"timeout -s KILL 5m go -s":      {Words: words("go -s")},
		"uv run --with x pytest":        {Words: words("pytest")},
		"uv sync":                       {Words: words("uv sync")},
		"pnpm run test":                 {Words: words("pnpm run test")},
		"bin/bundle exec rspec":         {Words: words("bin/bundle exec rspec")},
		"eval a 'b'":                    {Words: words("eval a b"), Inline: "a b"},
		"nohup bash -lc a b":            {Words: words("bash -lc a b"), Inline: "a"},
		"bash +o errexit +x -c a":       {Words: words("bash +o errexit +x -c a"), Inline: "a"},
		"env -S a -b":                   {Words: words("env -S a -b"), Inline: "env a -b"},
		"bash -euo pipefail a.sh -c b":  {Words: words("bash -euo pipefail a.sh -c b"), File: "a.sh"},
		"sh -e <a.sh":                   {Words: words("sh -e"), File: "a.sh"},
		". a.sh b":                      {Words: words(". a.sh b"), File: "a.sh"},
		"sh -n a.sh":                    {Words: words("sh -n a.sh")},
	} {
		if got := mustParse(t, source)[0].Call(); fmt.Sprintf("%q", got) != fmt.Sprintf("%q", want) {
			t.Errorf("%s calls %q, want %q", source, got, want)
		}
	}
}

func TestNeedsOf(t *testing.T) {
	for _, test := range []struct {
		line, programs string
		certain        bool
	}{
		{"", "", true},
		{"cd a && A=1 go vet | tee log; go test $(git ls-files)", "go tee git", true},
		{"./check.sh; /opt/lint; tools/x", "/opt/lint", true},
		{`$CC a.c; "quoted"; npx jest`, "npx", true},
		{"f() { make; }; f", "make", true},
		{"for x in a; do lint $x; done", "lint", true},
		{"ruff || flake8", "ruff flake8", false},
		{"if [ -f a ]; then make; fi", "make", false},
		{"case $A in a) make;; esac", "make", false},
		{". venv/bin/activate; pytest", "pytest", false},
		{`eval "$(fnm env)"; node`, "fnm node", false},
		{"PATH=bin:$PATH lint", "lint", false},
	} {
		got, err := NeedsOf(test.line)
		if err != nil {
			t.Fatalf("%s: %v", test.line, err)
		}
		if strings.Join(got.Programs, " ") != test.programs || got.Certain != test.certain {
			t.Errorf("%s needs %+v, want %q and %v", test.line, got, test.programs, test.certain)
		}
	}
	if _, err := NeedsOf("go test '"); err == nil {
		t.Error("an open quote is no error")
	}
}

func TestOptions(t *testing.T) {
	args := strings.Fields("-ab1 x -b 2 --long=3 --long 4 -i.bak -i y -- -z")
	const valued = "-b --long -i?"
	o := ParseOptions(args, valued)
	if got, want := o.Values("-b", "--long", "-i"), []string{"1", "2", "3", "4", ".bak", ""}; !slices.Equal(got, want) {
		t.Errorf("values are %q, want %q", got, want)
	}
	if !slices.Equal(o.Operands, []string{"x", "y", "-z"}) || !slices.Equal(o.Paths, []string{"-z"}) {
		t.Errorf("operands are %q and paths %q", o.Operands, o.Paths)
	}
	if !o.Has("-a") || o.Has("-z") || !o.HasPrefix("--lo") {
		t.Errorf("flags are %v", o.flags)
	}
	if got := ParseLeadingOptions(args, valued).Operands; !slices.Equal(got, args[1:]) {
		t.Errorf("after the leading options come %q", got)
	}
}

func FuzzParse(f *testing.F) {
	for _, source := range []string{
		"", "time", "env -S -S", "env - -", "sh +", "a <<E", "a <<E\n$(b)\nE", "case a in esac", "`a \\`b\\``", "a=(1 $(b))", ">a",
	} {
		f.Add(source)
	}
	f.Fuzz(func(t *testing.T, source string) {
		script, err := Parse(source)
		if err != nil {
			return
		}
		script.Walk(func(s *Statement) {
			if inline := s.Call().Inline; inline == s.Text && inline != "" {
				t.Errorf("%q hands itself on, so a caller that follows it would never end", inline)
			}
			for _, word := range s.Words {
				if word.Start > word.End || word.End > len(source) {
					t.Errorf("%+v lies outside the source", word)
				}
			}
		})
	})
}
