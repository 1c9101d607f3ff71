package main

import (
	"path/filepath"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"flow/cmd/flow/internal/clitest"
)

// TestFormat1 opens a ledger that an earlier flow wrote. If it fails, mend flow and leave the ledger alone.
func TestFormat1(t *testing.T) {
	t.Parallel()
	fixture, err := filepath.Abs("testdata/format1")
	if err != nil {
		t.Fatal(err)
	}
	clitest.Suite{
		Files: clitest.Transcripts(t, "testdata/format1/*.txtar"),
		Path:  clitest.NewPath(t),
		SetUp: func(env *testscript.Env) error {
			env.Setenv("FIXTURE", fixture)
			return nil
		},
	}.Play(t)
}
