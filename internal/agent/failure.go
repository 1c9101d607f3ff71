package agent

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"flow/internal/host"
	"flow/internal/problem"
	"flow/internal/proc"
	"flow/internal/text"
)

// Failure is a process that gave no answer. It is never a verdict.
type Failure struct{ Cause, Remedy string }

func (f *Failure) Error() string { return f.Cause }

// Advice makes a Failure a problem.Cause.
func (f *Failure) Advice() (problem.Kind, string) { return problem.CannotRun, f.Remedy }

// A shell's exit codes.
const (
	exitNotExecutable = 126
	exitNotFound      = 127
	exitSignal        = 128 // plus the signal's number
	lastSignal        = 15  // SIGTERM. A higher code is more likely an HTTP status, of which only a byte is left
)

// symptom tells a kind of trouble from the error of a process that is already known to have failed.
type symptom struct {
	words  *regexp.Regexp
	cause  string
	remedy func(host.CLI) string
}

var symptoms = sync.OnceValue(func() []symptom {
	const status = `(status|code|error|http)\W{0,3}`
	return []symptom{{
		regexp.MustCompile(`(?i)rate.?limit|usage limit|hit your .*limit|too many requests|quota|resource.exhausted|overloaded|credit balance|` + status + `(429|529)\b`),
		"it hit a rate or usage limit",
		func(host.CLI) string {
			return "Wait until the limit resets, or choose another model, then run the command again."
		},
	}, {
		regexp.MustCompile(`(?i)not (logged|signed) in|\b(run|please) .{0,20}log ?in\b|unauthori[sz]ed|authenticat|auth method|(invalid|missing|incorrect) api.?key|api key not valid|` + status + `401\b`),
		"it is not logged in",
		func(cli host.CLI) string { return cli.Login + ", then run the command again." },
	}, {
		regexp.MustCompile(`(?i)(unknown|unexpected|unrecognized) (option|argument|flag)`),
		"it rejected its command line",
		func(host.CLI) string {
			return "Update the CLI, correct the agent's `args`, or give it a `command` that this version accepts."
		},
	}}
})

// lastWords returns where a process that failed may have said why: its stderr, or else the end of a plain command's stdout.
func (a Agent) lastWords(result host.Result, stderr *capture) string {
	words := strings.TrimSpace(string(stderr.bytes()))
	if words == "" && a.Preset == noPreset {
		return result.Text[max(0, len(result.Text)-stderrLimit):]
	}
	return words
}

// failed explains a process that reported an error or exited with one.
func failed(cli host.CLI, code int, complaint, lastWords string) *Failure {
	const linesConsulted = 10 // earlier ones tend to be progress, or trouble that it got over
	lines := strings.FieldsFunc(lastWords, func(r rune) bool { return r == '\n' || r == '\r' })
	lines = slices.DeleteFunc(lines, func(line string) bool { return strings.TrimSpace(line) == "" })
	lines = lines[max(0, len(lines)-linesConsulted):]
	if complaint != "" {
		lines = []string{complaint}
	}
	var last string
	if len(lines) > 0 {
		last = lines[len(lines)-1]
	}

	switch {
	case complaint != "": // the client's own word comes before a guess from its exit code
	case code == exitNotFound || code == exitNotExecutable:
		return &Failure{quoting("a program is missing or cannot be run", last), "Install it, or correct the agent's `command`."}
	case code > exitSignal && code <= exitSignal+lastSignal:
		return &Failure{fmt.Sprintf("it was killed by signal %d", code-exitSignal), "Check that the machine has memory to spare, then run the command again."}
	}
	for _, line := range slices.Backward(lines) {
		for _, known := range symptoms() {
			if known.words.MatchString(line) {
				return &Failure{quoting(known.cause, line), known.remedy(cli)}
			}
		}
	}
	cause := "it reported an error"
	if code != 0 {
		cause = fmt.Sprintf("it exited with code %d", code)
	}
	return &Failure{quoting(cause, last), "Put right what it reports, then run the command again."}
}

// quoting adds the process's own words, on one line. It cuts only between words, as half a secret would escape redaction.
func quoting(cause, said string) string {
	const limit = 400
	separator := ": "
	for word := range strings.FieldsSeq(strings.ToValidUTF8(said, "?")) {
		if len(cause)+len(word) > limit {
			return cause + separator + "..."
		}
		cause, separator = cause+separator+word, " "
	}
	return cause
}

// notFinished explains a process that never started or was ended.
func (a Agent) notFinished(cli host.CLI, err error) *Failure {
	switch {
	case errors.Is(err, proc.ErrTimeout):
		return &Failure{fmt.Sprintf("it timed out after %s", a.Timeout), "Raise the agent's `timeout` in the config, or split the task."}
	case errors.Is(err, proc.ErrNotFound) && a.Command == "":
		return &Failure{cli.Programs[0] + " is not on the PATH", "Install it, or give the agent a `command` with its full path."}
	}
	return &Failure{"it did not start: " + err.Error(), "Check that its program can be run and that its folder exists."}
}

// usedTools rejects the answer of a judge that has looked beyond its prompt, or tried to.
func usedTools(tools []string) *Failure {
	return &Failure{
		quoting("its answer is rejected, since it may use no tool and called", text.List(tools)),
		"Run the command again. If this recurs, check that no `args` or `command` gives it tools, or choose another preset.",
	}
}

func unreadable(flaw string) *Failure {
	return &Failure{"its answer cannot be read: " + flaw, "Run the command again. If this recurs, check that the agent prints its answer on stdout, in its preset's format if it has one."}
}

func unknownPreset(preset Preset) *Failure {
	names := host.Names()
	slices.Sort(names)
	return &Failure{fmt.Sprintf("there is no preset %q", preset), "Choose one of " + text.List(names) + ", or give a `command` alone."}
}
