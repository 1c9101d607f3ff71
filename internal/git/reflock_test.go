package git

import (
	"os"
	"path/filepath"
	"testing"
	"time"
)

func TestSetRefOutwaitsTheLockOfAKilledGit(t *testing.T) {
	t.Parallel()
	repo, move, _ := movable(t)
	const ref Ref = "refs/flow/verified/A"
	lock := repo.refFile(ref) + ".lock"
	if err := os.MkdirAll(filepath.Dir(lock), 0o777); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(lock, nil, 0o666); err != nil {
		t.Fatal(err)
	}
	notYetAbandoned := time.Now().Add(time.Second - abandonedAfter)
	if err := os.Chtimes(lock, notYetAbandoned, notYetAbandoned); err != nil {
		t.Fatal(err)
	}
	if err := repo.SetRef(t.Context(), ref, move.To); err != nil {
		t.Fatal(err)
	}
	if got, err := repo.Resolve(t.Context(), ref); err != nil || got != move.To {
		t.Errorf("the ref is at %q, want %q: %v", got, move.To, err)
	}
}
