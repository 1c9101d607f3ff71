package testrun

import (
	"bytes"
	"errors"
	"io"
	"path/filepath"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/rogpeppe/go-internal/txtar"
)

func describe(r Results) string {
	counts := r.Counts()
	words := "ran"
	switch {
	case r.Runner == "":
		words = "unrecognised"
	case r.RanNothing():
		words = "nothing"
	case counts.Passed+counts.Failed == 0:
		words = "ran presumed"
	}
	if counts.Failed > 0 {
		words += " failed"
	}
	if r.LoadError {
		words += " load"
	}
	if r.Unfinished {
		words += " unfinished"
	}
	return words
}

// read returns the results of a command that no probe reached.
func read(output io.Reader) (Results, error) {
	return (&Watch{runners: runners(), command: Command{Root: "/project"}}).Results(output)
}

// A sample is one command's output. In testdata it is named "RESULTS: COMMAND".
type sample struct{ name, want, output string }

func samples(t *testing.T) (all []sample) {
	t.Helper()
	paths, err := filepath.Glob("testdata/*.txtar")
	if err != nil || len(paths) == 0 {
		t.Fatalf("no samples: %v", err)
	}
	for _, path := range paths {
		archive, err := txtar.ParseFile(path)
		if err != nil {
			t.Fatal(err)
		}
		for _, file := range archive.Files {
			want, command, _ := strings.Cut(file.Name, ": ")
			all = append(all, sample{filepath.Base(path) + ": " + command, want, string(file.Data)})
		}
	}
	return all
}

func mustRead(t *testing.T, output string) Results {
	t.Helper()
	results, err := read(strings.NewReader(output))
	if err != nil {
		t.Fatal(err)
	}
	return results
}

func TestRead(t *testing.T) {
	for _, s := range samples(t) {
		for form, output := range map[string]string{
			"as printed":             s.output,
			"with CRLF":              strings.ReplaceAll(s.output, "\n", "\r\n"),
			"with no final newline":  strings.TrimSuffix(s.output, "\n"),
			"after a very long line": strings.Repeat("#", 3*bufferSize) + "\n" + s.output,
		} {
			got := mustRead(t, output)
			if describe(got) != s.want {
				t.Errorf("%s, %s: got %+v, want %s", s.name, form, got, s.want)
			}
		}
	}
}

// A command may start several runs. One that ran tests is enough, and empty ones never add up to one.
func TestReadSeveralRuns(t *testing.T) {
	all := samples(t)
	for _, empty := range all {
		if empty.want != "nothing" {
			continue
		}
		for _, other := range all {
			if other.want != "ran" && other.want != "nothing" {
				continue
			}
			if strings.Contains(other.name, "gotestsum") && strings.Contains(empty.name, "go test") {
				continue // the two together read as one verbose gotestsum run, whose total counts parents
			}
			for _, output := range []string{empty.output + other.output, other.output + empty.output} {
				if got := mustRead(t, output); got.RanNothing() != (other.want == "nothing") {
					t.Errorf("%s with %s: got %+v", empty.name, other.name, got)
				}
			}
		}
	}
}

func TestReadReportsReaderError(t *testing.T) {
	if _, err := read(iotest.ErrReader(io.ErrClosedPipe)); !errors.Is(err, io.ErrClosedPipe) {
		t.Errorf("got %v, want the reader's error", err)
	}
}

func BenchmarkRead(b *testing.B) {
	output := bytes.Repeat([]byte("=== RUN   TestA\n    a_test.go:12: some ordinary line of logging\n--- PASS: TestA (0.00s)\n"), 1<<16)
	b.SetBytes(int64(len(output)))
	for b.Loop() {
		if _, err := read(bytes.NewReader(output)); err != nil {
			b.Fatal(err)
		}
	}
}
