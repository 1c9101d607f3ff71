package clitest

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/rogpeppe/go-internal/testscript"

	"flow/schemas"
)

// scriptCommands are the words that transcripts have beyond testscript's own.
var scriptCommands = map[string]func(*testscript.TestScript, bool, []string){
	"flow":       flow,
	"exits":      exits,
	"sh":         shell,
	"repo":       repo,
	"task":       task,
	"json":       jsonValue,
	"capture":    capture,
	"await":      await,
	"remember":   remember,
	"unchanged":  unchanged,
	"valid":      valid,
	"model":      modelCommand,
	"listen":     listen,
	"bubblewrap": bubblewrap,
	"trackers":   trackers,
}

// flow ARGS... is short for exec flow ARGS..., but cannot run in the background.
func flow(ts *testscript.TestScript, fail bool, args []string) {
	run(ts, fail, "flow", args...)
}

// run runs a program that must succeed or, if fail is set, must start and then fail.
func run(ts *testscript.TestScript, fail bool, program string, args ...string) {
	err := ts.Exec(program, args...)
	_, failed := errors.AsType[*exec.ExitError](err)
	switch {
	case fail && err == nil:
		ts.Fatalf("%s: unexpected success", program)
	case fail && failed:
	case err != nil:
		ts.Fatalf("%s: %v", program, err)
	}
}

// exits CODE PROGRAM ARGS... runs a program that must end with that code.
func exits(ts *testscript.TestScript, _ bool, args []string) {
	code := 0
	err := ts.Exec(args[1], args[2:]...)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		code = exit.ExitCode()
	} else {
		ts.Check(err)
	}
	if strconv.Itoa(code) != args[0] {
		ts.Fatalf("exit code %d, want %s", code, args[0])
	}
}

// sh LINE runs a shell command line.
func shell(ts *testscript.TestScript, fail bool, args []string) {
	run(ts, fail, "sh", "-ec", args[0])
}

// repo [DIR] commits the folder (by default "repo"), enters it and sets flow
// up. $TASKS is then the ledger's folder of tasks, and $TREES that of worktrees.
func repo(ts *testscript.TestScript, _ bool, args []string) {
	dir := ts.MkAbs(append(args, "repo")[0])
	ts.Check(os.MkdirAll(dir, 0o777))
	ts.Check(ts.Chdir(dir))
	shell(ts, false, []string{"git init -q && echo sample >README && git add -A && git commit -qm Start && flow init"})
	ts.Setenv("REPO", dir)
	ts.Setenv("TASKS", filepath.Join(dir, ".flow", "tasks"))
	ts.Setenv("TREES", dir+".flow")
}

// task ID STATE takes a new task to a state. Its one requirement is that the
// file ID.txt exists; a spec.md or contract.json in $WORK/ID replaces that.
func task(ts *testscript.TestScript, _ bool, args []string) {
	id, dir := args[0], filepath.Join(ts.Getenv("TASKS"), args[0])
	flow := func(args ...string) { run(ts, false, "flow", args...) }
	write := func(path, content string) {
		if own, err := os.ReadFile(filepath.Join(ts.Getenv("WORK"), id, filepath.Base(path))); err == nil {
			content = string(own)
		}
		ts.Check(os.WriteFile(path, []byte(content), 0o666))
	}
	for state := range strings.FieldsSeq("ingested triaged specified contracted developing verifying reviewed committed") {
		switch state {
		case "ingested":
			flow("ingest", id, "--title", "Add "+id)
		case "triaged":
			flow("triage", id, "--type", "feature", "--complexity", "small")
		case "specified":
			write(filepath.Join(dir, "spec", "spec.md"), "### R1: The file exists\n#### Scenario: always\nIt is there.\n")
			write(filepath.Join(dir, "contract.json"), fmt.Sprintf(
				`{"version":1,"task":%q,"requirements":[{"id":"R1","statement":"The file exists","command":"test -f %s.txt"}]}`, id, id))
			flow("advance", id)
		case "verifying":
			write(filepath.Join(ts.Getenv("TREES"), id, id+".txt"), "done\n")
			flow("advance", id)
		case "reviewed":
			flow("review", id, "--pass", "--actor", "human:owner")
		default:
			flow("advance", id)
		}
		if state == args[1] {
			return
		}
	}
	ts.Fatalf("task: cannot go to %s", args[1])
}

// json PATH WANT... compares values in the one JSON document on stdout. A path
// is keys and indexes joined by dots, and len is a length.
func jsonValue(ts *testscript.TestScript, _ bool, args []string) {
	var document any
	ts.Check(json.Unmarshal([]byte(ts.ReadFile("stdout")), &document))
	for ; len(args) > 0; args = args[2:] {
		value := document
		for key := range strings.SplitSeq(args[0], ".") {
			switch container := value.(type) {
			case map[string]any:
				if value = container[key]; key == "len" {
					value = len(container)
				}
			case []any:
				if index, err := strconv.Atoi(key); err == nil && index < len(container) {
					value = container[index]
				} else if value = nil; key == "len" {
					value = len(container)
				}
			default:
				value = nil
			}
		}
		if got := fmt.Sprint(value); got != args[1] {
			ts.Fatalf("%s is %q, want %q", args[0], got, args[1])
		}
	}
}

// capture NAME sets a variable to the last command's output.
func capture(ts *testscript.TestScript, _ bool, args []string) {
	ts.Setenv(args[0], strings.TrimSpace(ts.ReadFile("stdout")))
}

// await FILE waits for a background process to make a file.
func await(ts *testscript.TestScript, _ bool, args []string) {
	for deadline := time.Now().Add(time.Minute); time.Now().Before(deadline); time.Sleep(10 * time.Millisecond) {
		if _, err := os.Stat(ts.MkAbs(args[0])); err == nil {
			return
		}
	}
	ts.Fatalf("%s never appeared", args[0])
}

// remember DIR notes every file under a folder, for unchanged to compare with.
func remember(ts *testscript.TestScript, _ bool, args []string) {
	ts.Setenv("REMEMBERED_DIR", ts.MkAbs(args[0]))
	ts.Setenv("REMEMBERED", listing(ts))
}

func unchanged(ts *testscript.TestScript, _ bool, _ []string) {
	if before, now := ts.Getenv("REMEMBERED"), listing(ts); before != now {
		ts.Fatalf("files changed from\n%s\nto\n%s", before, now)
	}
}

func listing(ts *testscript.TestScript) string {
	var files strings.Builder
	ts.Check(filepath.WalkDir(ts.Getenv("REMEMBERED_DIR"), func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() && !strings.Contains(filepath.ToSlash(path), "/.git/flow/locks/") {
			fmt.Fprintf(&files, "%s %.4x\n", path, sha256.Sum256([]byte(ts.ReadFile(path))))
		}
		return err
	}))
	return files.String()
}

// valid holds every file of the ledger against its schema.
func valid(ts *testscript.TestScript, _ bool, _ []string) {
	for pattern, schema := range map[string]schemas.Name{
		"../index.json": schemas.Index, "*/task.json": schemas.Task, "*/contract.json": schemas.Contract, "*/events.jsonl": schemas.Event,
	} {
		paths, err := filepath.Glob(filepath.Join(ts.Getenv("TASKS"), pattern))
		if err != nil || len(paths) == 0 {
			ts.Fatalf("no file matches %s: %v", pattern, err)
		}
		for _, path := range paths {
			documents := [][]byte{[]byte(ts.ReadFile(path))}
			if schema == schemas.Event {
				documents = bytes.Split(bytes.TrimSpace(documents[0]), []byte("\n"))
			}
			for _, document := range documents {
				if violations, err := schema.Validate(document); err != nil || len(violations) > 0 {
					ts.Fatalf("%s: %v %v\n%s", path, err, violations, document)
				}
			}
		}
	}
}

// listen PORT holds a loopback port until the transcript ends.
func listen(ts *testscript.TestScript, _ bool, args []string) {
	listener, err := net.Listen("tcp", "127.0.0.1:"+args[0])
	ts.Check(err)
	ts.Defer(func() { _ = listener.Close() })
}
