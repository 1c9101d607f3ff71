package stack

import (
	"os"
	"path/filepath"
	"testing"
)

func TestRemoveOutlastsAListingThatFailsOnce(t *testing.T) {
	for name, c := range map[string]struct {
		onList string
		fails  bool
	}{
		"once":   {`test -e "$0.asked" || { : >"$0.asked"; exit 1; }`, false},
		"always": {"exit 1", true},
	} {
		t.Run(name, func(t *testing.T) {
			stack, _ := standIn(t, "true")
			script := "#!/bin/sh\ncase \"$*\" in 'image ls '*) " + c.onList + ";; esac\n"
			if err := os.WriteFile(filepath.Join(stack.Root, "docker"), []byte(script), 0o777); err != nil {
				t.Fatal(err)
			}
			if err := stack.Remove(t.Context()); (err != nil) != c.fails {
				t.Errorf("got %v", err)
			}
		})
	}
}
