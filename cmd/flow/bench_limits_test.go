//go:build linux

package main

import (
	"fmt"
	"strings"
	"testing"
)

// verified returns a task's worktree, in which a number of files are edited and have passed.
func (w workbench) verified(b *testing.B, files int, edit string, maxBundle int) workbench {
	w = w.another(b)
	writeAll := func(content string) {
		for file := range files {
			w.write(b, fmt.Sprintf("d%d/f%d.txt", file/50, file), fmt.Sprintln("file", file)+content)
		}
	}
	writeAll("old\n")
	w.write(b, ".flow/config.yaml", fmt.Sprintf("%sreview: {max_bytes: %d}\n", idleGates, maxBundle))
	w.commit(b)
	w.fill(b, 1)
	w.dir = w.develop(b)
	w.write(b, "done.txt", "")
	writeAll(edit)
	w.run(b, w.flow, "verify")
	return w
}

// BenchmarkBundle builds the reviewer's bundle of 100 and of 1,000 edited files.
func BenchmarkBundle(b *testing.B) {
	w := newWorkbench(b)
	bundle := func(name string, files int) trial {
		return w.verified(b, files, strings.Repeat("a new line\n", 20), 4<<20).trial(b, name, w.flow, "review", "T-1", "--bundle")
	}
	const few, many = "bundle, 100 files", "bundle, 1,000 files"
	reportCPURatio(race(b, bundle(few, 100), bundle(many, 1000)), ratio{many, few, 15})
}

// BenchmarkLimits gives flow input that is oversize, endless or deeply nested.
func BenchmarkLimits(b *testing.B) {
	w := newWorkbench(b).verified(b, 100, strings.Repeat("one of the many lines of a large file\n", 25000), 400_000)
	const depth = 4000
	w.write(b, "../nested.md", "# Nested\n"+strings.Repeat("> - [a](", 200_000))
	w.write(b, "../nested.json", `[{"title":"Nested","body":{"type":"doc","content":[`+strings.Repeat(`{"type":"blockquote","content":[`, depth)+
		strings.Repeat(`{"type":"rule"},`, depth)+`{"type":"rule"}`+strings.Repeat("]}", depth)+"]}}]")
	trials := []trial{w.version(b)}
	for _, row := range []struct {
		name, line string
		code       int
	}{
		{"bundle of 95 MB", "$0 review T-1 --bundle", 3},
		{"endless tickets", "yes | $0 ingest --from -", 2},
		{"endless hook input", "yes | $0 hook claude", 0},
		{"nested Markdown", "$0 ingest --dry-run --from ../nested.md", 0},
		{"nested Jira ticket", "$0 ingest --dry-run --from ../nested.json", 0},
	} {
		trials = append(trials, w.trial(b, row.name, "sh", "-c", fmt.Sprintf("%s; test $? = %d", row.line, row.code), w.flow))
	}
	timings := race(b, trials...)
	for _, each := range trials[1:] {
		took := timings[each.name]
		megabytes := float64(took.peak) / 1e6
		fmt.Printf("%-22s %7.1f ms, %7.1f ms of CPU, %4.0f MB%s\n", each.name, took.median.Seconds()*1e3, took.cpu.Seconds()*1e3, megabytes, against(megabytes, 200))
	}
}
