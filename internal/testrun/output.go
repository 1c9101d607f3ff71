package testrun

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strings"
	"sync"

	"github.com/charmbracelet/x/ansi"
)

const (
	bufferSize = 64 << 10
	maxLine    = 4 << 10 // runners put what matters at the start of a line
)

// account is what one runner's output has said.
type account struct {
	Results
	name string
	at   *position

	// surelyVerbose is true if go test is known to have been given its flag.
	surelyVerbose bool
}

// position is the line of output that is being read.
type position struct {
	number int // blank lines are not counted
	indent int
}

// recognise notes that the runner has spoken.
func (a *account) recognise() { a.Runner = a.name }

// count adds tests that the runner does not name.
func (a *account) count(counts Counts) {
	a.recognise()
	a.Unnamed = a.Unnamed.plus(counts.beyond(Counts{}))
}

// The actions that many runners' rules share.

func (a *account) ranNothing([]string) { a.recognise() }

func (a *account) didNotLoad([]string) {
	a.recognise()
	a.LoadError = true
}

func (a *account) doubts(why string) func([]string) {
	return func([]string) { a.Doubt = why }
}

// mayNotHaveLoaded is for errors that a plain build prints too. They count only if a runner shows up, and runs no test.
func (a *account) mayNotHaveLoaded([]string) { a.buildError = true }

// summary reads a line such as "1 failed, 2 passed".
func (a *account) summary(match []string) {
	line := match[0]
	a.count(Counts{count(line, "passed"), count(line, "failed"), count(line, "skipped", "todo", "expected")})
}

// listener reads one runner's output.
type listener struct {
	rules  []rule
	finish func()      // if set, it is called after the last line
	inTest func() bool // if set, it reports whether a test is printing. No later runner hears those lines
}

// A rule recognises one kind of line. The pattern is tried only on lines that pass
// the cheap tests before it, which keeps reading fast.
type rule struct {
	prefixes string // separated by "|"; a ruler or a count may come before them
	suffix   string // instead of prefixes, for lines that can begin with anything
	contains string
	pattern  string
	then     func(match []string) // without a pattern, the match is the line
}

// patterns holds those that have been compiled. Most commands need few of them.
var patterns sync.Map

func compiled(pattern string) *regexp.Regexp {
	known, found := patterns.Load(pattern)
	if !found {
		known, _ = patterns.LoadOrStore(pattern, regexp.MustCompile(pattern))
	}
	return known.(*regexp.Regexp)
}

func (r *rule) try(line, text string) {
	if !strings.HasSuffix(text, r.suffix) || r.prefixes != "" && !r.begins(text) || !strings.Contains(line, r.contains) {
		return
	}
	if r.pattern == "" {
		r.then([]string{line})
		return
	}
	if match := compiled(r.pattern).FindStringSubmatch(line); match != nil {
		r.then(match)
	}
}

func (r *rule) begins(text string) bool {
	if strings.IndexByte(r.prefixes, text[0]) < 0 {
		return false
	}
	for prefix := range strings.SplitSeq(r.prefixes, "|") {
		if strings.HasPrefix(text, prefix) {
			return true
		}
	}
	return false
}

// readOutput returns what each of the runners said in a command's output, in their order.
func readOutput(output io.Reader, known []runner, surelyVerbose bool) ([]Results, error) {
	at := &position{}
	accounts := make([]account, len(known))
	listeners := make([]listener, len(known))
	for i, r := range known {
		accounts[i] = account{name: r.name, at: at, surelyVerbose: surelyVerbose}
		listeners[i] = r.listen(&accounts[i])
	}
	err := eachLine(output, func(line string, indent int) {
		at.number++
		at.indent = indent
		hear(listeners, line)
	})
	if err != nil {
		return nil, fmt.Errorf("read the tests' output: %w", err)
	}
	results := make([]Results, len(known))
	for i := range known {
		if listeners[i].finish != nil {
			listeners[i].finish()
		}
		results[i] = accounts[i].Results
	}
	return results, nil
}

func hear(listeners []listener, line string) {
	text := strings.TrimLeft(line, " =0123456789")
	if text == "" {
		return
	}
	for _, l := range listeners {
		for i := range l.rules {
			l.rules[i].try(line, text)
		}
		if l.inTest != nil && l.inTest() {
			return
		}
	}
}

// eachLine visits the lines that are not blank, without their colours and margins.
// A carriage return is a line break, since progress displays redraw with it.
func eachLine(output io.Reader, visit func(line string, indent int)) error {
	in := bufio.NewReaderSize(output, bufferSize)
	for continued := false; ; {
		chunk, err := in.ReadSlice('\n')
		if continued {
			chunk = nil
		}
		for raw := range bytes.SplitSeq(chunk, []byte("\r")) {
			line := string(raw[:min(len(raw), maxLine)])
			if strings.IndexByte(line, ansi.ESC) >= 0 {
				line = ansi.Strip(line)
			}
			if trimmed := strings.TrimSpace(line); trimmed != "" {
				visit(trimmed, len(line)-len(strings.TrimLeft(line, " ")))
			}
		}
		continued = errors.Is(err, bufio.ErrBufferFull)
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil && !continued {
			return err
		}
	}
}
