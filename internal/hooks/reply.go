package hooks

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"time"

	"flow/internal/host"
	"flow/internal/proc"
	"flow/internal/text"
)

// reply is how a hook ended.
type reply struct {
	code           int
	err            error
	limit          time.Duration
	stdout, stderr capped
}

// capped keeps the start of a stream that may never end.
type capped struct{ kept []byte }

func (c *capped) Write(data []byte) (int, error) {
	const limit = 1 << 20
	c.kept = append(c.kept, data[:min(len(data), limit-len(c.kept))]...)
	return len(data), nil
}

func (c *capped) String() string { return strings.TrimSpace(string(c.kept)) }

func (c *capped) excerpt() string { return text.Shorten(text.Line(c.String()), 200) }

func run(ctx context.Context, command proc.Command) *reply {
	said := &reply{limit: command.Timeout}
	command.Stdout, command.Stderr = &said.stdout, &said.stderr
	said.code, said.err = proc.Run(ctx, command)
	return said
}

// breakdown says why a hook gave no answer at all, or is empty.
func (r *reply) breakdown() string {
	const notFound = 127
	switch {
	case errors.Is(r.err, proc.ErrTimeout):
		return fmt.Sprintf("gave no answer within %s", r.limit)
	case r.err != nil:
		return "could not be started: " + r.err.Error()
	case r.code == notFound:
		return "names a program that was not found: " + r.stderr.excerpt()
	}
	return ""
}

// failure also counts an exit code other than 0.
func (r *reply) failure() string {
	if r.breakdown() != "" || r.code == 0 {
		return r.breakdown()
	}
	return fmt.Sprintf("exits with %d: %s", r.code, r.stderr.excerpt())
}

// judge reads a hook's answer as the host does. trouble says what is wrong with the hook, if anything is.
func (r *reply) judge(name host.Name, event host.EventType) (refuses bool, trouble string) {
	response := host.Response{
		Blocking: r.err == nil && r.code == host.BlockingExit, Stdout: r.stdout.String(), Stderr: r.stderr.String(),
	}
	switch {
	case response.Blocking:
	case r.failure() != "":
		return false, r.failure()
	case response.Stdout != "" && !isJSONObject(r.stdout.kept):
		return false, "prints what is not one JSON object: " + r.stdout.excerpt()
	}
	ruling := name.Hooks().Judge(event, response)
	if ruling.Missing != "" {
		return false, "prints no " + ruling.Missing + r.clue(name)
	}
	return ruling.Refuses, ruling.Harm
}

func isJSONObject(output []byte) bool {
	_, err := parse("", output)
	return err == nil && json.Valid(output) // parse alone would accept a byte order mark
}

// clue shows what a hook said, for when the host would not take it for a refusal.
func (r *reply) clue(name host.Name) string {
	noObjection := host.Event{Host: name, Moment: host.BeforeTool}.Reply(host.Answer{})
	switch {
	case r.stdout.String()+"\n" == string(noObjection):
		return ""
	case r.stdout.String() != "":
		return "; keys count only in their exact case, and it printed: " + r.stdout.excerpt()
	case r.stderr.String() != "":
		return "; the host reads only stdout, and it wrote to stderr: " + r.stderr.excerpt()
	}
	return ""
}
