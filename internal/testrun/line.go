package testrun

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"flow/internal/shell"
)

const (
	// plainTools start no test runner.
	plainTools = "echo printf cat grep ls pwd true false : test [ cd date dirname basename exit sleep touch cmp diff " +
		"head tail sort uniq wc tr cut sed tee nproc mktemp git mkdir rm cp mv gofmt set export"

	// launchers run whatever a project tells them to.
	launchers = "make gmake just task npm npx pnpm yarn bun tox nox uv poetry hatch pdm bundle"
)

// MightRunTests reports whether a command line starts anything but plain tools, such as true and grep.
func MightRunTests(line string) bool {
	script, err := shell.Parse(line)
	return err != nil || script.Contains(mightRunTests)
}

func mightRunTests(s *shell.Statement) bool {
	call := s.Call()
	if shell.IsKnown(call.Inline) && call.Inline != "" {
		return MightRunTests(call.Inline)
	}
	return call.Inline != "" || len(call.Words) > 0 && !oneOf(call.Words[0], plainTools)
}

// MentionsRunner reports whether a command line, or a script in dir that it calls, speaks of a known runner or of a
// launcher such as make. It is a guess, for deciding whether a run is worth its time.
func MentionsRunner(line, dir string) bool {
	known := strings.Fields(launchers)
	for _, r := range runners() {
		known = append(known, strings.Fields(r.programs)...)
	}
	texts := []string{line}
	for _, script := range Scripts(line) {
		content, _ := os.ReadFile(filepath.Join(dir, filepath.FromSlash(script))) // one that is missing mentions nothing
		texts = append(texts, string(content))
	}
	words := strings.FieldsFunc(strings.Join(texts, " "), func(c rune) bool { return !unicode.IsLetter(c) })
	return slices.ContainsFunc(words, func(word string) bool { return slices.Contains(known, word) })
}

// filtersOutput reports whether a command line pipes, redirects or substitutes the output of something that might run
// tests. Then flow may not see all of that output, and more of it could change how the line ends.
func filtersOutput(line string) bool {
	script, err := shell.Parse(line)
	return err != nil || script.Contains(capturesTests)
}

func capturesTests(s *shell.Statement) bool {
	if s.Kind == shell.Pipe {
		words := s.Right.Call().Words
		passesAllOn := len(words) > 0 && words[0] == "tee" && len(s.Right.Redirects) == 0
		return !passesAllOn && s.Left.Contains(mightRunTests)
	}
	captures := s.Kind == shell.Substitution || slices.ContainsFunc(s.Redirects, divertsOutput)
	if captures && s.Contains(mightRunTests) {
		return true
	}
	inline := s.Call().Inline
	return inline != "" && (!shell.IsKnown(inline) || filtersOutput(inline))
}

// divertsOutput lets input and 2>&1 through: the output still goes where it went.
func divertsOutput(r shell.Redirect) bool {
	if r.Kind == shell.ToDescriptor {
		return !oneOf(r.Target.Value, "1 2")
	}
	return r.Kind != shell.FromFile && r.Kind != shell.FromText
}

// keepAdditions returns what to insert where, to put each addition in front of a value that the line itself gives
// the variable, as in `PYTHONPATH=src pytest`.
func keepAdditions(line string, script shell.Script, additions []addition) map[int]string {
	inserts := map[int]string{}
	script.Walk(func(s *shell.Statement) {
		for _, a := range additions {
			for _, start := range valuesGiven(line, s, a.variable) {
				inserts[start] = quote(a.value + a.separator)
				if a.separator == ":" { // after which the shell expands a tilde only if it is bare
					inserts[start] = quote(a.value) + a.separator
				}
			}
		}
	})
	return inserts
}

func quote(word string) string { return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'" }

// insert returns a line with texts put in before some of its bytes.
func insert(line string, inserts map[int]string) string {
	var kept strings.Builder
	for i := range len(line) {
		kept.WriteString(inserts[i])
		kept.WriteByte(line[i])
	}
	return kept.String()
}

// valuesGiven returns where in the line a statement gives a variable a value that owes nothing to its old one.
func valuesGiven(line string, s *shell.Statement, variable string) (starts []int) {
	replaces := func(value string) bool {
		return strings.Trim(value, `'"`) != "" && !strings.Contains(value, variable)
	}
	isEnv := len(s.Args) > 0 && s.Args[0].Value == "env"
	for _, word := range s.Words {
		value := line[word.Start:word.End]
		before, assigned := strings.CutSuffix(line[:word.Start], variable+"=")
		assigned = assigned && (before == "" || strings.ContainsAny(before[len(before)-1:], " \t\n;&|("))
		if isEnv && !assigned {
			value, assigned = strings.CutPrefix(value, variable+"=")
		}
		if assigned && replaces(value) {
			starts = append(starts, word.End-len(value))
		}
	}
	return starts
}
