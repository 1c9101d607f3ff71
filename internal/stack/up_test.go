package stack

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"testing"
	"time"

	"flow/internal/problem"
	"flow/internal/proc"
)

// standIn returns a stack whose docker is a script, which lists no containers and runs onUp for `compose up`.
func standIn(t *testing.T, onUp string) (*Stack, *Model) {
	t.Helper()
	if runtime.GOOS == "windows" {
		t.Skip("the stand-in is a shell script")
	}
	dir := t.TempDir()
	script := "#!/bin/sh\ncase \" $* \" in *' up '*) " + onUp + ";; esac\n"
	if err := os.WriteFile(filepath.Join(dir, "docker"), []byte(script), 0o777); err != nil {
		t.Fatal(err)
	}
	if err := os.Mkdir(filepath.Join(dir, "shop"), 0o777); err != nil {
		t.Fatal(err)
	}
	stack := &Stack{Project: "shop", Root: dir, Env: proc.Env{"PATH=" + dir}}
	if err := stack.Reach(t.Context()); err != nil {
		t.Fatal(err)
	}
	return stack, &Model{source: &Source{Dir: dir, Files: []string{filepath.Join(dir, "compose.yaml")}}}
}

func TestAStackWithNoServiceToStartIsUp(t *testing.T) {
	stack, model := standIn(t, "echo no service selected >&2; exit 1")
	if err := stack.Up(t.Context(), model, time.Hour, io.Discard); err != nil {
		t.Error(err)
	}
}

func TestABuildThatLosesACachedLayerIsRunAgainAndIsNoVerdict(t *testing.T) {
	const lose = "{ echo failed to get digest sha256:e71a >&2; exit 1; }"
	for onBuild, passes := range map[string]bool{`test -e "$0.built" || { : >"$0.built"; ` + lose + "; }": true, lose: false} {
		stack, model := standIn(t, "true;; *' build '*) "+onBuild)
		err := stack.Up(t.Context(), model, time.Hour, io.Discard)
		if (err == nil) != passes || err != nil && !errors.Is(err, errLostLayer) {
			t.Errorf("%s: got %v", onBuild, err)
		}
	}
}

func TestAStackOutOfTimeIsNoVerdict(t *testing.T) {
	stack, model := standIn(t, "exit 1")
	shown := problem.Explain(stack.Up(t.Context(), model, 0, io.Discard))
	const hint = "Find what hangs, or raise stack.timeout in .flow/config.yaml. " +
		"To work without a stack, set `stack: {enabled: false}` in .flow/config.yaml."
	if shown.Kind != problem.CannotRun || shown.Message != "the stack was not healthy after 0s" || shown.Hint != hint {
		t.Errorf("got %#v", shown)
	}
}
