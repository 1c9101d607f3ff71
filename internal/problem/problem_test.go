package problem

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"testing"
)

func TestExplain(t *testing.T) {
	busy := Sentinel(Refused, "busy", "Try again.")
	for name, test := range map[string]struct {
		err           error
		kind          Kind
		message, hint string
	}{
		"an accident is no verdict": {errors.New("disk full"), CannotRun, "disk full", ""},
		"a finished message drops the operation": {
			fmt.Errorf("load: %w", BadInput.Errorf("no task %q", "A").WithHint("Ingest it.")), BadInput, `no task "A"`, "Ingest it.",
		},
		"a cause keeps the operation":       {fmt.Errorf("lock A: %w", busy), Refused, "lock A: busy", "Try again."},
		"a finished message beats a cause":  {Blocked.Errorf("wait: %w", busy), Blocked, "wait: busy", ""},
		"an interruption":                   {fmt.Errorf("run: %w", context.Canceled), CannotRun, "interrupted", "Run the command again to go on."},
		"each line of a file's error names": {BadInput.InFile("f", errors.New("one\ntwo")), BadInput, "f: one\nf: two", ""},
	} {
		t.Run(name, func(t *testing.T) {
			got := Explain(test.err)
			if got.Kind != test.kind || got.Message != test.message || got.Hint != test.hint {
				t.Errorf("got %#v", got)
			}
		})
	}
}

func TestWithHintKeepsTheCauseAndLeavesTheOriginal(t *testing.T) {
	plain := BadInput.Errorf("read: %w", fs.ErrNotExist)
	hinted := plain.WithHint("Create it.")
	if !errors.Is(hinted, fs.ErrNotExist) || plain.Hint != "" {
		t.Errorf("hinted is %#v, plain is %#v", hinted, plain)
	}
}
