package testrun_test

import (
	"bytes"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"flow/internal/proc"
	"flow/internal/testrun"
)

// TestRealRunners runs the commands of testdata/live. An archive's comment is a probe for its runner, and then
// blocks of a line "$ COMMAND" and the results that it must give. Its files are the project.
func TestRealRunners(t *testing.T) {
	paths, err := filepath.Glob("testdata/live/*.txtar")
	if err != nil || len(paths) == 0 {
		t.Fatalf("no archives: %v", err)
	}
	for _, path := range paths {
		t.Run(strings.TrimSuffix(filepath.Base(path), ".txtar"), func(t *testing.T) {
			t.Parallel()
			archive, err := txtar.ParseFile(path)
			must(t, err)
			dir := t.TempDir()
			must(t, txtar.Write(archive, dir))
			blocks := strings.Split(string(archive.Comment), "\n$ ")
			if code, _ := run(t, dir, blocks[0], nil); code != 0 {
				// Debian's jest starts only under Debian's own Node, so CI cannot count on it.
				if os.Getenv("FLOW_TEST_RUNNERS") == "required" && filepath.Base(path) != "jest.txtar" {
					t.Fatalf("the runner is required, and this fails: %s", blocks[0])
				}
				t.Skipf("this fails: %s", blocks[0])
			}
			for _, block := range blocks[1:] {
				line, want, _ := strings.Cut(block, "\n")
				line, reports, _ := strings.Cut(line, " # results: ")
				got, output := watch(t, dir, line, reports)
				if got != strings.TrimSpace(want) {
					t.Errorf("$ %s\n%s\nwant:\n%s\noutput:\n%s", line, got, want, output)
				}
			}
		})
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// environment leads to the runners that Debian installs.
func environment() proc.Env {
	return proc.Env(os.Environ()).With(map[string]string{
		"PYTHONDONTWRITEBYTECODE": "1", "PYTHON": "/usr/bin/python3", "NODE_PATH": "/usr/share/nodejs",
	})
}

func run(t *testing.T, dir, line string, variables map[string]string) (code int, output string) {
	t.Helper()
	var printed bytes.Buffer
	code, err := proc.Run(t.Context(), proc.Command{
		Args: proc.Shell(line), Dir: dir, Env: environment().With(variables), Stdout: &printed, Stderr: &printed,
	})
	must(t, err)
	return code, printed.String()
}

// watch runs a line, and describes its results.
func watch(t *testing.T, dir, line, reports string) (description, output string) {
	t.Helper()
	w, err := testrun.Begin(testrun.Command{Line: line, Root: dir, Dir: dir, Getenv: environment().Get, Reports: reports})
	must(t, err)
	defer w.Close()
	code, output := run(t, dir, w.Line, w.Variables)
	results, err := w.Results(strings.NewReader(output))
	must(t, err)

	var lines []string
	for _, test := range results.Tests {
		lines = append(lines, string(test.Outcome)+" "+test.String())
	}
	slices.Sort(lines)
	for _, flag := range []struct {
		words string
		holds bool
	}{
		{"unnamed pass", results.Unnamed.Passed > 0}, {"unnamed failure", results.Unnamed.Failed > 0},
		{"opaque", results.Opaque}, {"load error", results.LoadError}, {"unfinished", results.Unfinished},
		{"ran nothing", results.RanNothing()}, {results.NoReport, results.NoReport != ""},
		{"no runner", results.Runner == ""}, {"exit 0", code == 0},
	} {
		if flag.holds {
			lines = append(lines, flag.words)
		}
	}
	return strings.Join(lines, "\n"), output
}

func TestAnAssignmentInTheLineKeepsItsOwnValue(t *testing.T) {
	probes := regexp.MustCompile(`\S*flow-probes-\d+/python`)
	for line, want := range map[string]string{
		`PYTHONPATH=src printenv PYTHONPATH`:             "PROBE:src",
		`export PYTHONPATH="a b"; printenv PYTHONPATH`:   "PROBE:a b",
		`env PYTHONPATH=src printenv PYTHONPATH`:         "PROBE:src",
		`PYTHONPATH=~/lib printenv PYTHONPATH`:           "PROBE:" + os.Getenv("HOME") + "/lib",
		`PYTHONPATH= printenv PYTHONPATH`:                "",
		`MY_PYTHONPATH=src printenv MY_PYTHONPATH`:       "src",
		`expr 'x PYTHONPATH=src'; expr PYTHONPATH=other`: "x PYTHONPATH=src\nPYTHONPATH=other",
	} {
		_, output := watch(t, t.TempDir(), line, "")
		if got := probes.ReplaceAllString(strings.TrimSpace(output), "PROBE"); got != want {
			t.Errorf("%s printed %q, want %q", line, got, want)
		}
	}
}

func TestStoredGoFlagsStay(t *testing.T) {
	file := filepath.Join(t.TempDir(), "env")
	must(t, os.WriteFile(file, []byte("GOPROXY=off\nGOFLAGS=-tags=slow\n"), 0o600))
	w, err := testrun.Begin(testrun.Command{Line: "make test", Getenv: proc.Env{"GOENV=" + file}.Get})
	must(t, err)
	defer w.Close()
	if got := w.Variables["GOFLAGS"]; got != "-test.v -tags=slow" {
		t.Errorf("GOFLAGS is %q", got)
	}
}
