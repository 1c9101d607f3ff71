package agent

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"time"

	"flow/internal/host"
	"flow/internal/problem"
	"flow/internal/proc"
)

// private gives a request an empty folder and a PATH with a few tools and the given scripts alone.
func private(t *testing.T, request Request, scripts map[string]string) Request {
	t.Helper()
	bin := t.TempDir()
	for _, tool := range []string{"cat", "head", "ls", "sleep", "yes"} {
		path, err := exec.LookPath(tool)
		must(t, err)
		must(t, os.Symlink(path, filepath.Join(bin, tool)))
	}
	for name, script := range scripts {
		must(t, os.WriteFile(filepath.Join(bin, name), []byte("#!/bin/sh\n"+script), 0o777))
	}
	request.Dir, request.Env = t.TempDir(), proc.Env{"PATH=" + bin, "HOME=" + t.TempDir()}
	return request
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// check wants the reply, and a failure that names the cause if one is given.
func check(t *testing.T, got Reply, err error, want Reply, cause string) {
	t.Helper()
	failure, failed := errors.AsType[*Failure](err)
	if cause == "" && err != nil || cause != "" && (!failed || !strings.Contains(failure.Cause, cause) || failure.Remedy == "") {
		t.Errorf("error %v, want %q", err, cause)
	}
	if failed {
		if shown := problem.Explain(err); shown.Kind != problem.CannotRun || shown.Hint != failure.Remedy {
			t.Errorf("the user is shown %+v", *shown)
		}
	}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("reply %+.200v, want %+.200v", got, want)
	}
}

func TestPlainCommand(t *testing.T) {
	big := strings.Repeat("a long prompt\n", 400_000)
	for name, test := range map[string]struct {
		command, prompt, text, cause string
		mode                         Mode
	}{
		"echoes a big prompt":     {command: "cat", prompt: big, text: big},
		"ignores a big prompt":    {command: "echo done", prompt: big, text: "done\n"},
		"leaves its pipes held":   {command: "exec 3<&0; sleep 600 & echo done", prompt: big, text: "done\n"},
		"speaks of limits":        {command: "echo rate limit; echo not logged in >&2", text: "rate limit\n"},
		"works in silence":        {command: "true"},
		"judges in silence":       {command: "echo", mode: Judge, cause: "it is empty"},
		"works with a flood":      {command: "yes | head -c 40000000", text: strings.Repeat("y\n", stdoutLimit/2)},
		"judges with a flood":     {command: "yes | head -c 40000000", mode: Judge, cause: "over 8 MB"},
		"fails after an answer":   {command: "echo fine; echo oops >&2; exit 3", cause: "code 3: oops"},
		"is limited":              {command: "echo HTTP 429 >&2; exit 1", cause: "rate or usage limit"},
		"has no login, on stdout": {command: "echo Not logged in; exit 1", cause: "it is not logged in"},
		"fails at line 429":       {command: "echo a.py line 429 >&2; exit 1", cause: "code 1"},
		"crashes":                 {command: "kill -9 $$", cause: "signal 9"},
		"is missing":              {command: "no-such-program", cause: "a program is missing"},
		"is blank":                {cause: "no preset and no command"},
	} {
		t.Run(name, func(t *testing.T) {
			got, err := Agent{Command: test.command}.Ask(t.Context(), private(t, Request{Mode: test.mode, Prompt: test.prompt}, nil))
			check(t, got, err, Reply{Text: test.text}, test.cause)
		})
	}
}

func TestEnvelopes(t *testing.T) {
	const (
		result  = `{"type":"result",`
		message = `{"type":"item.completed","item":{"type":"agent_message","text":"yes"}}` + "\n"
	)
	yes := Reply{Text: "yes"}
	for _, test := range []struct {
		preset Preset
		stdout string
		want   Reply
		cause  string
	}{
		{"claude", "[warn] old\n{\n" + result + `"result":"yes"}`, yes, ""},
		{"claude", "\uFEFF[\n" + `{"type":"system"},` + "\n" + result + `"result":"yes","usage":"new"}]`, yes, ""},
		{"claude", result + `"result":"prose","structured_output":{"a":1}}`, Reply{Text: `{"a":1}`}, ""},
		{"claude", result + `"subtype":"success","is_error":true,"result":"no","api_error_status":429,"total_cost_usd":2}`, Reply{CostUSD: 2}, "rate or usage limit"},
		{"claude", result + `"subtype":"error_max_turns","usage":{"output_tokens":5}}`, Reply{OutputTokens: 5}, "error_max_turns"},
		{"claude", result + `"result":"ye`, Reply{}, "no result"},
		{"claude", result + `"subtype":"success"}`, Reply{}, "no text"},
		{"claude", strings.Repeat("[\n", 500_000), Reply{}, "no result"},
		{"cursor", result + `"result":"yes"}`, yes, ""},
		{"cursor", result + `"is_error":true,"result":"broke"}`, Reply{}, "broke"},
		{"cursor", `{"type":"assistant","message":{"content":[{"text":"yes"}]}}`, Reply{}, "no result"},
		{"codex", `{"type":"error","message":"rate limit, retrying"}` + "\n" + message + `{"type":"turn.completed"}`, yes, ""},
		{"codex", message, Reply{}, "no completed turn"},
		{"codex", message + `{"type":"turn.failed","error":{"message":"broke"}}`, Reply{}, "broke"},
		{"gemini", "Loaded.\n{\n \"response\": \"yes\", \"error\": null\n}", yes, ""},
		{"gemini", `{"response":"yes","error":{"message":"broke"},"stats":{"models":{"a":{"tokens":{"prompt":1}},"b":{"tokens":{"prompt":2}}}}}`, Reply{InputTokens: 3}, "broke"},
		{"gemini", "yes", Reply{}, "no response"},
		{"other", "yes", Reply{}, `no preset "other"`},
	} {
		t.Run(string(test.preset), func(t *testing.T) {
			request := private(t, Request{Mode: Judge, Prompt: test.stdout, Schema: []byte("{}")}, nil)
			got, err := Agent{Preset: test.preset, Command: "cat"}.Ask(t.Context(), request)
			check(t, got, err, test.want, test.cause)
		})
	}
}

func TestTimeoutKeepsTheLog(t *testing.T) {
	log, err := os.Create(filepath.Join(t.TempDir(), "log"))
	must(t, err)
	got, err := Agent{Command: "echo out; echo err >&2; sleep 600", Timeout: 2 * time.Second}.Ask(t.Context(), private(t, Request{Log: log}, nil))
	check(t, got, err, Reply{}, "timed out after 2s")
	must(t, log.Close())
	if logged, _ := os.ReadFile(log.Name()); string(logged) != "out\nerr\n" && string(logged) != "err\nout\n" {
		t.Errorf("the log has %q", logged)
	}
}

func TestCancellingIsNoFailure(t *testing.T) {
	ctx, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond)
	defer cancel()
	if _, err := (Agent{Command: "sleep 600"}).Ask(ctx, private(t, Request{}, nil)); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("got %v, want the context's error", err)
	}
}

func TestCursorGoesByTwoNames(t *testing.T) {
	says := func(text string) string { return `echo '{"type":"result","result":"` + text + `"}'` }
	ask := func(scripts map[string]string) (Reply, error) {
		return Agent{Preset: "cursor"}.Ask(t.Context(), private(t, Request{}, scripts))
	}
	got, err := ask(map[string]string{"cursor-agent": says("long"), "agent": says("short")})
	check(t, got, err, Reply{Text: "long"}, "")
	got, err = ask(map[string]string{"agent": says("short")})
	check(t, got, err, Reply{Text: "short"}, "")
	got, err = ask(nil)
	check(t, got, err, Reply{}, "cursor-agent is not on the PATH")
}

func TestSchemaFileIsElsewhereAndRemoved(t *testing.T) {
	const codex = `while [ "$1" != --output-schema ]; do shift; done
		[ "$(cat "$2")$(ls -A)" = '{}' ] || exit 1
		echo '{"type":"item.completed","item":{"type":"agent_message","text":"'$2'"}}'
		echo '{"type":"turn.completed"}'`
	got, err := Agent{Preset: "codex"}.Ask(t.Context(), private(t, Request{Mode: Judge, Schema: []byte("{}")}, map[string]string{"codex": codex}))
	must(t, err)
	if _, err := os.Stat(got.Text); !errors.Is(err, os.ErrNotExist) {
		t.Errorf("%s is still there: %v", got.Text, err)
	}
}

func TestCaptureIsBounded(t *testing.T) {
	stream := capture{limit: 10}
	for range 1000 {
		_, _ = stream.Write([]byte("abc"))
	}
	if got := string(stream.bytes()); got != "cabcabcabc" || cap(stream.kept) > 100 {
		t.Errorf("kept %q in %d bytes", got, cap(stream.kept))
	}
}

func TestDocsShowEveryCommandLine(t *testing.T) {
	page, err := os.ReadFile("../../docs/reference/clients.md")
	must(t, err)
	for _, name := range host.Names() {
		for _, mode := range []Mode{Work, Judge} {
			if line := (Agent{Preset: Preset(name)}).CommandLine(mode); !strings.Contains(string(page), "`"+line+"`") {
				t.Errorf("docs/reference/clients.md lacks %s", line)
			}
		}
	}
}
