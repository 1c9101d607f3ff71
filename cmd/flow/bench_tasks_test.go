//go:build linux

package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"flow/ledger"
)

// fill sets flow up, and gives it that many tasks, T-1 and on. flow ingests the first. The
// others are copies of it under their own ids, and one git process writes all their traces.
func (w workbench) fill(b *testing.B, tasks int) {
	w.write(b, "../ticket.txt", "The report has to open in a spreadsheet.\n")
	w.run(b, w.flow, "init")
	w.run(b, w.flow, "ingest", "T-1", "--title", "Export report T-1 as CSV", "--file", "../ticket.txt")
	first := map[string]string{}
	for _, name := range []string{"events.jsonl", "task.json", ledger.ProgressFile, ledger.TicketFile} {
		content, err := os.ReadFile(filepath.Join(w.dir, ".flow/tasks/T-1", name))
		if err != nil {
			b.Fatal(err)
		}
		first[name] = string(content)
	}

	var traces strings.Builder
	for i := 2; i <= tasks; i++ {
		id := fmt.Sprint("T-", i)
		fmt.Fprintf(&traces, "commit refs/flow/tasks/%s\ncommitter flow <flow@localhost> now\ndata <<END\n%[1]s: ingested by script:shell\nEND\n", id)
		for name, content := range first {
			content = strings.ReplaceAll(content, "T-1", id)
			w.write(b, filepath.Join(".flow/tasks", id, name), content)
			fmt.Fprintf(&traces, "M 644 inline %s\ndata %d\n%s\n", name, len(content), content)
		}
	}
	importer := w
	importer.input = traces.String()
	importer.run(b, "git", "fast-import", "--quiet", "--date-format=now")
	w.run(b, w.flow, "note", "T-1", "This write indexes them all.")
}

// develop takes T-1 into developing, and returns its worktree.
func (w workbench) develop(b *testing.B) string {
	w.write(b, ".flow/tasks/T-1/spec/spec.md", "### R1: The file exists\n#### Scenario: always\nIt is there.\n")
	w.write(b, ".flow/tasks/T-1/contract.json", `{"version":1,"task":"T-1","requirements":[{"id":"R1","statement":"It exists","command":"test -f done.txt"}]}`)
	w.run(b, w.flow, "triage", "T-1", "--type", "feature", "--complexity", "small")
	w.run(b, w.flow, "advance", "T-1", "--to", "developing")
	return filepath.Join(w.dir+".flow", "T-1")
}

// BenchmarkHook answers a tool call that is allowed, at 1,000 tasks.
func BenchmarkHook(b *testing.B) {
	w := newWorkbench(b)
	w.fill(b, 1000)
	worktree := w.develop(b)
	trials, ratios := []trial{w.version(b)}, []ratio{}
	for _, call := range []struct{ name, fields string }{
		{"hook, shell", `"tool_name":"Bash","tool_input":{"command":"git status && go test ./... | tail"}`},
		{"hook, write", `"tool_name":"Write","tool_input":{"file_path":"done.txt","content":"done"}`},
	} {
		w.input = fmt.Sprintf(`{"hook_event_name":"PreToolUse","session_id":"s","cwd":%q,%s}`, worktree, call.fields)
		trials, ratios = append(trials, w.trial(b, call.name, w.flow, "hook", "claude")), append(ratios, ratio{call.name, versionTrial, 2})
	}
	reportRatio(race(b, trials...), ratios...)
}

// BenchmarkTasks reads and writes at 1,000 tasks. Each round triages another, so it allows 999 rounds.
func BenchmarkTasks(b *testing.B) {
	w := newWorkbench(b)
	w.fill(b, 1000)
	timings := race(b, w.version(b),
		w.trial(b, "show", w.flow, "show", "T-1000"),
		w.trial(b, "next", w.flow, "next", "T-1000"),
		w.trial(b, "board --json", w.flow, "board", "--json"),
		w.trial(b, "ingest", w.flow, "ingest", "NEW-{round}", "--title", "Export as CSV"),
		w.trial(b, "note", w.flow, "note", "T-1000", "The header is written."),
		w.trial(b, "triage", w.flow, "triage", "T-{round}", "--type", "feature", "--complexity", "small"),
	)
	reportRatio(timings, ratio{"show", versionTrial, 2}, ratio{"next", versionTrial, 2}, ratio{"board --json", versionTrial, 2},
		ratio{"ingest", versionTrial, 3.5}, ratio{"note", versionTrial, 3.5}, ratio{"triage", versionTrial, 3.5})
}

// lengthen gives a task that many more events.
func (w workbench) lengthen(b *testing.B, id ledger.TaskID, events int) {
	tasks, err := ledger.Open(b.Context(), w.dir, ledger.Options{})
	if err != nil {
		b.Fatal(err)
	}
	notes := make([]ledger.Entry, events)
	for i := range notes {
		words := fmt.Sprintf("Row %d of the export is checked.", i)
		notes[i] = ledger.Entry{Actor: "script:shell", Summary: words, Detail: ledger.Noted{Text: words}}
	}
	if _, err := tasks.Append(b.Context(), id, notes...); err != nil {
		b.Fatal(err)
	}
}

// BenchmarkScale sets 10,000 tasks, and 10,000 events in one task, against 1,000 tasks.
func BenchmarkScale(b *testing.B) {
	usual := newWorkbench(b)
	many, long := usual.another(b), usual.another(b)
	usual.fill(b, 1000)
	many.fill(b, 10000)
	long.fill(b, 1000)
	long.lengthen(b, "T-1", 10000)

	var trials []trial
	var ratios []ratio
	larger := map[string]workbench{"10k tasks": many, "10k events": long}
	for _, row := range []struct {
		args  []string
		sizes []string
		aim   float64
	}{
		{[]string{"show", "T-1"}, []string{"10k tasks", "10k events"}, 2},
		{[]string{"note", "T-1", "The header is written."}, []string{"10k tasks", "10k events"}, 2},
		{[]string{"board"}, []string{"10k tasks"}, 12},
		{[]string{"audit"}, []string{"10k tasks"}, 12},
	} {
		verb, command := row.args[0], append([]string{usual.flow}, row.args...)
		trials = append(trials, usual.trial(b, verb, command...))
		for _, size := range row.sizes {
			name := verb + ", " + size
			trials, ratios = append(trials, larger[size].trial(b, name, command...)), append(ratios, ratio{name, verb, row.aim})
		}
	}
	reportRatio(race(b, trials...), ratios...)
}
