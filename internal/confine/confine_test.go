//go:build linux

package confine

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"flow/internal/proc"
)

func TestCommand(t *testing.T) {
	env := proc.Env(os.Environ())
	if err := Check(t.Context(), env); err != nil {
		if env.Get("FLOW_TEST_BUBBLEWRAP") == "required" {
			t.Fatal(err)
		}
		t.Skip(err)
	}
	dir := t.TempDir()
	run := func(under []string, line string) (int, string) {
		var output strings.Builder
		code, err := proc.Run(t.Context(), proc.Command{Args: proc.Shell(line), Under: under, Dir: dir, Env: env, Stdout: &output, Stderr: &output})
		if err != nil {
			t.Fatal(err)
		}
		return code, output.String()
	}
	run(nil, "mkdir -p free/shut/open/deep/kept secret/shown && ln -s free/shut link && touch secret/file secret/shown/file")
	at := func(name string) string { return filepath.Join(dir, name) }
	under := Command(env, []Rule{
		{Path: at("free/shut/open"), Access: Writable}, {Path: at("link"), Access: Writable}, {Path: at("link")},
		{Path: at("free/shut/open/deep/kept")}, {Path: at("secret/shown")}, {Path: at("secret"), Access: Hidden},
		{Path: at("missing"), Access: Hidden}, {Path: os.DevNull},
	})
	for line, works := range map[string]bool{
		"touch a && ln a free/a && echo >/dev/null": true,
		"touch free/shut/open/a":                    true,
		"cat secret/shown/file":                     true,
		"touch free/shut/a":                         false,
		"touch free/shut/open/deep/kept/a":          false,
		"cat secret/file":                           false,
		"touch secret/a":                            false,
		"mv free moved":                             false,
		"cd free/shut/open && mv deep moved":        false,
		"umount -l secret":                          false,
		"ls missing":                                false,
	} {
		if code, output := run(under, line); (code == 0) != works {
			t.Errorf("%s: exit %d: %s", line, code, output)
		}
	}
}

func TestCheckSaysWhyBubblewrapDoesNotStart(t *testing.T) {
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, program), []byte("#!/bin/sh\necho No permissions >&2; exit 1"), 0o777); err != nil {
		t.Fatal(err)
	}
	if err := Check(t.Context(), proc.Env{"PATH=" + dir}); err == nil || !strings.HasSuffix(err.Error(), "does not start: No permissions") {
		t.Errorf("got %v", err)
	}
}
