package relay

import (
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
)

// serve answers the calls in a new checkout until the test ends, and returns the relay's folder.
func serve(t *testing.T, handle Handler) string {
	t.Helper()
	checkout := t.TempDir()
	var server sync.WaitGroup
	server.Go(func() {
		if err := Serve(t.Context(), checkout, "relay", handle); err != nil {
			t.Error(err)
		}
	})
	t.Cleanup(server.Wait)
	return filepath.Join(checkout, "relay")
}

func TestEachCallGetsItsOwnAnswer(t *testing.T) {
	folder := serve(t, func(_ context.Context, request Request, stdout, stderr io.Writer) int {
		fmt.Fprintf(stdout, "%s %s", request.Command, request.Text)
		fmt.Fprint(stderr, request.Flags)
		return len(request.Text)
	})
	var callers sync.WaitGroup
	for _, text := range []string{"", "\xff\x00", "--actor=human:me\n"} {
		callers.Go(func() {
			var stdout, stderr strings.Builder
			code, err := Call(t.Context(), folder, Request{Command: "note", Flags: []string{"json"}, Text: []byte(text)}, &stdout, &stderr)
			if err != nil || code != len(text) || stdout.String() != "note "+text || stderr.String() != "[json]" {
				t.Errorf("for %q: exit %d, %v, stdout %q, stderr %q", text, code, err, &stdout, &stderr)
			}
		})
	}
	callers.Wait()
	if left, _ := filepath.Glob(filepath.Join(folder, "call-*")); len(left) > 0 {
		t.Errorf("left behind: %v", left)
	}
}

func TestACallEndsWithItsCaller(t *testing.T) {
	caller, hangUp := context.WithCancel(t.Context())
	ended := make(chan struct{})
	folder := serve(t, func(ctx context.Context, _ Request, _, _ io.Writer) int {
		hangUp()
		<-ctx.Done()
		close(ended)
		return 0
	})
	if _, err := Call(caller, folder, Request{}, io.Discard, io.Discard); err == nil {
		t.Error("a call that was given up has no error")
	}
	<-ended
}

func TestTheServerWritesThroughNoLink(t *testing.T) {
	outside := t.TempDir()
	folder := serve(t, func(context.Context, Request, io.Writer, io.Writer) int { return 0 })
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	must(os.MkdirAll(filepath.Join(folder, "a"), 0o777))
	must(os.Symlink(filepath.Join(outside, "made"), filepath.Join(folder, "a", stdoutFile)))
	must(os.WriteFile(filepath.Join(folder, "a", requestFile), []byte("{}"), 0o666))
	must(os.WriteFile(filepath.Join(outside, requestFile), []byte("{}"), 0o666))
	must(os.Symlink(outside, filepath.Join(folder, "b")))

	_, err := Call(t.Context(), folder, Request{}, io.Discard, io.Discard) // the server has then been past both
	must(err)
	if entries, _ := os.ReadDir(outside); len(entries) != 1 {
		t.Errorf("the folder outside holds %v", entries)
	}
}
